// Builds the playground as a static page, in `dist`.

import { cpSync, rmSync } from "node:fs";
import { join, relative } from "node:path";

import { buildWasm } from "../../../core/web/tools/wasm.js";

const dist = join(import.meta.dirname, "dist");
rmSync(dist, { recursive: true, force: true });
buildWasm("surefoot-playground-web", join(dist, "playground"));
cpSync(join(import.meta.dirname, "page"), dist, { recursive: true });
console.log(`Serve ${relative(".", dist)} with any web server.`);
