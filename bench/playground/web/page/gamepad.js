// A gamepad with the standard layout.

/** @import { Playground } from "./playground.js" */

/** For each of the engine's buttons, from its lowest bit: left, right, up, down, jump, dash and grab. */
const BUTTONS = [[14], [15], [12], [13], [0], [1, 2], [5, 7]];
/** The buttons that stand for keys: rewind, restart and pause. */
const KEYS = new Map([
  [4, "KeyQ"],
  [8, "Enter"],
  [9, "KeyP"],
]);

/** @type {Set<number>} */
let before = new Set();

/** @param {Playground} playground */
export function pollGamepad(playground) {
  // Some browsers offer gamepads only over HTTPS.
  const all = document.hasFocus() ? (navigator.getGamepads?.() ?? []) : [];
  const pads = all.flatMap((pad) => (pad?.mapping === "standard" ? [pad] : []));
  const down = new Set(
    pads.flatMap((pad) => pad.buttons.flatMap((it, index) => (it.pressed ? [index] : []))),
  );
  const held = BUTTONS.reduce(
    (bits, own, bit) => bits | (Number(own.some((it) => down.has(it))) << bit),
    0,
  );
  const [x, y] = [0, 1].map((axis) => pads.reduce((sum, pad) => sum + pad.axes[axis], 0));
  playground.setGamepad(x, y, held);
  for (const [index, code] of KEYS) {
    if (down.has(index) !== before.has(index)) playground.setKey(code, down.has(index));
  }
  before = down;
}
