// For the keyboard: selecting an entry leads into the editor, and closing that leads back.

export function attachEditorFocus(app, store) {
  let origin = null; // The entry that was chosen by key.
  const enter = () => app.querySelector(".editor input")?.focus();

  app.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-do=select]");
    if (!button?.dataset.value) return;
    origin = detail === 0 ? button : null; // A click made by a key counts no presses.
    if (origin?.dataset.value === store.values.selection) enter();
  });
  store.on("selection", (selection) => {
    if (origin?.dataset.value === selection) return enter();
    if (!selection) origin?.focus();
    origin = null;
  });
}
