// A tour's side: its controls, its predictions, and the words that light things up.
import { closest, fill, find, findAll, Homes } from "geoapp/page/dom.js";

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
  store.on("step", () => {
    for (const card of findAll(app, "[data-card]")) {
      card.toggleAttribute("data-leads", card.dataset.card === store.values.step_lead);
    }
    for (const box of [".said", ".chosen"]) find(app, box).scrollTo(0, 0);
  });
  store.watch((frame) => {
    if (["step_text", "predicted", "reveal"].some((key) => key in frame))
      showPrediction(side, store.values, !("step" in frame));
  });
  attachPointers(side, store, figures);
  for (const type of ["click", "focusin"]) {
    side.addEventListener(type, (event) => {
      const word = closest(event, ".pointer");
      if (word) bringPicture(word, store, figures);
    });
  }
}

/** What a clicker does. In a hall nobody picks a choice, so Page Down first shows the result.
 * @param {HTMLElement} app @param {Backend} backend @param {string} turn Either next or back. */
export function turnPage(app, backend, turn) {
  const [due] = findAll(
    app,
    ".enlarged .prediction:is([data-is=open], [data-is=interrupted]) [data-reveals]",
  );
  if (due && turn === "next") due.click();
  else backend.send({ do: "go", value: turn });
}

/** The verdict and the explanation wait until the picture shows the result.
 * @param {HTMLElement} side @param {Frame} values @param {boolean} isNew */
function showPrediction(side, { predicted = -1, reveal = "shown" }, isNew) {
  const [prediction] = findAll(side, ".prediction");
  if (!prediction) return;
  const choices = findAll(prediction, ".choice");
  const state = predicted === -1 ? "open" : reveal;
  const wasOver = !find(prediction, ".explain").hidden;
  const isOver = state === "shown" || state === "changed";
  prediction.dataset.is = state;
  for (const [k, choice] of choices.entries()) {
    choice.ariaPressed = String(k === predicted);
    choice.ariaDisabled = String(state !== "open");
  }
  find(prediction, ".explain").hidden = !isOver;
  const isRight = choices[predicted]?.hasAttribute("data-correct");
  find(prediction, "[data-verdict]").textContent = predicted < 0 ? "" : isRight ? "Right." : "Not quite.";
  if (isNew && state !== "open" && !wasOver) prediction.scrollIntoView({ block: "nearest" });
}

/** Where there is room for one picture, a word brings the one that draws what it points at.
 * @param {HTMLElement} word @param {Store} store @param {Figure[]} figures */
function bringPicture(word, store, figures) {
  const { chosen, enlarged, step_lead } = store.values;
  const [picture, part] = [word.dataset.mark?.split("/")[0], word.dataset.parts?.split(" ")[0]];
  const drawsPart = (/** @type {Figure} */ figure) =>
    Object.keys(figure.spec.marks).some((mark) =>
      [...(figure.rows(mark).columns.part ?? [])].includes(part ?? ""),
    );
  const able = figures.filter(
    (figure) => chosen?.includes(figure.name) && (picture ? figure.name === picture : drawsPart(figure)),
  );
  const figure = able.find(({ name }) => name === step_lead) ?? able[0];
  if (figure && enlarged) store.apply({ enlarged: figure.name });
  else figure?.box.closest("[data-card]")?.scrollIntoView({ block: "nearest" });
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
