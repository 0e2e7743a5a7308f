"""One visitor in headless Chromium: frames, epochs and response times for each page.

Each rate stands beside what this machine allows in the same run: the browser's own frame rate,
and the same training in Python with no page.
"""

import time
from statistics import median
from typing import NamedTuple
from urllib.request import urlopen

import click
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.features import large_table
from geoapp.model.links import read_link
from tests.support import chromium
from tests.support.lessons import LESSONS
from tests.support.servers import geoapp_server
from tests.support.tabs import Tab

# Each lesson at its default speed. Logic learns too slowly here ever to stop.
ENDLESS = {slug: slug for slug in LESSONS} | {
    "logic": "logic?expression=A^B^C^D&learning_rate=0.01",
    "backprop": "backprop?speed=30",
    "descent": "descent?speed=30",
}
# With the epochs a second that TensorFlow Playground reaches on two such cores.
PLAYGROUND = {
    "lab?speed=max": 57,
    "lab?speed=max&dataset=spiral&hidden=8,8": 32,
    "lab?speed=max&dataset=spiral&hidden=8,8,8,8,8,8": 17,
}
LARGE = (
    "curves?hidden=64,64,64",
    "descent?speed=30&problem=wave&race=true",
    "rows?hidden=32&dataset=spiral",
    "mixed?hidden=32&dataset=spirals",
    "logic?expression=A^B^C^D^E^F^G^H&hidden=12,12,12",
    "lab?speed=max&dataset=spiral&hidden=32,32,32,32,32,32,32,32&init=xavier",
)
PAGES = (
    *(slug if slug == "logic" else path for slug, path in ENDLESS.items()),
    *PLAYGROUND,
    *LARGE,
)
# What is dragged, where it is not the plane's probe.
HANDLES = {
    "matrix": ("before", "probe"),
    "columns": ("space", "probe"),
    "curves": ("plane", "grips"),
    "descent": ("plane", "here"),
}

# A frame counts when Bokeh has repainted a picture, and training has moved on.
COUNT_FRAMES = """(seconds) => new Promise((resolve) => {
  const { figure } = window.boxes.network;
  const epoch = () => figure.store.values.epoch;
  let [frames, isNew] = [0, false];
  figure.store.watch((frame) => (isNew ||= "epoch" in frame || "network/neurons/z" in frame));
  const count = () => isNew && (frames++, (isNew = false));
  const [first, began] = [epoch(), performance.now()];
  for (const box of window.boxes.network.getRootNode().querySelectorAll("[data-painted]")) {
    box.figure.view.repainted.connect(() => count());
  }
  setTimeout(() => {
    const elapsed = (performance.now() - began) / 1000;
    resolve([frames / elapsed, (epoch() - first) / elapsed]);
  }, 1000 * seconds);
})"""
# From the pointer's next event of this type to the paint that shows a new value for this key.
TIME_ANSWER = """([type, key]) => {
  const { store } = window.boxes.network.figure;
  window.answered = new Promise((resolve) => window.addEventListener(type, ({ timeStamp }) => {
    const painted = () => resolve(performance.now() - timeStamp);
    store.on(key, () => requestAnimationFrame(() => setTimeout(painted)));
  }, { once: true, capture: true }));
}"""


class Rates(NamedTuple):
    fps: float
    epochs: float


def measure_training(tab, seconds):
    """Starts the training, and leaves it running."""
    tab.picture("network").evaluate("(box) => { window.boxes = { network: box }; }")
    tab.button("Train").click()
    tab.page.evaluate(COUNT_FRAMES, 0.5)
    return Rates(*tab.page.evaluate(COUNT_FRAMES, seconds))


def answer_time(tab, event, key, act):
    tab.page.evaluate(TIME_ANSWER, [event, key])
    act()
    return tab.page.evaluate(
        "Promise.race([window.answered, new Promise((_, fail) => setTimeout(fail, 5000, 'Late'))])"
    )


def tap_time(tab):
    """Two units in turn, or in a network that has only one, that and its edge."""
    units = tab.picture("network").evaluate(
        """(box) => {
          const [c, e] = ["neurons", "edges"].map((mark) => box.figure.rows(mark).columns);
          const unit = (k) => [(c.left[k] + c.right[k]) / 2, (c.bottom[k] + c.top[k]) / 2];
          const edge = [(e.x0[0] + e.x1[0]) / 2, (e.y0[0] + e.y1[0]) / 2];
          return [unit(0), c.left.length > 1 ? unit(1) : edge];
        }"""
    )
    places = [tab.at("network", *unit) for unit in units] * 5
    return median(
        answer_time(tab, "pointerup", "editor", lambda p=place: tab.page.mouse.click(*p))
        for place in places
    )


def drag_time(tab, slug):
    picture, mark = HANDLES.get(slug, ("plane", "probe"))
    if slug in ("logic", "backprop"):
        return None
    last = "(box, mark) => ['x', 'y'].map((c) => box.figure.rows(mark).columns[c].at(-1))"
    x, y = tab.at(picture, *tab.picture(picture).evaluate(last, mark))
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    times = [
        answer_time(tab, "pointermove", "handled", lambda k=k: tab.page.mouse.move(x - 6 * k, y))
        for k in range(1, 12)
    ]
    tab.page.mouse.up()
    return median(times)


def python_rate(path):
    kind = LESSONS[path.partition("?")[0]]
    lesson = kind()
    lesson.restore(read_link(path, kind).run)
    began = time.perf_counter()
    lesson.train(10**9, seconds=1)
    return lesson.epoch / (time.perf_counter() - began)


@click.command(help=__doc__)
@click.option("--seconds", default=3.0)
@click.option("--table", is_flag=True, help="Upload 100,000 rows to each of the lab's paths given.")
@click.argument("paths", nargs=-1)
def main(seconds, table, paths):
    print(
        "| Page | Usable, s | Frames/s (of the browser's) | Epochs/s (of Python's) "
        "| × Playground | Tap, ms | Drag, ms |"
    )
    print("|---|---|---|---|---|---|---|")
    with threadpool_limits(1), geoapp_server() as server, sync_playwright() as playwright:
        for slug in LESSONS:  # As on a server that has been up for a minute.
            urlopen(f"{server.url}/{slug}").close()
        browser = chromium.launch(playwright)
        ceiling = browser.new_page().evaluate(
            "new Promise((resolve) => { let n = 0;"
            "const count = () => (n++, requestAnimationFrame(count));"
            "count(); setTimeout(() => resolve(n), 1000); })"
        )
        for path in paths or PAGES:
            tab = Tab(browser.new_page(viewport={"width": 1440, "height": 900}))
            began = time.perf_counter()
            tab.go(f"{server.url}/{path}")
            usable = time.perf_counter() - began
            if table:
                chosen = {"name": "table.csv", "mimeType": "text/csv", "buffer": large_table()}
                tab.page.locator("input[name=table]").set_input_files(chosen)
                tab.button("Dismiss").click()
            fps, epochs = measure_training(tab, seconds)
            tap, drag = tap_time(tab), drag_time(tab, path.partition("?")[0])
            tab.page.close()
            cells = (
                f"`/{path}`",
                f"{usable:.1f}",
                f"{fps:.0f} ({fps / ceiling:.0%})",
                f"{epochs:,.1f}" if table else f"{epochs:,.0f} ({epochs / python_rate(path):.1%})",
                f"{epochs / PLAYGROUND[path]:.0f}" if path in PLAYGROUND else "",
                f"{tap:.0f}",
                f"{drag:.0f}" if drag else "",
            )
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
