// Bad input is thrown as an error that names it, and changes nothing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { load, openLevel, Snapshot, World } from "../index.js";

test("bad arguments", () => {
  const world = new World();
  const outline = { rect: [0, 100, 400, 16] };
  world.addSolid({ outline });
  const hero = world.addPlayer({ position: [20, 84] });
  const gone = world.addPlayer({});
  world.removePlayer(gone);
  const loop = { x: 0, y: {} };
  loop.y = loop;

  /** @type {[string, unknown[], RegExp][]} */
  const calls = [
    ["addPlayer", [{ position: [NaN, 0] }], /position\.x.*NaN/],
    ["addPlayer", [{ position: [20, 95] }], /inside/],
    ["addPlayer", [{ postion: [0, 0] }], /^def\.postion: unknown field `postion`/],
    ["addPlayer", [{ position: [1, 2, 3] }], /^def\.position: invalid length 3/],
    ["addPlayer", [{ position: loop }], /^def\.position\.y: invalid type: map/],
    ["addPlayer", [{ mask: -1 }], /^def\.mask: .*`-1`/],
    ["addPlayer", [], /^def: invalid type: undefined/],
    ["addSolid", [{}], /^def: missing field `outline`/],
    ["addSolid", [{ outline, surface: { grp: 1 } }], /^def\.surface\.grp: unknown field/],
    ["addSolid", [{ outline: [0, 0, 8, 8] }], /^def\.outline: expected one of `rect`, `polygon`/],
    ["addTuning", [{ dash_speed: NaN }], /dash_speed.*NaN/],
    ["player", [gone], /Player\(1v1\)/],
    ["player", ["hero"], /^id: invalid type: string "hero"/],
    ["setInput", [hero, 1.5], /^input: .*`1\.5`/],
    ["setInputs", [[hero, gone], Uint8Array.of(1, 1)], /Player\(1v1\)/],
    ["setInputs", [[hero], new Uint8Array(2)], /^buttons has 2 numbers, and 1 ids need 1/],
    ["setInputs", [[hero], [1]], /^buttons: expected a Uint8Array/],
    ["setPlayerState", [hero, new Uint8Array(9)], /damaged|state/],
  ];
  const before = world.checksum();
  for (const [method, args, message] of calls) {
    assert.throws(() => Reflect.apply(Reflect.get(world, method), world, args), {
      name: "Error",
      message,
    });
  }
  assert.equal(world.checksum(), before);
  assert.throws(() => new World({ subpixel_bits: 99 }), /subpixel_bits.*99/);
  assert.throws(() => Snapshot.fromBytes(new Uint8Array(3)), /snapshot/);
});

test("bad files", async () => {
  await assert.rejects(load("ticks = 5\nsolid = [{ rect = [0, 0, -1, 1] }]"), /line 2: solid\[0\]/);
  assert.throws(() => openLevel("a.tmx", {}), /a\.tmx: .*not among those given/);
  assert.throws(() => openLevel("a.tmx", { "a.tmx": "<map" }), /a\.tmx/);
  assert.throws(() => openLevel("a.tmx", {}, { speed_unit: "hour" }), /`hour`/);
});

test("what has been freed says so, and the rest goes on", async () => {
  const [world, other] = [new World(), new World()];
  const snapshot = world.snapshot();
  world.free();
  world.free();
  assert.throws(() => world.step(), { message: "this world has been freed" });
  assert.throws(() => world.tick, { message: "this world has been freed" });
  other.restore(snapshot);
  snapshot[Symbol.dispose]();
  assert.throws(() => other.restore(snapshot), { message: "this snapshot has been freed" });

  const scene = await load("format = 1");
  const itsWorld = scene.world;
  scene.free();
  assert.throws(() => scene.step(), { message: "this scene has been freed" });
  assert.throws(() => itsWorld.players(), { message: "this world has been freed" });
  other.step();
  assert.equal(other.tick, 1);
});
