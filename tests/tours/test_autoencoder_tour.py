"""The autoencoder's tour, walked as a student walks it, and then the full page."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from geoapp.data.images import digits
from tests.support.gestures import enter, field, place, rows, saved, selected, settled
from tests.support.tour_readings import dots, live, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict

PIXELS, LABELS = digits().pixels[:4000] / 255, digits().labels[:4000]
MEANS = np.array([PIXELS[digit == LABELS].mean(axis=0) for digit in range(10)])


def ink(tab, mark):
    """The last image of a mark, from 0 to 1."""
    picture = {"sums": "sum", "drawn": "plane"}.get(mark, "pair")
    levels = np.reshape(settled(tab).drawn(picture, mark)["image"][-1], (28, 28))
    return (levels / 127 - 1).clip(0)


def error(image, target):
    return ((image - target) ** 2).mean(axis=(-2, -1))


def number(tab, name):
    return float(live(tab, name).inner_text().lstrip("≈"))


def long_columns(tab):
    return [tip for tip in dots(tab, "plane", "tips") if np.hypot(*tip) > 0.5]


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    tab = visit("autoencoder?exercise=autoencoder-tour", viewport={"width": 1280, "height": 720})
    assert error(ink(on_step(tab, 1), "output"), PIXELS.mean(axis=0)) < 1e-4
    predict(tab, "A blurred, typical 0")
    assert error(ink(tab, "output"), MEANS).argmin() == 0
    whole = ink(tab, "output")

    assert not rows(next_step(tab), "sum", "sums")
    tab.page.get_by_role("slider", name="Columns added").fill("2")
    assert ink(tab, "sums") == approx(whole, abs=0.01)

    ones = dots(next_step(tab), "plane", "images")[LABELS[:140] == 1]
    move(tab, "plane", "code", ones.mean(axis=0) + rows(tab, "plane", "images")[0]["dw"] / 2)
    assert error(ink(tab, "sums"), MEANS).argmin() == 1
    assert ink(tab, "drawn") == approx(ink(tab, "sums"), abs=0.01)

    predict(next_step(tab), "Never")
    assert number(tab, "loss") == approx(number(tab, "floor"), rel=0.01)

    expect_goals(next_step(tab), met=False)
    enter(tab, "Code width", 7)
    assert number(tab, "floor") > 0.039
    enter(tab, "Code width", 8)
    train_to_goals(tab)

    predict(next_step(tab), "Below the floor")
    assert number(tab, "loss") < 0.9 * number(tab, "floor")

    predict(next_step(tab), "A smudged digit")
    assert (ink(tab, "input")[:3] > 0).mean() == approx(0.5, abs=0.15)
    before = error(ink(tab, "output"), PIXELS[0])
    train_to_goals(next_step(tab))
    assert error(ink(tab, "output"), PIXELS[0]) < 0.75 * before

    predict(next_step(tab), "Keep two, at a right angle")
    assert np.dot(*long_columns(tab)) == approx(0, abs=0.05)
    predict(next_step(tab), "Spread into a pentagon")
    assert len(long_columns(tab)) == 5
    move(tab, "plane", "tips", (0.1, 0.2))
    assert place(tab, "plane", "tips") == approx((0.1, 0.2), abs=0.02)
    assert rows(tab, "overlaps", "numbers")[0]["text"] in ("0.0", "0.1")


def test_a_columns_pixels_are_sharp_and_can_be_tapped_painted_and_reached_by_key(visit):
    tab = visit("autoencoder", viewport={"width": 1280, "height": 720})
    page, tile = tab.page, rows(tab, "sum", "chain")[1]

    def at(row, column):
        return tile["x"] + (column + 0.5) / 28, tile["y"] + 1 - (row + 0.5) / 28

    page.mouse.move(*tab.at("sum", *at(3, 20)))
    expect(page.get_by_role("tooltip")).to_contain_text("row 4, column 21")
    page.mouse.click(*tab.at("sum", *at(3, 20)))
    expect(selected(tab)).to_have_text("Weight c₂ → y₁₀₅")
    assert place(tab, "sum", "chain_selected") == approx(at(3, 20), abs=1e-4)
    enter(tab, "c₂ → y₁₀₅", 1)
    # Four screen pixels inside that one are of one colour only if nothing smooths it.
    tab.button("Close the editor").click()
    colours = settled(tab).picture("sum").evaluate(COLOURS_AROUND, at(3, 20))
    assert colours == [[0, 158, 115, 255]] * 4

    before = saved(tab).layers[1].W
    tab.button("Lower weights").first.click()
    settled(tab).drag("sum", at(20, 4), at(20, 23))
    change = (saved(settled(tab)).layers[1].W - before).T.reshape(2, 28, 28)
    assert (change[1, 20, 4:24] < 0).all()
    assert np.count_nonzero(change) == np.count_nonzero(change[1, 18:23])
    tab.button("Undo").click()
    assert np.array_equal(saved(settled(tab)).layers[1].W, before)

    tab.button("Select a weight").first.click()
    settled(tab).picture("rows").focus()
    for key in ("n", "ArrowRight", "ArrowDown", "Enter"):  # From row 15, column 15.
        page.keyboard.press(key)
    expect(selected(tab)).to_have_text("Weight x₄₃₆ → c₁")

    field(tab, "Data").select_option("features")
    assert len(rows(tab, "plane", "tips")) == 5
    expect(tab.picture("sum")).to_be_hidden()


COLOURS_AROUND = """async ({ figure }, [x, y]) => {
  await new Promise(requestAnimationFrame);
  const { frame, canvas_view } = figure.view;
  const [left, top] = [frame.x_scale.compute(x), frame.y_scale.compute(y)].map((v) => v - 1);
  const { data } = canvas_view.primary.ctx.getImageData(Math.round(left), Math.round(top), 2, 2);
  return [0, 4, 8, 12].map((k) => [...data.slice(k, k + 4)]);
}"""
