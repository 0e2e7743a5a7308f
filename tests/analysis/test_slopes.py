"""The loss surface and the gradient's sizes, against the loss that each lesson itself shows."""

import re

import numpy as np
import pytest

from geoapp import LabLesson, MixedLesson
from geoapp.analysis import slopes
from geoapp.model.editing.parts import Part
from geoapp.plots import gestures
from geoapp.plots.contours import nodes
from geoapp.plots.pictures import surface
from geoapp.plots.view import View
from geoapp.shell.cards.slopes import gradient_verdict, surface_range
from tests.support.lessons import LESSONS, offering, trained


@pytest.mark.parametrize("slug", offering("surface"))
def test_each_height_is_the_loss_after_setting_those_two_weights(slug):
    lesson, view = trained(LESSONS[slug](), 3), View()
    found = surface.heights.found(lesson, view)
    for row, column in [(0, 0), (4, 29), (20, 7)]:
        for part, value in zip(
            found.pair, nodes(found.extent, surface.FINE)[row, column], strict=True
        ):
            lesson.edit(part, value)
        assert found.heights[row, column] == pytest.approx(lesson.scores["loss"])


def test_the_pair_is_the_last_two_that_were_tapped_while_the_network_has_them():
    lesson, view = MixedLesson(), View()
    assert surface.chosen_pair(lesson, view) == (Part(1, 0, 0), Part(1, 0, 1))
    for part in ("1:2:0", "2:1:7", "0:1", "1:5", ""):
        gestures.select(lesson, view, part)
    assert surface.chosen_pair(lesson, view) == (Part(1, 5), Part(2, 1, 7))
    lesson.hidden = 6
    assert surface.chosen_pair(lesson, view) == (Part(1, 0, 0), Part(1, 5))


def test_the_window_holds_the_whole_path_and_stays_still_under_a_drag():
    lesson, view = MixedLesson(learning_rate=0.5), View()
    for _ in range(4):
        lesson.train(25)
        found = surface.heights.found(lesson, view)
        (x, y), (left, right, bottom, top) = surface.path_of(lesson, found.pair).T, found.extent
        assert left < x.min() <= x.max() < right
        assert bottom < y.min() <= y.max() < top
    for _ in range(3):
        surface.SURFACE.move(lesson, view, ("here", ""), np.full((2, 2), 1e4), "drag")
        assert surface.extent(lesson, view) == found.extent
    assert lesson.value_of(found.pair[0]) == pytest.approx(right, abs=0.05 * (right - left))


def test_the_sizes_are_those_of_finite_differences():
    lesson = LabLesson(hidden=(3, 2))
    expected = []
    for k, (W, _) in enumerate(lesson.layers, start=1):
        each = []
        for index in np.ndindex(W.shape):
            losses = []
            for nudge in (1e-6, -1e-6, 0):
                lesson.edit((k, *index), W[index] + nudge)
                losses.append(lesson.scores["loss"])
            each.append((losses[0] - losses[1]) / 2e-6)
        expected.append(np.sqrt(np.mean(np.square(each))))
    assert slopes.gradient_sizes(lesson, lesson.network) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("activation", "init", "low", "high"),
    [("sigmoid", "uniform", 0, 1e-4), ("tanh", "xavier", 0.1, 10), ("tanh", "large", 10, np.inf)],
)
def test_a_deep_network_can_fade_keep_or_blow_up_its_gradient(activation, init, low, high):
    lesson = LabLesson(hidden=(16,) * 8, activation=activation, init=init)
    first, *_, last = slopes.gradient_sizes(lesson, lesson.network)
    assert low < first / last < high


def test_a_surface_with_next_to_no_range_is_called_flat_and_drawn_flat():
    lesson, view = LabLesson(hidden=(4,) * 8, activation="sigmoid"), View()
    words = surface_range.compute(lesson, view)["surface_range"]
    heights = surface.shown(lesson, view).heights
    assert words.startswith("It is flat")
    assert float(words.split()[-1].rstrip(".")) == pytest.approx(np.ptp(heights), rel=0.5)
    drawn = surface.SURFACE.drawn(lesson, view)
    assert np.ptp(drawn["shade"]["image"]) == 0
    assert np.isnan(drawn["contours"]["xs"]).all()


def test_gradients_that_are_all_tiny_are_given_their_size():
    lesson = LabLesson(hidden=(8,) * 8, activation="relu", init="small")
    words = gradient_verdict.compute(lesson, View())["gradient_verdict"]
    size = float(re.fullmatch(r"All are about (.+), which is vanishingly small\.", words)[1])
    for each in slopes.gradient_sizes(lesson, lesson.network):
        assert size / 5 < each < 5 * size


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ((0.02, 0.03, 0.04), "All are about 0.03."),
        ((2e3, 2e3, 2e3), "All are about 2,000, which is huge."),
        ((5e-11, 1e-9, 5e-9), "All are vanishingly small, from 5e-11 to 5e-9. It fades"),
        ((1, 0.01, 0.5), "W₂ gets 100 times less than W₁."),
    ],
)
def test_every_layer_counts_in_the_verdict_on_the_gradients(sizes, words, monkeypatch):
    monkeypatch.setattr("geoapp.shell.cards.slopes.gradient_sizes", lambda *_: np.array(sizes))
    assert gradient_verdict.compute(LabLesson(), View())["gradient_verdict"].startswith(words)
