// The calls of a world, as a game makes them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import * as surefoot from "../index.js";
import { filesIn } from "../tools/wasm.js";

const { Buttons, Snapshot, World } = surefoot;

function room() {
  const world = new World();
  const floor = world.addSolid({ outline: { rect: [0, 100, 400, 16] } });
  return { world, floor, hero: world.addPlayer({ position: [20, 84] }) };
}

/**
 * @param {surefoot.World} world
 * @param {number} ticks
 */
function run(world, ticks) {
  const events = Array.from({ length: ticks }, () => {
    world.step();
    return world.events();
  });
  return events.flat();
}

test("a player runs, jumps and lands", () => {
  const { world, floor, hero } = room();
  world.setInput(hero, Buttons.RIGHT | Buttons.JUMP);
  const events = run(world, 60).map(({ kind, player, obstacle }) => [kind, player, obstacle]);
  assert.deepEqual(events.at(-1), ["landed", hero, floor]);
  assert.equal(events[0][0], "jumped");
  const { position, state, support } = world.player(hero);
  assert.deepEqual(
    [position, state, support, world.tick],
    [{ x: 110, y: 84 }, "ground", floor, 60],
  );
  assert.deepEqual(world.contacts(hero).ground?.normal, { x: 0, y: -1 });
  assert.equal(world.contacts(hero).ceiling, null);
});

test("each button has the engine's bit", async () => {
  for (const [name, bits] of Object.entries(Buttons).slice(1)) {
    const input = `[{ from = 1, to = 1, hold = ["${name.toLowerCase()}"] }]`;
    const scene = await surefoot.load(`player = [{ position = [0, 0], input = ${input} }]`);
    scene.step();
    assert.deepEqual(scene.world.input(scene.playerIds()[0]), { buttons: bits });
  }
});

test("definitions take the engine's defaults, and vectors in any form", () => {
  const world = new World({ step_height: 4 });
  assert.deepEqual([world.config().step_height, world.config().subpixel_bits], [4, 8]);
  const lift = world.addPlatform({
    outline: { polygon: [[0, 8], { x: 8, y: 0 }, Float32Array.of(8, 8)] },
    motion: { path: { points: [[40, 0]], speed: 2, mode: "once" } },
    surface: { grip: 0.5 },
    tag: 2n ** 64n - 1n,
  });
  run(world, 5);
  const { rect, blocking, tag } = world.obstacle(lift);
  assert.deepEqual([rect, blocking, tag], [{ x: 10, y: 0, w: 8, h: 8 }, true, 2n ** 64n - 1n]);
  assert.deepEqual([world.surface(lift).grip, world.surface(lift).layers], [0.5, 1]);
  world.pausePath(lift);
  const motion = world.platformMotion(lift);
  assert.ok("path" in motion && motion.path.paused && motion.path.distance === 10);

  const tiles = Uint8Array.of(0, 1, 2, 0);
  const map = world.addTileMap({ tile_size: [16, 16], columns: 2, tiles, tag: undefined });
  world.setTile(map, 1, 1, 1);
  assert.deepEqual(world.tileMap(map).tiles, [0, 1, 2, 1]);
  const copy = world.addTileMap(world.tileMap(map));
  assert.deepEqual([surefoot.obstacleKind(copy), world.tile(copy, 0, 1)], ["tiles", 2]);
});

test("turning platforms, parts and solid players", () => {
  const { world, hero } = room();
  const motion = { velocity: [0, 0] };
  const arm = world.addPlatform({ outline: { rect: [200, -2, 40, 4] }, motion, pivot: [200, 0] });
  const spikes = world.addSensor({ rect: [238, -2, 4, 4], parent: arm, kills: true });
  world.setRotation(arm, { spin: 30 });
  run(world, 3);
  assert.deepEqual([world.rotation(arm), world.obstacle(arm).angle], [{ spin: 30 }, 90]);
  assert.deepEqual(world.obstacle(spikes).rect, { x: 198, y: 38, w: 4, h: 4 });
  world.teleportToAngle(arm, 180);
  assert.equal(world.obstacle(spikes).rect.x, 158);

  world.setPlayerSolid(hero, true);
  const rider = world.addPlayer({ position: [20, 50] });
  run(world, 30);
  assert.equal(world.player(rider).support_player, hero);
  const { tuning } = world.player(rider);
  const moved = surefoot.movePlayerState(world.playerState(rider), [0, 0], null, tuning, rider);
  assert.equal(surefoot.readPlayerState(moved).support_player, rider);
});

test("tunings", () => {
  const { world, hero } = room();
  const tuning = surefoot.withJump({ ...surefoot.agileTuning(), air_jumps: 3 }, 50, 20);
  world.setPlayerTuning(hero, world.addTuning(tuning));
  world.setInput(hero, Buttons.JUMP);
  run(world, 20);
  assert.ok(Math.abs(world.player(hero).position.y - 34) <= 1);
  assert.equal(world.counters(hero).air_jumps, 3);
  assert.equal(surefoot.rescaled(surefoot.classicTuning(), 60, 120).run_speed, 0.75);
});

test("a crowd crosses as typed arrays", () => {
  const { world } = room();
  world.addPlayer({ position: [50, 84] });
  const ids = world.playerIds();
  assert.deepEqual([...ids].map(surefoot.handleIndex), [0, 1]);
  world.setInputs(ids, Uint8Array.of(Buttons.LEFT, Buttons.RIGHT));
  world.step();
  assert.deepEqual(world.positions(ids), Float32Array.of(18.5, 84, 51.5, 84));
  world.setStickInputs(ids, Float32Array.of(0.5, 0, 0, 0), new Uint8Array(2));
  world.step();
  assert.deepEqual(world.positions(ids), Float32Array.of(19.25, 84, 51.5, 84));
  world.setVelocityInputs(ids.subarray(1), Float32Array.of(1, -2));
  world.step();
  assert.deepEqual(world.positions([ids[1]]), Float32Array.of(52.5, 82));
  assert.deepEqual(world.previousPositions([ids[1]]), Float32Array.of(51.5, 84));
});

test("queries and debug drawing", () => {
  const { world, floor, hero } = room();
  const hit = world.castRay([24, 0], [0, 200]);
  assert.deepEqual([hit?.obstacle, hit?.time, hit?.normal], [floor, 0.5, { x: 0, y: -1 }]);
  assert.equal(world.castRay([24, 0], [0, 200], { players: 1 })?.player, hero);

  /** @type {surefoot.Init.Collider} */
  const collider = { rect: [20, 88, 8, 16], shape: "box" };
  const casts = [
    { collider: { ...collider, rect: [0, 0, 8, 8] }, motion: [0, 10] },
    { collider, motion: [0, 1] },
  ];
  assert.deepEqual(world.castBatch(casts), [null, world.cast(casts[1])]);
  assert.equal(world.closest(collider, 10)?.distance, -4);
  assert.deepEqual(world.overlappingObstacles(collider), [floor]);
  assert.deepEqual(world.overlappingPlayers(collider), [hero]);
  assert.deepEqual(world.overlappingPlayers(collider, { players: 2 }), []);
  assert.deepEqual(world.nearestFreeSpot(collider, 10), { x: 20, y: 84 });
  assert.deepEqual(world.neighbours([hero], [100, 100]), [{ players: [], obstacles: [floor] }]);

  const [first, second] = world.debugDraw([0, 0, 400, 200]);
  assert.deepEqual([first.kind, first.color, first.points.length], ["solid", "#4ff0ff", 4]);
  assert.deepEqual([second.kind, second.player], ["player", hero]);
});

test("a snapshot goes back, in memory and through bytes", () => {
  const { world, hero } = room();
  const snapshot = world.snapshot();
  world.setInput(hero, Buttons.RIGHT | Buttons.JUMP);
  run(world, 5);
  world.save(snapshot);
  run(world, 20);
  const end = world.checksum();
  const short = Snapshot.fromBytesWithTerrain(snapshot.toBytesWithoutTerrain(), world);
  for (const saved of [snapshot, short, Snapshot.fromBytes(snapshot.toBytes())]) {
    world.restore(saved);
    assert.deepEqual([world.tick, saved.tick], [5, 5]);
    assert.notEqual(world.checksum(), end);
    run(world, 20);
    assert.equal(world.checksum(), end);
  }
});

test("a player moves to another world in mid-jump", () => {
  const [old, next] = [room(), room()];
  old.world.setInput(old.hero, Buttons.JUMP);
  run(old.world, 5);
  const state = old.world.playerState(old.hero);
  assert.deepEqual(surefoot.readPlayerState(state).position, old.world.player(old.hero).position);
  const { tuning } = next.world.player(next.hero);
  const guest = next.world.addPlayerFromState(
    surefoot.movePlayerState(state, [100, 0], null, tuning),
  );
  [old, next].forEach(({ world }) => run(world, 9));
  const { x, y } = old.world.player(old.hero).position;
  assert.deepEqual(next.world.player(guest).position, { x: x + 100, y });
});

test("a level gives its world and its things", () => {
  const map = `<?xml version="1.0" encoding="ISO-8859-1"?>
    <map tilewidth="16" tileheight="16" width="20" height="10">
      <objectgroup name="Collision"><object id="1" y="144" width="320" height="16"/></objectgroup>
      <objectgroup name="Things"><object id="2" template="../parts/lever.tx" name="Léa" x="96" y="128"/></objectgroup>
    </map>`;
  const template = `\uFEFF<template><object type="Lever"><properties>\r
    <property name="opens" type="object" value="1"/><property name="weight" type="int" value="3"/>\r
    </properties></object></template>`;
  const files = { "maps/cave.tmx": map, "./parts/lever.tx": Buffer.from(template, "utf16le") };
  const { world, players, things, report } = surefoot.openLevel("maps/cave.tmx", files);
  const [floor, lever] = ["1", "2"].map((id) => things.find((thing) => thing.id === id));
  assert.deepEqual([lever?.class, lever?.name, lever?.rect.x], ["Lever", "Léa", 96]);
  assert.deepEqual(lever?.properties, { opens: { id: "1", tag: floor?.tag, room: "" }, weight: 3 });
  assert.deepEqual([world.player(players[0]).support], floor?.obstacles);
  assert.match(report, /Collision/);
});

test("every method of the engine's world is bound", () => {
  /** @param {string} path */
  const sources = (path) =>
    filesIn(path, ".rs")
      .map((file) => readFileSync(file, "utf8"))
      .join("");
  const blocks = (sources("core/src/world") + sources("core/src/snapshot")).split("\nimpl");
  const names = blocks
    .filter((block) => block.startsWith(" World {"))
    .flatMap((block) => [...block.matchAll(/\n {4}pub fn (\w+)/g)].map((match) => match[1]));
  assert.ok(names.length > 50);
  // These need threads, serve the checker and the benches, or have a fuller form.
  const leftOut = [
    "step_on",
    "neighbours_on",
    "step_logged",
    "step_in_phases",
    "overlapping_players",
  ];
  const binding = sources("core/web/src");
  const missing = names.filter((name) => !new RegExp(`(\\.|::)${name}\\(`).test(binding));
  assert.deepEqual(missing.sort(), leftOut.sort());
});
