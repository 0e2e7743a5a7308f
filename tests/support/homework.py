"""A small assignment, and what its student does in the gallery."""

import json

from playwright.sync_api import expect

from tests.support.gestures import downloaded

EXERCISE = """version = 2
title = "{}"
lesson = "logic"
prompt = "Train."
question = "Explain it."
{}
[[goals]]
measure = "loss"
at_most = 1e-9
"""
FILES = {
    "plain": EXERCISE.format("Plain", ""),
    "varied": EXERCISE.format("Varied", 'vary = ["seed"]'),
}


def identify(tab, text):
    tab.page.get_by_label("Your identifier").fill(text)
    tab.button("Start").click()
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    expect(tab.page.locator(".exercise .whose b")).to_have_text(text)


def tile(gallery, name):
    return gallery.page.locator(f"[data-assigned='{name}']")


def hand_in_all(gallery):
    """The fields of the file. The name is the one offered, if there is one."""
    gallery.button("Hand in all").click()
    name = gallery.page.get_by_role("dialog").get_by_label("Your name")
    name.fill(name.input_value() or "Zoë")
    return json.loads(downloaded(gallery, gallery.button("Hand in anyway")).path().read_text())


def check_counts(gallery, epoch, answer):
    """The status of the exercise `plain`, and its hand-in, are those of this work."""
    [handed] = [each for each in hand_in_all(gallery)["hand_ins"] if each["exercise"] == "plain"]
    assert (handed["epoch"], handed["answer"]) == (epoch, answer)
    status = "1 goal to meet" + ", 1 question to answer" * (not answer)
    expect(tile(gallery, "plain").locator("[data-standing]")).to_have_text(status)
