"""What is drawn can be told apart, stays true, and stays within reach."""

from itertools import combinations

import numpy as np
import pytest

from geoapp import BackpropLesson, ColumnLesson, MixedLesson, RowLesson
from geoapp.plots.network import plan
from geoapp.plots.view import View
from tests.support.lessons import LAYOUTS, trained


def drawn(lesson, name, **view):
    drawings, view = LAYOUTS[lesson.slug].pictures[name].drawings, View(**view)
    return {mark: c for each in drawings for mark, c in each.draw(lesson, view).items()}


def points(columns, x="x", y="y"):
    return np.stack([columns[x], columns[y]], axis=-1)


def overlaps(*marks):
    sides = ("left", "bottom", "right", "top")
    boxes = np.vstack([np.column_stack([mark[side] for side in sides]) for mark in marks])
    return sum((a[:2] < b[2:]).all() and (b[:2] < a[2:]).all() for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("n", [2, 8, 32])
def test_arrows_along_one_line_are_straight_true_and_each_in_a_lane_of_its_own(n):
    U = np.outer([1, -1], (-1.0) ** np.arange(n))
    lesson = MixedLesson(hidden=n, layers=[(np.zeros((n, 2)), np.zeros(n)), (U, [0.5, 0.5])])
    marks = drawn(lesson, "sum")
    tails, heads = points(marks["hops"], "xs", "ys").transpose(1, 0, 2)
    np.testing.assert_allclose(heads - tails, [[0.5, 0.5], *U.T / 2], atol=1e-12)
    np.testing.assert_allclose(points(marks["multiples"], "xs", "ys")[:, 3], heads)
    assert np.diff(heads[1:].sum(axis=1)).max() < -0.06
    np.testing.assert_allclose(points(marks["joins"], "x0", "y0"), heads)
    np.testing.assert_allclose(points(marks["joins"], "x1", "y1"), [*tails[1:], (0.5, 0.5)])


def test_arrows_that_point_different_ways_lie_head_to_tail():
    lesson = MixedLesson(hidden=2, layers=[(np.eye(2), [0, 0]), (np.eye(2), [0.1, 0])])
    hops = points(drawn(lesson, "sum")["hops"], "xs", "ys")
    np.testing.assert_allclose(hops[1:, 0], hops[:-1, 1])


def test_backprops_diagram_gives_mazurs_numbers_stage_by_stage():
    def texts(mark):
        return [marks.get(mark, {}).get("text", []) for marks in stages]

    shown = frozenset({"arithmetic"})
    stages = [drawn(BackpropLesson(), "network", stage=k, shown=shown) for k in range(7)]
    assert texts("targets")[0] == ["0.01", "0.99"]
    assert texts("weights")[0][:2] == ["0.1500", "0.2000"]
    assert texts("sums")[0] == ["z = 0.37750", "z = 0.39250"]
    assert texts("errors")[2][:2] == ["0.27481", "0.02356"]
    assert texts("deltas")[3] == ["δ = 0.13850", "δ = −0.03810"]
    assert texts("updated")[5] == ["0.3589", "0.4087", "0.5113", "0.5614"]
    assert [len(each) for each in texts("deltas")] == [0, 0, 0, 2, 4, 4, 4]
    assert [len(marks["signal"]["xs"]) for marks in stages] == [1, 2, 3, 3, 3, 3, 3]
    assert [len(marks["blame"]["xs"]) for marks in stages] == [0, 0, 0, 1, 2, 2, 2]
    assert not any(overlaps(m["tags"], m["units"], m["target_boxes"]) for m in stages)


def test_backprops_diagram_shows_no_target_or_delta_for_another_input():
    marks = drawn(BackpropLesson(probe=[0.5, 0.5]), "network", stage=6)
    assert not marks.keys() & {"targets", "errors", "deltas", "updated"}


@pytest.mark.parametrize("sizes", [(2, 16, 1), (2, 17, 2), (2, 32, 1), (8, 32, 32, 1)])
def test_units_leave_each_other_room_for_a_number(sizes):
    where = plan(sizes)
    assert not overlaps(where.boxes)
    assert 2 * where.halves[:, 1].min() > 11 / 300  # Eleven pixels of a small picture.


@pytest.mark.parametrize("dataset", ["moons", "spirals"])
def test_a_trained_chain_is_in_view_for_every_point(dataset):
    lesson, picture = trained(MixedLesson(dataset=dataset), 1500), LAYOUTS["mixed"].pictures["sum"]
    farthest = 0
    for point in lesson.data.X[::5]:
        lesson.probe = point
        low, high, *_ = picture.extent(lesson, View())
        hops = points(drawn(lesson, "sum")["hops"], "xs", "ys")
        farthest = max(farthest, np.abs(2 * hops - low - high).max() / (high - low))
    assert 0.6 < farthest < 1


def test_the_sum_of_columns_is_in_view_wherever_the_probe_goes():
    lesson = ColumnLesson(layers=[{"W": [[1, 2, 3], [4, 5, 6]]}], probe=[3, 3, -3])
    assert 27 < LAYOUTS["columns"].pictures["plane"].extent(lesson, View())[1] < 40


@pytest.mark.parametrize(("lesson", "name"), [(ColumnLesson(), "plane"), (MixedLesson(), "sum")])
def test_a_long_column_is_held_where_it_leaves_the_picture(lesson, name):
    picture, view = LAYOUTS[lesson.slug].pictures[name], View(zoom=16)
    lesson.layers = [{"W": 40 * W} for W, _ in lesson.layers]
    low, high, *_ = picture.extent(lesson, view)
    marks, columns = drawn(lesson, name, zoom=16), lesson.layers[-1].W.T
    tips = points(marks["tips"])
    assert low < tips.min() < tips.max() < high
    np.testing.assert_allclose(np.arctan2(*tips.T), np.arctan2(*columns.T))
    np.testing.assert_allclose(points(marks["tips"], "u", "v"), columns)
    assert len(marks["beyond"]["xs"])
    picture.move(lesson, view, ("tips", marks["tips"]["part"][0]), np.full((2, 2), 50.0), None)
    assert lesson.layers[-1].W[:, 0].max() < high


def test_every_line_keeps_a_handle_in_the_plane():
    random = np.random.default_rng(0)
    W, b = random.normal(size=(32, 2)), 4 * random.normal(size=32)
    marks = drawn(
        RowLesson(hidden=32, layers=[(W, b), (np.ones((1, 32)), [0])], probe=[9, -9]),
        "plane",
        live=False,
    )
    assert len({*marks["normal_tip"]["part"], *marks["strays"]["part"]}) == 32
    misses = np.flatnonzero(np.abs(b) > 3 * np.abs(W).sum(axis=1))
    assert {f"1:{k}" for k in misses} <= set(marks["strays"]["part"]) != set()
    for mark in ("normal_tip", "strays", "probe", "probe_name"):
        assert np.abs(points(marks[mark])).max() < 2.9


@pytest.mark.parametrize("mark", ["probe", "line", "normal_tip"])
def test_no_handle_can_be_dragged_out_of_the_plane(mark):
    lesson = RowLesson()
    LAYOUTS["rows"].pictures["plane"].move(lesson, View(), (mark, "1:0"), np.full((2, 2), 50), None)
    marks = drawn(lesson, "plane", live=False)
    assert "1:0" in marks["normal_tip"]["part"]
    assert np.abs(lesson.probe).max() < 2.9


def test_the_ring_that_rows_opens_with_stays_free_of_spurs():
    def radii(lesson):
        boundary = points(drawn(lesson, "plane")["boundary"], "xs", "ys")[0]
        return np.hypot(*boundary[np.isfinite(boundary[:, 0])].T)

    lesson = RowLesson(**LAYOUTS["rows"].opens_with)
    for epochs in (200, 800, 1000):
        found = radii(trained(lesson, epochs))
        assert np.abs(np.abs(found - 1.8) - 0.5).max() < 0.45  # Two loops about the radius 1.8.
    assert radii(trained(RowLesson(), 300)).max() > 2.9
