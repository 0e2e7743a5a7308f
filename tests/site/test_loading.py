"""What a visitor is told when Python cannot start."""

import pytest
from playwright.sync_api import expect

from tests.support.sites import SUB_PATH


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def test_a_missing_file_is_named_and_the_lesson_can_still_be_read(page, site):
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    page.goto(f"{site}columns/index.html")
    expect(page.get_by_test_id("loading")).to_contain_text(
        ".wasm did not arrive: the host answered 404"
    )
    expect(page.get_by_role("button", name="Reload")).to_be_visible()
    expect(page.get_by_role("article")).to_be_visible()


def test_a_page_opened_from_the_disk_says_how_to_serve_it(page, host_root):
    page.goto((host_root / SUB_PATH / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_contain_text("python -m http.server")
