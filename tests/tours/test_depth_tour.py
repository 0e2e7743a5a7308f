"""Each claim of the depth tour is read off the page."""

from playwright.sync_api import expect

from tests.support.gestures import enter, field, rows, selected, settled, tap
from tests.support.tours import expect_goals, next_step, on_step, predict


def written(tab, picture, mark):
    return [label["text"] for label in rows(tab, picture, mark)]


def powers(tab):
    """The powers of ten of the last layer's activations and of the first layer's δs."""
    lowered = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    raised = (text.split(" in ")[0].partition("× 10")[2] for text in written(tab, "plane", "ends"))
    return [int(text.translate(lowered) or 0) for text in raised]


def test_a_student_walks_the_depth_tour(visit):
    tab = on_step(visit("depth?exercise=depth-tour"), 1)
    expect_goals(tab, met=False)
    assert written(tab, "clouds", "tile_numbers") == ["x", "1", "2", "3", "4"]

    expect(predict(next_step(tab), "Less than a millionth")).to_contain_text("Right.")
    assert max(powers(tab)) < -6

    predict(next_step(tab), "past a million")
    assert min(powers(tab)) >= 6

    expect_goals(next_step(tab), met=False)
    expect(tab.page.locator(".tour .goals")).to_contain_text("× 10⁷")
    enter(tab, "Gain", 1.41)
    expect_goals(tab)

    predict(next_step(tab), "They explode")
    assert powers(tab)[0] == 0
    assert powers(tab)[1] > 4
    heights = [row["top"] - row["bottom"] for row in rows(tab, "layer", "bins")]
    assert min(heights[0], heights[-1]) > 2 * max(heights[1:-1])

    assert len(rows(next_step(tab), "layer", "dead")) >= 5
    expect(tab.page.locator("#description-of-clouds")).to_contain_text("nearly a line")

    next_step(tab)  # tests/lessons/test_depth.py trains the forty layers of this step and the next.
    before = written(next_step(tab), "plane", "ends")[0]
    enter(tab, "Gain", 4)
    assert written(tab, "plane", "ends")[0] == before

    predict(next_step(tab), "Much like the first")
    expect(tab.page.locator("#description-of-clouds")).to_contain_text("not flat")
    expect_goals(next_step(tab), met=False)


def test_on_the_full_page_a_student_looks_inside_a_layer_and_mends_the_signal(visit):
    tab = visit("depth?depth=50")
    gain = tab.page.get_by_role("slider", name="Gain")
    box = gain.bounding_box()
    gain.click(position={"x": box["width"] - 2, "y": box["height"] / 2})
    expect(tab.shown("diagnosis")).to_contain_text("The signal explodes")
    assert min(powers(tab)) > 15  # (4 / √2)⁵⁰ is 4 × 10²².
    field(tab, "Residual").click()
    assert max(powers(tab)) < 3
    field(tab, "Residual").click()
    field(tab, "Normalisation").select_option("layer")
    assert powers(tab)[0] == 0
    field(tab, "Normalisation").select_option("none")
    enter(tab, "Gain", 1)
    expect(tab.shown("diagnosis")).to_contain_text("The signal vanishes")
    tap(tab, "plane", "layers", "20:0")
    assert written(tab, "layer", "words")[0] == "Layer 20’s values"

    tap(tab, "layer", "units", "20:2")
    expect(selected(tab)).to_have_text("Unit h⁽²⁰⁾₃")
    before = powers(tab)[0]
    enter(tab, "bias", 1000)
    assert powers(tab)[0] > before + 2

    tab.page.get_by_role("button", name="Start again with gain 1.41").click()
    expect(field(settled(tab), "Residual")).to_be_checked()
    assert powers(tab) == [0, 0]
    tab.train_past(2)
