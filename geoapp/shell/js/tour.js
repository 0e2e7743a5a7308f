// A tour's side: its controls, its predictions, and the words that light things up.
import { closest, fill, find, findAll, Homes } from "geoapp/dom.js";

/** @param {HTMLElement} app @param {Store} store @param {Figure[]} figures */
export function attachTour(app, store, figures) {
  const side = find(app, ".tour");
  const fields = findAll(app, ".settings .field[data-show]");
  const homes = new Homes(fields);

  store.on("step_controls", (names) => {
    const wanted = names.flatMap((name) =>
      fields.filter((field) => field.dataset.show === `control/${name}`),
    );
    homes.sendBackAllBut(wanted);
    fill(find(side, ".controls"), wanted);
  });
  store.on("step", () => find(side, ".said").scrollTo(0, 0));
  store.watch((frame) => {
    if ("step_text" in frame || "predicted" in frame)
      showAnswer(side, store.values.predicted ?? -1, !("step" in frame));
  });
  attachPointers(side, store, figures);
}

/** @param {HTMLElement} side @param {number} answer Below 0, there is none yet. @param {boolean} isNew */
function showAnswer(side, answer, isNew) {
  const choices = findAll(side, "[data-do=predict]");
  if (!choices.length) return;
  for (const [k, choice] of choices.entries()) {
    choice.ariaPressed = String(k === answer);
    choice.ariaDisabled = String(answer >= 0);
  }
  const explanation = find(side, ".explain");
  explanation.hidden = answer < 0;
  find(explanation, "[data-verdict]").textContent = choices[answer]?.hasAttribute("data-correct")
    ? "Right."
    : "Not quite.";
  const said = find(side, ".said");
  if (isNew && answer >= 0) said.scrollTop = said.scrollHeight;
}

/** While a word is hovered or focused, its part is lit in place of the selection, or its mark alone is.
 * @param {HTMLElement} side @param {Store} store @param {Figure[]} figures */
function attachPointers(side, store, figures) {
  /** @type {HTMLElement | null} */
  let word = null;
  /** @type {Frame} */
  const selected = {};
  store.watch((frame) => {
    if (frame.is_preview) return;
    for (const key of ["lit", "tone"]) if (key in frame) selected[key] = frame[key];
    if (word && !word.isConnected) point(null);
  });

  /** @param {HTMLElement | null} next */
  function point(next) {
    if (next === word) return;
    word = next;
    const [picture, mark] = word?.dataset.mark?.split("/") ?? [];
    for (const figure of figures) figure.spotlight(figure.name === picture ? mark : "");
    const lit = word?.dataset.parts?.split(" ");
    store.apply({
      ...selected,
      ...(lit && { lit, tone: word?.style.getPropertyValue("--tone") }),
      is_preview: true,
    });
  }
  for (const type of ["pointerover", "focusin"])
    side.addEventListener(type, (event) => point(closest(event, ".pointer")));
  for (const type of ["pointerleave", "focusout"])
    side.addEventListener(type, (event) => {
      // A finger leaves as it lifts, and the word then has the focus.
      if (!(event instanceof PointerEvent && event.pointerType === "touch")) point(null);
    });
}
