// Tells Python of the taps and drags on a Bokeh figure, for plots/rendering/pointer.py.
//
// A gesture goes out in `relay.tags`, and Python answers in `relay.name`. Only the latest move of a
// drag waits for that answer, so a slow server never falls behind the pointer.
const DRAG_AFTER = 5; // Pixels, as in Bokeh.

export function hear(relay, figure, event, hovers) {
  relay.pointer ??= { press: null, gestures: 0, sent: 0, waiting: [] };
  const state = relay.pointer;
  const { press, waiting } = state;

  function report(kind, gesture, start) {
    const { x_range: x, y_range: y, inner_width: width, inner_height: height } = figure;
    const scale = [width / (x.end - x.start), height / (y.end - y.start)];
    if (waiting.at(-1)?.gesture === gesture) waiting.pop();
    waiting.push({ kind, gesture, start: [start.x, start.y], end: [event.x, event.y], scale });
  }

  switch (event.event_name) {
    case "tap":
    case "doubletap": // What Bokeh calls any tap that closely follows another.
      report("tap", ++state.gestures, event);
      break;
    case "panstart":
    case "press": // A pointer that rests before it moves gives no pan events.
      // While a tool of the toolbar takes drags, they are its own.
      if (!figure.toolbar.gestures.pan.active) state.press = { event, gesture: ++state.gestures };
      break;
    case "pan":
    case "mousemove":
      if (!press && hovers) report("hover", 0, event);
      if (!press) break;
      press.moved ||= Math.hypot(event.sx - press.event.sx, event.sy - press.event.sy) > DRAG_AFTER;
      if (press.moved) report("drag", press.gesture, press.event);
      break;
    case "panend":
    case "pressup":
      if (press && !press.moved) report("tap", press.gesture, press.event);
      state.press = null;
  }
  if (waiting.length && Number(relay.name) === state.sent) {
    relay.tags = [JSON.stringify({ ...waiting.shift(), number: ++state.sent })];
  }
}
