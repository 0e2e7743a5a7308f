import json

import pytest

from geoapp.course.files.reading import build_exercise
from geoapp.course.files.writing import exercise_fields
from geoapp.course.points import parts_of, worth_of
from geoapp.errors import InputError

HEAD = 'title = "T"\nlesson = "logic"\nprompt = "P"\n'
GOAL = '[[goals]]\nmeasure = "accuracy"\nat_least = 1\n'
QUESTION = '[[questions]]\nask = "?"\nanswer = 1\n'
STEP = '[[steps]]\ntext = "S"\n'
WRITTEN = 'question = "Why?"\nquestion_points = 2\n'
IN_STEP = GOAL.replace("goals", "steps.goals")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (GOAL + GOAL, [(1, (0, 1))]),
        (GOAL + QUESTION, [(0.5, (0,)), (0.5, ())]),
        (GOAL + QUESTION + "practice = true", [(1, (0,))]),
        (f"{GOAL}points = 3\n{GOAL}{GOAL}", [(1, (1, 2)), (3, (0,))]),
        (f"points = 6\n{GOAL}points = 2\n{QUESTION}", [(4, (0,)), (2, ())]),
        (f"{GOAL}points = 0\n", [(0, (0,))]),
        (f"points = 2\n{GOAL}points = 0\n", [(2, (0,))]),
        (
            f"{STEP}points = 4\n{IN_STEP * 2}{STEP}{IN_STEP}{GOAL}",
            [(4, (0, 1)), (1, (2,)), (1, (3,))],
        ),
        (STEP, []),
        (f"points = 2\n{STEP}", [(2, ())]),
        (f"{WRITTEN}{GOAL}", [(1, (0,))]),
        (f"points = 5\n{WRITTEN}{GOAL}", [(3, (0,))]),
        (f"points = 2\n{WRITTEN}{STEP}", []),
    ],
)
def test_the_parts_share_what_an_exercise_is_worth(read, text, parts):
    assert [(part.points, part.goals) for part in parts_of(read(HEAD + text))] == parts


@pytest.mark.parametrize(
    ("text", "worth"),
    [(STEP, 0), (f'question = "Why?"\n{GOAL}', 1), (WRITTEN + GOAL, 3), (WRITTEN + STEP, 2)],
)
def test_a_written_answer_counts_only_where_the_file_says_so(read, tmp_path, text, worth):
    exercise = read(HEAD + text)
    on_a_site = build_exercise("a", json.loads(json.dumps(exercise_fields(exercise))), tmp_path)
    assert worth_of(exercise) == worth_of(on_a_site) == worth


@pytest.mark.parametrize(
    ("text", "message"),
    [("question_points = 2\n", "needs a line question"), (f"points = 1\n{WRITTEN}", "only 1")],
)
def test_points_for_a_written_answer_must_fit_the_exercise(read, text, message):
    with pytest.raises(InputError, match=message):
        read(HEAD + text + GOAL)
