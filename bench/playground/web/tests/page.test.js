// The page, played with real key and mouse events.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { agileTuning } from "../../../../core/web/index.js";
import { repository } from "../../../../core/web/tools/wasm.js";
import { GROUPS } from "../page/tuning-keys.js";
import { native, scratch, Visit, visit } from "./visit.js";

const MAP = `<map tilewidth="16" tileheight="16" width="8" height="3">
  <tileset firstgid="1" source="../art/rock.tsx"/>
  <layer name="Collision" width="8" height="3"><data encoding="csv">
    1,0,0,0,0,0,0,1, 1,0,0,0,0,0,0,1, 1,1,1,1,1,1,1,1</data></layer>
</map>`;
const TILESET = '<tileset name="rock" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>';
const FLOOR = "solid = [{ rect = [-9000, 16, 18000, 16] }]\r\nplayer = [{ position = [0, 0] }]\r\n";

/**
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
function file(name, contents) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

/** @param {string} text */
const crates = (text) => text.split("[[crate]]").length - 1;

test("play, pause, step, rewind, debug drawing and a recording", async (t) => {
  const game = await visit(t);
  const { page } = game;
  await game.look("start");
  await page.keyboard.down("d");
  await game.hold("Space", 12);
  await game.press("Shift");
  await page.keyboard.up("d");
  await game.hold("ArrowLeft", 10);
  await game.press("p");
  const { path, text } = await game.record();
  assert.match(text, /"left"/);
  assert.match(native("surefoot", "run", path, "--trace"), /"jumped"[^]*"dashed"/);

  const paused = await game.now();
  await game.press("n", "n", "n");
  assert.equal((await game.now()).tick, paused.tick + 3);
  await page.keyboard.down("q");
  while ((await game.now()).tick >= paused.tick) await game.frames();
  await page.keyboard.up("q");
  await game.record();

  const plain = await game.look("paused");
  await page.getByRole("button", { name: "Debug" }).click();
  await game.frames();
  assert.notEqual(await game.look("debug"), plain);
});

test("edits survive a reload, another tab and a damaged store", async (t) => {
  const game = await visit(t);
  const { page } = game;
  const before = (await game.download("Scene")).text;
  await page.mouse.click(400, 300, { button: "right" });
  await game.message(/editing/);
  await game.press("4");
  await game.drag([300, 130], [400, 130]);
  await game.drag([530, 20]);
  await game.drag([600, 200]);
  await game.drag([680, 200]);
  await game.press("Control+z", "0");
  await game.drag([200, 200]);
  await game.look("editor");
  await game.level("playground-edited");
  const edited = (await game.download("Scene")).text;
  assert.match(edited, /\\{3}/);
  assert.match(edited, /^spin = 1$/m);
  assert.equal(crates(edited), crates(before) + 1);
  await game.reload();
  assert.equal((await game.download("Scene")).text, edited);

  const other = new Visit(await page.context().newPage());
  await other.page.goto(page.url());
  await other.level("playground-edited");
  await other.ticks(1);
  await other.press("b");
  await other.reload();
  await other.page.close();
  await game.press("e", "6");
  await game.drag([760, 200]);
  await game.level("playground-edited-2");
  await page.selectOption("#levels", "playground-edited");
  await page.getByRole("button", { name: "Edit", pressed: false }).waitFor();
  assert.match((await game.download("Scene")).text, /capsule/);

  await page.evaluate(async (path) => {
    const store = await import(path);
    const entry = await store.read("playground-edited");
    await store.write({ ...entry, text: "[damaged" }, entry.text);
  }, "./store.js");
  await game.reload();
  await game.message(/Cannot open your last level: line 1/);
  await game.press("b");
  await game.level("playground-edited-3");
  assert.equal(await page.locator("#levels option").count(), 4);
});

test("dropped files play, and a bad one only shows its message", async (t) => {
  const game = await visit(t);
  const { page } = game;
  await game.press("b");
  await game.level("playground-edited");

  await game.drop(file("bad.toml", '"<img src=x>" = 1'));
  assert.match(await game.message(/bad\.toml:1/), /<img src=x>/);
  assert.equal(await page.locator("#message img").count(), 0);
  await game.look("bad-file");
  const map = file("game/maps/cave.tmx", MAP);
  await game.drop(file("game/maps/torn.tmx", MAP.slice(0, 90)));
  await game.message(/Not opened: torn\.tmx/);
  await game.ticks(5);
  await game.level("playground-edited");

  const tileset = file("game/art/rock.tsx", TILESET);
  await game.drop(tileset, map, file("game/art/rock.png", "an image"));
  assert.doesNotMatch(await game.message(/playing cave/), /rock\.tsx/);
  await game.hold("d", 5);
  assert.match((await game.record()).text, /########/);
  await game.drop(join(repository, "core/scene/tests/import/levels/json-project"));
  await game.message(/playing game/);
  await game.look("level");

  // As Notepad saves it, and under the name of the edited level.
  const scene = file("mine/playground-edited.toml", Buffer.from(`\uFEFF${FLOOR}`, "utf16le"));
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open" }).click();
  await (await chooser).setFiles(scene);
  await game.level("playground-edited-2");
  await game.reload();
  assert.equal((await game.now()).x, 0);

  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await game.level("");
  assert.deepEqual(await page.locator("#levels option").allInnerTexts(), [
    "Built-in level",
    "cave",
    "game",
    "playground-edited",
  ]);
});

test("sliders tune the hero as it runs, and the result is code", async (t) => {
  assert.deepEqual(
    Object.values(GROUPS).flatMap(Object.keys).sort(),
    Object.keys(agileTuning()).sort(),
  );
  const game = await visit(t);
  const { page } = game;
  await game.drop(file("floor.toml", FLOOR));
  await game.level("floor");

  const slider = page.getByRole("slider", { name: "run_speed" });
  await slider.hover();
  await page.mouse.down();
  await page.keyboard.down("ArrowRight");
  await game.ticks(2);
  const [speed, from] = [Number(await slider.inputValue()), await game.now()];
  await game.ticks(10);
  const to = await game.now();
  assert.ok(speed > 3 && Math.abs((to.x - from.x) / (to.tick - from.tick) - speed) < 0.01);
  await page.keyboard.up("ArrowRight");
  await page.mouse.up();
  await page.getByRole("checkbox", { name: "wall_jump.x" }).check();
  await page.getByLabel("wall_grab").check();
  await page.getByLabel("platform_jump").selectOption("add_upward");
  await game.hold("d", 5);
  await game.record();

  // Trying a preset does not lose it.
  await game.press("t");
  await game.reload();
  /** @param {string} language */
  async function copy(language) {
    await page.getByRole("button", { name: language, exact: true }).click();
    await page.getByRole("button", { name: "Copy" }).click();
    await game.message(/copied/);
    return page.evaluate(() => navigator.clipboard.readText());
  }
  assert.ok((await copy("Rust")).includes(`tuning.run_speed = ${speed}`));
  native("surefoot", "run", file("tuned.toml", FLOOR + (await copy("TOML"))));
  const c = await copy("C");
  assert.match(c, /wall_jump = .*2\.25f/);
  const program = file("tuned.c", `#include "surefoot.h"\nvoid f(void) {\n${c}}\n`);
  execFileSync("cc", [
    "-std=c99",
    "-Werror",
    "-fsyntax-only",
    `-I${repository}/core/capi/include`,
    program,
  ]);
  await game.look("tuned");
});

test("a gamepad plays, and keys are released with the focus", async (t) => {
  const game = await visit(t);
  const { page } = game;
  await game.drop(file("floor.toml", FLOOR));
  await game.level("floor");
  await page.keyboard.down("d");
  await game.ticks(3);
  await page.evaluate(() => document.body.appendChild(document.createElement("iframe")).focus());
  await game.ticks(1);
  const { x } = await game.now();
  await game.ticks(5);
  assert.ok(x > 0);
  assert.equal((await game.now()).x, x);

  // Chromium cannot be sent a gamepad's events.
  await page.evaluate(() => {
    document.querySelector("iframe")?.remove();
    document.querySelector("canvas")?.focus();
    const pad = { mapping: "standard", axes: [-0.52, 0.1], buttons: [{ pressed: true }] };
    Object.assign(navigator, { getGamepads: () => [null, pad] });
  });
  await game.ticks(5);
  const { text } = await game.record();
  assert.match(text, /"jump".*stick = \[-0\.5, 0\]/);
});

test("the crowd", async (t) => {
  const game = await visit(t);
  await game.press("Tab");
  await game.message(/20000 other players and 5000 platforms/);
  await game.hold("d", 5);
  await game.press("p");
  await game.look("crowd");
  await game.record();
});

test("it fits any window", async (t) => {
  const game = await visit(t, { viewport: { width: 360, height: 640 }, hasTouch: true });
  const { x } = await game.now();
  await game.page.getByRole("button", { name: "Right" }).tap();
  await game.ticks(5);
  assert.ok((await game.now()).x > x);
  await game.look("phone");
  await game.press("e");
  await game.page.getByRole("button", { name: "Tuning" }).click();
  for (const [width, height] of [
    [360, 640],
    [800, 360],
    [2560, 1440],
  ]) {
    await game.page.setViewportSize({ width, height });
    await game.frames();
    await game.look(`${width}x${height}`);
    for (const part of ["#game", "#copy"]) {
      const box = await game.page.locator(part).boundingBox();
      assert.ok(
        box && box.x + box.width <= width && box.y + box.height <= height,
        `${part} at ${width}`,
      );
      assert.ok(
        part !== "#game" || (box.width >= width / 2 && box.height >= height / 3),
        `at ${width}`,
      );
    }
  }
});
