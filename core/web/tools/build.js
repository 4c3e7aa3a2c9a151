// Builds the package into `dist`.

import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { buildWasm, repository } from "./wasm.js";

/** @param {string} folder */
const rustFiles = (folder) =>
  readdirSync(join(repository, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".rs"))
    .sort()
    .map((name) => join(repository, folder, name));

const dist = join(repository, "core/web/dist");
const sources = [...rustFiles("core/src/api"), ...rustFiles("core/web/src")];
buildWasm("surefoot-web", join(dist, "surefoot"), sources);
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(join(repository, licence), join(dist, licence));
}
