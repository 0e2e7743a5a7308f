// The browser's database of one site: its pieces of work, their parts, and a few facts.

const STORES = ["works", "parts", "facts"];

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const partsOf = (id) => IDBKeyRange.bound([id], [id, []]);

export class Storage {
  /** `site` is the path of the gallery. Rejects where the browser allows no database. */
  static async open(site) {
    const opening = indexedDB.open(`geoapp ${site}`, 1);
    opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
    return new Storage(await resultOf(opening), site);
  }

  constructor(database, site) {
    this.database = database;
    this.site = site;
  }

  /** What is known of each piece of work apart from its parts, the latest first. */
  async works() {
    const works = await resultOf(this.#read("works").getAll());
    return works.sort((a, b) => b.time - a.time);
  }

  parts(id) {
    return this.#entries("parts", partsOf(id), ([, name]) => name);
  }

  facts() {
    return this.#entries("facts", null, (name) => name);
  }

  put(work, parts, dropped = []) {
    return this.#write((stores) => {
      stores.works.put(work, work.id);
      for (const [name, part] of Object.entries(parts)) stores.parts.put(part, [work.id, name]);
      for (const name of dropped) stores.parts.delete([work.id, name]);
    });
  }

  note(name, value) {
    return this.#write((stores) => stores.facts.put(value, name));
  }

  discard(id) {
    return this.#write((stores) => {
      stores.works.delete(id);
      stores.parts.delete(partsOf(id));
    });
  }

  clear() {
    return this.#write((stores) => Object.values(stores).forEach((store) => store.clear()));
  }

  #read(name) {
    return this.database.transaction(name).objectStore(name);
  }

  async #entries(storeName, range, nameOf) {
    const store = this.#read(storeName);
    const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)].map(resultOf));
    return Object.fromEntries(keys.map((key, k) => [nameOf(key), values[k]]));
  }

  /** All of it or none. It is committed before this returns, so the tab may close right after. */
  #write(change) {
    return new Promise((resolve, reject) => {
      const transaction = this.database.transaction(STORES, "readwrite");
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      try {
        change(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
        transaction.commit();
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }
}

/** One text in localStorage or sessionStorage, which throw in a sandboxed frame or when full. */
export function webStorage(kind, key) {
  const attempt = (use) => {
    try {
      return use(window[kind]);
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt((storage) => storage.getItem(`geoapp/${key}`)),
    set: (value) => attempt((storage) => storage.setItem(`geoapp/${key}`, value)),
    remove: () => attempt((storage) => storage.removeItem(`geoapp/${key}`)),
  };
}
