"""Pointing at what a picture shows, and reading a page's numbers back."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from geoapp.model.storage.loading import read_run
from tests.support.lessons import LESSONS

ROWS = """(box, mark) => {
  const columns = Object.entries(box.figure.rows(mark).columns);
  const row = (k) => Object.fromEntries(columns.map(([name, values]) => [name, values[k]]));
  return box.figure.present(mark).map(row);
}"""


def settled(tab):
    """Wait until Python has answered every action so far, and the answer is painted."""
    tab.page.wait_for_function(
        """({ figure: { store: { values } } }) =>
          (values.handled ?? 0) >= window.actionsSent && !values.task""",
        arg=tab.page.locator("[data-picture]").first.element_handle(),
    )
    tab.page.evaluate("new Promise(requestAnimationFrame)")
    return tab


def rows(tab, picture, mark):
    """The rows of a mark that are on show, each as a dict."""
    return settled(tab).picture(picture).evaluate(ROWS, mark)


def place(tab, picture, mark, part=None, along=0.5):
    """Where a dot, a box or a point along a segment is, in the picture's coordinates."""
    row = next(row for row in rows(tab, picture, mark) if part in (None, row.get("part")))
    if "left" in row:
        return (row["left"] + row["right"]) / 2, (row["bottom"] + row["top"]) / 2
    if "x0" in row:
        return tuple(row[f"{c}0"] + along * (row[f"{c}1"] - row[f"{c}0"]) for c in "xy")
    return row["x"], row["y"]


def spot(tab, picture, mark, part=None, along=0.5):
    """The same, in the window."""
    tab.picture(picture).scroll_into_view_if_needed()
    return tab.at(picture, *place(tab, picture, mark, part, along))


def tap(tab, *where, **options):
    tab.page.mouse.click(*spot(tab, *where, **options))
    settled(tab)


def hover(tab, *where, **options):
    tab.page.mouse.move(*spot(tab, *where, **options))
    return tab.page.get_by_role("tooltip")


def field(tab, label):
    return tab.page.get_by_label(label, exact=True)


def enter(tab, label, value):
    field(tab, label).fill(str(value))
    field(tab, label).press("Enter")
    settled(tab)


def step(tab, times=1):
    for _ in range(times):
        tab.button("Step").click()
    settled(tab)


def selected(tab):
    return tab.shown("editor").get_by_role("heading")


def lit(tab):
    """The parts that are lit up in the matrices."""
    buttons = settled(tab).page.get_by_role("table").locator("[aria-current]")
    return set(buttons.evaluate_all("(all) => all.map((each) => each.dataset.value)"))


def number(value, digits=2):
    """A number as a page prints it."""
    return f"{value:z.{digits}f}".replace("-", "−")


def downloaded(tab, button):
    with tab.page.expect_download() as download:
        button.click()
    return download.value


def saved(tab):
    """The page's run, by way of its Save button, as a lesson."""
    run = read_run(downloaded(tab, tab.button("Save")).path().read_bytes())
    lesson = LESSONS[run.lesson]()
    lesson.restore(run)
    return lesson


def open_file(tab, content, name="run.json"):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Open").click()
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})


@contextmanager
def outage(tab):
    """The browser may complain of the network inside this block, and of nothing else."""
    yield
    expect(tab.shown("lost")).to_be_hidden()
    words = ("net::ERR_", "WebSocket", "Websocket", "websocket", "onnection")
    tab.faults[:] = [fault for fault in tab.faults if not any(word in fault for word in words)]


def open_menu(tab, name):
    tab.page.locator("summary", has_text=name).click()


def swipe(tab, start, end):
    session = tab.page.context.new_cdp_session(tab.page)
    for k in range(9):
        x, y = (a + (b - a) * k / 8 for a, b in zip(start, end, strict=True))
        touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
        settled(tab)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


WORKS = """async () => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const [{ name }] = (await indexedDB.databases()).filter(({ name }) => name.startsWith("geoapp "));
  const database = await result(indexedDB.open(name));
  const parts = await result(database.transaction("parts").objectStore("parts").getAll());
  database.close();
  return Math.max(-1, ...parts.filter((part) => part.format).map((run) => run.epoch));
}"""


def kept_epoch(tab):
    """The furthest that any run in the browser's database has come."""
    return tab.page.evaluate(WORKS)


def to_gallery(tab):
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.locator("[data-progress]")).to_contain_text("done")
    return tab.page.locator(".recent li")
