import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from geoapp.analysis.diagnoses import diagnose
from geoapp.course.catalogue import shipped
from geoapp.errors import InputError
from geoapp.hosts.courses import read_for_pages
from geoapp.lessons.curves import fitting, units
from geoapp.lessons.curves.fit import CORNER, FIT, PEN
from geoapp.lessons.curves.freehand import Freehand
from geoapp.lessons.curves.lesson import CurveLesson
from geoapp.lessons.curves.page import LAYOUT
from geoapp.lessons.curves.pieces import MOST, pieces
from geoapp.lessons.curves.stages import SUM
from geoapp.lessons.curves.studies import open_width, sweep
from geoapp.lessons.curves.targets import GRID
from geoapp.model.reports import report
from geoapp.model.storage import kept_work, links, loading, saved
from geoapp.nn.activations import ACTIVATIONS
from geoapp.plots.view import View
from tests.support.lessons import state

# Prince, Understanding Deep Learning, notebook 3.1.
THREE_RELUS = [{"W": [[-1], [2], [0.65]], "b": [0.3, -1, -0.5]}, {"W": [[2, -1, 7]], "b": [-0.3]}]
TEN_POINTS = {"activation": "tanh", "points": 10, "noise": 0.2}


def f(lesson, *x):
    return lesson.network(np.array(x, float)[:, None])[:, 0]


def drag(lesson, mark, part, to, start=(0, 0), view=None):
    FIT.move(lesson, view or View(), (mark, part), np.array([start, to], float), object())


def place(lesson, mark, part):
    columns = FIT.drawn(lesson, View())[mark]
    row = columns["part"].index(part)
    return columns["x"][row], columns["y"][row]


def test_princes_three_relus():
    lesson = CurveLesson(hidden=3, activation="relu", layers=THREE_RELUS)
    assert f(lesson, 0, 1) == approx([0.3, -0.25])
    assert pieces(lesson.network)[-1].knots == approx([-1, 0.3, 0.5, 10 / 13, 1])
    assert FIT.drawn(lesson, View())["kinks"]["x"] == approx([0.3, 0.5, 10 / 13])
    assert report(lesson)["pieces"] == 4


@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "linear"])
@pytest.mark.parametrize("hidden", [(6,), (5, 5), (4, 4, 4)])
def test_the_pieces_are_those_that_a_fine_grid_shows(activation, hidden):
    for seed in range(5):
        lesson = CurveLesson(hidden=hidden, activation=activation, seed=seed)
        y = lesson.network(np.linspace(-1, 1, 40_001)[:, None])[:, 0]
        bends = np.abs(np.diff(y, 2)) > 1e-12
        assert pieces(lesson.network)[-1].count == 1 + (bends & ~np.r_[False, bends[:-1]]).sum()


def sawteeth(width):
    """Three layers, each of which folds [0, 1] onto itself `width` times."""
    b, v = -np.arange(width) / width, width * np.r_[1, 2 * (-1.0) ** np.arange(1, width)]
    middle = {"W": np.tile(v, (width, 1)), "b": b}
    first = {"W": np.full((width, 1), 0.5), "b": b + 0.5}
    return CurveLesson(hidden=(width,) * 3, layers=[first, middle, middle, {"W": v[None]}])


def test_depth_multiplies_the_pieces_and_counting_has_a_limit():
    assert [each.count for each in pieces(sawteeth(4).network)] == [4, 16, 64, 64]
    assert str(pieces(sawteeth(64).network)[-1]) == f"over {MOST:,} pieces"


def test_a_unit_with_no_weight_makes_no_piece():
    lesson = CurveLesson(hidden=3, layers=THREE_RELUS)
    lesson.edit("2:0:1", 0)
    assert [each.count for each in pieces(lesson.network)] == [4, 3]


def test_the_test_loss_is_the_loss_on_new_points():
    lesson, random = CurveLesson(noise=0.3), np.random.default_rng(0)
    lesson.train(200)
    x = random.uniform(-1, 1, 200_000)
    t = np.sin(np.pi * x) + random.normal(0, 0.3, len(x))
    expected = np.mean((lesson.network(x[:, None])[:, 0] - t) ** 2) / 2
    assert report(lesson)["test_loss"] == approx(expected, rel=0.02)
    assert lesson.curve[-1, 2] == lesson.scores["test_loss"]


@pytest.mark.parametrize("hidden", [(4,), (40,), (8, 5)])
def test_solving_gives_the_smallest_best_last_layer_and_keeps_the_rest(hidden):
    lesson = CurveLesson(hidden=hidden, **TEN_POINTS)
    before, H = lesson.layers, lesson.network.forward(lesson.data.X).A[-2]
    lesson.solve()
    best = np.linalg.lstsq(np.c_[H, np.ones(10)], lesson.data.T[:, 0])[0]
    assert np.r_[lesson.layers[-1].W[0], lesson.layers[-1].b] == approx(best)
    assert np.array_equal(lesson.layers[0].W, before[0].W)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_ill_conditioned_last_layer_is_still_solved(activation):
    lesson = CurveLesson(hidden=64, points=65, noise=1, activation=activation)
    lesson.solve()
    assert lesson.scores["loss"] < lesson.data.T.var() / 2


def test_a_solved_start_is_the_button_s_and_trains_only_the_last_layer():
    started, pressed = CurveLesson(init="solved"), CurveLesson()
    pressed.solve()
    assert started.network.theta.tolist() == pressed.network.theta.tolist()
    started.train(200)
    assert np.array_equal(started.layers[0].b, pressed.layers[0].b)
    assert started.scores["loss"] == approx(pressed.scores["loss"], abs=1e-3)


def test_bias_and_variance_are_those_of_linear_regression():
    lesson = CurveLesson(hidden=5, **TEN_POINTS)
    source, (W, b) = lesson.source, lesson.layers[0]
    H, G = (np.c_[np.tanh(np.outer(x, W) + b), np.ones(len(x))] for x in (source.x, GRID))
    smoother = G @ np.linalg.solve(H.T @ H, H.T)
    bias = smoother @ np.sin(np.pi * source.x) - np.sin(np.pi * GRID)
    found = fitting.spread(lesson.network, source, seed=1)
    assert found.bias_squared == approx(np.mean(bias**2), rel=0.1)
    assert found.variance == approx(0.04 * np.mean((smoother**2).sum(axis=1)), rel=0.15)
    mean_loss = np.mean([source.test_loss(fit) for fit in found.fits])
    assert mean_loss == approx((found.bias_squared + found.variance + 0.04) / 2)


def test_the_sweep_shows_double_descent():
    """The reference errors come from a separate numpy script, with other random numbers."""
    widths, training, test = sweep.found(CurveLesson(**TEN_POINTS), View()).rows.T
    errors = dict(zip(widths, 2 * test - 0.04, strict=True))
    assert [errors[n] for n in (1, 6, 12, 64)] == approx([0.31, 0.054, 0.13, 0.033], rel=0.3)
    assert errors[9] == max(errors.values()) > 1000
    assert training[widths >= 12].max() < 1e-12


def test_opening_a_width_is_one_step_to_undo():
    lesson = CurveLesson(**TEN_POINTS)
    before = state(lesson)
    open_width(lesson, View(), "32")
    assert (lesson.hidden, lesson.scores["loss"]) == ((32,), approx(0))
    lesson.undo()
    assert state(lesson) == before


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_twice_the_bumps_halve_the_error(activation):
    losses = []
    for width in (16, 32, 64):
        lesson = CurveLesson(hidden=width, noise=0, activation=activation)
        lesson.build_from_bumps()
        middles = (2 * np.arange(width // 2) + 1) / (width // 2) - 1
        assert f(lesson, *middles) == approx(np.sin(np.pi * middles), abs=1e-3)
        losses.append(lesson.scores["test_loss"])
    assert np.sqrt(np.divide(losses[:-1], losses[1:])) == approx(2, rel=0.15)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_unit_s_curve_goes_through_its_dragged_handles(activation):
    lesson = CurveLesson(hidden=1, activation=activation)
    drag(lesson, "kinks", "1:0", (0.2, 1))
    for to in ((0.7, 0.9), (-0.3, -0.4)):
        drag(lesson, "tips", "1:0", to)
        assert place(lesson, "tips", "1:0") == approx(to)
        assert place(lesson, "kinks", "1:0")[0] == approx(0.2)
        assert f(lesson, to[0]) == approx([to[1]])


def test_a_deep_unit_s_tip_sets_its_height():
    lesson = sawteeth(2)
    drag(lesson, "tips", "3:0", (0, -0.6))
    assert units.shares(lesson.network, GRID)[0].min() == approx(-0.6)


@pytest.mark.parametrize("hidden", [(3,), (3, 3)])
@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
@pytest.mark.parametrize("factor", [0, 1, 1e4])
def test_handles_stay_in_view_whatever_the_weights_and_drags(hidden, activation, factor):
    lesson = CurveLesson(hidden=hidden, activation=activation)
    lesson.layers = [(factor * W, factor * b) for W, b in lesson.layers]
    for to in ((1e9, -1e9), (1, 0), (0, 0)):
        drag(lesson, "kinks", "1:0", to)
        drag(lesson, "grips", "0", to)
        if len(hidden) == 1:
            drag(lesson, "tips", "1:0", to)
        drawn = FIT.drawn(lesson, View())
        for mark in ("kinks", "tips", "grips"):
            assert (np.abs([drawn[mark]["x"], drawn[mark]["y"]]).T <= CORNER).all()
    for picture in LAYOUT.pictures.keys() & {"sum", "folds", "samples", "network"}:
        LAYOUT.pictures[picture].drawn(lesson, View())
    assert np.isfinite(list(lesson.scores.values())).all()


@pytest.mark.parametrize(("hidden", "frames"), [(3, 3), (9, 9), (11, 6), (64, 8)])
def test_the_running_sum_ends_at_the_fit(hidden, frames):
    lesson = CurveLesson(hidden=hidden, activation="tanh")
    sums = SUM.drawn(lesson, View())["sums"]["ys"]
    assert len(sums) == frames
    assert np.corrcoef(sums[-1], f(lesson, *GRID[::2]))[0, 1] == approx(1)


def edited():
    lesson = CurveLesson(noise=0, points=21)
    lesson.train(5)
    drag(lesson, "", "", (0.4, -1), start=(-0.4, 1), view=View(brush=PEN))
    drag(lesson, "grips", "20", (0.9, 1.2))
    return lesson


def test_points_follow_a_drawn_target_and_the_run_goes_on():
    lesson = edited()
    x, t = lesson.data.X[:, 0], lesson.data.T[:, 0]
    assert t[6:15] == approx(-2.5 * x[6:15])
    assert t[:6] == approx(np.sin(np.pi * x[:6]), abs=1e-3)
    assert (x[20], t[20], lesson.epoch) == (0.9, 1.2, 5)
    lesson.change(points=5)
    assert (lesson.data.X[4, 0], lesson.data.T[4, 0]) == (0.9, 1.2)


def test_what_was_drawn_survives_files_links_reloads_undo_and_another_target():
    lesson = edited()
    parts = {
        name: part.write() for name, part in kept_work.write_work(kept_work.Work.of(lesson)).items()
    }
    for run in (
        loading.read_run(saved.write_run(lesson.run)),
        links.read_link(links.write_link(lesson.run), CurveLesson).run,
        kept_work.read_work(json.loads(json.dumps(parts))).history.runs[-1],
    ):
        assert run.own["paint"] == lesson.paint
        assert np.array_equal(run.data.T, lesson.data.T)
    paint = lesson.paint
    lesson.undo()
    assert lesson.paint == replace(paint, moved=())
    lesson.redo()
    lesson.dataset = "tent"
    assert lesson.paint is None
    lesson.dataset = "sine"
    assert lesson.paint == paint


@pytest.mark.parametrize(
    "paint", [Freehand((0.0, 1.0)), Freehand((np.nan,) * 101), Freehand(moved=((0, 0, 9),))]
)
def test_a_damaged_drawing_is_refused(paint):
    with pytest.raises(InputError, match="painted points"):
        loading.read_run(saved.write_run(replace(CurveLesson().run, own={"paint": paint})))


@pytest.mark.parametrize("name", CurveLesson.exercises)
def test_an_exercise_s_goal_cannot_be_moved(name):
    lesson = read_for_pages(shipped()[name]).begin()
    other = "random" if lesson.init == "solved" else "solved"
    for change in ({"paint": edited().paint}, {"noise": 0.01}, {"init": other}):
        with pytest.raises(InputError, match="locked"):
            lesson.change(**change)


def test_divergence_keeps_finite_weights_and_the_fix_mends_it():
    lesson = CurveLesson(optimizer="sgd", learning_rate=10, hidden=(16, 16))
    lesson.train(200)
    assert lesson.status == "diverged"
    assert np.isfinite(FIT.drawn(lesson, View())["fit"]["ys"]).all()
    diagnose(lesson).fix(lesson)
    lesson.train()
    assert lesson.criterion().is_met(lesson.scores)


def test_overfitting_is_named_and_more_points_mend_it():
    lesson = CurveLesson(hidden=32, activation="tanh", noise=0.4)
    lesson.train()
    found = diagnose(lesson)
    assert found.kind == "overfitting"
    before = lesson.scores["test_loss"]
    found.fix(lesson)
    lesson.train()
    assert lesson.scores["test_loss"] < before


def test_tapping_the_peak_opens_a_wild_fit_whatever_the_seed():
    lesson, view = CurveLesson(**TEN_POINTS), View()
    for seed in range(1, 13):
        lesson.change(seed=seed)
        open_width(lesson, view, "9")
        assert np.abs(f(lesson, *GRID)).max() > 20
    open_width(lesson, view, "64")
    assert np.abs(f(lesson, *GRID)).max() < 2
    assert not lesson.edits_replaced  # So a page has nothing to say about them.
