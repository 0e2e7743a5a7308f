// Hovering, tapping and dragging on a picture, by mouse, pen or finger, or by the keys' cursor.
import { attachCursor } from "geoapp/pictures/cursor.js";
import { hitTest } from "geoapp/pictures/hits.js";

const DRAG_AFTER = 3; // Pixels.
const TIP_MS = 110;

/** @typedef {{ mark?: string, part?: string, tap?: string, drag?: string, tip?: string, hover?: boolean }} Hit */
/** @typedef {{ point: Point, hit: Hit, handle: string, dragging: boolean }} Press */

/** @param {PointerEvent} event @returns {Point} */
const pointOf = (event) => [event.clientX, event.clientY];

/** Points a few pixels apart that the pointer came by, of which a busy browser reports only the last.
 * @param {PointerEvent} event */
function passed(event) {
  /** @type {Point[]} */
  const kept = [pointOf(event)];
  for (const [x, y] of (event.getCoalescedEvents?.() ?? []).map(pointOf).reverse()) {
    if (Math.hypot(x - kept[0][0], y - kept[0][1]) > 2 * DRAG_AFTER) kept.unshift([x, y]);
  }
  return kept.slice(0, -1);
}

/** @param {Figure} figure @param {Store} store @param {Backend} backend @param {HTMLElement} tooltip */
export function attachPointer(figure, store, backend, tooltip) {
  const { box, spec } = figure;
  /** @type {Point | null} */
  let hover = null; // Where the mouse rests.
  /** @type {Press | null} */
  let press = null;

  /** @param {Point} point @param {boolean} [byTouch] @returns {Hit} */
  const find = (point, byTouch) => {
    const hit = figure.view && background() !== "paint" && hitTest(figure, point, byTouch);
    if (!hit) return {};
    const taps = hit.part && hit.tap && backend.accepts({ do: hit.tap, value: hit.part });
    return { ...hit, tap: taps ? hit.tap : "", drag: backend.live ? hit.drag : "" };
  };
  const background = () => (backend.live ? String(store.values[`tool/${figure.name}`] ?? spec.drag) : "");

  let reported = ""; // The part that Python takes the pointer to be on.
  /** @param {Hit} hit */
  function report(hit) {
    const [mark, part] = hit.hover && backend.live ? [hit.mark, hit.part] : ["", ""];
    if (reported === `${mark}${part}`) return;
    reported = `${mark}${part}`;
    backend.stream({ do: "hover", mark, part });
    if (!mark && !press) backend.release();
  }

  function showHover() {
    const hit = hover && !press?.dragging ? find(hover) : {};
    if (hover) report(hit);
    box.style.cursor = press?.dragging
      ? "grabbing"
      : hit.drag
        ? "grab"
        : hit.tap
          ? "pointer"
          : background() === "rewind"
            ? "ew-resize"
            : background()
              ? "crosshair"
              : "";
    tooltip.hidden = !hit.tip;
    if (!hit.tip || !hover) return;
    tooltip.textContent = hit.tip;
    const page = (tooltip.offsetParent ?? document.body).getBoundingClientRect();
    tooltip.style.left = `${Math.min(hover[0] + 14, page.right - tooltip.offsetWidth - 4) - page.left}px`;
    tooltip.style.top = `${hover[1] + 16 - page.top}px`;
  }

  /** @param {Press} press @param {Point} point */
  function drag(press, point) {
    const { fromScreen } = figure.scales();
    const [from, to] = [fromScreen(...press.point), fromScreen(...point)];
    const { hit, handle } = press;
    const mark = hit.drag ? hit.mark : "";
    backend.stream({ do: "drag", picture: figure.name, mark, part: hit.part, handle, from, to });
  }

  /** @param {Point} point @param {boolean} [byTouch] @returns {Press} */
  function pressAt(point, byTouch) {
    const hit = find(point, byTouch);
    if (background() === "paint") hit.drag = "paint";
    return { point, hit, handle: hit.drag || background(), dragging: false };
  }

  /** @param {boolean} mayTap */
  function letGo(mayTap) {
    if (!press) return;
    const { hit, handle, dragging } = press;
    if (!dragging && mayTap) {
      report(hit); // A finger cannot hover, so what it taps stays under the pointer.
      if (hit.tap) backend.send({ do: hit.tap, value: hit.part });
      else if (handle && handle !== "turn" && (!hit.drag || handle === "paint")) drag(press, press.point);
      else if (!hit.drag && !hit.hover) backend.send({ do: "select", value: "" });
    }
    backend.release();
    press = null;
    showHover();
  }

  box.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !figure.view) return;
    press = pressAt(pointOf(event), event.pointerType === "touch");
    box.setPointerCapture(event.pointerId);
  });

  box.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const point = pointOf(event);
    const byTouch = event.pointerType === "touch";
    hover = byTouch ? null : point;
    if (press?.handle) {
      const [dx, dy] = [point[0] - press.point[0], point[1] - press.point[1]];
      // Off a handle, a finger that sets out upwards or downwards is scrolling.
      press.dragging ||=
        byTouch && !press.hit.drag
          ? Math.abs(dx) > Math.max(10, Math.abs(dy))
          : Math.hypot(dx, dy) > DRAG_AFTER;
      if (press.dragging && press.handle === "paint") for (const each of passed(event)) drag(press, each);
      if (press.dragging) drag(press, point);
    }
    showHover();
  });

  box.addEventListener("pointerup", (event) => event.isPrimary && letGo(true));
  box.addEventListener("pointercancel", (event) => event.isPrimary && letGo(false));

  function endHover() {
    if (hover) report({});
    hover = null;
    showHover();
  }
  box.addEventListener("pointerleave", endHover);
  window.addEventListener("keydown", (event) => event.key === "Escape" && endHover(), {
    signal: store.signal,
  });
  // The page scrolls past a picture, except under a finger that has hold of something.
  box.addEventListener("touchstart", (event) => press?.hit.drag && event.preventDefault(), {
    passive: false,
  });
  // A tip follows the frames, but not at once: finding it would lay the page out a second time.
  let isDue = false;
  store.watch(() => {
    if (isDue || !hover || press?.dragging) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      if (hover) showHover();
    }, TIP_MS);
  });

  attachCursor(figure, backend.live, {
    rest(point) {
      letGo(false);
      if (hover && !point) report({});
      hover = point;
      showHover();
      return point ? (find(point).tip ?? "") : "";
    },
    tap(point) {
      letGo(false);
      press = pressAt(point);
      letGo(true);
    },
    pull(from, to) {
      press ??= pressAt(from);
      press.dragging = true;
      if (press.handle) drag(press, to);
      showHover();
    },
  });
}
