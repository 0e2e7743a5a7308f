import pytest
from playwright.sync_api import expect

from geoapp import MixedLesson, RowLesson
from geoapp.model.reports import score_text
from tests.support.gestures import (
    enter,
    field,
    hover,
    lit,
    number,
    place,
    rows,
    saved,
    selected,
    spot,
    step,
    swipe,
    tap,
)
from tests.support.lessons import trained, weights


def test_tapping_an_edge_a_unit_or_an_input_edits_it_and_everything_follows(visit):
    tab, twin = visit("rows?hidden=3"), RowLesson(hidden=3)
    frame, heat = tab.picture("network").bounding_box(), tab.drawn("plane", "heat")

    tap(tab, "network", "edges", "2:0:0")
    expect(selected(tab)).to_have_text("Weight h₁ → f")
    assert tab.picture("network").bounding_box() == frame
    enter(tab, "h₁ → f", -2.5)
    expect(tab.page.get_by_title("h₁ → f")).to_have_text("−2.50")
    assert tab.drawn("plane", "heat") != heat

    tap(tab, "network", "neurons", "1:1")
    expect(selected(tab)).to_have_text("Unit h₂")
    enter(tab, "bias", 0.75)
    field(tab, "x₂ → h₂ slider").press("End")
    expect(field(tab, "x₂ → h₂")).to_have_value("4")

    tap(tab, "network", "inputs", "0:0")
    enter(tab, "x₁", -2)
    assert place(tab, "plane", "probe") == (-2, 1)

    for part, value in {"2:0:0": -2.5, "1:1": 0.75, "1:1:1": 4, "0:0": -2}.items():
        twin.edit(part, value)
    assert weights(saved(tab)) == weights(twin)
    for score in ("loss", "expected_loss", "accuracy"):
        expect(tab.shown(score)).to_have_text(score_text(score, twin.scores[score]))
    activations = [a for layer in twin.network.forward(twin.probe[None]).A for a in layer[0]]
    assert tab.drawn("network", "values")["text"] == list(map(number, activations))

    enter(tab, "x₁", 99)
    expect(tab.shown("notice")).to_contain_text("from -3 to 3")
    expect(field(tab, "x₁")).to_have_value("-2")
    tab.page.keyboard.press("Escape")
    expect(selected(tab)).to_have_count(0)


def test_the_editor_and_the_tooltip_stay_current_and_edits_work_while_training(visit):
    tab, twin = visit("mixed?hidden=2"), trained(MixedLesson(hidden=2), 10)
    tap(tab, "network", "edges", "1:0:0")
    tooltip = hover(tab, "network", "edges", "1:0:0")
    for _ in range(10):
        tab.page.keyboard.press("ArrowRight")
    weight = twin.layers[0].W[0, 0]
    expect(tooltip).to_have_text(f"x₁ → h₁ weight {number(weight, 3)}")
    assert float(field(tab, "x₁ → h₁").input_value()) == pytest.approx(weight, abs=1e-4)
    expect(hover(tab, "network", "neurons", "1:1")).to_contain_text(
        f"bias {number(twin.layers[0].b[1], 3)}"
    )

    enter(tab, "Learning rate", 0.0001)
    tab.button("Train").click()
    tap(tab, "network", "edges", "2:1:1")
    field(tab, "h₂ → y₂").fill("")
    field(tab, "h₂ → y₂").press_sequentially("3.5")
    epoch = str(tab.epoch)
    expect(tab.shown("epoch")).not_to_have_text(epoch)
    expect(field(tab, "h₂ → y₂")).to_have_value("3.5")
    tab.page.keyboard.press("Enter")
    assert saved(tab).layers[1].W[1, 1] == pytest.approx(3.5, abs=0.2)
    field(tab, "h₂ → y₂ slider").click(position={"x": 2, "y": 4})
    assert saved(tab).layers[1].W[1, 1] < -3
    expect(tab.button("Pause")).to_be_visible()


def test_a_selection_made_anywhere_lights_the_row_the_line_the_column_and_the_arrow(visit):
    tab = visit("mixed?hidden=3")
    for part, choose in (
        ("1:0", lambda: tap(tab, "network", "neurons", "1:0")),
        ("1:1", lambda: tap(tab, "plane", "lines", "1:1", along=0.6)),
        ("1:2", lambda: tap(tab, "sum", "tips", "1:2")),
        ("1:0", lambda: tab.button("h₁").first.press("Enter")),
    ):
        choose()
        j = part[-1]
        assert lit(tab) == {part, f"{part}:0", f"{part}:1", f"2:0:{j}", f"2:1:{j}"}
        for where in ("network rings", "plane line", "plane shade", "sum column", "sum glow"):
            assert {row["part"] for row in rows(tab, *where.split())} == {part}, where
        assert len(tab.drawn("plane", "line")["x0"]) == 1
    tab.page.get_by_title("x₂ → h₃").click()
    assert [row["part"] for row in rows(tab, "network", "halo")] == ["1:2:1"]


def test_edits_drags_resets_and_architectures_are_undone_and_redone(visit):
    tab = visit("mixed?hidden=3")
    step(tab)
    expect(tab.button("Undo")).to_be_disabled()
    tap(tab, "network", "neurons", "1:0")
    states = [weights(saved(tab))]
    for change in (
        lambda: enter(tab, "bias", 1),
        lambda: tab.drag("sum", place(tab, "sum", "lit_tips"), (1.5, 1.5)),
        tab.button("Reset").click,
        tab.button("Hidden units: more").click,
    ):
        change()
        states.append(weights(saved(tab)))
        assert states[-1] != states[-2]
    for expected in states[-2::-1]:
        tab.page.keyboard.press("Control+z")
        assert weights(saved(tab)) == expected
    expect(tab.button("Undo")).to_be_disabled()
    tab.page.keyboard.press("Control+Shift+z")
    tab.button("Redo").click()
    assert weights(saved(tab)) == states[2]
    tab.button("Undo").click()
    assert weights(saved(tab)) == states[1]


def test_on_a_phone_a_finger_edits_a_weight_drags_the_probe_and_scrolls_past_pictures(visit):
    tab = visit(
        "rows?hidden=2", viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True
    )
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    tab.page.touchscreen.tap(*spot(tab, "network", "edges", "2:0:0"))
    expect(selected(tab)).to_have_text("Weight h₁ → f")
    before = field(tab, "h₁ → f").input_value()
    enter(tab, "h₁ → f", 2)
    expect(tab.page.get_by_title("h₁ → f")).to_have_text("2.00")
    expect(undo := tab.button("Take back the last change")).to_be_in_viewport()
    undo.tap()
    expect(field(tab, "h₁ → f")).to_have_value(before)

    swipe(tab, spot(tab, "plane", "probe"), tab.at("plane", -1, -1))
    assert place(tab, "plane", "probe") == pytest.approx((-1, -1), abs=0.05)
    top = tab.page.evaluate("scrollY")
    swipe(tab, tab.at("plane", 2.5, -2.5), tab.at("plane", 2.5, 2))
    tab.page.wait_for_function("(top) => scrollY > top + 100", arg=top)
    assert place(tab, "plane", "probe") == pytest.approx((-1, -1), abs=0.05)


def test_the_keyboard_goes_from_an_entry_into_its_editor_and_back(visit):
    tab = visit("backprop")
    entry = tab.page.get_by_title("i₂ → h₁")
    entry.press("Enter")
    expect(field(tab, "i₂ → h₁ slider")).to_be_focused()
    tab.page.keyboard.press("End")
    expect(entry).to_have_text("4.000000000")
    tab.page.keyboard.press("Escape")
    expect(entry).to_be_focused()
