"""One visitor in headless Chromium: frames, epochs and response times for each page.

Each rate can stand beside another checkout's and TensorFlow Playground's, taken in the same run.
"""

import time
from contextlib import ExitStack, contextmanager
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import urlopen

import click
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.checkouts import FOLDER, has_page, in_all
from benchmarks.features import large_table
from benchmarks.window import new_window
from tests.support.lessons import IN_COURSE, LESSONS
from tests.support.servers import ROOT, geoapp_server, wait_until
from tests.support.tabs import Tab

# Each lesson at its default speed. Logic learns too slowly here ever to stop.
ENDLESS = {slug: slug for slug in IN_COURSE} | {
    "logic": "logic?expression=A^B^C^D&learning_rate=0.01",
    "backprop": "backprop?speed=30",
    "descent": "descent?speed=30",
}
# Playground's links for the same data and networks. It trains one epoch in each frame.
PLAYGROUND = {
    "lab?speed=max": "#dataset=circle&networkShape=4,2",
    "lab?speed=max&dataset=spiral&hidden=8,8": "#dataset=spiral&networkShape=8,8",
    "lab?speed=max&dataset=spiral&hidden=8,8,8,8,8,8": "#dataset=spiral&networkShape=8,8,8,8,8,8",
}
LARGE = (
    "attention?task=names",
    "model",
    "model?dataset=digits",
    "curves?hidden=64,64,64",
    "descent?speed=30&problem=wave&race=true",
    "rows?hidden=32&dataset=spiral",
    "mixed?hidden=32&dataset=spirals",
    "logic?expression=A^B^C^D^E^F^G^H&hidden=12,12,12",
    "lab?speed=max&dataset=spiral&hidden=32,32,32,32,32,32,32,32&init=xavier",
    "autoencoder?hidden=32&noise=0.3",
    "letters?context=3&dimensions=8&hidden=64",
)
PAGES = (
    *(slug if slug == "logic" else path for slug, path in ENDLESS.items()),
    *PLAYGROUND,
    *LARGE,
)
COLUMNS = (
    "Page", "Usable, s", "Frames/s", "Epochs/s", "kB/s", "Tap, ms", "Drag, ms", "Paused drag, ms",
    "Playground",
)  # fmt: skip
# What is dragged, where it is not the plane's probe.
HANDLES = {
    "attention": ("plane", "query"),
    "autoencoder": ("plane", "code"),
    "matrix": ("before", "probe"),
    "columns": ("space", "probe"),
    "curves": ("plane", "grips"),
    "descent": ("plane", "here"),
    "digits": ("pad", "invitation"),
    "filters": ("pad", "invitation"),
    "letters": ("chances", "tops"),
}
# The weights that are tapped, in a lesson that draws them as images.
PIXELS = {
    "autoencoder": ("sum", "chain"),
    "digits": ("plane", "rows"),
    "filters": ("filters", "kernels"),
    "letters": ("plane", "chances"),
}

# A frame counts when Bokeh has repainted a picture, and training has moved on: to another epoch,
# or where epochs are long, to other numbers in a picture.
COUNT_FRAMES = """(seconds) => new Promise((resolve) => {
  const { figure } = window.box;
  const epoch = () => figure.store.values.epoch;
  let [frames, isNew] = [0, false];
  const moves = (frame) => "epoch" in frame || (hasLongEpochs && Object.keys(frame).some(isDrawn));
  const isDrawn = (key) => key.split("/").length > 2;  // As in picture/mark/column.
  figure.store.watch((frame) => (isNew ||= moves(frame)));
  const count = () => isNew && (frames++, (isNew = false));
  const [first, bytes, began] = [epoch(), window.received, performance.now()];
  for (const box of window.box.getRootNode().querySelectorAll("[data-painted]")) {
    box.figure.view.repainted.connect(() => count());
  }
  setTimeout(() => {
    const elapsed = (performance.now() - began) / 1000;
    resolve([frames, epoch() - first, (window.received - bytes) / 1000].map((n) => n / elapsed));
  }, 1000 * seconds);
})"""
COUNT_BYTES = """window.received = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => (received += data.byteLength ?? data.length));
  }
};"""
COUNT_PLAYGROUND = """(seconds) => new Promise((resolve) => {
  const epoch = () => Number(document.getElementById("iter-number").textContent.replace(/,/g, ""));
  const [first, began] = [epoch(), performance.now()];
  const rate = () => (epoch() - first) / ((performance.now() - began) / 1000);
  setTimeout(() => resolve(rate()), 1000 * seconds);
})"""
# From the pointer's next event of this type to the paint that shows a new value for this key.
TIME_ANSWER = """([type, key]) => {
  const { store } = window.box.figure;
  window.answered = new Promise((resolve) => window.addEventListener(type, ({ timeStamp }) => {
    const painted = () => resolve(performance.now() - timeStamp);
    store.on(key, () => requestAnimationFrame(() => setTimeout(painted)));
  }, { once: true, capture: true }));
}"""

HAS_TABLE = "({ figure: { store: { values } } }) => values.statement || values.columns"


class Rates(NamedTuple):
    fps: float
    epochs: float
    kilobytes: float  # From a server.


def find_pictures(tab):
    tab.page.locator("[data-painted]").first.evaluate(
        "(box, hasLongEpochs) => { Object.assign(window, { box, hasLongEpochs }); }",
        LESSONS[slug_of(tab.page.url)].long_epochs,
    )


def slug_of(url):
    return urlsplit(url).path.strip("/").rpartition("/")[-1]


def start_training(tab):
    find_pictures(tab)
    tab.button("Train").click()
    tab.page.evaluate(COUNT_FRAMES, 0.5)


def measure_training(tab, seconds):
    """Starts the training, and leaves it running."""
    start_training(tab)
    return Rates(*tab.page.evaluate(COUNT_FRAMES, seconds))


def answer_time(tab, event, key, act):
    tab.page.evaluate(TIME_ANSWER, [event, key])
    act()
    return tab.page.evaluate(
        "Promise.race([window.answered, new Promise((_, fail) => setTimeout(fail, 5000, 'Late'))])"
    )


def tap_time(tab, slug):
    places = pixel_places(tab, *PIXELS[slug]) if slug in PIXELS else unit_places(tab)
    if not places:
        return None
    return median(
        answer_time(tab, "pointerup", "editor", lambda p=place: tab.page.mouse.click(*p))
        for place in places * 5
    )


def pixel_places(tab, picture, mark):
    """Two places in images of weights: the middle of the first, and off that of the last."""
    tiles = tab.drawn(picture, mark)
    if not tiles["x"]:  # With these settings, the picture shows something else.
        return []
    x, y, side = tiles["x"], tiles["y"], tiles["dw"][0]
    return [tab.at(picture, x[k] + at * side, y[k] + at * side) for k, at in ((0, 0.5), (-1, 0.4))]


def unit_places(tab):
    """Two units of the diagram, or in a network that has only one, that and its edge."""
    if not tab.picture("network").is_visible():
        return []
    units = tab.picture("network").evaluate(
        """(box) => {
          const [c, e] = ["neurons", "edges"].map((mark) => box.figure.rows(mark).columns);
          const unit = (k) => [(c.left[k] + c.right[k]) / 2, (c.bottom[k] + c.top[k]) / 2];
          const edge = [(e.x0[0] + e.x1[0]) / 2, (e.y0[0] + e.y1[0]) / 2];
          return [unit(0), c.left.length > 1 ? unit(1) : edge];
        }"""
    )
    return [tab.at("network", *unit) for unit in units]


def drag_time(tab, slug, trains=False):
    """The page is paused, since training would move the handle away before it is caught."""
    picture, mark = HANDLES.get(slug, ("plane", "probe"))
    if slug in ("logic", "backprop", "depth"):
        return None
    last = "(box, mark) => ['x', 'y'].map((c) => box.figure.rows(mark).columns[c].at(-1))"
    x, y = tab.at(picture, *tab.picture(picture).evaluate(last, mark))
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    if trains:
        tab.button("Train").dispatch_event("click")
        tab.page.evaluate(COUNT_FRAMES, 0.2)
    times = [
        answer_time(tab, "pointermove", "handled", lambda k=k: tab.page.mouse.move(x - 6 * k, y))
        for k in range(1, 12)
    ]
    tab.page.mouse.up()
    return median(times)


def playground_rate(playwright, address, seconds):
    with new_window(playwright) as window:
        host = urlsplit(address).netloc  # Its page asks others for fonts, and reports its visits.
        window.page.route(lambda url: urlsplit(url).netloc != host, lambda route: route.abort())
        window.page.goto(address)
        window.page.click("#play-pause-button")
        return window.alone(COUNT_PLAYGROUND, seconds)


def measure_page(playwright, url, seconds, table):
    with new_window(playwright) as window:
        tab, began = Tab(window.page), time.perf_counter()
        tab.page.add_init_script(COUNT_BYTES)
        tab.go(url)
        usable = time.perf_counter() - began
        if table:
            chosen = {"name": "table.csv", "mimeType": "text/csv", "buffer": large_table()}
            tab.page.locator("input[name=table]").set_input_files(chosen)
            tab.page.wait_for_function(HAS_TABLE, arg=tab.picture("network").element_handle())
        start_training(tab)
        rates = window.alone(COUNT_FRAMES, seconds)
        tab = Tab(window.page)
        slug = slug_of(url)
        tap = tap_time(tab, slug)
        if tab.button("Pause").is_visible():
            tab.button("Pause").click()
        tab.button("Train").wait_for()
        paused = drag_time(tab, slug)
        return usable, *rates, tap, drag_time(tab, slug, trains=True), paused


def cell(now, before=None, digits=0):
    if now is None:
        return ""
    return f"{now:,.{digits}f}" + (f" ({before:,.{digits}f})" if before else "")


@contextmanager
def quiet_server(checkout):
    """It has built every lesson's figures, which it would otherwise do during the timing."""
    with geoapp_server(checkout=checkout) as server:
        for slug in in_all([checkout], LESSONS):
            urlopen(f"{server.url}/{slug}").close()
        process = psutil.Process(server.process.pid)
        wait_until(lambda: process.cpu_percent(interval=1.5) < 10, "the server to be idle")
        yield server


@click.command(help=__doc__)
@click.option("--seconds", default=3.0)
@click.option("--table", is_flag=True, help="Upload 100,000 rows to each of the lab's paths given.")
@click.option("--beside", type=FOLDER, help="Another checkout, whose figures go in brackets.")
@click.option("--playground", metavar="ADDRESS", help="Where TensorFlow Playground is served.")
@click.argument("paths", nargs=-1)
def main(seconds, table, beside, playground, paths):
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    with ExitStack() as stack:
        servers = {c: stack.enter_context(quiet_server(c)) for c in (ROOT, beside) if c}
        playwright = stack.enter_context(sync_playwright())
        for path in paths or PAGES:
            found = [
                measure_page(playwright, f"{server.url}/{path}", seconds, table)
                for checkout, server in servers.items()
                if has_page(checkout, path)
            ]
            usable, *others = zip(*found, strict=True)
            cells = [f"`/{path}`", cell(*usable, digits=1), *(cell(*each) for each in others), ""]
            if playground and path in PLAYGROUND:
                rate = playground_rate(playwright, playground + PLAYGROUND[path], seconds)
                _, fps, epochs, *_ = found[0]
                cells[-1] = f"{rate:.0f}: frames {fps / rate:.1f}×, epochs {epochs / rate:.0f}×"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
