// The gallery's ticks for exercises, and how far each tour has come.

import { find, findAll } from "geoapp/page/dom.js";
import { piecesOf } from "geoapp/work/current-work.js";

/** @param {HTMLElement} app @param {object} facts @param {StoredRecord[]} works The latest first. */
export function showProgress(app, facts, works) {
  /** @param {HTMLElement} link @param {string} [name] */
  const tick = (link, name) => link.classList.toggle("passed", `passed/${name}` in facts);
  const exercises = findAll(app, "#exercises [data-exercise]");
  const passed = exercises.filter((link) => tick(link, link.dataset.exercise));
  if (exercises.length)
    find(app, "[data-progress]").textContent = `${passed.length} of ${exercises.length} done`;

  const tours = findAll(app, "[data-tour]", HTMLAnchorElement).map((link) => {
    const bar = find(link, "progress", HTMLProgressElement);
    const address = piecesOf(works, link.dataset.tour, undefined)[0]?.address;
    const [step, isDone] = [
      Number(new URLSearchParams(address).get("step")) || 0,
      tick(link, link.dataset.tour),
    ];
    bar.value = isDone ? bar.max : step;
    find(link, "span").textContent = isDone
      ? "✓ Done"
      : step
        ? `Step ${step} of ${bar.max}`
        : `${bar.max} steps`;
    return { link, step, isDone };
  });
  if (!tours.length) return;
  const begin = find(app, "[data-begin]", HTMLAnchorElement);
  const [next, done] = [tours.find((tour) => !tour.isDone), tours.filter((tour) => tour.isDone).length];
  const hasBegun = tours.some((tour) => tour.step || tour.isDone);
  begin.href = next?.link.href ?? "#exercises";
  find(begin, "span").textContent = !next
    ? "On to the exercises"
    : hasBegun
      ? `Go on: ${next.link.dataset.title}`
      : "Start the course";
  const note = find(app, "[data-course]");
  note.dataset.course ||= note.textContent ?? "";
  note.textContent = hasBegun ? `${done} of ${tours.length} tours done` : note.dataset.course;
}
