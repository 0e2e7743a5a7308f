from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from geoapp.course import Tour, likeness
from geoapp.course.reading import build_exercise
from geoapp.course.variants import variant
from geoapp.model import saved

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


def edited(run, value):
    lesson = XOR.begin()
    lesson.restore(run)
    lesson.edit((1, 0, 0), value)
    return lesson.run


def dragged(seed):
    rng = np.random.default_rng(seed)
    return [{"W": rng.normal(size=(n, 2)), "b": rng.normal(size=n)} for n in (2, 1)]


def flags(runs, exercise=XOR):
    return likeness.flags(exercise, {k: likeness.trace(exercise, r, {}) for k, r in runs.items()})


@pytest.fixture(scope="module")
def honest():
    """150 on the defaults, 150 from the same round weights, and a few who think alike."""
    runs = {}
    for name, run in {"default": XOR.start, "round": trained(0, layers=ROUND)}.items():
        lesson = XOR.begin()
        lesson.restore(run)
        for k in range(150):
            lesson.train(k % 3)
            runs[f"{name} {k}"] = lesson.run
    for k in range(3):
        runs[f"rate {k}"] = trained(20 + k, learning_rate=0.25)
        runs[f"seed {k}"] = trained(20 + k, seed=42)
        runs[f"typed {k}"] = trained(20 + k, edited(XOR.start, 0.5))
    runs["late edit"] = trained(2, edited(trained(20, learning_rate=0.25), 3), learning_rate=0.25)
    return runs


def test_honest_students_are_not_flagged_in_a_large_class_or_a_small_one(honest):
    assert flags(honest) == {}
    assert flags({k: run for k, run in honest.items() if k.endswith((" 0", " 1", " 2"))}) == {}


@pytest.mark.parametrize("steps", [0, 2])
@pytest.mark.parametrize(
    "work",
    [
        pytest.param(lambda: trained(0, layers=dragged(1)), id="dragged"),
        pytest.param(lambda: trained(40, edited(XOR.start, 0.73129)), id="edited, trained"),
        pytest.param(lambda: trained(30, edited(trained(17), 3)), id="edited midway"),
        pytest.param(lambda: trained(40, seed=7351), id="reset"),
    ],
)
def test_a_friends_file_is_flagged_also_after_two_steps(honest, work, steps):
    friend = work()
    copy = trained(steps, saved.read_run(saved.write_run(friend)))
    assert flags(honest | {"friend": friend, "copy": copy}) == PAIR


def test_chance_explains_one_seed_twice_where_a_whole_class_has_pressed_reset():
    run = trained(1)
    runs = {
        str(k): replace(run, settings=run.settings | {"seed": 3001 + k}, trained_under={})
        for k in range(150)
    }
    assert flags(runs | {"one": trained(20, seed=7351), "other": trained(45, seed=7351)}) == {}


def test_a_friends_variant_is_flagged_even_with_its_identifier_and_seed_rewritten():
    varied = build_exercise("xor", FIELDS | {"vary": ["seed"]}, Path())
    own = {name: variant(varied, name) for name in ("friend", "copy", "third")}
    traces = {n: likeness.trace(e, trained(30, exercise=e), {}) for n, e in own.items()}
    assert likeness.flags(varied, traces) == {}
    stolen = trained(32, exercise=own["friend"])
    assert (
        likeness.flags(varied, traces | {"copy": likeness.trace(own["friend"], stolen, {})}) == PAIR
    )
    forged = saved.read_fields(
        saved.write_fields(stolen) | {"settings": own["copy"].start.settings}
    )
    assert (
        likeness.flags(varied, traces | {"copy": likeness.trace(own["copy"], forged, {})}) == PAIR
    )


def test_a_tours_own_weights_are_everyones_and_those_dragged_in_a_step_are_not():
    steps = [{"text": "Drag."}, {"text": "Watch.", "restart": True, "epochs": 5}]
    tour = build_exercise("tour", FIELDS | {"steps": steps}, Path())
    end = Tour(tour).opening(2).run
    left = {name: trained(0, layers=dragged(1)) for name in PAIR}
    left |= {"third": trained(0, layers=dragged(2)), "idle": tour.start, "idle too": tour.start}
    traces = {
        name: likeness.trace(tour, end, {"steps": {"1": saved.load(saved.write_run(run))}})
        for name, run in left.items()
    }
    assert likeness.flags(tour, traces) == PAIR
