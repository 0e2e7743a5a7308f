"""A run records the help that it had, and help earns no marks."""

import json

import pytest

from geoapp.analysis.separability import apply_weights
from geoapp.course.catalogue import placed
from geoapp.course.hand_ins import write_hand_in
from geoapp.errors import InputError
from geoapp.grading.marking import Marker
from geoapp.model.folders import lesson_named
from geoapp.model.storage import links, loading, saved
from geoapp.model.storage.kept_work import read_work
from geoapp.shell.host import Host
from tests.support.sample_tour import sample_tour
from tests.support.visitors import Visitor, kept


def trained_then_begun_again(lesson):
    lesson.train(5)
    lesson.bias = True
    lesson.bias = False


SHORTCUTS = {
    "Solve": ("columns", lambda lesson: lesson.solve()),
    "Solve,": ("curves", lambda lesson: lesson.solve()),
    "Build bumps": ("curves", lambda lesson: lesson.build_from_bumps()),
    "Apply these weights": ("logic", apply_weights),
    "training": ("matrix", trained_then_begun_again),
}


def task(slug, more=""):
    settings = 'settings = { expression = "A && B" }' if slug == "logic" else ""
    goal = 'goals = [{ measure = "loss", at_most = 100 }]'
    return f'title = "T"\nprompt = "P"\nlesson = "{slug}"\n{goal}\n{settings}\n{more}'


def journeys(lesson):
    """The lesson's run, as each way of storing it gives it back."""
    yield loading.read_run(saved.write_run(lesson.run))
    yield links.read_link(links.write_link(lesson.run), type(lesson)).run
    yield read_work(kept(lesson)).history.runs[-1]


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_on_the_plain_page_does_not_pass_for_work_by_hand(read, name):
    slug, take = SHORTCUTS[name]
    exercise = read(task(slug, "training = false"))
    lesson = lesson_named(slug).holding(exercise.start)
    take(lesson)
    lesson.edit((1, 0, 0), 0.5)
    lesson.restart()
    for run in journeys(lesson):
        result = Marker(exercise).mark("a.json", saved.write_fields(run) | {"student": "A"})
        assert result.points == 0
        assert f"come from {name}" in result.reason


def test_an_exercise_takes_the_help_that_its_own_page_offers(read):
    lesson = (exercise := read(task("curves"))).begin()
    lesson.solve()
    text = write_hand_in(exercise, lesson.run, "A", "")
    assert Marker(exercise).mark("a.json", json.loads(text)).passed
    with pytest.raises(InputError, match="come from Solve"):
        read(task("curves", 'hide = ["solve"]')).begin().restore(lesson.run)


def test_help_goes_with_the_weights_through_training_undo_and_rewinding():
    lesson = lesson_named("curves")()
    lesson.train(10)
    lesson.solve()
    lesson.undo()
    assert not lesson.run.helped_by
    lesson.redo()
    lesson.learning_rate = 0.001
    lesson.train(10)
    read_work(kept(lesson)).put_into(lesson := lesson_named("curves")())
    for epoch, helped_by in (15, {"solve"}), (5, set()), (20, {"solve"}):
        lesson.rewind(epoch)
        assert lesson.run.helped_by == helped_by
    lesson.reset()
    assert not lesson.run.helped_by


TOUR = """
title = "Two goals"
lesson = "logic"
settings = { expression = "A && B", hidden = [] }

[[steps]]
text = "Make it right."
weights = [{ W = [[0, 0]], b = [1] }]
goals = [{ measure = "accuracy", at_least = 1 }]
solution = { weights = [{ W = [[2, 2]], b = [-3] }] }
points = 1

[[steps]]
text = "Make it sure."
goals = [{ measure = "loss", at_most = 0.01 }]
points = 2
"""


@pytest.fixture
def homework(tmp_path):
    return placed(sample_tour(tmp_path, TOUR), tmp_path / "fence.toml", tmp_path)


def arrive(exercise, kept=None):
    host = Host(course=lambda: {"fence": exercise})
    return Visitor(lesson_named("logic")(), host, address="/logic?exercise=fence", kept=kept)


def set_by_hand(visitor, size):
    for part, value in ("1:0:0", size), ("1:0:1", size), ("1:0", -1.5 * size):
        visitor.do("edit", name=part, value=value)


def mark_of(visitor, exercise):
    visitor.do("go", value="end")
    visitor.do("hand_in", value="A", sure=True)
    return Marker(exercise).mark("a.json", json.loads(visitor.shown["download"].tobytes()))


def test_show_me_costs_its_own_step_and_no_other_even_after_a_reload(clock, homework):
    visitor = arrive(homework)
    visitor.do("show_solution")
    visitor.do("edit", name="1:0", value=-3.1)
    visitor = arrive(homework, visitor.works[-1])
    assert (visitor.shown["goals_shown"], visitor.shown["goals_met"]) == (True, [False])
    visitor.do("go", value="next")
    set_by_hand(visitor, 6)
    visitor = arrive(homework, visitor.works[-1])
    assert (visitor.shown["goals_shown"], visitor.shown["goals_met"]) == (False, [True])
    result = mark_of(visitor, homework)
    assert result.points == 2
    assert "Step 1" in result.reason and "Show me did this step" in result.reason


@pytest.mark.parametrize("way_back", ["redo_step", "undo"])
def test_a_student_who_then_does_the_step_earns_it(clock, homework, way_back):
    visitor = arrive(homework)
    visitor.do("show_solution")
    visitor.do(way_back)
    set_by_hand(visitor, 2)
    assert mark_of(visitor, homework).points == 1


def test_a_tours_solution_is_no_answer_to_an_exercise(clock, homework, read):
    visitor = arrive(homework)
    visitor.do("go", value="next")
    with pytest.raises(InputError, match="the solution to a step"):
        read(task("logic")).check(visitor.lesson.run)


def test_the_full_page_earns_nothing_from_the_last_steps_solution_until_it_is_redone(
    clock, tmp_path
):
    text = TOUR[: TOUR.rindex("[[steps]]")] + '[[goals]]\nmeasure = "loss"\nat_most = 0.1\n'
    homework = placed(sample_tour(tmp_path, text), tmp_path / "fence.toml", tmp_path)
    visitor = arrive(homework)
    visitor.do("show_solution")
    visitor.do("go", value="end")
    set_by_hand(visitor, 6)
    assert visitor.shown["goals_shown"]
    assert mark_of(visitor, homework).points == 0
    visitor.do("go", value="back")
    visitor.do("redo_step")
    set_by_hand(visitor, 2)
    assert mark_of(visitor, homework).points == 2
