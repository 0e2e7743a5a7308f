"""What screen readers are told of each picture, against numbers that are worked out here."""

import re

import numpy as np
import pytest
from pytest import approx

from geoapp.course.files.reading import read_exercise
from geoapp.live.frames import Feed
from geoapp.live.pictures import readouts_of
from geoapp.plots.view import View
from geoapp.plots.wording import listed, number, without_measurements
from tests.support.lessons import LAYOUTS, LESSONS, as_it_opens, trained

# The worked example that the backprop lesson starts from, by Matt Mazur.
OUTPUTS, ERROR = "(0.75, 0.77)", "0.2984"


def feed_of(lesson, view):
    pictures = LAYOUTS[lesson.slug].pictures.values()
    readouts = [readouts_of(picture)[-1] for picture in pictures]
    return Feed(lesson, view, dict.fromkeys(readouts, ()))


def said(lesson, name, **looks):
    return LAYOUTS[lesson.slug].pictures[name].describe(lesson, View(**looks))


def decimals(words):
    return [float(each.replace("−", "-")) for each in re.findall(r"−?\d+\.\d+", words)]


def close(*values):
    return approx(np.hstack(values), abs=0.0051)


def forward(lesson, X, hidden, output):
    *inner, (W, b) = lesson.layers
    for V, c in inner:
        X = hidden(X @ V.T + c)
    return output(X @ W.T + b)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def test_the_worked_example_is_described_with_its_published_numbers():
    lesson = LESSONS["backprop"]()
    assert said(lesson, "network") == (
        "2 inputs, then 2 hidden units, then 2 outputs. Negative weights: 0 of 8. The strongest "
        f"weight is h₂ → o₂, at 0.55. The input (0.05, 0.10) gives the output {OUTPUTS}."
    )
    assert said(lesson, "loss") == f"The loss is {ERROR} at epoch 0."
    assert said(trained(lesson, 1), "loss") == (
        f"The loss is 0.2910 at epoch 1, from {ERROR} at epoch 0."
    )


@pytest.mark.parametrize(
    ("W", "words"),
    [
        ([[0, 2], [3, 0]], "e₁ on (0.00, 3.00) and e₂ on (2.00, 0.00). The unit square’s area is "
         "6.00, and it is flipped."),
        ([[1, 2], [-2, -4]], "e₂ on (2.00, −4.00). The plane is flattened to a line."),
    ],
)  # fmt: skip
def test_a_matrix_is_described_by_what_it_does_to_the_plane(W, words):
    lesson = LESSONS["matrix"]()
    lesson.change(layers=[{"W": W, "b": [0, 0]}])
    assert words in said(lesson, "plane")


def test_the_columns_are_described_with_their_multiples():
    lesson = trained(LESSONS["columns"](), 3)
    W, x = lesson.layers[0].W, lesson.probe
    arrows = [np.r_[column, amount * column] for column, amount in zip(W.T, x, strict=True)]
    assert decimals(said(lesson, "plane")) == close([0, 0], W @ x, *arrows)


def test_the_share_of_the_plane_is_that_of_random_points():
    lesson = trained(LESSONS["rows"](), 200)
    grid = lesson.plane.grid
    X = np.random.default_rng(0).uniform(grid.low, grid.high, (20_000, 2))
    share = (forward(lesson, X, np.tanh, sigmoid) > 0.5).mean()
    words = said(lesson, "plane")
    assert int(re.search(r"(\d+)%", words)[1]) == approx(100 * share, abs=2)
    assert decimals(words)[-3:] == close(
        lesson.probe, forward(lesson, lesson.probe, np.tanh, sigmoid)
    )


def test_a_curve_is_described_at_five_places():
    lesson, x = trained(LESSONS["curves"](), 20), np.linspace(-1, 1, 5)
    f = forward(lesson, x[:, None], lambda z: z.clip(0), lambda z: z[:, 0])
    assert decimals(said(lesson, "plane"))[:10] == close(f, np.sin(np.pi * x))


def test_descent_is_described_with_the_least_squares_line():
    lesson = trained(LESSONS["descent"](), 3)
    (w, b), x, t = lesson.place, lesson.data.X[:, 0], lesson.data.T[:, 0]
    error = w * x + b - t
    assert decimals(said(lesson, "plane"))[2:] == close(
        [w, b, (error**2).mean() / 2, (error * x).mean(), error.mean()], np.polyfit(x, t, 1)
    )
    curvatures = np.linalg.eigvalsh([[(x * x).mean(), x.mean()], [x.mean(), 1]])
    assert decimals(said(lesson, "curvature")) == close(
        abs(1 - lesson.learning_rate * curvatures), 2 / curvatures[1]
    )


def test_the_corners_of_xor_are_read_out():
    lesson = trained(LESSONS["logic"](), 5000)
    words = said(lesson, "plane")
    assert "right: 4 of 4" in words
    assert re.findall(r"Corner (\d \d) should give (\d)", words) == [
        ("0 0", "0"), ("0 1", "1"), ("1 0", "1"), ("1 1", "0"),
    ]  # fmt: skip
    assert np.round(decimals(words)).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("slug", LESSONS)
def test_every_picture_has_a_description_that_follows_each_choice_and_switch(slug):
    lesson, view = as_it_opens(slug), View()
    pictures = {n: p for n, p in LAYOUTS[slug].pictures.items() if n != "widths"}  # It is slow.
    readouts = dict.fromkeys((readouts_of(each)[-1] for each in pictures.values()), ())
    feed, shown = Feed(lesson, view, readouts), {}
    for name, usual in dict(lesson.settings).items():
        choices = [each for each in getattr(lesson.param[name], "objects", ()) if each != "table"]
        for value in [not usual, usual] if isinstance(usual, bool) else [*choices[-3:], usual]:
            lesson.change(**{name: value})
            shown |= feed.changes()
            for picture in (each for each in pictures.values() if each.applies(lesson, view)):
                words = shown[f"description/{picture.name}"]
                assert words == picture.describe(lesson, view), (name, value)
                assert words.endswith(".")
                assert not re.search(r"\b(nan|inf)\b", words)


def test_descriptions_rest_while_a_lesson_trains_and_catch_up_when_it_pauses(monkeypatch):
    monkeypatch.setattr("geoapp.live.frames.monotonic", lambda: 5)
    lesson = LESSONS["backprop"]()
    (feed := feed_of(lesson, View())).changes()
    lesson.running = True
    lesson.train(1)
    assert not feed.changes()
    lesson.running = False
    assert "at epoch 1" in feed.changes()["description/loss"]


@pytest.mark.parametrize("practice", ["true", "false"])
def test_a_marked_number_is_not_given_away(tmp_path, practice):
    (path := tmp_path / "asked.toml").write_text(
        'version = 3\nlesson = "backprop"\ntitle = "Asked"\nprompt = "Work it out."\n'
        '[[goals]]\nmeasure = "loss"\nat_most = 0.1\n'
        f'[[questions]]\nask = "?"\nquantity = "o1"\ntolerance = 0.01\npractice = {practice}\n'
    )
    feed = feed_of(LESSONS["backprop"](), view := View())
    shown = feed.changes()
    view.exercise = read_exercise(path)
    words = " ".join((shown | feed.changes()).values())
    assert "2 hidden units" in words
    assert (OUTPUTS in words) == bool(decimals(words)) == (practice == "true")


def test_the_phrases():
    assert [number(x) for x in (-0.004, -1234.5, 3e7)] == ["0.00", "−1,234.50", "3.0e+07"]
    assert [listed("abcdefghijk"[:n]) for n in (0, 1, 3, 11)] == [
        "", "a", "a, b and c", "a, b, c, d, e, f, g, h and 3 more",
    ]  # fmt: skip
    assert without_measurements("h2.1 of 3 is −1,200.50, 1.0e-09.") == (
        "h2.1 of 3 is withheld, withheld."
    )
