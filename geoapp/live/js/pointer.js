// Hovering, tapping and dragging on a picture, by mouse, pen or finger.
import { hitTest } from "./hits.js";

const DRAG_AFTER = 3; // Pixels.

export function attachPointer(figure, store, line, tooltip) {
  const { box, spec } = figure;
  let hover = null; // Where the mouse rests.
  let press = null;

  const find = (point, byTouch) => {
    const hit = figure.view && background() !== "paint" && hitTest(figure, point, byTouch);
    if (!hit) return {};
    const taps = hit.part && hit.tap && line.accepts({ do: hit.tap, value: hit.part });
    return { ...hit, tap: taps && hit.tap, drag: line.live && hit.drag };
  };
  const background = () => line.live && (store.values[`tool/${figure.name}`] ?? spec.drag);

  function showHover() {
    const hit = hover && !press?.dragging ? find(hover) : {};
    box.style.cursor = press?.dragging ? "grabbing" : hit.drag ? "grab" : hit.tap ? "pointer" : background() === "rewind" ? "ew-resize" : background() ? "crosshair" : "";
    tooltip.hidden = !hit.tip;
    if (!hit.tip) return;
    tooltip.textContent = hit.tip;
    const page = tooltip.offsetParent.getBoundingClientRect();
    tooltip.style.left = `${Math.min(hover[0] + 14, page.right - tooltip.offsetWidth - 4) - page.left}px`;
    tooltip.style.top = `${hover[1] + 16 - page.top}px`;
  }

  function drag(point) {
    const { fromScreen } = figure.scales();
    const [from, to] = [fromScreen(...press.point), fromScreen(...point)];
    line.stream({ do: "drag", handle: press.handle, part: press.hit.part, from, to });
  }

  box.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !figure.view) return;
    const point = [event.clientX, event.clientY];
    const hit = find(point, event.pointerType === "touch");
    if (background() === "paint") hit.drag = "paint";
    press = { point, hit, handle: hit.drag || background(), dragging: false };
    box.setPointerCapture(event.pointerId);
  });

  box.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const point = [event.clientX, event.clientY];
    const byTouch = event.pointerType === "touch";
    hover = byTouch ? null : point;
    if (press?.handle) {
      const [dx, dy] = [point[0] - press.point[0], point[1] - press.point[1]];
      // Off a handle, a finger that sets out upwards or downwards is scrolling.
      press.dragging ||= byTouch && !press.hit.drag ? Math.abs(dx) > Math.max(10, Math.abs(dy)) : Math.hypot(dx, dy) > DRAG_AFTER;
      if (press.dragging) drag(point);
    }
    showHover();
  });

  function release(event) {
    if (!press || !event.isPrimary) return;
    const { hit, handle, dragging } = press;
    if (!dragging && event.type === "pointerup") {
      if (hit.tap) line.send({ do: hit.tap, value: hit.part });
      else if (handle && handle !== "turn" && (!hit.drag || handle === "paint")) drag(press.point);
      else if (!hit.drag) line.send({ do: "select", value: "" });
    }
    line.release();
    press = null;
    showHover();
  }
  box.addEventListener("pointerup", release);
  box.addEventListener("pointercancel", release);

  box.addEventListener("pointerleave", () => {
    hover = null;
    showHover();
  });
  // The page scrolls past a picture, except under a finger that has hold of something.
  box.addEventListener("touchstart", (event) => press?.hit.drag && event.preventDefault(), { passive: false });
  store.watch(() => hover && showHover());
}
