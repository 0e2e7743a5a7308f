"""The picture of many runs, and the portraits in it."""

from itertools import combinations

import numpy as np
import pytest

from geoapp import ColumnLesson, LabLesson, MixedLesson, RowLesson
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.sweep import Sweep
from geoapp.data.points import Data
from geoapp.model.full_batch import FullBatchLesson
from geoapp.model.lesson import Lesson
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait
from geoapp.nn.activations import LINEAR
from geoapp.nn.network import Architecture
from geoapp.plots.pictures.many_runs import SEEDS, open_seed
from geoapp.plots.pictures.many_runs_layout import HEIGHT, WIDTH, RunsLayout
from geoapp.plots.pictures.portraits import COMPARISON, drawn_at
from geoapp.plots.pictures.trend import LossAxis
from geoapp.plots.view import View
from tests.support.lessons import state, trained


class Line(FullBatchLesson):
    X = np.linspace(-1, 1, 9)[:, None]
    measure, criterion = Lesson.measure, Lesson.criterion

    def make_data(self):
        return Data(self.X, 2 * self.X)

    def make_architecture(self):
        return Architecture((self.X.shape[1],) * 2, LINEAR, LINEAR)


class Stretch(Line):
    X = np.array([[1.0, 0], [0, 1], [1, 1]])


def surveyed(lesson, *asked, **more):
    view = View(shown=frozenset({"seeds"}))
    list(conduct(lesson, Sweep(lesson, *asked, **more), lambda it: setattr(view, "survey", it)))
    return view


def seen(line):
    return line[~np.isnan(line).any(axis=1)]


def test_the_chart_has_each_seeds_losses_and_their_medians_over_the_values_pictures():
    lesson = LabLesson()
    drawn = SEEDS.drawn(lesson, surveyed(lesson, "hidden", "1; 6", 3, 4))
    ticks = [float(text) for text in drawn["ticks"]["text"]], drawn["ticks"]["y"]
    alone = [trained(LabLesson(hidden=h, seed=s), 4).scores for h in (1, 6) for s in (1, 2, 3)]
    for mark, score in (("training", "loss"), ("test", "test_loss")):
        heights = np.interp([scores[score] for scores in alone], *ticks)
        assert drawn[f"each_{mark}"]["y"] == pytest.approx(heights)
        assert drawn[mark]["ys"][0, :2] == pytest.approx(np.median(heights.reshape(2, 3), axis=1))
    middles = (drawn["tiles"]["left"] + drawn["tiles"]["right"]) / 2
    assert middles.reshape(2, 3).mean(axis=1) == pytest.approx(drawn["training"]["xs"][0, :2])
    assert drawn["settings"]["text"] == ["1", "6"]
    assert drawn["seeds"]["text"] == ["1–3"]


def test_diverged_runs_are_marked_and_stay_out_of_the_scale():
    lesson = ColumnLesson()
    drawn = SEEDS.drawn(lesson, surveyed(lesson, "learning_rate", "0.2; 10", 2, 20))
    assert drawn["tiles"]["verdict"][2:] == ["diverged"] * 2
    assert len(drawn["each_training"]["y"]) == len(drawn["diverged"]["x"]) == 2
    assert float(drawn["ticks"]["text"][-1]) < 1
    assert "test" not in drawn
    assert "each_training" not in SEEDS.drawn(lesson, surveyed(lesson, "learning_rate", [10]))


def test_a_scale_says_where_it_cuts_losses_off():
    losses = np.array([[[1e-30, 0.01, 0.01, 0.02, 1e12]]])
    scale = LossAxis.fitting(losses)
    assert scale.labels(losses) == ["≤10⁻⁶", "0.001", "1", "≥1000"]
    assert scale.heights(np.array([0, 1e-3, 1e12])) == pytest.approx([0, 1 / 3, 1])
    perfect_fits = np.array([[[0.1, 1e-8, 1e-30]], [[0.1, 5, 0.2]]])  # Training, and then test.
    assert LossAxis.fitting(perfect_fits).labels(perfect_fits) == [
        "≤0.001",
        "0.01",
        "0.1",
        "1",
        "10",
    ]


def test_a_sweep_stays_on_show_for_its_own_runs_and_goes_when_another_setting_changes():
    lesson = LabLesson()
    view = surveyed(lesson, "dataset", "reg-plane; blobs", 2, 2)  # The problem follows the data.
    for k, dataset, seed in ((1, "reg-plane", 2), (2, "blobs", 1)):
        open_seed(lesson, view, str(k))
        assert state(lesson) == state(trained(LabLesson(dataset=dataset, seed=seed), 2))
        drawn = SEEDS.drawn(lesson, view)
        assert drawn["opened"]["top"].tolist() == [drawn["tiles"]["top"][k]]
        assert len(drawn["values"]["image"]) == len(drawn["classes"]["image"]) == 2
    lesson.noise = 10
    assert not SEEDS.drawn(lesson, view)


@pytest.mark.parametrize(("values", "n"), [(0, 1), (0, 100), (2, 100), (6, 3), (7, 11), (64, 3)])
def test_tiles_fit_in_the_picture_and_none_covers_another(values, n):
    sheet = RunsLayout(("leaky ReLU",) * values, n)
    assert (sheet.centres - sheet.side / 2 >= 0).all()
    assert (sheet.centres + sheet.side / 2 <= [WIDTH, sheet.chart[0] if values else HEIGHT]).all()
    assert all(abs(a - b).max() > sheet.side for a, b in combinations(sheet.centres, 2))


def test_one_input_and_one_output_are_drawn_as_a_curve_over_the_points():
    lesson = Line(layers=[{"W": [[-3]], "b": [1]}])
    portrait = lesson.plane.portrait(lesson.network, lesson.network.theta[None], 24)
    assert portrait.lines[:, 1] == pytest.approx(1 - 3 * portrait.lines[:, 0])
    assert portrait.points.tolist() == np.hstack([Line.X, 2 * Line.X]).tolist()
    assert {"lines", "points"} <= COMPARISON.drawn(lesson, View(pinned=Line())).keys()


def test_two_linear_outputs_of_two_inputs_are_drawn_as_the_image_of_a_grid():
    W = np.array([[0.5, 1], [-1, 0]])
    plain, moved = (
        each.plane.portrait(each.network, each.network.theta[None], 24)
        for each in (Stretch(layers=[{"W": M, "b": [0, 0]}]) for M in (np.eye(2), W))
    )
    assert abs(seen(plain.guides)).max(axis=1).min() < 0.1 < 1 == abs(seen(plain.guides)).max()
    assert seen(moved.guides) == pytest.approx(seen(plain.guides) @ W.T)


def test_two_linear_outputs_that_stand_for_classes_are_drawn_as_regions():
    lesson = MixedLesson()
    drawn = SEEDS.drawn(lesson, surveyed(lesson, n=2, epochs=0))
    assert (len(drawn["values"]["image"]), "guides" in drawn) == (2, False)


def test_a_lesson_can_draw_its_own_portrait_from_the_path_of_its_weights():
    class Trail(Plane):
        def portrait(self, network, path, n):
            return Portrait((-3, 3, -3, 3), lines=path)

    lesson = type("Descent", (Line,), {"plane_kind": Trail})()
    view = surveyed(lesson, epochs=5)
    path = [trained(Line(), epoch).network.theta for epoch in range(6)]
    assert view.survey.portraits[0].lines == pytest.approx(np.array(path))
    assert "lines" in SEEDS.drawn(lesson, view)


def test_lines_are_cut_where_they_leave_a_portrait():
    line = np.array([[0, 0.5], [0.25, 0.5], [0.5, 1.5], [0.75, -0.5], [2, -0.5]])
    portrait = Portrait(lines=line, points=line)
    drawn = drawn_at([(RowLesson(), portrait, np.zeros(2))], 1)
    expected = [[0, 0.5], [0.25, 0.5], [0.375, 1], [np.nan] * 2, [0.5625, 1], [0.6875, 0]]
    cut = np.column_stack([drawn["lines"]["xs"][0], drawn["lines"]["ys"][0]])
    assert cut[:-1] == pytest.approx(np.array(expected), nan_ok=True)
    assert drawn["points"]["x"].tolist() == [0, 0.25]
