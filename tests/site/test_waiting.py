"""Before Python is ready, on the worst of hosts: plain http, with scripts served as text."""

import json
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.gestures import field, open_file, place, saved
from tests.support.lessons import as_it_opens, state, trained, weights
from tests.support.sites import ADDRESS, SiteTab

SITE = f"http://course.test{ADDRESS}"  # The test answers every request, so none leaves the browser.


class SlowHost:
    """Keeps back Python's libraries until it is told to let them go."""

    def __init__(self, root):
        self.root, self.held = root, []

    def answer(self, route):
        path = self.root / unquote(urlsplit(route.request.url).path)[1:]
        if path.is_dir():
            route.fulfill(path=path / "index.html")
        elif path.name.startswith("libraries-") and self.held is not None:
            self.held.append(route)
        else:
            route.fulfill(path=path, content_type="text/plain")

    def let_go(self):
        held, self.held = self.held, None
        for route in held:
            self.answer(route)


@pytest.fixture
def host(host_root):
    return SlowHost(host_root)


@pytest.fixture
def tab(browser, host):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.route("http://*/**", host.answer)
        tab = SiteTab(context.new_page())
        yield tab
        assert not tab.faults


def drag_probe(tab, to):
    """`place` would wait for Python."""
    probe = tab.drawn("plane", "probe")
    tab.drag("plane", (probe["x"][0], probe["y"][0]), to)


def test_a_tour_can_be_read_and_begun(tab, host):
    tab.go(f"{SITE}rows/?exercise=rows-tour", lesson=False)
    expect(tab.page.get_by_role("heading", name="Gold or blue?")).to_be_visible()
    expect(tab.picture("plane")).to_have_attribute("data-painted", "")
    tab.button("Next").dblclick()
    drag_probe(tab, (-2, -1))
    expect(tab.shown("loading")).to_contain_text("noted")
    tab.page.reload()
    expect(tab.shown("loading")).to_contain_text("noted")

    host.let_go()
    expect(tab.ready().shown("step")).to_contain_text("2 / ")
    tab.button("Back").click()
    expect(tab.shown("step")).to_contain_text("1 / ")
    assert place(tab, "plane", "probe") == pytest.approx((-2, -1), abs=0.05)


def test_all_that_is_done_early_happens_in_order_and_after_kept_work(tab, host):
    tab.go(f"{SITE}rows/", lesson=False)
    expect(tab.picture("plane")).to_have_attribute("data-painted", "")
    assert not tab.page.evaluate("isSecureContext")
    lesson = trained(as_it_opens("rows"), 5)
    open_file(tab, json.dumps(state(lesson)).encode().ljust(500_000))  # It goes in pieces.
    expect(tab.shown("loading")).to_contain_text("noted")
    tab.button("Step").click()
    drag_probe(tab, (-2, -1))
    tab.page.keyboard.press("ArrowRight")
    assert 0 < tab.page.locator("#loading progress").evaluate("(bar) => bar.value") < 1

    host.let_go()
    expect(tab.ready().shown("epoch")).to_have_text("7")
    assert place(tab, "plane", "probe") == pytest.approx((-2, -1), abs=0.05)
    np.testing.assert_allclose(weights(saved(tab)), weights(trained(lesson, 2)), atol=1e-9)

    host.held = []
    tab.page.reload()
    expect(tab.page.get_by_text("Your run is on its way")).to_be_visible()
    expect(tab.page.locator("[data-card=plane]")).to_have_attribute("inert", "")
    tab.button("Step").click()
    field(tab, "Speed").select_option(index=0)
    speed = field(tab, "Speed").input_value()
    host.let_go()
    expect(tab.ready().shown("epoch")).to_have_text("8")
    assert saved(tab).speed == float(speed)
    expect(tab.page.locator("[data-card][inert]")).to_have_count(0)


def test_chosen_cards_fill_a_small_frame_before_and_after_python_starts(tab, host):
    def fill_the_frame():
        expect(tab.page.locator("[data-picture]:visible")).to_have_count(1)
        expect(tab.picture("plane")).to_be_in_viewport(ratio=1)
        assert tab.page.evaluate("document.documentElement.scrollHeight") == 400

    tab.page.set_viewport_size({"width": 360, "height": 400})
    tab.go(f"{SITE}rows/?cards=plane,bar", lesson=False)
    fill_the_frame()
    tab.button("Train").click()
    expect(tab.button("Pause")).to_be_visible()
    host.let_go()
    expect(tab.ready().shown("epoch")).not_to_have_text("0")
    fill_the_frame()
