// A lesson of the browser edition until Python answers: a frame that was drawn when the site was built.
import { findAll } from "geoapp/page/dom.js";
import { webStorage } from "geoapp/work/web-storage.js";

// What is done to these means something only in the run that they show.
const OF_ONE_RUN = "[data-card]:not([data-kind=strip], [data-card=text]), .tour [data-needs-python]";

/** @param {HTMLElement} app @param {Store} store @param {import("geoapp/backends/patient-backend.js").PatientBackend} backend
 * @param {Frame} frame @param {import("geoapp/site/loading.js").LoadingCard} card */
export function standIn(app, store, backend, frame, card) {
  const query = new URLSearchParams(location.search);
  const cards = frame.tour ? undefined : query.get("cards")?.split(",");
  store.apply({ ...frame, ...(cards && { chosen: cards, shown: cards }) });
  app.ariaBusy = "true";

  /** @param {boolean} isOther */
  function showsAnotherRun(isOther) {
    app.classList.toggle("stand-in", isOther);
    for (const part of findAll(app, OF_ONE_RUN)) part.inert = isOther;
  }
  /** @param {[string, string]} entry */
  const isShown = ([key, value]) =>
    key === "cards" || (frame.tour && (key === "exercise" || (key === "step" && value === frame.step)));
  showsAnotherRun(Boolean(location.hash) || ![...query].every(isShown));
  store.on("has_kept_work", () => app.ariaBusy === "true" && showsAnotherRun(true));

  // The user may reload, or look at another lesson, before Python is ready. Embeds may share an address.
  const left = window === parent ? webStorage("sessionStorage", `held/${location.href}`) : null;
  card.showWaiting(0);
  store.on("held", (calls) => {
    left?.set(JSON.stringify(calls));
    card.showWaiting(calls.filter(([, action]) => action && action.do !== "ping" && !action.typing).length);
  });
  backend.resume(JSON.parse(left?.get() ?? "[]"));

  store.on("keep", () => {
    if (app.ariaBusy === "false") return;
    app.ariaBusy = "false";
    card.showWaiting(0);
    showsAnotherRun(false);
    left?.remove();
  });
}
