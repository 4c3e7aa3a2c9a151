// Times a workload under Node and natively, and prints the ratio, and the size of the WebAssembly.
// Usage: node tools/bench.js [WORKLOAD]

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { load } from "../index.js";
import { nativePrograms } from "./native.js";

/** The two take turns, so that they meet the same noise. */
const ROUNDS = 5;

const workload = process.argv[2] ?? "standard";
const native = nativePrograms("release");

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {() => void} work */
function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function workloadText() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
  try {
    native("surefoot", "bench", workload, "--save", join(folder, "scene.toml"));
    return readFileSync(join(folder, "scene.toml"), "utf8");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * A tick is what the command times: all but the bots' thinking.
 * @param {string} text
 */
async function timeUnderNode(text) {
  const scene = await load(text);
  const ticks = Array.from({ length: scene.ticks }, () => {
    scene.think();
    return milliseconds(() => scene.step());
  });
  const { world, checksum } = scene;
  const ids = world.playerIds();
  const buttons = new Uint8Array(ids.length);
  const crossings = ticks.map(() =>
    milliseconds(() => {
      world.setInputs(ids, buttons);
      world.positions(ids);
    }),
  );
  scene.free();
  return { tick: median(ticks), crossing: median(crossings), checksum };
}

const text = workloadText();
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const figures = JSON.parse(native("surefoot", "bench", workload, "--json"));
  const node = await timeUnderNode(text);
  if (node.checksum !== figures.checksum) {
    throw new Error(`Node ends at ${node.checksum}, and the command at ${figures.checksum}`);
  }
  rounds.push({ figures, node });
}

const nativeTick = Math.min(...rounds.map(({ figures }) => figures.median_ms));
const nodeTick = Math.min(...rounds.map(({ node }) => node.tick));
const crossing = Math.min(...rounds.map(({ node }) => node.crossing));
const { players, platforms, backend } = rounds[0].figures;
const wasm = readFileSync(new URL("../dist/surefoot_bg.wasm", import.meta.url));
/** @param {Uint8Array} bytes */
const kilobytes = (bytes) => `${Math.round(bytes.length / 1000)} kB`;

console.log(`${workload}, ${players} players and ${platforms} platforms: the best median of ${ROUNDS} runs
native (${backend})  ${nativeTick.toFixed(2)} ms a tick
Node ${process.version}  ${nodeTick.toFixed(2)} ms a tick, ${(nodeTick / nativeTick).toFixed(2)}× native
all inputs in and all positions out  ${crossing.toFixed(2)} ms
WebAssembly  ${kilobytes(wasm)}, or ${kilobytes(gzipSync(wasm, { level: 9 }))} with gzip`);
