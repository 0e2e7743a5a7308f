// The grid of boxes for a reply that is a vector or a matrix. course/questions/grids.py reads its text.
import { closest, findAll, targetOf } from "geoapp/page/dom.js";

/** @param {Element} grid */
const boxesOf = (grid) => findAll(grid, "tbody tr").map((row) => findAll(row, "input", HTMLInputElement));

/** The reply that a box is part of: its own text, or that of its whole grid.
 * @param {Control} box */
export function replyOf(box) {
  const grid = box.closest("[data-grid]");
  if (!grid) return box.value;
  // With a no-break space after it, a comma that was typed into a box does not end the cell.
  const rows = boxesOf(grid).map((row) => row.map(({ value }) => value.replace(/([,;]) /g, "$1\u00a0")));
  return rows.flat().join("").trim() && `[${rows.map((row) => row.join(", ")).join("; ")}]`;
}

/** @param {Element} grid @param {string} reply */
function fill(grid, reply) {
  const rows = reply.replace(/^\[|\]$/g, "").split("; ");
  for (const [i, boxes] of boxesOf(grid).entries()) {
    const cells = rows[i]?.split(", ") ?? [];
    for (const [j, box] of boxes.entries()) {
      const text = (cells[j] ?? "").replace(/([,;])\u00a0/g, "$1 ");
      if (box.value !== text) box.value = text;
    }
  }
}

/** This must come before the listener that sends each reply.
 * @param {HTMLElement} app @param {Store} store @param {Backend} backend */
export function attachGrids(app, store, backend) {
  /** @type {WeakMap<Element, number>} */
  const sentAt = new WeakMap(); // An older copy of a reply must not undo what was typed since.
  app.addEventListener("input", (event) => {
    const grid = targetOf(event).closest("[data-grid]");
    if (grid) sentAt.set(grid, backend.sent + 1);
  });
  store.watch((frame) => {
    if (!["replies", "exercise", "step_text"].some((key) => key in frame)) return;
    for (const grid of findAll(app, "[data-grid]")) {
      const reply = store.values.replies?.[grid.dataset.grid ?? ""] ?? "";
      if ((sentAt.get(grid) ?? 0) <= backend.handled) fill(grid, reply);
    }
  });
  // Enter leads to the next box, and only in the last one finishes the reply.
  app.addEventListener("keydown", (event) => {
    const grid = event.key === "Enter" && !event.isComposing && closest(event, "[data-grid]");
    const boxes = grid ? boxesOf(grid).flat() : [];
    const next = boxes[boxes.indexOf(targetOf(event)) + 1];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
}
