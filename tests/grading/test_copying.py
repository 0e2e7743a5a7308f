from pathlib import Path

import numpy as np
import pytest

from geoapp.course.files.reading import build_exercise
from geoapp.course.hand_ins import write_hand_in
from geoapp.course.tour import Tour
from geoapp.grading import copying
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions.search import Found

FIELDS = {
    "title": "T",
    "prompt": "P",
    "lesson": "logic",
    "settings": {"expression": "A ^ B", "hidden": [2]},
    "goals": [{"measure": "accuracy", "at_least": 1}],
}
XOR = build_exercise("xor", FIELDS, Path())
ROUND = [{"W": [[1, 1], [2, 2]], "b": [0, -1]}, {"W": [[1, -2]], "b": [0]}]
PAIR = {"friend": ["copy"], "copy": ["friend"]}


def trained(epochs, run=None, exercise=XOR, **changes):
    lesson = exercise.begin()
    lesson.restore(run or exercise.start)
    lesson.change(**changes)
    lesson.train(epochs)
    return lesson.run


def dragged(seed):
    rng = np.random.default_rng(seed)
    return [{"W": rng.normal(size=(n, 2)), "b": rng.normal(size=n)} for n in (2, 1)]


def flags(runs, exercise=XOR):
    return copying.same_weights(
        {k: copying.dragged_weights(exercise, [run]) for k, run in runs.items()}
    )


def test_only_dragged_weights_are_flagged():
    honest = {}
    for k in range(2):
        honest[f"idle {k}"] = XOR.start
        honest[f"typed {k}"] = trained(0, layers=ROUND)
        honest[f"trained {k}"] = trained(20)
        honest[f"reset {k}"] = trained(0, seed=7351)
        honest[f"wider {k}"] = trained(0, hidden=[3])
        honest[f"dragged {k}"] = trained(0, layers=dragged(k + 2))
    touched_up = [dragged(1)[0], ROUND[1]]
    copies = {"friend": trained(0, layers=dragged(1)), "copy": trained(0, layers=touched_up)}
    assert flags(honest | copies) == PAIR


@pytest.mark.parametrize("lesson", ["columns", "curves"])
def test_what_solve_gives_is_everyones(lesson):
    goals = [{"measure": "loss", "at_most": 1}]
    exercise = build_exercise(
        "a", FIELDS | {"lesson": lesson, "settings": {}, "goals": goals}, Path()
    )
    solved = exercise.begin()
    solved.solve()
    assert flags(dict.fromkeys(PAIR, solved.run), exercise) == {}


def test_weights_that_many_share_are_put_down_to_the_exercise():
    run = trained(0, layers=dragged(1))
    assert [len(flags(dict.fromkeys(range(n), run))) for n in (6, 7)] == [6, 0]


def test_one_identifier_twice_is_flagged():
    assert copying.same_variant({"friend": "s1", "copy": " S1", "third": "s2"}) == PAIR


def test_a_tours_own_weights_are_everyones_and_those_dragged_in_a_step_are_not():
    steps = [{"text": "Drag."}, {"text": "Watch.", "restart": True, "epochs": 5}]
    tour = build_exercise("tour", FIELDS | {"steps": steps}, Path())
    hand_ins = []
    for name, seed in {"friend": 1, "copy": 1, "third": 2, "idle": 0, "idle too": 0}.items():
        way, lesson = Tour(tour), tour.begin()
        if seed:
            lesson.layers = dragged(seed)
        way.note(lesson)
        text = write_hand_in(tour, Tour(tour).opening(2).run, name, "", way)
        hand_ins.append(Found(name, text.encode()))
    assert {mark.file: mark.twins for mark in mark_all(tour, hand_ins) if mark.twins} == PAIR


@pytest.mark.parametrize(
    ("identifier", "name", "is_noted"),
    [
        ("Zoë Smith", "smithzoe", False),
        ("Zoë Ann Smith", "Smith, Zoe", False),
        ("zsmith", "Zoe Smith", False),
        ("s1234567", "Zoe Smith", False),
        ("Zoe Jones", "Zoe Smith", True),
    ],
)
def test_a_friends_identifier_is_pointed_out(identifier, name, is_noted):
    assert (identifier in copying.identifier_note(identifier, name, "41")) == is_noted
    assert "Bob" in copying.identifier_note(identifier, name, "41", "Bob")
