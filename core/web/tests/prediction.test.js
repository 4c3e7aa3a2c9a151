// A JavaScript client that is given states from a native run predicts it bit for bit.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openLevel } from "../index.js";
import { nativePrograms } from "../tools/native.js";
import { scratchFolder } from "../tools/testing.js";

/**
 * A line from `record_states`.
 * @typedef {object} Tick
 * @property {{ input: import("../index.js").Input, state: number[], events: string[] }[]} players
 * @property {[number, number[]][]} obstacles
 */

/** The client hears nothing for this many ticks after each update. */
const SILENCE = 40;

const native = nativePrograms("dev");
const scratch = scratchFolder();

/**
 * Predicts each player in turn, in a world with no other, and returns the kinds of event that it saw.
 * @param {string} path
 */
function predict(path) {
  const lines = native("examples/record_states", path).trim().split("\n");
  /** @type {Tick[]} */
  const server = lines.map((line) => JSON.parse(line));
  const { world } = openLevel("a.toml", { "a.toml": readFileSync(path) }, { omit_players: true });
  const hero = world.addPlayer({ mask: 0 });
  /** @type {Set<string>} */
  const seen = new Set();

  for (const index of server[0].players.keys()) {
    for (let start = index; start < server.length; start += SILENCE) {
      const [update, ...later] = server.slice(start, start + SILENCE + 1);
      for (const [id, state] of update.obstacles) {
        world.setObstacleState(BigInt(id), Uint8Array.from(state));
      }
      world.setPlayerState(hero, Uint8Array.from(update.players[index].state));

      for (const { players } of later) {
        // A respawn is the server's doing.
        if (!world.player(hero).alive) break;
        world.setInput(hero, players[index].input);
        world.step();
        const events = world
          .events()
          .flatMap((event) => (event.player === hero ? [event.kind] : []));
        const predicted = { ...players[index], state: [...world.playerState(hero)], events };
        assert.deepEqual(predicted, players[index], `player ${index}, from tick ${start + 1}`);
        events.forEach((kind) => seen.add(kind));
      }
    }
  }
  world.free();
  return seen;
}

for (const [workload, event] of [
  ["crush", "crushed"],
  ["slopes", "landed"],
  ["standard", "jumped"],
]) {
  test(`the workload ${workload}`, () => {
    const path = join(scratch, `${workload}.toml`);
    const size = ["--players", "30", "--platforms", "20", "--ticks", "300"];
    native("surefoot", "bench", workload, ...size, "--save", path);
    assert.ok(predict(path).has(event));
  });
}

test("on a ship that rocks along a path, under a wheel", () => {
  const path = join(scratch, "ship.toml");
  writeFileSync(
    path,
    `ticks = 1500
    tuning = { preset = "agile" }
    platform = [
      { rect = [0, 100, 160, 12], path = [[90, 80]], speed = 0.5, ease = true, swing = [12, 170] },
      { rect = [0, -200, 8, 300], parent = 0 },
      { rect = [152, -200, 8, 300], parent = 0 },
      { rect = [90, 30, 70, 6], spin = 1.3 },
    ]
    ladder = [{ rect = [30, 30, 16, 70], parent = 0 }]
    player = [{ position = [60, 84], bot = 1 }, { position = [90, 84], bot = 2, shape = "capsule" }]`,
  );
  const seen = predict(path);
  for (const kind of ["landed", "grabbed_ladder"]) assert.ok(seen.has(kind), kind);
});

test("every move, among crates and a lift", () => {
  const path = join(scratch, "moves.toml");
  writeFileSync(
    path,
    `ticks = 3000
    tuning = { preset = "agile" }
    solid = [{ rect = [0, 100, 240, 16] }, { rect = [-16, -400, 16, 516] }, { rect = [240, -400, 16, 516] }]
    ladder = [{ rect = [20, 20, 16, 80] }]
    platform = [{ rect = [190, 70, 32, 6], path = [[150, 20]], speed = 0.7 }]
    crate = [{ rect = [100, 84, 16, 16] }]
    player = [{ position = [60, 84], bot = 1 }]`,
  );
  const seen = predict(path);
  for (const kind of ["dashed", "air_jumped", "pushed_crate"]) assert.ok(seen.has(kind), kind);
});
