import csv
import subprocess

from playwright.sync_api import expect

from geoapp import LogicLesson
from geoapp.model.storage.links import write_link
from tests.support.gestures import (
    downloaded,
    enter,
    field,
    open_file,
    open_menu,
    saved,
    settled,
    step,
    tap,
)
from tests.support.lessons import state, trained, weights
from tests.support.servers import GEOAPP, ROOT, geoapp_server


def test_an_exercise_is_done_from_the_gallery_handed_in_and_marked(new_tab, server, tmp_path):
    tab = new_tab(viewport={"width": 1280, "height": 720}).go(server.url, lesson=False)
    tab.page.get_by_role("link", name="AND by hand").click()
    tab.ready().button("A hint").click()
    expect(tab.page.locator(".hints p:visible")).to_have_count(1)
    expect(tab.button("Train")).to_be_hidden()
    open_menu(tab, "Keys")
    expect(tab.page.get_by_text("Deselect")).to_be_visible()
    expect(tab.page.get_by_text("Train or pause")).to_be_hidden()
    tab.page.keyboard.press("Escape")
    expect(tab.shown("passed")).to_be_hidden()

    tap(tab, "network", "neurons", "1:0")
    expect(field(tab, "bias")).to_be_in_viewport()
    for k, value in enumerate((-12, 8, 8)):
        tab.shown("editor").get_by_role("spinbutton").nth(k).fill(str(value))
        tab.page.keyboard.press("Enter")
    expect(tab.shown("passed")).to_be_visible()
    tab.page.locator("#answer").fill("The bias, to −4.")
    tab.button("Hand in").click()
    expect(tab.shown("notice")).to_contain_text("Type your name")
    field(tab, "Your name").fill("Étudiant 1")
    tab.page.reload()
    downloaded(tab, tab.ready().button("Hand in")).save_as(tmp_path / "work.json")
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.locator("[data-progress]")).to_contain_text("1 of")
    expect(tab.page.locator("a.passed")).to_contain_text("AND by hand")

    command = [
        *GEOAPP,
        "grade",
        "and-by-hand",
        tmp_path / "work.json",
        "-o",
        tmp_path / "marks.csv",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["student"], row["passed"], row["answer"]) == (
        "Étudiant 1",
        "true",
        "The bias, to −4.",
    )


def test_locks_hold_against_widgets_keys_links_files_and_undo(visit):
    cheat = trained(LogicLesson(expression="A && B", hidden=2), 5)
    tab = visit("logic" + write_link(cheat.run, "and-by-hand"))
    expect(tab.shown("notice")).to_contain_text("hidden is locked")
    for control in (field(tab, "Expression"), field(tab, "Seed"), tab.button("Add a layer")):
        expect(control).to_be_disabled()
    start = state(saved(tab))
    assert (start["settings"]["hidden"], start["epoch"]) == ([], 0)
    open_file(tab, state(cheat))
    expect(tab.shown("notice")).to_contain_text("was not opened")
    tab.page.keyboard.press("Space")
    expect(tab.shown("notice")).to_contain_text("forbids training")
    for key in ("ArrowRight", "Control+z"):
        tab.page.keyboard.press(key)
    assert state(saved(tab)) == start


def test_an_exercise_made_from_a_page_is_served_from_its_folder(visit, new_tab, tmp_path):
    tab = visit("lab?dataset=xor&hidden=3")
    step(tab)
    downloaded(tab, tab.button("Make an exercise from this")).save_as(tmp_path / "mine.toml")
    with geoapp_server("--exercises", tmp_path) as course:
        student = new_tab().go(course.url, lesson=False)
        student.page.get_by_role("link", name="A new exercise").click()
        assert weights(saved(student.ready())) == weights(saved(tab))
        expect(student.button("Units in layer 1: more")).to_be_disabled()
        expect(student.button("Erase points")).to_be_hidden()
        expect(student.page.get_by_text("or pick a brush")).to_be_hidden()
        enter(student, "Learning rate", 0.1)
        student.button("Start over").click()
        expect(field(settled(student), "Learning rate")).to_have_value("0.03")
        student.page.close()
