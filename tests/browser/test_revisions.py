"""What a student sees after the instructor has edited and renamed an exercise."""

import json

from playwright.sync_api import expect

from geoapp.course.files.reading import read_exercise
from geoapp.grading.marking import Marker
from tests.support.gestures import settled
from tests.support.servers import geoapp_server

HEAD = 'title = "Slopes"\nlesson = "logic"\nprompt = "Think."\n'
CHOICE = """
[[questions]]
ask = "What does the loss do?"
choices = ["It grows", "It shrinks"]
correct = "It shrinks"
points = 2
"""
NUMBER = '[[questions]]\nask = "Give a half of a half."\nanswer = 0.25\n'


def test_kept_work_follows_a_rename_and_the_gallery_tells_of_an_edit(new_tab, tmp_path):
    (file := tmp_path / "first.toml").write_text(HEAD + CHOICE)
    tab = new_tab()
    page, status = tab.page, tab.page.locator("[data-standing]")
    with geoapp_server("--exercises", tmp_path, "--only-exercises") as server:
        tab.go(f"{server.url}/logic?exercise=first").button("It shrinks").click()
        expect(page.get_by_text("Noted.")).to_be_visible()
        settled(tab)

        file = file.rename(tmp_path / "second.toml")
        tab.go(f"{server.url}/logic?exercise=second")
        expect(tab.button("It shrinks")).to_have_attribute("aria-pressed", "true")
        tab.go(server.url, lesson=False)
        expect(status).to_have_text("Ready to hand in")

        file = file.rename(tmp_path / "third.toml")
        file.write_text(HEAD + NUMBER + CHOICE.replace("It shrinks", "It falls"))
        tab.go(server.url, lesson=False)
        expect(status).to_contain_text("Changed since you worked on it")
        tab.button("Hand in all").click()
        expect(page.get_by_role("dialog")).to_contain_text("New or changed: question 1")
        page.get_by_label("Your name").fill("Student A")
        with page.expect_download() as download:
            tab.button("Hand in anyway").click()
        [fields] = json.loads(download.value.path().read_text())["hand_ins"]
        result = Marker(read_exercise(file)).mark("a.json", fields)
        assert (result.points, result.wrong) == (2, ["Question 1"])
        assert "older version" in result.changes

        status.click()
        expect(tab.button("It falls")).to_have_attribute("aria-pressed", "true")
        expect(tab.shown("notice")).to_contain_text("“It shrinks” is taken as “It falls”")
        settled(tab)
        tab.go(server.url, lesson=False)
        expect(status).to_have_text("1 question to answer")
