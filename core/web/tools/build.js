// Builds the package into `dist`.

import { copyFileSync } from "node:fs";
import { join } from "node:path";

import { buildWasm, filesIn, repository } from "./wasm.js";

const dist = join(repository, "core/web/dist");
const sources = [...filesIn("core/src/api", ".rs"), ...filesIn("core/web/src", ".rs")];
buildWasm("surefoot-web", join(dist, "surefoot"), sources);
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(join(repository, licence), join(dist, licence));
}
