// The keyboard, the pointer, and the buttons that stand for keys.

/** @import { Playground } from "./playground.js" */

/** What the browser's usual shortcuts stand for. All others stay the browser's. */
const SHORTCUTS = new Map([
  ["s", "F2"],
  ["z", "KeyZ"],
  ["y", "KeyY"],
]);
/** The wheel's pixels to a notch. */
const NOTCH = 100;

/**
 * @param {Playground} playground
 * @param {HTMLCanvasElement} canvas
 */
export function listenToInput(playground, canvas) {
  /** @param {string} code */
  const tap = (code) => [true, false].forEach((isDown) => playground.setKey(code, isDown));
  listenToKeys(playground, canvas, tap);

  /** @param {PointerEvent} event */
  const point = ({ offsetX, offsetY, buttons }) => {
    const scale = canvas.width / canvas.clientWidth;
    playground.setPointer(offsetX * scale, offsetY * scale, (buttons & 1) === 1);
  };
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
    canvas.addEventListener(type, point);
  }
  canvas.addEventListener("pointercancel", () => playground.releaseAll());
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    tap("KeyE");
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const notches = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY / NOTCH : event.deltaY;
    playground.zoom(-Math.max(-1, Math.min(1, notches)));
  });

  for (const button of document.querySelectorAll("button")) {
    const code = button.dataset.key;
    if (!code) continue;
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      playground.setKey(code, true);
    });
    button.addEventListener("lostpointercapture", () => playground.setKey(code, false));
    // A click from the keyboard has no pointer.
    button.addEventListener("click", (event) => event.detail === 0 && tap(code));
  }
}

/**
 * @param {Playground} playground
 * @param {HTMLCanvasElement} canvas
 * @param {(code: string) => void} tap
 */
function listenToKeys(playground, canvas, tap) {
  // A control has the keys only if the keyboard went to it. One that the mouse holds leaves them to the game.
  let control = /** @type {Element | null} */ (null);
  addEventListener("focusin", ({ target }) => {
    const takesKeys =
      target instanceof Element && target !== canvas && target.matches(":focus-visible");
    control = takesKeys ? target : null;
  });
  addEventListener("keydown", (event) => {
    const shortcut = SHORTCUTS.get(event.key.toLowerCase());
    if (
      control === document.activeElement ||
      event.altKey ||
      (event.code === "Tab" && event.shiftKey)
    )
      return;
    if (!event.ctrlKey && !event.metaKey) {
      if (playground.setKey(event.code, true)) event.preventDefault();
    } else if (shortcut) {
      event.preventDefault();
      tap(shortcut === "KeyZ" && event.shiftKey ? "KeyY" : shortcut);
    }
  });
  addEventListener("keyup", (event) => {
    const isOurs = playground.setKey(event.code, false);
    if (isOurs && control !== document.activeElement) event.preventDefault();
    // macOS reports no release of a key while Command is down.
    if (event.key === "Meta") playground.releaseAll();
  });
  // A key that is let go elsewhere sends no event.
  addEventListener("blur", () => playground.releaseAll());
  document.addEventListener("visibilitychange", () => playground.releaseAll());
  addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && canvas.focus());
  canvas.focus();
}
