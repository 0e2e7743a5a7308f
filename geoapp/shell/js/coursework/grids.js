// The grid of boxes for a reply that is a vector or a matrix. course/questions/grids.py reads its text.
import { findAll, targetOf } from "geoapp/page/dom.js";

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

/** The rows of a text from a spreadsheet, NumPy, PyTorch, MATLAB or LaTeX. The cells stay as typed.
 * @param {string} text */
function rowsIn(text) {
  const bare = text
    .replace(/\\(begin|end)\{\w+\}|\$|(\w+\.)?(array|tensor)(?=\()|,\s*(dtype|grad_fn)=[^)]*/g, "")
    .replace(/^\s*\((.*)\)\s*$/s, "$1");
  const hasBrackets = bare.includes("[");
  // NumPy breaks a long row over several lines, so nested brackets alone say where rows end.
  const lines = bare.split(/\[\s*\[/.test(bare) ? /\]\s*,?\s*\[/ : /\\\\|[;\r\n]/);
  return lines
    .map((line) => line.replace(/[[\]]/g, ""))
    .filter((line) => line.trim())
    .map((line) => {
      if (/[\t&]/.test(line)) return line.split(/[\t&]/).map((cell) => cell.trim());
      // A comma between two digits may be a decimal one, unless nothing else parts the entries.
      const isList = !/\s/.test(line.trim()) && (hasBrackets || /,.*,|\..*,|,.*[.-]/.test(line));
      const joined = line
        .trim()
        .replace(/\s*([/×*^])\s*/g, "$1")
        .replace(/(^|\s)([-−])\s+| (?=%)/g, "$1$2");
      return joined.split(isList ? "," : /,?\s+|,$/).filter(Boolean);
    });
}

/** Spread several pasted numbers over the grid. Returns false if they do not fit.
 * @param {string[][]} rows @param {HTMLInputElement[][]} boxes @param {number} top @param {number} left */
function spread(rows, boxes, top, left) {
  const [cells, all] = [rows.flat(), boxes.flat()];
  const hasShape = rows.length === boxes.length && rows.every((row) => row.length === boxes[0].length);
  const isList = rows.length === 1 || cells.length === rows.length;
  const fillsAll = hasShape || (isList && cells.length === all.length);
  const targets = fillsAll ? all : rows.flatMap((row, i) => row.map((_, j) => boxes[top + i]?.[left + j]));
  if (!targets.every(Boolean)) return false;
  for (const [k, box] of targets.entries()) box.value = cells[k];
  return true;
}

/** The box that a key leads to. Left and right first move the caret through the box's own text.
 * @param {KeyboardEvent} event @param {HTMLInputElement[][]} boxes @param {number} row @param {number} column */
function neighbour({ key }, boxes, row, column) {
  const { selectionStart, selectionEnd, value } = boxes[row][column];
  if (key === "ArrowUp") return boxes[row - 1]?.[column];
  if (key === "ArrowDown") return boxes[row + 1]?.[column];
  if (key === "ArrowLeft" && selectionStart === 0) return boxes[row][column - 1];
  if (key === "ArrowRight" && selectionEnd === value.length) return boxes[row][column + 1];
  if (key === "Enter") return boxes[row][column + 1] ?? boxes[row + 1]?.[0];
  return undefined;
}

/** @param {Event} event */
function placeOf(event) {
  const box = targetOf(event);
  const grid = box.closest("[data-grid]");
  if (!(grid && box instanceof HTMLInputElement)) return null;
  const boxes = boxesOf(grid);
  const row = boxes.findIndex((each) => each.includes(box));
  return { box, boxes, row, column: boxes[row].indexOf(box) };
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
  app.addEventListener("keydown", (event) => {
    const place = placeOf(event);
    if (!place || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || event.isComposing)
      return;
    const next = neighbour(event, place.boxes, place.row, place.column);
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
  app.addEventListener("paste", (event) => {
    const place = placeOf(event);
    const rows = place ? rowsIn(event.clipboardData?.getData("text/plain") ?? "") : [];
    if (!place || rows.flat().length < 2) return;
    event.preventDefault();
    const { box, boxes, row, column } = place;
    if (spread(rows, boxes, row, column))
      return void box.dispatchEvent(new Event("input", { bubbles: true }));
    const [pasted, room] = [rows, boxes].map((each) => `${each.length} × ${each[0].length}`);
    store.apply({
      notice: `The ${pasted} entries that you pasted do not fit there. The grid is ${room}.`,
      mood: "trouble",
      link: "",
    });
  });
}
