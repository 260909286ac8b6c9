// Keeps the user's edits in the browser, under the address that they were made at.

/** @typedef {import("./driftwing.js").Bundle} Bundle */

const STORE = "edits";
/** The edits of older addresses are forgotten. */
const MOST_ADDRESSES = 32;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  if (!database) {
    const request = indexedDB.open("driftwing", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("time", "time");
    database = result(request);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

function address() {
  return location.pathname + location.search + location.hash;
}

/** @returns {Promise<Bundle | undefined>} */
export async function loadEdits() {
  return (await result((await store("readonly")).get(address())))?.bundle;
}

/** @param {Bundle} bundle */
export async function keepEdits(bundle) {
  const key = address();
  const edits = await store("readwrite");
  edits.put({ bundle, time: Date.now() }, key);
  const oldestFirst = await result(edits.index("time").getAllKeys());
  oldestFirst.slice(0, -MOST_ADDRESSES).forEach((old) => edits.delete(old));
  await finished(edits.transaction);
}

export async function forgetEdits() {
  const key = address();
  const edits = await store("readwrite");
  edits.delete(key);
  await finished(edits.transaction);
}

/** @param {IDBTransaction} transaction */
function finished(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
