// The one message over the game. It is always shown as text, since it may quote a file.

import { find } from "./dom.js";

const BRIEF_MS = 4000;

const box = find("message", HTMLElement);
const text = find("message-text", HTMLElement);
const close = find("message-close", HTMLElement);
let timer = 0;

/**
 * An error, or a message of several lines, stays until it is closed or another comes.
 * @param {string} message
 * @param {boolean} [isError]
 */
export function say(message, isError = false) {
  const stays = isError || message.includes("\n");
  text.textContent = message;
  box.classList.toggle("error", isError);
  box.classList.toggle("stays", stays);
  close.hidden = !stays;
  box.classList.toggle("gone", message === "");
  clearTimeout(timer);
  if (!stays) timer = window.setTimeout(() => box.classList.add("gone"), BRIEF_MS);
}

/**
 * Runs `work`, and shows its error after these words.
 * @param {string} words
 * @param {() => unknown} work
 */
export async function attempt(words, work) {
  try {
    await work();
  } catch (error) {
    say(`${words}: ${error instanceof Error ? error.message : error}`, true);
  }
}

close.addEventListener("click", () => say(""));
