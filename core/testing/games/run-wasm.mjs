// @ts-check
// Runs a wasm32-unknown-unknown program: `node run-wasm.mjs FILE [ARGUMENT]`. A panic traps, so it
// also runs test binaries, which print nothing there but fail at the first failed test.

import { readFileSync } from "node:fs";

const [file, argument = ""] = process.argv.slice(2);
const open = [() => Buffer.from(argument), () => readFileSync(0)];
/** @type {Iterator<number>[]} */
const sources = [];
/** @type {number[][]} */
const sinks = [[], []];

const host = {
  /** @type {(source: number) => number} */
  read: (source) => (sources[source] ??= open[source]().values()).next().value ?? -1,
  /** @type {(sink: number, byte: number) => void} */
  write: (sink, byte) => void sinks[sink].push(byte),
};
const { instance } = await WebAssembly.instantiate(readFileSync(file), { host });
const status = /** @type {Function} */ (instance.exports.main)(0, 0);

const [output, error] = sinks.map((bytes) => Buffer.from(bytes));
process.stdout.write(output);
if (error.length > 0) console.error(error.toString());
process.exitCode = error.length > 0 ? 1 : status;
