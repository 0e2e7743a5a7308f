"""A student's way through an assignment, up to the marks that its file gets."""

import json

import pytest
from playwright.sync_api import expect

from geoapp.course.files.reading import read_exercise
from geoapp.course.variants import draw
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions.search import gather
from tests.support.gestures import settled, step
from tests.support.homework import identify
from tests.support.sample_tour import SAMPLE
from tests.support.servers import geoapp_server

ROWS = "\n".join(f"{k % 7},{k % 5},{'ab'[k % 7 > 3]}" for k in range(40))
GOAL = '\n[[goals]]\nmeasure = "loss"\nat_most = 1e-9\n'
TABLE = f"""
version = 2
title = "A <b>table</b>"
lesson = "lab"
prompt = "Train."
question = "Why?"
points = 3
vary = ["seed", "data_seed"]
table = '''x,y,kind\n{ROWS}'''
questions = [{{ ask = "A half of a half?", answer = 0.25 }}]
"""
FILES = {
    "table": TABLE + GOAL,
    "fence": SAMPLE + GOAL,
    "skipped": 'title = "Skipped"\nlesson = "logic"\nprompt = "Train."' + GOAL,
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assignment")
    for name, text in FILES.items():
        (folder / f"{name}.toml").write_text(text)
    with geoapp_server("--exercises", folder, "--only-exercises") as server:
        yield folder, server.url
        assert "Traceback" not in server.log.read_text()


def test_an_identifier_is_asked_for_remembered_changed_and_forgotten(course, new_tab):
    tab, url = new_tab(), course[1]
    page = tab.go(f"{url}/lab?exercise=table").page
    tab.button("Start").click()
    expect(page.get_by_role("dialog")).to_contain_text("no identifier")
    page.keyboard.press("Escape")
    identify(tab, "Zoë Smiht")
    step(tab, 2)
    for typed, epoch in (("Zoë Smith", "0"), ("ZOE\u0308SMIHT", "2")):
        tab.button("Change the identifier").click()
        page.get_by_label("Your identifier").fill(typed)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**seed={draw('seed', typed)}*")
        expect(tab.shown("epoch")).to_have_text(epoch)
    expect(tab.shown("notice")).to_be_hidden()
    expect(page.get_by_role("link", name="Take the tour")).to_have_count(0)

    tab.go(f"{url}/lab?exercise=table")
    expect(tab.shown("epoch")).to_have_text("2")
    tab.go(url, lesson=False).button("Forget my work").click()
    tab.button("Forget it all").click()
    expect(tab.button("Forget my work")).to_be_hidden()
    expect(tab.go(f"{url}/lab?exercise=table").page.get_by_label("Your identifier")).to_be_visible()


def test_a_bundle_is_marked_as_the_single_hand_ins_are(course, new_tab, tmp_path):
    (folder, url), tab = course, new_tab()
    page = tab.page

    def hand_in(name):
        page.get_by_label("Your name").fill("Zoë")
        tab.button("Hand in").click()
        with page.expect_download() as download:
            tab.button("Hand in anyway").click()
        download.value.save_as(tmp_path / f"{name}.json")

    identify(tab.go(f"{url}/lab?exercise=table"), "s123")
    step(tab, 3)
    page.keyboard.press("ArrowLeft")  # What is handed in is the run that shows.
    expect(tab.shown("epoch")).to_have_text("2")
    page.get_by_placeholder("A number").fill("1/4")
    page.get_by_label("Why?").fill("Because.")
    hand_in("table")

    tab.go(f"{url}/rows?exercise=fence").button("Show me (for no points)").click()
    tab.button("Next").click()
    step(tab, 2)
    tab.button("Next").click()
    tab.button("No").click()
    expect(page.locator(".explain")).to_be_visible()
    tab.go(f"{url}/rows?exercise=fence&step=end")
    hand_in("fence")
    tab.go(f"{url}/rows?exercise=fence&step=1")  # The tour is left at another step than its last.
    settled(tab)

    tab.go(url, lesson=False)
    expect(page.locator("main > :first-child h2")).to_contain_text("5 points · 0 of 3 ready")
    expect(page.locator("[data-exercise] b")).to_have_text(
        ["Fence it in", "Skipped", "A <b>table</b>"]
    )
    expect(page.locator("[data-tour]")).to_have_count(0)
    expect(page.locator(".recent")).to_contain_text("Step 1 of 4")
    tab.button("Hand in all").click()
    missing = page.get_by_role("dialog").locator("dd")
    expect(missing).to_contain_text(["Show me did", "Not met: Loss", "Not begun", "Not met: Loss"])
    expect(missing).to_have_count(4)
    page.get_by_label("Your name").fill(" ")
    tab.button("Hand in anyway").click()
    expect(page.get_by_role("dialog")).to_contain_text("Type your name")
    page.get_by_label("Your name").fill("Zoë")
    with page.expect_download() as download:
        tab.button("Hand in anyway").click()
    download.value.save_as(bundle := tmp_path / "all.json")

    inside = {each["exercise"]: each for each in json.loads(bundle.read_text())["hand_ins"]}
    assert inside.keys() == {"table", "fence"}
    for name, earned in (("table", 1.5), ("fence", 0)):
        single, exercise = tmp_path / f"{name}.json", read_exercise(folder / f"{name}.toml")
        assert inside[name] | {"made": ""} == json.loads(single.read_text()) | {"made": ""}
        one, other = (mark_all(exercise, gather([f], print, name))[0] for f in (single, bundle))
        assert one.values == pytest.approx(other.values, rel=0, abs=0, nan_ok=True)
        assert one.points == other.points == earned
