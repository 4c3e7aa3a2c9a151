// What the tests of the package and of the playground's page share.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";

/** A folder that goes when the tests end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts the Chromium that `CHROMIUM` names, or else the one on `PATH`, without a window. */
export async function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Serves a folder's files as they are, on this machine, until the tests end. Returns its address.
 * @param {string} outDir
 */
export async function serveFolder(outDir) {
  const { preview } = await import("vite");
  const server = await preview({
    configFile: false,
    appType: "mpa",
    build: { outDir },
    preview: { port: 0 },
  });
  after(() => server.close());
  return server.resolvedUrls?.local[0];
}
