"""The sample assignment, and hand-ins for it whose marks are known."""

import json
from functools import cache

import numpy as np

from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in
from geoapp.course.tour import Tour
from geoapp.course.variants import variant
from tests.support.servers import ROOT

SAMPLE = ROOT / "examples/assignment"
NAMES = ["1-flip", "2-and", "3-fence", "4-chain-rule", "5-rings"]
LINE = [{"W": [[2, 0]], "b": [1.2]}, {"W": [[3]], "b": [0]}]
FENCE = [
    {"W": [[2.6, -1.5], [-2.6, -1.5], [0, 3]], "b": [3.3, 5.4, 3]},
    {"W": [[2, 2, 2]], "b": [-4]},
]


@cache
def exercise(name):
    return read_exercise(SAMPLE / f"{name}.toml")


def work(name, student, solved=True, replies=None, answer=""):
    """A hand-in's fields. Unless `replies` are given, they are the right ones if it is solved."""
    own = variant(exercise(name), student)
    lesson, tour = own.begin(), Tour(own) if own.steps else None
    right = _solve(name, lesson, tour) if solved else {}
    more = {
        "replies": right if replies is None else replies,
        "identifier": student * bool(own.vary),
    }
    return json.loads(write_hand_in(own, lesson.run, student, answer, tour, **more))


def _solve(name, lesson, tour):
    match name:
        case "1-flip":
            lesson.layers = [{"W": [[1, 1], [1, -1]]}]
            return {"1": "1/4"}
        case "2-and":
            lesson.layers = [{"W": [[10, 10]], "b": [-15]}]
            return {"2": "It stays where it is"}
        case "3-fence":
            for tour.here, layers in enumerate((LINE, FENCE)):
                tour.task(tour.here).begin(lesson).layers = layers
                tour.note(lesson)
            return {"step 2.1": "3"}
        case "4-chain-rule":
            [(W, b)] = lesson.layers
            o = 1 / (1 + np.exp(-W.sum() - b[0]))
            lesson.train()
            delta = (o - 1) * o * (1 - o)
            return {"2": f"{delta:.3f}", "3": f"{W[0, 0] - 0.8 * delta:.3f}"}
    lesson.hidden = [5]
    lesson.train(150)
    return {}


def bundle(student, hand_ins):
    fields = {"format": "geoapp-assignment", "version": 1, "student": student}
    return json.dumps(fields | {"hand_ins": list(hand_ins)})


@cache
def full_marks(student):
    return bundle(student, (work(name, student) for name in NAMES))
