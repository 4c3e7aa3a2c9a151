// The native programs that the tests and the benchmark compare with.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { repository, targetFolder } from "./wasm.js";

/**
 * Builds the command and its examples, unless `SUREFOOT_PROGRAMS` names a folder that has them.
 * Returns a function that runs one and gives what it printed.
 * @param {"dev" | "release"} profile
 */
export function nativePrograms(profile) {
  let folder = process.env.SUREFOOT_PROGRAMS;
  if (!folder) {
    const examples = profile === "dev" ? ["--example", "record_states"] : [];
    const build = ["build", "--quiet", "--profile", profile, "--bin", "surefoot", ...examples];
    execFileSync("cargo", build, { cwd: repository, stdio: "inherit" });
    folder = join(targetFolder(), profile === "dev" ? "debug" : profile);
  }
  return (/** @type {string} */ program, /** @type {string[]} */ ...args) =>
    execFileSync(join(folder, program), args, {
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 30,
    });
}
