// The browser's database of one site: its pieces of work, their parts, and a few facts.

const STORES = ["works", "parts", "facts"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} id */
const partsOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @param {string} site */
function connect(site) {
  const opening = indexedDB.open(`geoapp ${site}`, 1);
  opening.onupgradeneeded = () => {
    for (const name of STORES) opening.result.createObjectStore(name);
  };
  return resultOf(opening);
}

/** How a connection that the browser has closed fails: before a transaction, or in the middle of one. */
const CLOSED = ["InvalidStateError", "UnknownError", "AbortError"];

export class Database {
  /** @type {Promise<void> | null} */
  #reopening = null;

  /** `site` is the path of the gallery. Rejects where the browser allows no database.
   * @param {string} site */
  static async open(site) {
    return new Database(await connect(site), site);
  }

  /** @param {IDBDatabase} connection @param {string} site */
  constructor(connection, site) {
    this.connection = connection;
    this.site = site;
  }

  /** What is known of each piece of work apart from its parts, the latest first. */
  async works() {
    /** @type {StoredRecord[]} */
    const works = await this.#connected(() => resultOf(this.#read("works").getAll()));
    return works.sort((a, b) => b.time - a.time);
  }

  /** @param {string} id @returns {Promise<Parts>} */
  parts(id) {
    return this.#entries("parts", partsOf(id), (key) => /** @type {string[]} */ (key)[1]);
  }

  facts() {
    return this.#entries("facts", null, String);
  }

  /** @param {WorkRecord & { id: string }} work @param {Parts} parts @param {string[]} dropped */
  put(work, parts, dropped = []) {
    return this.#write((stores) => {
      stores.works.put(work, work.id);
      for (const [name, part] of Object.entries(parts)) stores.parts.put(part, [work.id, name]);
      for (const name of dropped) stores.parts.delete([work.id, name]);
    });
  }

  /** @param {string} name @param {unknown} value */
  note(name, value) {
    return this.#write((stores) => stores.facts.put(value, name));
  }

  /** @param {string} id */
  discard(id) {
    return this.#write((stores) => {
      stores.works.delete(id);
      stores.parts.delete(partsOf(id));
    });
  }

  clear() {
    return this.#write((stores) => {
      for (const store of Object.values(stores)) store.clear();
    });
  }

  /** Use the connection, and if it has closed, use a new one. iOS closes it behind a hidden tab.
   * Uses that come meanwhile wait, so that writes keep their order.
   * @template T @param {() => Promise<T>} use */
  async #connected(use) {
    if (this.#reopening) await this.#reopening;
    const used = this.connection;
    try {
      return await use();
    } catch (error) {
      if (!CLOSED.includes(/** @type {Error} */ (error)?.name)) throw error;
      if (used === this.connection) await (this.#reopening ??= this.#reopen());
      return use();
    }
  }

  async #reopen() {
    this.connection.close();
    this.connection = await connect(this.site).finally(() => (this.#reopening = null));
  }

  /** @param {string} name */
  #read(name) {
    return this.connection.transaction(name).objectStore(name);
  }

  /** @param {string} storeName @param {IDBKeyRange | null} range
   * @param {(key: IDBValidKey) => string} nameOf */
  async #entries(storeName, range, nameOf) {
    const [keys, values] = await this.#connected(() => {
      const store = this.#read(storeName);
      return Promise.all([resultOf(store.getAllKeys(range)), resultOf(store.getAll(range))]);
    });
    return Object.fromEntries(keys.map((key, k) => [nameOf(key), values[k]]));
  }

  /** @param {(stores: Record<string, IDBObjectStore>) => void} change */
  #write(change) {
    return this.#connected(() => this.#commit(change));
  }

  /** All of it or none. It is committed before this returns, so the tab may close right after.
   * @param {(stores: Record<string, IDBObjectStore>) => void} change @returns {Promise<void>} */
  #commit(change) {
    return new Promise((resolve, reject) => {
      const transaction = this.connection.transaction(STORES, "readwrite");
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
