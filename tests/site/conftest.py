import fcntl

import pytest
from playwright.sync_api import expect

from tests.support.sites import SiteTab, build_below, hosted_site


@pytest.fixture(scope="session")
def host_root(tmp_path_factory, worker_id):
    """Holds the built site. A build is slow, so the workers of one run share it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with (shared / "host.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        build_below(shared / "host")
    return shared / "host"


@pytest.fixture(scope="session")
def site(host_root):
    with hosted_site(host_root) as address:
        yield address


@pytest.fixture(scope="module")
def shared_tab(browser, site):
    """Python takes seconds to start, so a module's tests take turns in one tab."""
    context = browser.new_context(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    yield SiteTab(context.new_page()).go(site, lesson=False)
    context.close()


@pytest.fixture
def lesson_tab(shared_tab):
    """Opens a lesson afresh. The test fails on a console error, or a request to another origin."""
    tab = shared_tab

    def open_lesson(slug):
        if tab.page.locator(".owns-page").count():
            tab.page.get_by_role("link", name="Neural Geometry").click()
        tab.page.locator(".gallery").wait_for()
        expect(tab.page.locator("[data-progress]")).to_contain_text("done")
        if tab.button("Forget my work").is_visible():
            tab.button("Forget my work").click()
            tab.button("Forget it all").click()
            expect(tab.button("Forget my work")).to_be_hidden()
        return tab.switch(slug)

    yield open_lesson
    faults, tab.faults[:] = list(tab.faults), []
    assert not faults
