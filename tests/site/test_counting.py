"""In the browser edition too, one piece of work on an exercise counts."""

import json

from playwright.sync_api import expect

from tests.support.assignment import bundle
from tests.support.gestures import downloaded, field, open_file


def test_the_tile_opens_what_starting_over_the_list_or_a_file_made_count(lesson_tab):
    tab = lesson_tab("logic")
    answer = tab.page.locator("#answer")

    def follow(selector, text=None):
        """Go to the gallery, and on by one of its links."""
        tab.page.get_by_role("link", name="Neural Geometry").click()
        tab.page.locator(selector, has_text=text).last.click()
        tab.ready()

    follow("[data-exercise=and-by-hand]")
    answer.fill("First.")
    field(tab, "Your name").fill("Zoë")
    tab.button("Hand in").click()
    handed = json.loads(downloaded(tab, tab.button("Hand in anyway")).path().read_text())
    tab.button("Start over").click()
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("First.")
    answer.fill("Second.")

    open_file(tab, bundle("Zoë", [handed | {"answer": "From the file."}]).encode())
    expect(answer).to_have_value("From the file.")
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("From the file.")
    follow(".recent a", "AND by hand")
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("First.")
