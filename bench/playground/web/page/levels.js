// Which level shows: the list of the user's levels, opening files, and keeping every change.

import { download, find, make } from "./dom.js";
import { listenToFiles } from "./files.js";
import { attempt, say } from "./messages.js";
import * as store from "./store.js";

/** @import { Playground } from "./playground.js" */

/**
 * Where a game's changes go. The built-in level and the crowd get an entry at their first change.
 * @typedef {{ name: string, hasSigns: boolean, kept?: store.Entry }} Slot
 */

/** The key, in `localStorage`, of the name of the level that was open last. */
const LAST_OPENED = "surefoot-playground-level";
const NOT_KEPT = "This browser cannot keep the level, so download it before you leave";

const list = find("levels", HTMLSelectElement);
const deleteButton = find("delete", HTMLButtonElement);

/** @returns {Slot} */
const builtIn = () => ({ name: "playground-edited", hasSigns: true });

/**
 * Opens the level that was open last. Returns the function to call after each frame.
 * @param {Playground} playground
 */
export async function startLevels(playground) {
  let level = builtIn();
  /** @type {Slot} */
  const crowd = { name: "crowd-edited", hasSigns: false };
  /** Work on the storage runs in order, so that each write knows what the last one left. */
  let queue = Promise.resolve();
  /** The slots whose latest change is not stored. */
  const unkept = new Map();

  /**
   * @param {string} words What to say before an error.
   * @param {() => unknown} work
   */
  const enqueue = (words, work) => (queue = queue.then(() => attempt(words, work)).then(showList));

  async function showList() {
    const names = await store.names().catch(() => []);
    const unlisted = level.kept || level.hasSigns ? [] : [level.name];
    const options = [...names, ...unlisted].map((name) => make("option", { value: name }, name));
    list.replaceChildren(make("option", { value: "" }, "Built-in level"), ...options);
    list.value = level.kept?.name ?? unlisted[0] ?? "";
    deleteButton.hidden = !level.kept;
  }

  /**
   * @param {Slot} slot
   * @param {string} text
   */
  function keep(slot, text) {
    unkept.set(slot, text);
    enqueue(NOT_KEPT, async () => {
      const { name, hasSigns } = slot.kept ?? slot;
      slot.kept = await store.write({ name, text, hasSigns }, slot.kept?.text);
      if (unkept.get(slot) === text) unkept.delete(slot);
      if (slot === level) localStorage.setItem(LAST_OPENED, slot.kept.name);
    });
  }

  const mayLeave = () => !unkept.has(level) || confirm("This level could not be kept. Leave it?");

  /** @param {Slot} slot */
  function moveTo(slot) {
    unkept.delete(level);
    level = slot;
  }

  /** @param {string} name Empty for the built-in level. */
  async function open(name) {
    const kept = name ? await store.read(name) : undefined;
    if (kept) {
      playground.openScene(name, kept.text, kept.hasSigns);
    } else {
      playground.openBuiltIn();
    }
    moveTo(kept ? { ...kept, kept } : builtIn());
    localStorage.setItem(LAST_OPENED, name);
  }

  /**
   * A level that no longer opens stays in the list, and can be taken out to be mended.
   * @param {string} name
   */
  async function openOrOffer(name) {
    try {
      if (mayLeave()) await open(name);
    } catch (error) {
      const broken = await store.read(name);
      if (broken && confirm(`${name} does not open. Download it?`))
        download(`${name}.toml`, broken.text);
      throw error;
    }
  }

  list.addEventListener("change", () => {
    const name = list.value;
    enqueue(`Cannot open ${name}`, () => openOrOffer(name));
  });
  deleteButton.addEventListener("click", () => {
    const name = level.kept?.name;
    if (!name || !confirm(`Delete ${name} from this browser?`)) return;
    enqueue(`Cannot delete ${name}`, () => store.remove(name).then(() => open("")));
  });
  listenToFiles((files) =>
    enqueue("Not opened", () => {
      if (!mayLeave()) return;
      const report = playground.openDropped(files);
      say(`playing ${playground.name}\n${report}`.trim());
      moveTo({ name: playground.name, hasSigns: false });
      keep(level, playground.text);
    }),
  );
  addEventListener("beforeunload", (event) => unkept.size > 0 && event.preventDefault());

  playground.openBuiltIn();
  await enqueue("Cannot open your last level", () => open(localStorage.getItem(LAST_OPENED) ?? ""));

  return () => {
    for (const slot of [level, crowd]) {
      const text = playground.takeChange(slot === crowd);
      if (text !== undefined) keep(slot, text);
    }
  };
}
