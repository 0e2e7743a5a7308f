import pytest

from geoapp.course.points import parts_of

HEAD = 'title = "T"\nlesson = "logic"\nprompt = "P"\n'
GOAL = '[[goals]]\nmeasure = "accuracy"\nat_least = 1\n'
QUESTION = '[[questions]]\nask = "?"\nanswer = 1\n'
STEP = '[[steps]]\ntext = "S"\n'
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
        (STEP, [(1, ())]),
    ],
)
def test_the_parts_share_what_an_exercise_is_worth(read, text, parts):
    assert [(part.points, part.goals) for part in parts_of(read(HEAD + text))] == parts
