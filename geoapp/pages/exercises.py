"""An exercise on a page: its prompt, its goals as they are met, and the controls it takes away."""


from geoapp.course import MAX_ANSWER, MAX_STUDENT
from geoapp.course.reading import CONTROLS
from geoapp.data.lab_sets import LAB_SETS
from geoapp.lessons import LabLesson, Lesson
from geoapp.lessons.lab_settings import HIDABLE, TABLE_COLUMNS
from geoapp.live.frames import Frame, source
from geoapp.pages.markup import render
from geoapp.runs.links import write_query

GOES_WITH = (("reset", "restart"), ("hidden", "layers"), ("train", "speed"))
FREE_PLAY = ("table_sheet", "playground_sheet")  # These would replace an exercise's data.


def exercise_name(lesson: Lesson) -> str:
    return lesson.exercise.name if lesson.exercise else ""


def address_of(lesson: Lesson) -> str:
    """It names no column of a table, since an address ends up in histories and servers' logs."""
    settings = {name: v for name, v in lesson.settings.items() if name not in TABLE_COLUMNS}
    return write_query(settings, exercise_name(lesson))


def hidden_controls(lesson: Lesson) -> set[str]:
    """Those that a link or an exercise hides, and those that would do nothing."""
    hidden = set(lesson.settings.get("hide", ()))
    if lesson.exercise:
        hidden |= {*lesson.exercise.hide, *FREE_PLAY}
    if isinstance(lesson, LabLesson):
        kind = LAB_SETS.get(lesson.dataset)
        hidden |= {"classes", "noise"} if not kind else set() if kind.many_classes else {"classes"}
    return hidden | {also for name, also in GOES_WITH if name in hidden}


def controls(lesson: Lesson) -> Frame:
    hidden, locked = hidden_controls(lesson), lesson.exercise.locked if lesson.exercise else ()
    names = {*HIDABLE, *CONTROLS, *lesson.declared(), *FREE_PLAY, "restart"}
    return (
        {f"control/{n}": n not in hidden for n in names}
        | {f"locked/{n}": True for n in locked}
        | {"link_hides": bool(lesson.settings.get("hide")) and not lesson.exercise}
    )


@source("exercise")
def card(lesson: Lesson) -> Frame:
    limits = {"student": MAX_STUDENT, "answer": MAX_ANSWER}
    return {
        "exercise": render("exercise", exercise=lesson.exercise, limits=limits)
        if lesson.exercise
        else ""
    }


@source("exercise", "network", "scores", wanted=lambda lesson: bool(lesson.exercise), rest=0.2)
def goals(lesson: Lesson) -> Frame:
    every = lesson.exercise.goals
    values = [goal.value(lesson) for goal in every]
    met = [goal.is_met(value) for goal, value in zip(every, values, strict=True)]
    passed = all(met) and not lesson.estimated
    return {
        "goal_values": [goal.text(value) for goal, value in zip(every, values, strict=True)],
        "goals_met": met,
        "passed": exercise_name(lesson) if passed else "",
    }
