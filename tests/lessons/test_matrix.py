"""The matrix lesson's mathematics, its handles and what its pictures say."""

import json

import numpy as np
import pytest
from pytest import approx

from geoapp.analysis.guide import guide_of
from geoapp.course.catalogue import load_course
from geoapp.errors import InputError
from geoapp.lessons.matrix import maps
from geoapp.lessons.matrix.figures import INPUTS, outputs
from geoapp.lessons.matrix.lesson import OVERLAYS, MatrixLesson
from geoapp.lessons.matrix.pictures import AFTER, BEFORE, DETERMINANT
from geoapp.model.reports import report
from geoapp.plots.view import View
from tests.support.lessons import unmet_goals
from tests.support.visitors import whole_frame

RANDOM = np.random.default_rng(0).normal(size=(30, 2, 2))
WANTED = {
    "rotation": [[0, -1], [1, 0]],
    "shear": [[1, 1], [0, 1]],
    "stretch": [[2, 0], [0, 0.5]],
    "projection": [[0.5, 0.5], [0.5, 0.5]],
    "reflection": [[-1, 0], [0, 1]],
    "identity": [[1, 0], [0, 1]],
}


def holding(*matrices, **settings):
    layers = [{"W": W} for W in matrices]
    return MatrixLesson(layers=layers, second_layer=len(layers) == 2, **settings)


def drag(picture, lesson, mark, part, to):
    picture.move(lesson, View(), (mark, part), np.array([to, to], float), object())


def points(picture, lesson, mark):
    columns = picture.drawn(lesson, View())[mark]
    x, y = ("xs", "ys") if "xs" in columns else ("x", "y") if "x" in columns else ("x0", "y0")
    return np.stack([columns[x], columns[y]], axis=-1).reshape(-1, 2)


@pytest.mark.parametrize(
    ("W", "determinant", "singular_values", "rank"),
    [
        ([[3, 0], [4, 5]], 15, [45**0.5, 5**0.5], 2),
        ([[0, 2], [1, 0]], -2, [2, 1], 2),
        ([[1, 2], [2, 4]], 0, [5, 0], 1),
        ([[0, 0], [0, 0]], 0, [0, 0], 0),
        ([[1e-5, 0], [0, 1e-5]], 1e-10, [1e-5, 1e-5], 2),
        ([[1e4, 0], [0, 0.5]], 5e3, [1e4, 0.5], 2),
    ],
)
def test_the_report_measures_the_matrix(W, determinant, singular_values, rank):
    told = json.loads(json.dumps(report(holding(W))))
    assert (told["determinant"], told["rank"]) == (approx(determinant), rank)
    assert told["singular_values"] == approx(singular_values)


def test_eigenvectors_agree_with_a_general_solver():
    for W in RANDOM:
        (values, vectors), general = maps.eigen(W), np.linalg.eigvals(W)
        assert values == approx(np.sort(general[general.imag == 0].real)[::-1])
        assert vectors @ W.T == approx(values[:, None] * vectors)
        assert np.hypot(*vectors.T) == approx(1)


def test_a_shear_keeps_one_line_however_it_is_turned():
    for angle in np.linspace(0, 3, 20):
        c, s = np.cos(angle), np.sin(angle)
        turn = np.array([[c, -s], [s, c]])
        values, vectors = maps.eigen(turn @ WANTED["shear"] @ turn.T)
        assert (values, abs(vectors @ [c, s])) == (approx([1]), approx([1]))


def test_the_pictures_show_what_the_numbers_say():
    for W in RANDOM[:8]:
        lesson = holding(W, overlay="ellipse")
        x, y = points(AFTER, lesson, "square" if np.linalg.det(W) > 0 else "flipped").T
        assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == approx(np.linalg.det(W))
        assert points(AFTER, lesson, "letter") == approx(points(BEFORE, lesson, "letter") @ W.T)
        assert (points(BEFORE, lesson, "lines") * W).sum(axis=1) == approx(1)
        half_axes = points(AFTER, lesson, "vectors")[3::7]
        assert np.hypot(*half_axes.T) ** 2 == approx(np.linalg.eigvalsh(W.T @ W)[::-1])
        assert half_axes[0] @ half_axes[1] == approx(0)


def test_at_rank_one_a_line_survives_and_a_direction_is_lost():
    lesson = holding([[1, 2], [0.5, 1]])
    assert points(BEFORE, lesson, "lost") @ [1, 2] == approx(0)
    assert points(AFTER, lesson, "survives") @ [1, -2] == approx(0)
    assert "lost" not in BEFORE.drawn(MatrixLesson(), View())


def test_the_morph_gives_each_layer_and_each_bend_its_turn():
    first, second, X = RANDOM[0], RANDOM[1], RANDOM[2]
    network, H = holding(first, second, activation="tanh").network, X @ first.T
    stops = [X, H, np.tanh(H), np.tanh(H) @ second.T]
    for k in range(7):
        between = (stops[k // 2] + stops[(k + 1) // 2]) / 2
        assert maps.morphed(network, k / 6)(X) == approx(between)


@pytest.mark.parametrize("target", WANTED)
@pytest.mark.parametrize("settings", [{}, {"seed": 7}, {"bias": True}, {"second_layer": True}])
def test_training_reaches_each_target(target, settings):
    lesson = MatrixLesson(target=target, **settings)
    lesson.train()
    assert lesson.criterion().is_met(lesson.scores)
    assert lesson.matrix == approx(np.array(WANTED[target]), abs=0.03)
    if not settings:
        assert lesson.facts()["rank"] == np.linalg.matrix_rank(WANTED[target])


@pytest.mark.parametrize("seed", range(1, 11))
def test_the_reflection_is_seen_to_pass_through_a_flat_plane(seed):
    lesson, signs, flat = MatrixLesson(target="reflection", seed=seed), [], []
    for _ in range(60):
        signs.append(np.sign(np.linalg.det(lesson.matrix)))
        flat.append("survives" in AFTER.drawn(lesson, View()))
        lesson.train(1)
    assert (signs[0], signs[10], signs[-1]) == (1, 1, -1)
    assert flat[signs.index(-1)]
    curve = points(DETERMINANT, lesson, "determinant")
    assert curve[-1] == approx([60, np.linalg.det(lesson.matrix)])


def test_switching_parts_on_and_off_keeps_the_matrix():
    lesson = holding(W := RANDOM[0])
    lesson.bias = True
    lesson.reset(activation="tanh")  # As its control does.
    lesson.second_layer = True
    X, b = lesson.data.X, lesson.layers[0].b
    assert b.all()
    assert lesson.network(X) == approx(np.tanh(X @ W.T + b))
    lesson.change(bias=False, activation="linear", second_layer=False)
    assert (lesson.network(X), lesson.seed) == (approx(X @ W.T), 1)
    lesson.undo()
    assert lesson.network(X) == approx(np.tanh(X @ W.T + b))


def test_two_layers_fold_into_one_that_does_the_same():
    layers = [(RANDOM[0], RANDOM[2, 0]), (RANDOM[1], RANDOM[2, 1])]
    lesson = MatrixLesson(second_layer=True, bias=True, layers=layers)
    before = lesson.network(lesson.data.X)
    lesson.second_layer = False
    assert (lesson.sizes, lesson.network(lesson.data.X)) == ((2, 2), approx(before))


def test_settings_alone_give_the_weights_of_their_seed():
    for settings in ({}, {"seed": 5}):
        lesson = MatrixLesson(bias=True, second_layer=True, activation="relu", **settings)
        assert np.array_equal(lesson.network.theta, lesson.twin().network.theta)


def test_a_handle_goes_where_it_is_dragged():
    lesson = MatrixLesson(blend=0.3)
    drag(BEFORE, lesson, "feet", "1:0", (0.3, -0.4))
    assert (lesson.matrix[0], lesson.blend) == (approx([1.2, -1.6]), 1)
    drag(BEFORE, lesson, "lines", "1:0", (-1, 0.5))
    assert lesson.matrix[0] == approx([-0.6, 0.8])
    drag(BEFORE, lesson, "feet", "1:1", (0.37, -0.5))
    assert lesson.facts()["rank"] == 1

    lesson.bias = True
    drag(AFTER, lesson, "origin", "bias", (0.3, 0.2))
    drag(AFTER, lesson, "tips", "0:1", (1.5, 0.9))
    assert lesson.network(np.array([[0, 0], [0, 1]])) == approx(np.array([[0.3, 0.2], [1.5, 0.9]]))


@pytest.mark.parametrize("overlay", OVERLAYS)
@pytest.mark.parametrize("size", [0, 1e-200, 1e6])
@pytest.mark.parametrize("depth", [1, 2])
def test_extreme_weights_leave_every_handle_in_view(overlay, size, depth):
    lesson = holding(*[size * np.array([[1, -1], [0.5, 1]])] * depth, overlay=overlay, bias=True)
    for picture, mark, window in (
        (BEFORE, "feet", INPUTS),
        (AFTER, "tips", outputs(lesson, View())),
    ):
        assert abs(points(picture, lesson, mark)).max() < window.reach
        for columns in picture.drawn(lesson, View()).values():
            assert all(np.isfinite(columns[k]).all() for k in columns.keys() & {"x", "xs", "x0"})
    for to in ((0, 0), (1e9, -1e9)):
        drag(BEFORE, lesson, "feet", "1:0", to)
        drag(BEFORE, lesson, "lines", "1:1", to)
        assert abs(lesson.layers[0].W).max() <= 5


@pytest.mark.parametrize("setting", [{"bias": True}, {"activation": "relu"}])
def test_an_exercise_is_about_the_matrix_alone(setting):
    with pytest.raises(InputError, match="locked"):
        load_course()["lose-a-direction"].begin().change(**setting)


def test_a_matrix_is_not_undone_by_changing_it():
    exercise = load_course()["undo-a-matrix"]
    lesson = exercise.begin()
    lesson.layers = [{"W": np.eye(2)}] * 2
    assert len(unmet_goals(exercise, lesson)) == 2


def test_a_run_that_diverges_stops_with_finite_pictures_and_facts():
    lesson = MatrixLesson(learning_rate=10, second_layer=True, target="reflection")
    lesson.train()
    assert lesson.status == "diverged"
    assert np.isfinite([*points(DETERMINANT, lesson, "determinant").flat]).all()
    json.dumps(report(lesson), allow_nan=False)
    lesson.second_layer = False  # The product may be beyond what a weight can hold.
    assert np.isfinite(points(AFTER, lesson, "grid")).all()


@pytest.mark.parametrize(
    ("W", "determinant", "eigenvalues", "eigenvectors"),
    [
        ([[1, 2], [3, 4]], "−2.00", "5.37, −0.37", "(1, 2.19), (1, −0.686)"),
        ([[4, 1], [2, 3]], "10.00", "5.00, 2.00", "(1, 1), (1, −2)"),
        ([[0.05, 0], [0, 0.05]], "0.0025", "0.05, 0.05", "every direction"),
        ([[1e-5, 0], [0, 2e-5]], "2.0e−10", "2.0e−05, 1.0e−05", "(0, 1), (1, 0)"),
        ([[0.1, 0.3], [0.2, 0.6]], "0.00", "0.70, 0.00", "(1, 2), (1, −0.333)"),
        ([[0, -1], [1, 0]], "1.00", "0.00 ± 1.00i", "(1, 0.00 ∓ 1.00i)"),
        ([[1, 1], [-2, 3]], "5.00", "2.00 ± 1.00i", "(1, 1.00 ± 1.00i)"),
    ],
)
def test_the_page_gives_what_one_works_out_by_hand(W, determinant, eigenvalues, eigenvectors):
    shown = whole_frame(holding(W))
    assert shown["determinant"] == determinant
    assert (shown["eigenvalues"], shown["eigenvectors"]) == (eigenvalues, eigenvectors)


@pytest.mark.parametrize("overlay", ["ellipse", "eigen"])
def test_the_picture_has_room_for_the_matrix(overlay):
    for W in ([[1, 2], [3, 4]], [[4, 1], [2, 3]], *(10 * RANDOM[:10])):
        lesson = holding(W, overlay=overlay)
        marks = AFTER.drawn(lesson, View()).keys() & {"square", "flipped", "vectors", "ellipse"}
        farthest = max(abs(points(AFTER, lesson, mark)).max() for mark in marks)
        assert 0.5 < farthest / AFTER.extent(lesson, View())[1] <= 1
        assert points(AFTER, lesson, "tips") == approx(np.transpose(W))


def test_at_morph_0_the_two_pictures_have_one_scale():
    lesson = holding([[1, 2], [3, 4]], blend=0)
    assert AFTER.extent(lesson, View()) == BEFORE.extent(lesson, View())


def test_with_the_first_layer_held_the_second_learns_its_inverse():
    lesson = holding([[4, 1], [2, 3]], np.eye(2), target="identity", hold_first=True)
    lesson.train()
    assert lesson.layers[0].W.tolist() == [[4, 1], [2, 3]]
    assert lesson.layers[1].W.ravel() == approx([0.3, -0.1, -0.2, 0.4])


@pytest.mark.parametrize(("target", "is_impossible"), [("identity", True), ("projection", False)])
def test_a_held_layer_that_loses_a_needed_direction_cannot_be_undone(target, is_impossible):
    lesson = holding([[1, 1], [2, 2]], np.eye(2), target=target, hold_first=True)
    lesson.train()
    assert bool(guide_of(lesson).proof()) == is_impossible == (lesson.scores["loss"] > 0.1)
