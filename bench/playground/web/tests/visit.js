// The built page in headless Chromium, and what the tests do to it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { nativePrograms } from "../../../../core/web/tools/native.js";
import { launchChromium, scratchFolder, serveFolder } from "../../../../core/web/tools/testing.js";

export const native = nativePrograms("dev");
export const scratch = scratchFolder();
// Below the root, as most hosts would have it.
const url = `${await serveFolder(join(import.meta.dirname, ".."))}dist/`;
const browser = await launchChromium();
after(() => browser.close());

/**
 * Opens the page with empty storage. The test fails on an uncaught error, or a request to another host.
 * @param {import("node:test").TestContext} t
 * @param {Parameters<typeof browser.newContext>[0]} [options]
 */
export async function visit(t, options) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 },
    permissions,
    ...options,
  });
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  const visited = new Visit(page);
  await visited.ticks(1);
  return visited;
}

export class Visit {
  /** @param {Awaited<ReturnType<typeof browser.newPage>>} page */
  constructor(page) {
    this.page = page;
  }

  /** The tick, and where the hero is. */
  async now() {
    const { tick, x, y } = await this.page
      .locator("#game[data-tick]")
      .evaluate((it) => ({ ...it.dataset }));
    return { tick: Number(tick), x: Number(x), y: Number(y) };
  }

  /**
   * Waits while the game runs this many more ticks.
   * @param {number} count
   */
  async ticks(count) {
    await this.frames();
    const end = (await this.now()).tick + count;
    await this.page.waitForFunction(
      (end) => Number(document.querySelector("canvas")?.dataset.tick) >= end,
      end,
    );
  }

  /** Waits until the game has taken all input so far. */
  frames() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /**
   * @param {string} key
   * @param {number} ticks
   */
  async hold(key, ticks) {
    await this.page.keyboard.down(key);
    await this.ticks(ticks);
    await this.page.keyboard.up(key);
  }

  /**
   * Drags the mouse through places on the game.
   * @param {[number, number][]} places
   */
  async drag(...places) {
    const { mouse } = this.page;
    const box = await this.page.locator("#game").boundingBox();
    assert.ok(box);
    for (const [index, [x, y]] of places.entries()) {
      await mouse.move(box.x + x, box.y + y);
      if (index === 0) await mouse.down();
    }
    await mouse.up();
    await this.frames();
  }

  /**
   * Drops files or folders on the page, as the desktop would.
   * @param {string[]} files
   */
  async drop(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }

  /**
   * Waits for a message, and returns it.
   * @param {RegExp} pattern
   */
  message(pattern) {
    return this.page.locator("#message-text", { hasText: pattern }).innerText();
  }

  /**
   * Waits until the list of levels shows this one, which is once it has been stored.
   * @param {string} name
   */
  async level(name) {
    await this.page.waitForFunction(
      (name) => document.querySelector("select")?.value === name,
      name,
    );
  }

  async reload() {
    await this.page.reload();
    await this.ticks(1);
  }

  /**
   * Clicks a button that downloads a file.
   * @param {string} button
   */
  async download(button) {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: button }).click();
    const path = join(scratch, (await started).suggestedFilename());
    await (await started).saveAs(path);
    return { path, text: readFileSync(path, "utf8") };
  }

  /** Downloads a recording, and checks that the command replays it to the checksum that the page gave. */
  async record() {
    const recording = await this.download("Recording");
    const said = await this.message(/recorded/);
    const { ticks, checksum, passed } = JSON.parse(
      native("surefoot", "run", recording.path, "--json"),
    );
    assert.equal(said, `recorded recording.toml: ${ticks} ticks, checksum ${checksum}`);
    assert.equal(passed, 1);
    return recording;
  }

  /**
   * A picture of the game. Set `SCREENSHOTS` to a folder to keep one of the whole page.
   * @param {string} name
   */
  async look(name) {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `page-${name}.png`) });
    return this.page.evaluate(() => document.querySelector("canvas")?.toDataURL());
  }
}
