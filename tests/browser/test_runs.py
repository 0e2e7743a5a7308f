import re

from playwright.sync_api import expect

from geoapp import LogicLesson, MixedLesson
from geoapp.model.storage.saved import MAX_FILE_BYTES
from tests.support.gestures import enter, field, open_file, saved, step, tap
from tests.support.lessons import state, trained, weights


def test_a_copied_link_carries_hand_edits_to_another_visitor(visit, new_tab):
    tab = visit(
        "mixed?hidden=3&seed=banana&dataset=rings",
        permissions=["clipboard-read", "clipboard-write"],
    )
    expect(tab.shown("notice")).to_contain_text("seed must be a whole number")
    expect(tab.page).to_have_url(re.compile(r"\?dataset=rings&hidden=3&.*&seed=1&"))
    step(tab, 3)
    tap(tab, "network", "neurons", "1:0")
    enter(tab, "bias", 1.25)
    tab.button("Copy link").click()
    expect(tab.shown("notice")).to_contain_text("Link copied")
    other = new_tab().go(tab.page.evaluate("navigator.clipboard.readText()"))
    assert (other.epoch, weights(saved(other))) == (3, weights(saved(tab)))

    step(other)
    other.page.reload()  # The link's weights must not come back over newer work.
    assert other.ready().epoch == 4
    other.page.goto(tab.page.evaluate("navigator.clipboard.readText()"))
    expect(other.shown("epoch")).to_have_text("3")


def test_a_run_too_large_for_a_link_is_offered_as_a_file(visit):
    tab = visit("logic")
    enter(tab, "Expression", "∧".join("AB" * 450))
    tab.button("Copy link").click()
    with tab.page.expect_download() as download:
        tab.button("Download the file").click()
    assert download.value.suggested_filename == "logic-epoch-0.json"


def test_a_good_file_wins_over_training_and_a_bad_one_leaves_the_work(visit):
    tab, run = visit("mixed"), state(trained(MixedLesson(hidden=4, seed=9), 50))
    tab.button("Train").click()
    open_file(tab, run)
    expect(field(tab, "Seed")).to_have_value("9")
    expect(tab.button("Train")).to_be_visible()
    assert state(saved(tab)) == run

    for content, cause in (
        (b'{"format": "geo', "damaged"),
        ({"cells": []}, "not a saved run"),
        (b"", "not JSON"),
        (b" " * (MAX_FILE_BYTES + 1), "too large"),
        (run | {"version": 99}, "newer geoapp"),
    ):
        open_file(tab, content, "<b>mine.json")
        expect(tab.shown("notice")).to_contain_text(re.compile(f"<b>mine.json.*{cause}"))
    step(tab)
    assert state(saved(tab)) == state(trained(MixedLesson(hidden=4, seed=9), 51))

    open_file(tab, state(trained(LogicLesson(expression="A || C"), 7)))
    expect(tab.page).to_have_url(re.compile(r"/logic\?expression=A"))
    expect(tab.shown("epoch")).to_have_text("7")
    tab.page.go_back()
    expect(tab.shown("epoch")).to_have_text("51")
