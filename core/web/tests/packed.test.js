// The packed file works in a fresh project, with the code that the docs show.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { before, test } from "node:test";

import * as vite from "vite";

import { launchChromium, scratchFolder } from "../tools/testing.js";
import { repository } from "../tools/wasm.js";

const web = join(repository, "core/web");
const project = scratchFolder();

/** @param {string} page */
function codeIn(page) {
  const blocks = readFileSync(join(repository, page), "utf8").matchAll(/```js\r?\n(.*?)```/gs);
  return [...blocks].map((block) => block[1]).join("\n");
}

/**
 * @param {string} program
 * @param {string[]} args
 */
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });

/** What the README's code prints. */
const PRINTED = "21.5 79.5";

before(() => {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const [{ filename }] = JSON.parse(run("npm", "pack", "--json", "--ignore-scripts", web));
  run("npm", "install", "--offline", "--no-audit", `./${filename}`);
  writeFileSync(join(project, "main.js"), codeIn("core/web/README.md"));
  writeFileSync(join(project, "index.html"), '<script type="module" src="main.js"></script>');
  writeFileSync(join(project, "manual.js"), codeIn("docs/javascript.md"));
});

test("under Node", () => {
  assert.equal(run("node", "main.js").trim(), PRINTED);
  assert.equal(run("node", "manual.js").split("\n")[0], PRINTED);
});

test("with its types", () => {
  const wrong = `import { World } from "surefoot";
    // @ts-expect-error
    new World().addSolid({ tag: 1 });
    // @ts-expect-error
    new World().addPlayer({ postion: [0, 0] });
    // @ts-expect-error
    new World().events()[0].kind === "lnded";`;
  writeFileSync(join(project, "wrong.ts"), wrong);
  const flags = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(join(web, "node_modules/.bin/tsc"), ...flags, "main.js", "wrong.ts"), "");
});

test("under Vite, in development and built", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  /** @type {vite.InlineConfig} */
  const config = { root: project, logLevel: "warn", server: { port: 0 }, preview: { port: 0 } };
  await vite.build(config);
  const develop = async () => (await vite.createServer(config)).listen();
  for (const start of [develop, () => vite.preview(config)]) {
    const server = await start();
    t.after(() => server.close());
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    assert.equal((await printed).text(), PRINTED);
  }
});

test("the build says what to install", () => {
  /** @param {string} PATH */
  const build = (PATH) =>
    spawnSync(process.execPath, [join(web, "tools/build.js")], { env: { PATH }, encoding: "utf8" });
  const bin = join(project, "bin");
  mkdirSync(bin);
  assert.match(build(bin).stderr, /Install Rust from/);
  // A Rust without the target names a folder for it that is not there.
  writeFileSync(join(bin, "rustc"), `#!/bin/sh\necho ${bin}/none`, { mode: 0o755 });
  const { status, stderr } = build(bin + delimiter + process.env.PATH);
  assert.equal(status, 1);
  assert.match(stderr, /rustup target add wasm32-unknown-unknown/);
});
