// The keyboard's pointer: a cursor on a picture that was reached with Tab.
import { find } from "geoapp/page/dom.js";
import { formatNumber } from "geoapp/page/numbers.js";
import { hitTest, stops } from "geoapp/pictures/hits.js";

const STEP = 0.025; // Of the picture's side.
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const JUMPS = { n: 1, p: -1 };

/** What a pointer does, at points of the window. `rest` lets go, and returns the tip for what is there.
 * @typedef {object} Hand
 * @property {(point: Point | null) => string} rest
 * @property {(point: Point) => void} tap
 * @property {(from: Point, to: Point) => void} pull */

/** @param {Figure} figure @param {boolean} isLive @param {Hand} hand */
export function attachCursor(figure, isLive, hand) {
  const { box, spec } = figure;
  const marks = Object.values(spec.marks);
  const drags = isLive && Boolean(spec.drag || marks.some((mark) => mark.drag));
  const turns = drags && spec.drag === "turn";
  const hasStops = marks.some((mark) => mark.tap || mark.drag || mark.hover);
  if (!drags && !marks.some((mark) => mark.tap || mark.tip || mark.hover)) return;

  const [cursor, help, spoken] = ["cursor", "cursor-help", "cursor-news"].map((className) =>
    Object.assign(document.createElement("div"), { className }),
  );
  help.id = `keys-of-${figure.name}`;
  help.textContent = [
    turns ? "Arrows turn the view." : "Arrows move the cursor.",
    drags && !turns && (/brush|paint/.test(spec.drag) ? "Shift+arrows drag or paint." : "Shift+arrows drag."),
    hasStops && "N and P jump to the next and previous part.",
    (hasStops || (drags && !turns)) && "Enter taps.",
  ]
    .filter(Boolean)
    .join(" ");
  spoken.ariaLive = "polite";
  cursor.hidden = help.hidden = true;
  box.after(cursor, help, spoken);
  // In this role, a screen reader hands the arrow keys on to the page.
  Object.assign(box, { tabIndex: 0, role: "application", ariaRoleDescription: "interactive picture" });
  const description = find(/** @type {HTMLElement} */ (box.parentElement), ".description");

  /** @type {Point} */
  let at = [0.5, 0.5]; // As shares of the picture's sides, which scrolling and resizing leave alone.
  /** @type {Point} */
  let turned = [0.5, 0.5]; // The same for the unseen hand that turns a view.
  let stop = -1;

  /** @param {Point} shares @returns {Point} */
  function inWindow([x, y]) {
    const { left, top, width, height } = box.getBoundingClientRect();
    return [left + x * width, top + y * height];
  }

  /** @param {Point} shares */
  function moveTo(shares) {
    at = /** @type {Point} */ (shares.map((share) => Math.min(Math.max(share, 0.01), 0.99)));
    cursor.style.left = `${box.offsetLeft + at[0] * box.offsetWidth}px`;
    cursor.style.top = `${box.offsetTop + at[1] * box.offsetHeight}px`;
    cursor.hidden = false;
  }

  function announce() {
    const point = inWindow(at);
    const place = figure.scales().fromScreen(...point);
    spoken.textContent = hand.rest(point) || place.map((value) => formatNumber(value, 2)).join(", ");
  }

  /** @param {number} by */
  function jump(by) {
    const all = stops(figure);
    if (!all.length) return;
    stop = (Math.max(stop + by, -1) + all.length) % all.length;
    const { left, top, width, height } = box.getBoundingClientRect();
    moveTo([(all[stop][0] - left) / width, (all[stop][1] - top) / height]);
    announce();
  }

  /** @param {Point} direction @param {boolean} isDragging */
  function nudge([dx, dy], isDragging) {
    const from = turns ? turned : at;
    const pitch = hitTest(figure, inWindow(at))?.pitch; // Over an image, a step is one of its pixels.
    const [across, down] = pitch ? [pitch / box.offsetWidth, pitch / box.offsetHeight] : [STEP, STEP];
    /** @type {Point} */
    const to = [from[0] + across * dx, from[1] + down * dy];
    if (turns) [turned, cursor.hidden] = [to, true];
    else moveTo(to);
    if (turns || isDragging) hand.pull(inWindow(from), inWindow(turns ? turned : at));
    else announce();
  }

  box.addEventListener("keydown", (event) => {
    if (!figure.view || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key in ARROWS) nudge(ARROWS[key], event.shiftKey);
    else if (key.toLowerCase() in JUMPS) jump(JUMPS[key.toLowerCase()]);
    else if (key === "Enter" && !cursor.hidden) hand.tap(inWindow(at));
    else return;
    event.preventDefault();
    event.stopPropagation(); // The page would take an arrow to step the training.
  });
  box.addEventListener("keyup", (event) => {
    if (turns && event.key in ARROWS) hand.rest(null);
    else if (event.key === "Shift" && figure.view && !cursor.hidden) announce();
  });

  // A click leaves the keys to the page, so that → still steps the training after a drag.
  box.addEventListener("mousedown", (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (box.closest(".app"))?.focus({ preventScroll: true });
  });
  box.addEventListener("pointerdown", () => box.blur(), { capture: true });
  box.addEventListener("focus", () => {
    // Screen readers speak each change to a focused element's description, so it is said just once.
    box.setAttribute("aria-describedby", help.id);
    spoken.textContent = description.textContent;
    help.hidden = false;
    if (!turns) moveTo(at);
  });
  box.addEventListener("blur", () => {
    box.setAttribute("aria-describedby", description.id);
    spoken.textContent = "";
    cursor.hidden = help.hidden = true;
    hand.rest(null);
  });
}
