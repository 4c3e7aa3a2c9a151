// Files that are dropped on the page, or chosen with its button.

import { find } from "./dom.js";
import { attempt } from "./messages.js";
import { Dropped } from "./playground.js";

/** @typedef {[path: string, file: File]} Named */

/**
 * Every file in a dropped folder.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    return [
      [
        entry.fullPath.slice(1),
        await new Promise((resolve, reject) => source.file(resolve, reject)),
      ],
    ];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    for (const inner of batch) found.push(await filesIn(inner));
  }
}

/** @param {Named[]} files */
async function read(files) {
  const dropped = new Dropped();
  let room = Dropped.sizeLimit();
  for (const [path, file] of files.filter(([path]) => files.length === 1 || Dropped.wants(path))) {
    room -= file.size;
    if (room < 0)
      throw new Error(`${path}: the files are larger than ${Dropped.sizeLimit() >> 20} MiB`);
    dropped.add(path, new Uint8Array(await file.arrayBuffer()));
  }
  return dropped;
}

/** @param {(files: Dropped) => void} open */
export function listenToFiles(open) {
  /** @param {Promise<Named[]>[]} parts */
  const take = (parts) =>
    parts.length > 0 &&
    attempt("Not opened", async () => open(await read((await Promise.all(parts)).flat())));
  /** @type {(file: File) => Promise<Named[]>} */
  const loose = async (file) => [[file.name, file]];

  const picker = find("files", HTMLInputElement);
  find("open", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])].map(loose));
    // So that the same file can be chosen again.
    picker.value = "";
  });

  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", event.dataTransfer?.types.includes("Files"));
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const parts = [...(event.dataTransfer?.items ?? [])].flatMap((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? [filesIn(entry)] : file ? [loose(file)] : [];
    });
    take(parts);
  });
}
