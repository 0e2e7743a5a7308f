import json

import pytest
from playwright.sync_api import expect

from tests.support.gestures import downloaded, settled
from tests.support.sample_questions import QUIZ, TOUR
from tests.support.servers import geoapp_server


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, text in {"quiz": QUIZ, "lines": TOUR}.items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    with geoapp_server("--exercises", folder, "--only-exercises") as started:
        yield started


def test_a_quiz_is_answered_by_keyboard_reloaded_and_handed_in(new_tab, course):
    tab = new_tab(viewport={"width": 1280, "height": 720})
    page = tab.go(f"{course.url}/backprop?exercise=quiz").page
    questions, keys = page.locator(".question"), page.keyboard
    expect(page.get_by_text("the sigmoid squashes")).to_be_hidden()
    questions.get_by_role("textbox").first.focus()
    keys.type("0,593\n")
    expect(questions.first).to_contain_text("Right.")
    expect(page.get_by_text("the sigmoid squashes")).to_be_visible()
    keys.press("Tab")
    keys.type("small")
    keys.press("Tab")
    expect(questions.nth(1)).to_contain_text("” is not a number.")
    for key in "Tab", "Space", "Tab", "Tab":
        keys.press(key)
    keys.type("1/4")
    for part in *questions.all(), tab.picture("network"):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert tab.epoch == 0

    settled(tab).page.reload()
    expect(tab.ready().button("It shrinks")).to_have_attribute("aria-pressed", "true")
    expect(questions.last).to_contain_text("Noted as 0.25.")
    page.get_by_label("Your name").fill("Student A")
    tab.button("Hand in").click()
    expect(tab.shown("notice")).to_contain_text("Not answered yet: question 2.")
    file = json.loads(downloaded(tab, tab.button("Hand in anyway")).path().read_bytes())
    assert file["replies"] == {"1": "0,593", "2": "small", "3": "It shrinks", "4": "1/4"}


def test_a_steps_replies_wait_on_a_phone_and_its_snapshot_explains(new_tab, course, tmp_path):
    tab = new_tab(viewport={"width": 390, "height": 800}).go(f"{course.url}/rows?exercise=lines")
    tab.button("Yes").click()
    expect(tab.page.get_by_text("A line has only two sides.")).to_be_visible()
    tab.page.get_by_placeholder("A number").fill("12")
    tab.button("Next").click()
    expect(tab.page.locator(".question .given")).to_contain_text("Target")
    expect(tab.page.get_by_placeholder("A number")).to_have_value("")
    tab.button("Back").click()
    expect(tab.page.get_by_placeholder("A number")).to_have_value("12")
    expect(tab.button("Yes")).to_have_attribute("aria-pressed", "true")

    tab.page.set_viewport_size({"width": 1280, "height": 720})
    downloaded(tab, tab.button("Export")).save_as(file := tmp_path / "lines.html")
    page = new_tab().go(file.as_uri()).page
    page.get_by_text("The answer", exact=True).click()
    expect(page.get_by_text("A line has only two sides.")).to_be_visible()
    expect(page.locator(".question").last).to_contain_text("Answer this on the exercise’s own page")
