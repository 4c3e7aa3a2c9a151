// The package's entry: it loads the WebAssembly, and adds the little that Rust cannot export.

import init, { Scene, Snapshot, World } from "./dist/surefoot.js";

export * from "./dist/surefoot.js";

const url = new URL("./dist/surefoot_bg.wasm", import.meta.url);
// An `import` of Node's module would make bundlers warn.
const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("fs") : undefined;
await init({ module_or_path: files?.readFileSync(url) ?? url });

// After wasm-bindgen's own `free`, a call fails with "null pointer passed to rust". This one leaves an
// empty object that says what happened, until the garbage collector takes it.
for (const { prototype } of [Scene, Snapshot, World]) {
  const release = Reflect.get(prototype, "release");
  prototype.free = release;
  if (Symbol.dispose) prototype[Symbol.dispose] = release;
}

export const Buttons = Object.freeze({
  NONE: 0,
  LEFT: 1,
  RIGHT: 2,
  UP: 4,
  DOWN: 8,
  JUMP: 16,
  DASH: 32,
  GRAB: 64,
});

/** @param {string} text */
export async function load(text) {
  return new Scene(text);
}
