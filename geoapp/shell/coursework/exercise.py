"""An exercise on a page: its prompt, its goals as they are met, and handing it in."""

from geoapp.course.goals import unmet
from geoapp.course.hand_ins import MAX_ANSWER, MAX_STUDENT, write_hand_in
from geoapp.course.tour import Tour
from geoapp.errors import InputError
from geoapp.live.frames import Frame, readout
from geoapp.model.history import SHOW_ME
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.coursework.questions import sheet_of, worth_text
from geoapp.shell.markup import render
from geoapp.shell.page import Page
from geoapp.shell.typeset import prose


@readout("exercise")
def prompt(lesson: Lesson, view: View) -> Frame:
    if not view.exercise or view.is_on_step:
        return {"exercise": ""}
    limits = {"student": MAX_STUDENT, "answer": MAX_ANSWER}
    worth = worth_text(view.whole_exercise or view.exercise)
    values: Frame = {"sheet": sheet_of(view), "typeset": prose, "worth": worth}
    values["takes_models"] = lesson.takes_models
    return {
        "exercise": render("coursework/exercise", exercise=view.exercise, limits=limits, **values)
    }


@readout("exercise", "network", "scores", rest=0.2)
def goals(lesson: Lesson, view: View) -> Frame:
    if not view.exercise:
        return {}
    values = [(goal, goal.value(lesson)) for goal in view.exercise.goals]
    # In a tour that is no homework, the ticks show that Show me has reached the goal.
    is_shown = view.exercise.is_assigned and bool(values) and SHOW_ME in lesson.run.helped_by
    met = [goal.is_met(value) and not is_shown for goal, value in values]
    is_passed = met and all(met) and not lesson.estimated and not view.is_on_step
    return {
        "goal_values": [goal.text(value) for goal, value in values],
        "goals_met": met,
        "goals_shown": is_shown,
        "passed": view.exercise.name if is_passed else "",
    }


@action()
def hand_in(page: Page, message: Message) -> None:
    if (exercise := page.view.whole_exercise) is None or page.view.is_on_step:
        raise InputError("There is no exercise to hand in.")
    student, answers = str(message.get("value") or ""), message.get("inputs")
    answer = str(answers[0]) if isinstance(answers, list) and answers else ""
    view, run = page.view, page.lesson.run
    text = write_hand_in(
        exercise, run, student, answer, view.tour, replies=view.replies, removed=view.removed
    )
    tour = page.view.tour or Tour(exercise)
    missing = {
        "Not met yet": unmet(tour.goals(), tour.values(page.lesson)),
        "Not answered yet": [each.name for each in exercise.unanswered(page.view.replies)],
    }
    lines = [f"{what}: {'; '.join(which)}." for what, which in missing.items() if which]
    if lines and not message.get("sure"):
        page.tell("\n".join([*lines, "Hand it in as it is?"]), "hand_in")
    else:
        advice = "Give that file to your instructor."
        page.download(f"{exercise.name}-hand-in.json", text.encode(), advice)


@action()
def handout(page: Page, message: Message) -> None:
    """Download the training points, or the notebook that a student can start from."""
    exercise = page.view.whole_exercise
    files = page.lesson.handouts(exercise.name) if exercise else {}
    if not (file := files.get(str(message.get("value")))):
        raise InputError("This page has no such file.")
    page.download(*file)


READOUTS = (prompt, goals)
ACTIONS = (hand_in, handout)
