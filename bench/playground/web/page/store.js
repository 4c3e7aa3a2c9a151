// The user's levels, in the browser's storage. A write never replaces anything but what this tab last saw.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} text A scene file.
 * @property {boolean} hasSigns It was made from the built-in level.
 */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * Runs `work` on the levels, whole or not at all.
 * @template T
 * @param {(levels: IDBObjectStore) => Promise<T>} work
 */
async function transact(work) {
  if (!database) {
    const request = indexedDB.open("surefoot-playground", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("levels", { keyPath: "name" });
    database = result(request);
  }
  const transaction = (await database).transaction("levels", "readwrite");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return (await Promise.all([work(transaction.objectStore("levels")), done]))[0];
}

export const names = () =>
  transact(async (levels) => (await result(levels.getAllKeys())).map(String));

/**
 * @param {string} name
 * @returns {Promise<Entry | undefined>}
 */
export const read = (name) => transact((levels) => result(levels.get(name)));

/** @param {string} name */
export const remove = (name) => transact((levels) => result(levels.delete(name)));

/**
 * Keeps `entry`, and returns it with the name that it got. That is its own name if it is free, or holds
 * `oldText` or the same text. Otherwise it is the first such of `name-2`, `name-3` and so on.
 * @param {Entry} entry
 * @param {string} [oldText]
 */
export const write = (entry, oldText) =>
  transact(async (levels) => {
    for (let number = 1; ; number++) {
      const name = number === 1 ? entry.name : `${entry.name}-${number}`;
      const old = await result(levels.get(name));
      if (!old || old.text === entry.text || (number === 1 && oldText && old.text === oldText)) {
        await result(levels.put({ ...entry, name }));
        return { ...entry, name };
      }
    }
  });
