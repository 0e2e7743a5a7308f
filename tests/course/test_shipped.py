"""Each solution follows the exercise's hints, with only what a student can do."""

import numpy as np
import pytest

from geoapp.course.catalogue import shipped
from geoapp.data.features import FEATURES
from geoapp.data.points import polar
from geoapp.interop.point_set import PointSet
from geoapp.lessons.attention.head import head_of, move
from geoapp.lessons.curves import units
from geoapp.model.editing.lines import lines, move_column, move_line, move_normal
from geoapp.model.folders import SHIPPED
from geoapp.shell.typeset import prose
from tests.support.lessons import LESSONS, epochs_for
from tests.support.sample_exercises import passes

EXERCISES = [name for name in shipped() if not name.endswith("-tour")]
BLOB = np.array([0.4, 0.3])


def fence(lesson, slip, turns):
    """Drag each line to 1.2 from the blob's centre, with its arrow pointing in."""
    for unit, inwards in enumerate(polar(1, np.array(turns))):
        foot = lines(lesson).foot[unit]
        move_normal(lesson, unit, foot, foot + 1.2 * inwards + slip())
        move_line(lesson, unit, BLOB - 1.2 * inwards + slip())


def drag_tips(lesson, slip, tips):
    for column, tip in enumerate(tips):
        move_column(lesson, column, tip + slip())


def pentagon(lesson, slip):
    tips = [tip + slip() for tip in polar(1.1, np.arange(5) / 5)]
    lesson.layers = [(np.transpose(tips), lesson.layers[0].b)]


def type_in(lesson, numbers):
    for part, value in numbers.items():
        lesson.edit(part, value)


def train(epochs, **settings):
    def solve(lesson):
        lesson.change(**settings)
        lesson.train(epochs)

    return solve


def drag_ramps(lesson, slip, ramps):
    """From left to right. Each tip goes where it makes the sum pass through the given point."""
    for unit, (kink, (x, y)) in enumerate(ramps):
        lesson.layers = units.with_kink(lesson.network, unit, kink + slip()[0] / 3)
        so_far = units.shares(lesson.network, np.array([x]))[:unit].sum()
        tip = np.array([x, y - so_far]) + slip() / 3  # This picture's units are thrice as long.
        lesson.layers = units.with_tip(lesson.network, "relu", unit, tip)


def line_up_keys(lesson, slip):
    for token, digit in enumerate(lesson.probe):
        move(lesson, "K", token, np.array([1.6 * digit - 4, 0]) + slip(), None)


def aim_queries(lesson, slip):
    for token, letter in enumerate("abcd"):
        lesson.sequence = f"a0 b1 c2 d3 {letter}?"
        move(lesson, "Q", 4, head_of(lesson).k[token] + slip(), None)


def bring_a_small_convolution(lesson):
    digits = lesson.point_set
    mine = type(lesson)(
        model="float32, inputs 1 28 28, conv 8 5 5 1 0, max_pool 6 6, relu, reshape 128, dense 10",
        examples=PointSet(digits.X[:4000], digits.y[:4000], 4000, digits.classes),
        optimizer="adam",
        learning_rate=0.01,
    )
    mine.train(3)
    lesson.restore(mine.run)
    lesson.train(0)


BY_DRAGGING = {
    "largest-by-hand": line_up_keys,
    "look-up-by-hand": aim_queries,
    "flip-and-double": lambda lesson, slip: drag_tips(lesson, slip, [(-1, 1), (2, 0)]),
    "lose-a-direction": lambda lesson, slip: drag_tips(lesson, slip, [(2, 1), (-1, -0.5)]),
    "undo-a-matrix": lambda lesson, slip: drag_tips(lesson, slip, [(0.5, 0), (-0.5, 1)]),
    "three-ramps": lambda lesson, slip: drag_ramps(
        lesson, slip, [(-1, (-0.5, -1.15)), (-0.5, (-0.2, -0.46)), (0.5, (0.8, 0.5))]
    ),
    "half-plane": lambda lesson, slip: fence(lesson, slip, [0]),
    "enclose-a-blob": lambda lesson, slip: fence(lesson, slip, [1 / 4, 7 / 12, 11 / 12]),
    "add-columns": lambda lesson, slip: drag_tips(
        lesson, slip, [(0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
    ),
    "pack-five-features": pentagon,
    "find-the-wedge": lambda lesson, slip: lesson.start_at(np.array([2, 2]) + slip()),
    "drop-the-rank": lambda lesson, slip: drag_tips(lesson, slip, [(1, -1), (-1, 1), (0.5, -0.5)]),
}
SOLUTIONS = {
    "digits-on-a-budget": bring_a_small_convolution,
    "tune-the-rate": train(18, learning_rate=0.83),
    "run-the-valley": train(30, optimizer="momentum", momentum=0.65, learning_rate=0.45),
    "fold-a-zigzag": lambda lesson: type_in(
        lesson, {"3:0:0": 2, "3:0:1": 2, "3:0": -1, "3:1:0": -2, "3:1:1": -2, "3:1": 1}
    ),
    "tame-the-tanh": lambda lesson: lesson.change(gain=1.15),
    "no-switches": train(150, gain=1.41, learning_rate=0.002),
    "past-the-peak": train(0, hidden=48),
    "stop-in-time": lambda lesson: (lesson.train(100), lesson.rewind(35)),
    "fewest-templates": train(20, hidden=6, learning_rate=0.05),
    "shortest-code": train(10, code=14),
    "beat-the-floor": train(10, activation="relu"),
    "spell-a-name": lambda lesson: type_in(
        lesson, {"1:13:0": 5, "1:9:13": 5, "1:1:9": 5, "1:0:1": 5}
    ),
    "fewest-weights-for-names": train(30, dimensions=4, hidden=16),
    "find-the-tops": lambda lesson: type_in(
        lesson, {f"1:0:{k}:W": weight for k, weight in enumerate([-1] * 3 + [0] * 3 + [1] * 3)}
    ),
    "a-thousand-weights": train(7, pool=8),
    "survive-a-shift": train(5, pool=24, filters=16, kernel=7),
    "mend-the-head": train(30, positions=True, causal=False),
    "close-the-loop": train(600, hidden=3),
    "and-by-hand": lambda lesson: type_in(lesson, {"1:0:0": 6, "1:0:1": 6, "1:0": -9}),
    "xor-needs-a-layer": train(2000, hidden=2),
    "rescue-a-stuck-net": lambda lesson: (lesson.edit("1:1", 0), lesson.train(500)),
    "features-for-depth": train(50, features="xSquared,ySquared"),
    "depth-for-features": train(200, hidden=3),
    "overfit": train(1000, hidden=(8, 8)),
    "regularise": train(1000, regularization="l2", regularization_rate=0.1),
    "tune-on-validation": train(1000, dropout=0.6),
    "small-spiral": train(
        100, features=tuple(FEATURES), hidden=6, optimizer="adam", learning_rate=0.01
    ),
}


def test_every_shipped_file_is_in_the_course_in_the_order_of_the_lessons(course):
    assert sorted(course) == sorted(path.stem for path in SHIPPED.glob("*/exercises/*"))
    places = [list(LESSONS).index(exercise.lesson) for exercise in course.values()]
    assert places == sorted(places)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_start_fails_and_the_hints_lead_to_a_pass(course, name):
    lesson = course[name].begin()
    assert not passes(course[name], lesson)
    if name in BY_DRAGGING:
        BY_DRAGGING[name](lesson, lambda: np.zeros(2))
    else:
        SOLUTIONS[name](lesson)
    assert passes(course[name], lesson)


@pytest.mark.parametrize("name", BY_DRAGGING)
def test_a_hand_that_slips_by_some_pixels_still_passes(course, name):
    random, passed = np.random.default_rng(0), 0
    for _ in range(20):
        lesson = course[name].begin()
        BY_DRAGGING[name](lesson, lambda: random.uniform(-0.05, 0.05, 2))
        passed += passes(course[name], lesson)
    assert passed >= 18


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("factor", [0, 1e-6, 100])
def test_zeroing_or_scaling_the_weights_is_no_answer(course, name, factor):
    lesson = course[name].begin()
    lesson.layers = [tuple(factor * array for array in layer) for layer in lesson.layers]
    assert not passes(course[name], lesson)


@pytest.mark.parametrize("kept", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)])
def test_erasing_columns_is_no_way_to_drop_the_rank(course, kept):
    lesson = course["drop-the-rank"].begin()
    lesson.layers = [{"W": lesson.layers[0].W * np.isin(range(3), kept)}]
    assert not passes(course["drop-the-rank"], lesson)


@pytest.mark.parametrize(
    "name",
    sorted(
        SOLUTIONS.keys()
        - {
            "digits-on-a-budget",
            "and-by-hand",
            "fold-a-zigzag",
            "tame-the-tanh",
            "spell-a-name",
            "find-the-tops",
        }
    ),
)
def test_pressing_train_is_not_enough(course, name):
    lesson = course[name].begin()
    is_slow = lesson.slug == "logic" or name in ("regularise", "tune-on-validation")
    lesson.train(epochs_for(type(lesson), 1000 if is_slow else 200))
    assert not passes(course[name], lesson)


def test_the_texts_typeset_with_no_mathematics_left_over(course):
    for exercise in course.values():
        for text in (exercise.prompt, exercise.question, *exercise.hints):
            assert not {"$", "\\"} & set(prose(text)), text
