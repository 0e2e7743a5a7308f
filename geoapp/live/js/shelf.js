// The browser's storage. In a sandboxed frame, or when it is full, it throws instead of storing.

export function shelf(kind) {
  const attempt = (use) => {
    try {
      return use(window[kind]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => storage.getItem(`geoapp/${key}`)),
    set: (key, value) => attempt((storage) => (storage.setItem(`geoapp/${key}`, value), true)),
    remove: (key) => attempt((storage) => storage.removeItem(`geoapp/${key}`)),
  };
}
