// Compiles a crate to WebAssembly, with the JavaScript that loads it.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const repository = join(import.meta.dirname, "../../..");

const TARGET = "wasm32-unknown-unknown";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/**
 * Runs a program of Rust's in the repository, and returns what it printed.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
function run(program, args, env) {
  const { error, status, stdout } = spawnSync(program, args, {
    cwd: repository,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (error) fail(`cannot run ${program} (${error.message}). Install Rust from https://rustup.rs.`);
  if (status !== 0) fail(`\`${program} ${args.slice(0, 4).join(" ")} ...\` failed.`);
  return stdout.trim();
}

/**
 * The paths of the files with this ending in a folder of the repository, at any depth.
 * @param {string} folder
 * @param {string} ending
 */
export const filesIn = (folder, ending) =>
  readdirSync(join(repository, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(repository, folder, name));

/** The folder that cargo builds in. */
export function targetFolder() {
  const metadata = run("cargo", ["metadata", "--no-deps", "--format-version", "1"]);
  return String(JSON.parse(metadata).target_directory);
}

/**
 * Writes `OUTPUT.js`, `OUTPUT.d.ts` and `OUTPUT_bg.wasm`.
 * @param {string} crate
 * @param {string} output
 * @param {string[]} [sources] Rust files whose serde types go into the `.d.ts`.
 */
export function buildWasm(crate, output, sources = []) {
  if (!existsSync(run("rustc", ["--print", "target-libdir", "--target", TARGET]))) {
    fail(
      `this Rust cannot build WebAssembly. In the repository, run\n\n` +
        `    rustup target add ${TARGET}\n\n` +
        `Without rustup, put a Rust that has that target first on PATH. On conda-forge it is the\n` +
        `packages rust and rust-std-${TARGET}.`,
    );
  }
  const flags = { RUSTFLAGS: "-Ctarget-feature=+simd128" };
  const extra = process.env.SUREFOOT_CARGO_FLAGS?.match(/\S+/g) ?? [];
  const build = [
    "build",
    "--locked",
    "-p",
    crate,
    "--target",
    TARGET,
    "--profile",
    "web",
    ...extra,
  ];
  run("cargo", build, flags);
  const wasm = join(targetFolder(), TARGET, "web", `${crate.replaceAll("-", "_")}.wasm`);
  const tool = ["run", "--locked", "--quiet", "-p", "surefoot-bindgen", "--features", "tool"];
  run("cargo", [...tool, "--", wasm, output, ...sources]);
}
