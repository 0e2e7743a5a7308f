// Asks for the identifier that a student's variant is drawn from. Python checks it.
import { closest, find } from "geoapp/page/dom.js";

/** @param {HTMLElement} app @param {Store} store */
export function attachIdentifier(app, store) {
  const dialog = find(app, ".identify", HTMLDialogElement);
  const field = find(dialog, "input", HTMLInputElement);

  function ask() {
    const isNeeded = Boolean(store.values.needs_identifier);
    find(dialog, "[data-leave]").hidden = !isNeeded;
    find(dialog, "[data-stay]").hidden = isNeeded;
    store.apply({ identifier_fault: "" });
    field.value = store.values.identifier ?? "";
    dialog.showModal();
    field.select();
  }

  // Once the page shows, since nothing hidden can take the focus.
  store.on("needs_identifier", (isNeeded) => (isNeeded ? queueMicrotask(ask) : dialog.close()));
  dialog.addEventListener("close", () => store.values.needs_identifier && dialog.isConnected && ask());
  app.addEventListener("click", (event) => {
    if (closest(event, "[data-identify]")) ask();
    if (closest(event, "[data-stay]")) dialog.close();
  });
}
