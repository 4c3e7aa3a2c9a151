// The panel of sliders, and the tuning as code.

import { find, make } from "./dom.js";
import { attempt, say } from "./messages.js";
import { GROUPS } from "./tuning-keys.js";

/** @import { Playground } from "./playground.js" */
/** @import { Control, Slider } from "./tuning-keys.js" */

/** @typedef {number | string | boolean | null | { x: number, y: number }} Value */
/** @typedef {{ element: HTMLElement, show(value: Value, scale: number): void }} Row */
/** @typedef {(value: Value) => void} Setter */

/** A narrower window starts with the panel closed. */
const ROOMY_WIDTH = 900;

/** @param {number} number */
const brief = (number) => String(Number(number.toPrecision(4)));

/**
 * A slider for a number, or for one `part` of a pair.
 * @param {string} key
 * @param {Slider} slider
 * @param {Setter} set
 * @param {"x" | "y"} [part]
 * @returns {Row}
 */
function sliderRow(key, { min, max, step, isLength, whenOn }, set, part) {
  const name = part ? `${key}.${part}` : key;
  const range = make("input", { type: "range", name, ariaLabel: name });
  const toggle = make("input", { type: "checkbox", name: `${key} on` });
  const output = make("output", {});
  const label = make("label", {}, ...(whenOn !== undefined && part !== "y" ? [toggle] : []), name);
  const element = make("div", { className: "row" }, label, range, output);
  /** What it has, or would have if it were on. */
  let latest = whenOn ?? 0;

  range.addEventListener("input", () => {
    set(
      part && typeof latest === "object"
        ? { ...latest, [part]: range.valueAsNumber }
        : range.valueAsNumber,
    );
  });
  toggle.addEventListener("input", () => set(toggle.checked ? latest : null));
  let shownScale = 1;
  return {
    element,
    show(value, scale) {
      const factor = isLength ? scale : 1;
      if (typeof value === "number" || (value && typeof value === "object")) {
        latest = value;
      } else {
        const growth = factor / shownScale;
        latest =
          typeof latest === "object"
            ? { x: latest.x * growth, y: latest.y * growth }
            : latest * growth;
      }
      shownScale = factor;
      const number = typeof latest === "object" ? latest[part ?? "x"] : latest;
      Object.assign(range, {
        min: min * factor,
        max: Math.max(max * factor, number),
        step: step * factor,
      });
      range.valueAsNumber = number;
      toggle.checked = value !== null;
      output.value = value === null ? "off" : brief(number);
      element.classList.toggle("off", value === null);
    },
  };
}

/**
 * @param {string} key
 * @param {Control} control
 * @param {Setter} set
 * @returns {Row[]}
 */
function rowsFor(key, control, set) {
  if (control === "flag") {
    const box = make("input", { type: "checkbox", name: key, oninput: () => set(box.checked) });
    const element = make("div", { className: "row" }, make("label", {}, box, key));
    return [{ element, show: (value) => (box.checked = value === true) }];
  }
  if (Array.isArray(control)) {
    const options = control.map((choice) => make("option", {}, String(choice)));
    const select = make("select", { name: key, ariaLabel: key }, ...options);
    select.addEventListener("input", () => set(control[select.selectedIndex]));
    const element = make("div", { className: "row" }, make("label", {}, key), select);
    return [{ element, show: (value) => (select.value = String(value)) }];
  }
  if (typeof control.whenOn !== "object") return [sliderRow(key, control, set)];
  return [sliderRow(key, control, set, "x"), sliderRow(key, control, set, "y")];
}

/**
 * The height and the time of a held jump.
 * @param {Record<string, Value>} tuning
 */
function describeJump(tuning) {
  const [speed, gravity] = [Number(tuning.jump_speed), Number(tuning.gravity)];
  // Other gravity near the top makes it longer than this says.
  if (gravity === 0 || (tuning.apex_speed !== null && tuning.apex_gravity !== null)) return "";
  const ticks = Math.ceil(speed / gravity);
  return `jumps about ${Math.round(ticks * (speed - (gravity * (ticks - 1)) / 2))} px`;
}

/**
 * Builds the panel. Returns the function to call after each frame, with the hero's scale.
 * @param {Playground} playground
 */
export function startTuning(playground) {
  const form = find("sliders", HTMLFormElement);
  const groups = Object.entries(GROUPS).map(([title, controls]) => {
    const rows = Object.entries(controls).flatMap(([key, control]) => {
      /** @type {Setter} */
      const set = (value) => {
        const tuning = JSON.stringify({ ...JSON.parse(playground.tuning()), [key]: value });
        attempt("Not tuned", () => playground.tune(tuning));
      };
      return rowsFor(key, control, set).map((row) => ({ key, ...row }));
    });
    form.append(make("fieldset", {}, make("legend", {}, title), ...rows.map((row) => row.element)));
    return rows;
  });
  // A slider that is let go where it started sends no `change`.
  for (const type of ["change", "pointerup"]) {
    form.addEventListener(type, () => attempt("Not tuned", () => playground.settle()));
  }

  const code = find("code", HTMLElement);
  const languages = [...find("languages", HTMLElement).children];
  const showCode = () => {
    code.textContent =
      playground.tuningCode()[languages.findIndex((it) => it.ariaPressed === "true")];
  };
  for (const button of languages) {
    button.addEventListener("click", () => {
      languages.forEach((other) => (other.ariaPressed = String(other === button)));
      showCode();
    });
  }
  find("copy", HTMLElement).addEventListener("click", () => {
    getSelection()?.selectAllChildren(code);
    attempt("The code is selected for you to copy, since the page may not", async () => {
      await navigator.clipboard.writeText(code.textContent);
      say("copied");
    });
  });

  const [panel, panelButton] = [find("tuning", HTMLElement), find("show-tuning", HTMLElement)];
  /** @param {boolean} isOpen */
  const showPanel = (isOpen) => {
    panel.hidden = !isOpen;
    panelButton.ariaPressed = String(isOpen);
  };
  panelButton.addEventListener("click", () => showPanel(panel.hidden === true));
  showPanel(innerWidth >= ROOMY_WIDTH);

  let shown = "";
  return (/** @type {number} */ scale) => {
    const json = playground.tuning();
    if (json + scale === shown) return;
    shown = json + scale;
    const tuning = JSON.parse(json);
    groups.flat().forEach((row) => row.show(tuning[row.key], scale));
    find("jump", HTMLOutputElement).value = describeJump(tuning);
    showCode();
  };
}
