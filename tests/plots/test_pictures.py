import numpy as np
import pytest

from geoapp import ColumnLesson, LogicLesson, MixedLesson, RowLesson
from geoapp.plots import palette
from geoapp.plots.view import View
from tests.support.lessons import LAYOUTS, LESSONS, trained
from tests.support.visitors import whole_frame


def drawn(lesson, name):
    picture = LAYOUTS[lesson.slug].pictures[name]
    return {mark: c for each in picture.drawings for mark, c in each.draw(lesson, View()).items()}


def points(columns, x="x", y="y"):
    return np.stack([columns[x], columns[y]], axis=-1)


def test_the_diagram_prints_each_activation_and_shows_each_sign_and_size():
    lesson = RowLesson(
        hidden=2, probe=[1, 0.5], layers=[([[1, -4], [0.5, 2]], [0, -1]), ([[3, -1]], [2])]
    )
    marks = drawn(lesson, "network")
    assert marks["values"]["text"] == ["1.00", "0.50", "−0.76", "0.46", "0.32"]
    assert marks["names"]["text"] == ["x₁", "x₂", "f"]
    assert marks["positive"]["line_width"].argsort().tolist() == [1, 0, 2, 3]
    assert marks["negative"]["line_width"].argsort().tolist() == [1, 0]
    assert [colour == palette.POSITIVE for colour in marks["biases"]["fill_color"]] == [False, True]
    assert len(set(marks["units"]["fill_color"])) == 5


@pytest.mark.parametrize("kind", [RowLesson, MixedLesson, LogicLesson])
def test_a_unit_is_zero_along_its_line_and_rises_along_its_normal(kind):
    lesson = kind(selection="1:0")
    marks, (W, b) = drawn(lesson, "plane"), lesson.layers[0]
    for end in "01":
        ends = points(marks["lines"], f"x{end}", f"y{end}")
        assert (W * ends).sum(axis=1) + b == pytest.approx(0, abs=1e-9)
    assert ((W * points(marks["normal_tip"])).sum(axis=1) + b > 0).all()


def test_the_boundary_lies_where_the_outputs_tie():
    for lesson, tie in ((RowLesson(), lambda Y: Y - 0.5), (MixedLesson(), np.diff)):
        boundary = points(drawn(trained(lesson, 150), "plane")["boundary"], "xs", "ys")[0]
        assert np.nanmax(np.abs(tie(lesson.network(boundary)))) < 0.03


def test_a_heat_map_has_x_along_its_rows_and_y_upwards():
    lesson = RowLesson(hidden=1, layers=[([[0.1, 0.3]], [0]), ([[3]], [0])])
    (image,) = drawn(lesson, "plane")["heat"]["image"]
    assert image[0, 0] < image[0, -1] < image[-1, 0] < image[-1, -1]


def test_the_probes_cell_lies_on_its_side_of_every_line():
    lesson = MixedLesson()
    corners, (W, b) = points(drawn(lesson, "plane")["cell"], "xs", "ys")[0], lesson.layers[0]
    assert ((corners @ W.T + b) * np.sign(W @ lesson.probe + b)).min() == pytest.approx(0, abs=1e-9)


def test_the_multiples_of_the_columns_lead_head_to_tail_to_the_output():
    lesson = ColumnLesson(layers=[{"W": [[1, 0, -1], [0, 2, 1]]}], probe=[2, 1, 3])
    marks = drawn(lesson, "plane")
    assert points(marks["tips"], "u", "v").tolist() == [[1, 0], [0, 2], [-1, 1]]
    assert points(marks["links"], "x0", "y0").tolist() == [[0, 0], [2, 0], [2, 2]]
    assert points(marks["links"], "x1", "y1").tolist() == [[2, 0], [2, 2], [-1, 5]]
    assert points(marks["output"]).tolist() == [[-1, 5]]


def test_mixeds_arrows_are_the_bias_and_each_column_times_its_activation():
    lesson = trained(MixedLesson(), 20)
    hops, ((W, b), (U, c)) = points(drawn(lesson, "sum")["hops"], "xs", "ys"), lesson.layers
    h = 1 / (1 + np.exp(-(W @ lesson.probe + b)))
    np.testing.assert_allclose(hops[:, -1] - hops[:, 0], [c, *(U * h).T], atol=1e-12)
    np.testing.assert_allclose(points(drawn(lesson, "sum")["joins"], "x1", "y1")[-1], U @ h + c)


def test_the_span_shrinks_to_a_line_when_the_columns_line_up():
    def dimension(W):
        span = drawn(ColumnLesson(layers=[{"W": W}]), "plane")["span"]
        return np.linalg.matrix_rank(points(span, "xs", "ys")[0], tol=1e-9)

    assert dimension([[1, 2, -1], [2, 4, 1]]) == 2
    assert dimension([[1, 2, -1], [2, 4, -2]]) == 1


@pytest.mark.parametrize("slug", LAYOUTS)
@pytest.mark.parametrize("size", [0, 1e-300, 1e6])
def test_extreme_weights_are_drawn_without_overflow_or_nan(slug, size):
    lesson = LESSONS[slug]()
    lesson.layers = [
        {name: np.full_like(a, size) for name, a in layer._asdict().items() if name != "b"}
        for layer in lesson.layers
    ]
    with np.errstate(all="raise", under="ignore"):
        for key, value in whole_frame(lesson).items():
            if isinstance(value, np.ndarray) and not key.endswith(("/xs", "/ys")):
                assert np.isfinite(value).all(), key
