"""The page of Attention, used as a student uses it. Its tour drags the query."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, field, rows, settled
from tests.support.tour_readings import dots, move

LAPTOP = {"width": 1280, "height": 720}


def shares(tab):
    """The shares in the arithmetic."""
    return [float(text) for text in settled(tab).shown("sums").locator(".share").all_inner_texts()]


def expect_attention_of_what_is_drawn(tab, divisor=2**0.5):
    powers = np.exp(dots(tab, "plane", "keys") @ dots(tab, "plane", "query")[0] / divisor)
    alpha = powers / powers.sum()
    assert shares(tab) == approx(alpha, abs=0.006)
    assert dots(tab, "sum", "output")[0] == approx(alpha @ dots(tab, "sum", "values"), abs=1e-3)


def test_drags_typing_and_switches_change_the_pictures_and_the_arithmetic_alike(visit):
    tab = visit("attention", viewport=LAPTOP)
    move(tab, "plane", "keys", (-2, 2), part="6")
    move(tab, "sum", "values", (2, -2), part="6")
    assert dots(tab, "plane", "keys")[5] == approx((-2, 2), abs=0.05)
    assert dots(tab, "sum", "values")[5] == approx((2, -2), abs=0.05)
    assert np.argmax(shares(tab)) == 5
    expect_attention_of_what_is_drawn(tab)

    enter(tab, "Type a sequence", "221100")
    expect(tab.shown("sums").locator("th[scope=col]")).to_have_text([*"221100"])
    expect_attention_of_what_is_drawn(tab)

    field(tab, "÷ √d").click()
    expect_attention_of_what_is_drawn(tab, divisor=1)
    field(tab, "Positions").click()
    keys = dots(tab, "plane", "keys")
    assert keys[::2] == approx(keys[1::2])
    field(tab, "Causal").click()
    assert shares(tab) == [1]
    expect(tab.shown("diagnosis")).to_contain_text("the first token sees only itself")


def test_the_largest_digit_can_be_found_by_dragging_six_keys(visit):
    tab = visit("attention?exercise=largest-by-hand", viewport=LAPTOP)
    for key in rows(tab, "plane", "keys"):
        move(tab, "plane", "keys", (1.6 * int(key["name"]) - 4, key["y"]), part=key["part"])
    expect(tab.page.locator(".goals li")).to_have_attribute("data-is", "true")
