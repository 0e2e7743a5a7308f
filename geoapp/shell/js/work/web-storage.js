// Small texts that the browser keeps outside the database.

/** One text in localStorage or sessionStorage, which throw in a sandboxed frame or when full.
 * @param {"localStorage" | "sessionStorage"} kind @param {string} key */
export function webStorage(kind, key) {
  /** @template T @param {(storage: Storage) => T} use */
  const attempt = (use) => {
    try {
      return use(window[kind]);
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt((storage) => storage.getItem(`geoapp/${key}`)),
    set: (/** @type {string} */ value) => attempt((storage) => storage.setItem(`geoapp/${key}`, value)),
    remove: () => attempt((storage) => storage.removeItem(`geoapp/${key}`)),
  };
}
