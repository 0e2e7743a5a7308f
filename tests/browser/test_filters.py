"""The filters page and its pad, used with a mouse, a finger and the keys."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, field, rows, selected, settled, step, swipe
from tests.support.handwriting import WRITTEN, draw, on_pad, pad_in_window
from tests.support.tour_readings import curves, pixels, spot_of_pixel

LAPTOP = {"width": 1280, "height": 720}


def texts(tab, picture, mark):
    return [row["text"] for row in rows(tab, picture, mark)]


def test_a_typed_or_painted_kernel_moves_its_map_and_its_matrix(visit):
    tab = visit("filters?kernel=3", viewport=LAPTOP)
    expect(tab.shown("weights")).to_have_text(f"{8 * 10 + 10 * (8 * 6 * 6 + 1):,}")
    tab.open_tab("typed")
    tab.button("Blank").click()
    enter(tab, "Row 2, column 3", 2)
    image, sums = pixels(tab, "plane", "image")[0], pixels(tab, "plane", "sums")[0]
    assert np.corrcoef(sums.ravel(), image[1:-1, 2:].ravel())[0, 1] > 0.99

    tab.page.mouse.move(*spot_of_pixel(tab, "plane", "sums", 0, 13, 6))
    cells = [float(text.replace("−", "-")) for text in texts(tab, "plane", "cells")]
    assert cells[:9] == approx(image[13:16, 6:9].ravel(), abs=0.02)
    assert max(cells[:9]) > 0.5
    assert cells[18:] == approx([0] * 5 + [2 * cells[5]] + [0] * 3, abs=0.06)

    tab.open_tab("band")
    tab.ready().page.mouse.click(*spot_of_pixel(tab, "band", "entries", 0, 9, 9))
    expect(selected(tab)).to_have_text("Weight W₁[1, 4]")
    enter(tab, "W₁[1, 4]", -2)
    matrix = np.eye(26, 28, 2) - np.eye(26, 28)
    assert pixels(tab, "band", "entries")[0] == approx(matrix, abs=0.01)

    enter(tab, "Stride", 2)
    assert pixels(tab, "band", "entries")[0] == approx(matrix[::2], abs=0.01)
    tab.page.locator("[data-card=plane]").get_by_label("Raise weights").click()
    tab.page.mouse.click(*spot_of_pixel(tab, "plane", "kernel", 0, 0, 1))
    assert pixels(tab, "plane", "kernel")[0, 0] == approx([0, 0.5, 0], abs=0.01)

    enter(tab, "Filters", "8,16")
    tab.button("Layer 2").click()
    tab.button("More").click()
    assert "kernel of filter 9" in texts(tab, "plane", "words")
    expect(field(tab, "Filters")).to_have_value("8,16")


def test_under_an_exercises_banner_the_pad_is_large_enough_to_write_on(visit):
    tab = visit("digits?exercise=fewest-templates", viewport=LAPTOP)
    (left, foot), (right, _) = pad_in_window(tab, [(0, 0), (1, 1)])
    card = tab.page.locator("[data-card=pad]").bounding_box()
    assert right - left > 135 and foot < card["y"] + card["height"]


def test_the_pad_reads_a_mouse_and_takes_a_finger_and_the_keys(visit):
    tab = visit("filters", viewport=LAPTOP, has_touch=True)
    step(tab)
    for k, hand in ((5, "small"), (9, "in a corner")):
        digit, strokes = WRITTEN[k]
        tab.button("Clear").click()
        assert not texts(tab, "pad", "verdict")
        draw(tab, on_pad(strokes, hand))
        assert texts(tab, "pad", "verdict")[0] == str(digit)
    assert pixels(tab, "plane", "image") == approx(pixels(tab, "pad", "image"))

    # These moves all come before Python has answered any.
    tab.button("Clear").click()
    zigzag = [(0.1 + 0.013 * k, 0.2 + 0.6 * (k % 2)) for k in range(60)]
    places = pad_in_window(tab, zigzag)
    tab.page.mouse.move(*places[0])
    tab.page.mouse.down()
    tab.picture("pad").evaluate(
        """(box, places) => places.forEach(([clientX, clientY]) =>
          box.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true }))
        )""",
        places[1:],
    )
    tab.page.mouse.up()
    assert curves(tab, "pad", "ink")[0][1:] == approx(np.array(zigzag), abs=0.01)

    tab.button("Test image").click()
    assert texts(tab, "pad", "invitation") == ["Draw here"]
    swipe(tab, tab.at("pad", 0.5, 0.9), tab.at("pad", 0.45, 0.2))
    assert np.ptp(curves(tab, "pad", "ink")[0][:, 1]) == approx(0.7, abs=0.02)

    tab.button("Clear").click()
    tab.picture("pad").focus()
    for _ in range(6):
        tab.page.keyboard.press("Shift+ArrowUp")
    assert texts(settled(tab), "pad", "verdict")[0] == "1"
