"""What a student sees of help that earns no points, and of values that a question asks for."""

import pytest
from playwright.sync_api import expect

from tests.course.test_help import TOUR
from tests.course.test_safeguards import asking
from tests.support.gestures import settled
from tests.support.servers import geoapp_server


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "steps.toml").write_text(TOUR)
    (folder / "forward.toml").write_text(asking("logic", "o"))
    with geoapp_server("--exercises", folder, "--only-exercises") as started:
        yield started


def test_show_me_says_before_and_after_that_it_earns_nothing(new_tab, course):
    tab = new_tab(viewport={"width": 1280, "height": 720})
    page = tab.go(f"{course.url}/logic?exercise=steps").page
    said = page.locator(".said").get_by_test_id("shown")
    expect(said).to_be_hidden()
    tab.button("Show me (for no points)").click()
    expect(said).to_be_visible()
    settled(tab).page.reload()
    expect(said).to_contain_text("earns no points")
    expect(said).to_be_visible()
    tab.ready().button("Redo step").click()
    expect(said).to_be_hidden()


def test_a_marked_output_reads_as_a_question_mark(new_tab, course):
    tab = new_tab(viewport={"width": 1280, "height": 720})
    page = tab.go(f"{course.url}/logic?exercise=forward").page
    expect(page.locator('[data-number^="outputs"]')).to_have_text(["?"] * 4)
