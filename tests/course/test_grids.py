"""Questions whose answers are vectors and matrices."""

import json

import numpy as np
import pytest

from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.hand_ins import write_hand_in
from geoapp.course.judging import judge
from geoapp.course.variants import variant
from geoapp.errors import InputError
from geoapp.grading.assignment import Assignment
from geoapp.grading.gradescope import results
from geoapp.grading.previews.answer_key import AnswerKey
from tests.grading.test_gradescope import submit, total

HEAD = 'version = 3\ntitle = "T"\nlesson = "{}"\nprompt = "P"\ntraining = false\n{}\n'


def asking(*lines, lesson="backprop", top=""):
    return HEAD.format(lesson, top) + "".join(f'[[questions]]\nask = "?"\n{x}\n' for x in lines)


def typed(numbers):
    rows = np.reshape(numbers, (len(numbers), -1))
    return "[" + "; ".join(", ".join(f"{n:.6f}" for n in row) for row in rows) + "]"


@pytest.mark.parametrize(
    ("reply", "is_right", "note"),
    [
        ("[1, 0,5; −3, 25%]", True, ""),
        ("[1.009, 1/2; -3e0, .25]", True, ""),
        ("[1.011, 0.5; -3, 0.25]", False, "Entries right: 3 of 4."),
        ("[1, -3; 0.5, 0.25]", False, "Entries right: 2 of 4."),
        ("[, 0.5; -3, ]", False, "Row 1, column 1 is still empty."),
        ("[1, 0.5; x, ]", False, "Row 2, column 1: “x” is not a number."),
        ("[1, 1,500; -3, 0.25]", False, "Row 1, column 2: Does “1,500” mean"),
        ("1", False, "The reply does not have the 2 × 2 entries"),
    ],
)
def test_each_entry_is_read_and_judged_as_a_number_is(read, reply, is_right, note):
    exercise = read(asking('answer = [[1, "1/2"], [-3, 0.25]]\ntolerance = 0.01'))
    verdict = judge(exercise.questions[0], reply, exercise)
    assert verdict[:2] == (is_right, "[1, 0.5; −3, 0.25]")
    assert verdict.note.startswith(note)
    assert bool(verdict.note) == bool(note)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("[]", "Write a vector as"),
        ("[[]]", "1 × 0 entries"),
        ("[[1, 2], [3]]", "in equal rows"),
        ("[[[1]]]", "Each entry must be"),
        ('[1, "two"]', "not “two”"),
        (str([0] * 17), "17 × 1 entries"),
    ],
)
def test_an_answer_that_makes_no_grid_is_refused(read, answer, cause):
    with pytest.raises(InputError, match=f"answer: .*{cause}"):
        read(asking(f"answer = {answer}"))


def test_a_layers_quantities_are_those_of_mazurs_worked_example(read):
    published = {
        "sum layer 1": [0.3775, 0.3925],
        "layer 2": [0.75136507, 0.772928465],
        "delta layer 2": [0.138498562, -0.038098237],
        "gradient b2": [0.138498562, -0.038098237],
        "gradient W2": [[0.082167041, 0.082667628], [-0.02260254, -0.022740242]],
        "batch gradient W2": [[0.082167041, 0.082667628], [-0.02260254, -0.022740242]],
        "W1": [[0.15, 0.2], [0.25, 0.3]],
        "W2 after one step": [[0.35891648, 0.408666186], [0.511301270, 0.561370121]],
    }
    exercise = read(asking(*(f'quantity = "{name}"\ntolerance = 1e-6' for name in published)))
    for question, numbers in zip(exercise.questions, published.values(), strict=True):
        assert judge(question, typed(numbers), exercise).is_right, question.quantity
    assert {"values", "arithmetic"} <= exercise.hide


def test_a_site_has_the_grid_and_not_the_answer(read):
    exercise = read(asking("answer = [7654, 8765]", 'quantity = "gradient W2"\ntolerance = 0.1'))
    packed = pack_course({"week1": exercise})
    assert not any(secret in packed for secret in ("7654", "8765", "gradient W2"))
    vector, matrix = PackedCourse(packed)["week1"].questions
    assert vector.grid.shape == (2, 1)
    assert (matrix.grid.rows, matrix.grid.columns) == (("o₁", "o₂"), ("h₁", "h₂"))
    assert vector.fault_in("[1; ]") == "Entry 2 is still empty."


def test_each_variant_has_its_own_vector_in_the_key_and_on_gradescope(read, tmp_path):
    question = 'quantity = "sum layer 1"\ninput = [2, -1]\ntolerance = 1e-5'
    exercise = read(asking(question, lesson="rows", top='vary = ["seed"]'))
    ann, bo = (variant(exercise, name) for name in ("Ann", "Bo"))
    W, b = ann.start.progress.network.layers[0]
    reply = typed(W @ [2, -1] + b)
    [listed] = AnswerKey(exercise, ["Ann"]).answers["Ann"]
    assert judge(ann.questions[0], listed, ann).is_right
    for own, points in ((ann, 1), (bo, 0)):
        submit(tmp_path, write_hand_in(own, own.start, "Ann", "", replies={"1": reply}))
        found = results(Assignment(tmp_path), tmp_path)
        assert total(found) == points
        assert f"Your answer: {reply}" in json.dumps(found)
