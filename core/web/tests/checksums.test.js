// The package gives the command's bits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { importLevel, load } from "../index.js";
import { nativePrograms } from "../tools/native.js";
import { scratchFolder } from "../tools/testing.js";
import { filesIn, repository } from "../tools/wasm.js";

const native = nativePrograms("dev");
const scratch = scratchFolder();

/** @param {string[]} args */
const commandChecksum = (...args) =>
  JSON.parse(native("surefoot", "run", ...args, "--json")).checksum;

/** @param {string} text */
async function checksum(text) {
  const scene = await load(text);
  scene.step(scene.ticks);
  const { checksum } = scene;
  scene.free();
  return checksum;
}

/** @param {string} path */
async function assertSameChecksum(path) {
  assert.equal(await checksum(readFileSync(path, "utf8")), commandChecksum(path), path);
}

test("the scenes of the tests, the playground and the README, which have every feature", async () => {
  const paths = [
    ...filesIn("core/scene/tests/scenes", ".toml"),
    ...filesIn("core/testing/properties/regressions", ".toml"),
    join(repository, "bench/playground/showcase.toml"),
    join(repository, "docs/demo.toml"),
  ];
  for (const path of paths) await assertSameChecksum(path);

  const all = paths.map((path) => readFileSync(path, "utf8")).join();
  const keys = "polygon bounce kills senses stick ease spin swing pivot parent upright";
  const words = ["capsule", "crate", "ladder", 'one_way = "left"', "solid = true"];
  for (const word of [...keys.split(" ").map((key) => `${key} = `), ...words]) {
    assert.ok(all.includes(word), `no scene has ${word}`);
  }
});

test("every workload", async () => {
  const [, list] =
    native("surefoot", "bench", "-h").match(/\[possible values: (standard[^\]]*)/) ?? [];
  for (const workload of list.split(/,\s+/)) {
    const path = join(scratch, `${workload}.toml`);
    const size = ["--players", "150", "--platforms", "40", "--ticks", "200"];
    native("surefoot", "bench", workload, ...size, "--save", path);
    await assertSameChecksum(path);
  }
});

test("levels from Tiled and LDtk, with bots", async () => {
  const folder = join(repository, "core/scene/tests/import/levels");
  const levels = [
    ["class-default/level.tmx", "class-default/game.tiled-project"],
    ["json-project/game.json", "json-project/game/L.ldtkl"],
    ["list-of-waypoints.tmx"],
    ["slope-values.ldtk"],
  ];
  for (const names of levels) {
    const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
    const text = importLevel(names[0], files, { bots: 5 });
    assert.equal(
      await checksum(text),
      commandChecksum(join(folder, names[0]), "--bots", "5"),
      names[0],
    );
  }
});
