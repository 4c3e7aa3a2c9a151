/// <reference lib="esnext.disposable" />
import type { Scene } from "./dist/surefoot.js";

export * from "./dist/surefoot.js";

/** The buttons that are held, joined with `|`. The engine works out presses and releases. */
export type Buttons = number;
export const Buttons: Readonly<
  Record<"NONE" | "LEFT" | "RIGHT" | "UP" | "DOWN" | "JUMP" | "DASH" | "GRAB", Buttons>
>;

/** Reads and checks the text of a scene file. */
export function load(text: string): Promise<Scene>;
