import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp import ColumnLesson, RowLesson
from tests.support.gestures import (
    enter,
    field,
    number,
    place,
    rows,
    saved,
    selected,
    settled,
    tap,
)


def near(*point):
    return pytest.approx(point, abs=0.04)


def test_in_rows_the_probe_a_line_and_its_normal_go_where_they_are_dragged(visit):
    tab, start = visit("rows?hidden=2"), RowLesson(hidden=2).layers[0]
    (left, bottom), (right, top) = tab.at("plane", -2, -2), tab.at("plane", 2, 2)
    assert right - left == pytest.approx(bottom - top, abs=2)
    assert right > left
    tap(tab, "network", "neurons", "1:0")
    for where in (("plane", "normal"), ("ridges", "profile")):
        assert [row["part"] for row in rows(tab, *where)] == ["1:0"]

    tab.drag("plane", place(tab, "plane", "line", along=0.53), (-1, -1))
    W, b = saved(tab).layers[0]
    assert np.array_equal(W, start.W)
    assert (W[0] @ [-1, -1] + b[0], b[1]) == near(0, start.b[1])
    tab.drag("plane", place(tab, "plane", "normal_tip"), (-1, 0))
    assert place(tab, "plane", "normal_tip") == near(-1, 0)
    w = saved(tab).layers[0].W[0]
    assert tuple(w / np.hypot(*w)) == near(0, 1)

    tab.page.mouse.wheel(0, 150)
    tab.page.wait_for_function("scrollY === 150")
    tab.drag("plane", place(tab, "plane", "probe"), (1, -1))
    x = place(tab, "plane", "probe")
    assert x == near(1, -1)
    assert tab.drawn("network", "values")["text"][:2] == list(map(number, x))

    best, floor = tab.drawn("best", "heat"), tab.drawn("loss", "floor")
    field(tab, "Density").select_option(label="Spiral")
    assert settled(tab).drawn("best", "heat") != best
    assert tab.drawn("loss", "floor") != floor


def test_in_columns_the_space_turns_x_is_picked_and_columns_are_dragged_or_solved(visit):
    tab, twin = visit("columns"), ColumnLesson()
    before = place(tab, "space", "points", "0")
    tab.drag("space", (-2, -2), (-1, -1.5))
    assert place(tab, "space", "points", "0") != near(*before)

    tap(tab, "space", "points", "40")
    assert place(tab, "plane", "output") == near(*twin.network(twin.data.X)[40])
    field(tab, "x₁ slider").press("End")
    field(tab, "x₂ slider").press("Home")
    enter(tab, "x₃", 0.5)
    assert place(tab, "plane", "output") == near(*twin.layers[0].W @ [3, -3, 0.5])

    tips = [(1.2, 0.6), (-0.8, -0.4), (0.6, 0.3)]
    for k, tip in enumerate(tips):
        tab.drag("plane", place(tab, "plane", "tips", f"0:{k}"), tip)
    expect(selected(tab)).to_have_text("Input x₃")
    np.testing.assert_allclose(saved(tab).layers[0].W.T, tips, atol=0.02)
    expect(
        tab.page.get_by_text("The columns nearly line up").or_(tab.page.get_by_text("Rank 1:"))
    ).to_be_visible()

    tab.button("Solve exactly").click()
    np.testing.assert_allclose(saved(tab).layers[0].W, twin.solution)
    expect(tab.shown("distance")).to_have_text("0.0000")


def test_in_mixed_a_units_arrow_grows_as_the_probe_crosses_its_line(visit):
    tab = visit("mixed?hidden=1")
    tap(tab, "network", "neurons", "1:0")
    for label, value in (("x₁ → h₁", 3), ("x₂ → h₁", 0), ("bias", 0)):
        enter(tab, label, value)
    tab.drag("sum", place(tab, "sum", "lit_tips"), (1.5, -1))

    def arrow_with_the_probe_at(x):
        tab.drag("plane", place(tab, "plane", "probe"), (x, 2))
        hops = settled(tab).drawn("sum", "hops")
        return tuple(hops[axis][1][-1] - hops[axis][1][0] for axis in ("xs", "ys"))

    assert arrow_with_the_probe_at(-2) == near(0, 0)
    assert arrow_with_the_probe_at(2) == near(1.5, -1)
    tab.drag("plane", (0, -2), (1, -2))
    assert place(tab, "plane", "line")[0] == pytest.approx(1, abs=0.04)

    wide = tab.at("sum", 1, 0)[0] - tab.at("sum", 0, 0)[0]
    tab.button("Zoom in").click()
    assert settled(tab).at("sum", 1, 0)[0] - tab.at("sum", 0, 0)[0] == pytest.approx(
        1.5 * wide, 0.05
    )
