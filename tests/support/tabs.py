"""A lesson's page, driven as a user drives it."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

# Notes the number of the last action that a page sent, so that a test can wait for its answer.
COUNT_ACTIONS = r"""{
  window.actionsSent = 0;
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    const found = typeof data === "string" && data.slice(-400).match(/\\"number\\":(\d+)/);
    if (found) window.actionsSent = Number(found[1]);
    send.call(this, data);
  };
}"""

MENU_OF = {
    **dict.fromkeys(("Copy link", "Embed"), "Share"),
    **dict.fromkeys(("Save", "Open", "Export", "Make an exercise from this"), "File"),
}


class Tab:
    """Notes every console error, and every request that leaves the page's own origin."""

    def __init__(self, page):
        self.page = page
        self.faults = []
        self._origin = None
        page.add_init_script(COUNT_ACTIONS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.faults.append(f"uncaught: {error}"))
        page.on("request", self._requested)

    def _logged(self, message):
        if message.type in ("error", "warning"):
            self.faults.append(f"{message.type}: {message.text}")

    def _requested(self, request):
        parts = urlsplit(request.url)
        if parts.scheme not in ("data", "blob") and parts[:2] != self._origin:
            self.faults.append(f"outside request: {request.url}")

    def go(self, url, lesson=True, **how):
        self._origin = urlsplit(url)[:2]
        self.page.goto(url, **how)
        return self.ready() if lesson else self

    def ready(self):
        expect(self.page.locator(".app.ready")).to_be_visible()
        expect(self.page.locator("[data-picture]:not([data-painted]):visible")).to_have_count(0)
        return self

    def menu(self, name):
        """Open one of the header's menus, unless it is open, and return it."""
        summary = self.page.locator(".top summary:visible", has_text=name)
        menu = summary.locator("..")
        if menu.get_attribute("open") is None:
            summary.click()
        return menu

    def button(self, name):
        """Return the button of this name. If it is in a menu of the header, open that first."""
        if name in MENU_OF:
            self.menu(MENU_OF[name])
        return self.page.get_by_role("button", name=name, exact=True)

    def open_tab(self, card):
        """Open a card's tab: by its own button or, where that is not on show, under Cards."""
        button = self.page.locator(f"#tab-{card}")
        button.wait_for(state="attached")
        if not button.is_visible() and "spare" in button.get_attribute("class"):
            self.menu("Cards").locator(f"button[data-value={card}]").click()
        else:
            button.click()
        expect(button).to_have_attribute("aria-pressed", "true")

    def lesson_link(self, title):
        return self.menu("Lessons").get_by_role("link", name=title, exact=True)

    def shown(self, test_id):
        return self.page.get_by_test_id(test_id)

    @property
    def epoch(self):
        return int(self.shown("epoch").inner_text())

    def train_past(self, epoch):
        """Train until the page shows a later epoch, and pause."""
        self.button("Train").click()
        self.page.wait_for_function(
            "([shown, epoch]) => Number(shown.textContent) > epoch",
            arg=[self.shown("epoch").element_handle(), epoch],
        )
        self.button("Pause").click()
        expect(self.button("Train")).to_be_visible()

    def picture(self, name):
        return self.page.locator(f"[data-picture={name}]")

    def at(self, picture, x, y):
        """Where a point of a picture is in the window."""
        return self.picture(picture).evaluate(
            "(box, p) => box.figure.scales().toScreen(...p)", [x, y]
        )

    def drawn(self, picture, mark):
        """The columns that Bokeh is painting for a mark, as lists."""
        return self.picture(picture).evaluate(
            """(box, mark) => {
              const source = [...box.figure.view.model.references()].find((m) => m.name === mark);
              const plain = (v) => (typeof v === "object" ? Array.from(v, plain) : v);
              return Object.fromEntries(source.columns().map((c) => [c, plain(source.get(c))]));
            }""",
            mark,
        )

    def drag(self, picture, start, end):
        self.page.mouse.move(*self.at(picture, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(picture, *end), steps=5)
        self.page.mouse.up()
