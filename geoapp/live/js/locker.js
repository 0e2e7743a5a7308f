// Holds what is too large for a tab's own storage, such as a table. The tab keeps only the key.
import { shelf } from "./shelf.js";

const KEPT_FOR_MS = 7 * 24 * 3600 * 1000; // A closed tab cannot clear up after itself.

/** Resolves to null where the browser allows no database. */
function withLocker(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("geoapp", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("locker");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("locker", "readwrite");
      const request = use(transaction.objectStore("locker"));
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = reject;
    };
  }).catch(() => null);
}

export async function fromLocker(name) {
  const key = shelf("sessionStorage").get(`locker/${name}`);
  return key && withLocker((locker) => locker.get(JSON.parse(key)));
}

/** Each text gets a new key, since a duplicated tab may still need the old one. */
export async function toLocker(name, text) {
  const tab = shelf("sessionStorage");
  if (text && text === (await fromLocker(name))) return;
  const key = [Date.now(), Math.random()];
  if (text) tab.set(`locker/${name}`, JSON.stringify(key));
  else tab.remove(`locker/${name}`);
  await withLocker((locker) => {
    locker.delete(IDBKeyRange.upperBound([Date.now() - KEPT_FOR_MS]));
    return text && locker.put(text, key);
  });
}
