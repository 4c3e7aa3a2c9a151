// Starts the playground, and runs its frames.

import { download, find, make } from "./dom.js";
import { pollGamepad } from "./gamepad.js";
import { listenToInput } from "./input.js";
import { startLevels } from "./levels.js";
import { attempt, say } from "./messages.js";
import init, { Playground } from "./playground.js";
import { startTuning } from "./tuning.js";

/**
 * @typedef {object} Status
 * @property {boolean} editing
 * @property {boolean} paused
 * @property {boolean} debug
 * @property {boolean} crowd
 * @property {[string, string][]} keys
 * @property {number} scale
 * @property {number} tick
 * @property {{ x: number, y: number }} hero
 */

/** The game is drawn in software. A canvas with more pixels than this is drawn smaller and enlarged. */
const MOST_PIXELS = 1_600_000;

const canvas = find("game", HTMLCanvasElement);

function fitCanvas() {
  const { clientWidth, clientHeight } = canvas;
  const shrink = Math.ceil(Math.sqrt((clientWidth * clientHeight) / MOST_PIXELS)) || 1;
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.ceil(side / shrink) || 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { width, height };
}

let shownStatus = "";

/** @param {Status} status */
function showStatus({ tick, hero, ...rest }) {
  // For scripts, and for tests.
  Object.assign(canvas.dataset, { tick, x: hero.x, y: hero.y });
  const json = JSON.stringify(rest);
  if (json === shownStatus) return;
  shownStatus = json;
  for (const button of document.querySelectorAll("button")) {
    if (button.dataset.shows) button.ariaPressed = String(Reflect.get(rest, button.dataset.shows));
    if ("plays" in button.dataset) button.disabled = rest.editing;
  }
  const keys = rest.keys.map(([key, meaning]) => make("span", {}, make("kbd", {}, key), meaning));
  find("keys", HTMLElement).replaceChildren(...keys);
}

async function start() {
  const { memory } = await init({ module_or_path: new URL("playground_bg.wasm", import.meta.url) });
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser has no 2D canvas");
  const playground = new Playground({ say, download });
  say("");
  const keepChanges = await startLevels(playground);
  const showTuning = startTuning(playground);
  listenToInput(playground, canvas);

  for (let last = performance.now(), work = 0; ;) {
    const now = await new Promise(requestAnimationFrame);
    const started = performance.now();
    pollGamepad(playground);
    const { width, height } = fitCanvas();
    const address = playground.frame(now - last, work, width, height);
    const pixels = new Uint8ClampedArray(memory.buffer, address, 4 * width * height);
    context.putImageData(new ImageData(pixels, width, height), 0, 0);
    /** @type {Status} */
    const status = JSON.parse(playground.status());
    showStatus(status);
    showTuning(status.scale);
    keepChanges();
    [last, work] = [now, performance.now() - started];
  }
}

attempt("The playground has stopped", start);
