"""Questions on a page. A marked one takes the reply, and only a practice one is judged here."""

from typing import Any

from geoapp.course.exercise import Exercise
from geoapp.course.judging import judge, lesson_for
from geoapp.course.points import parts_of, worth_of
from geoapp.course.questions.question import Question
from geoapp.course.questions.replies import MAX_NUMBER, MAX_REPLY, NO_NUMBER, number_text
from geoapp.course.tour import Tour
from geoapp.data.numerals import EXAMPLES
from geoapp.errors import InputError, quote
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.page import Page


def sheet_of(view: View) -> list[dict[str, Any]]:
    """Return what questions.html shows of each question at this step, or in this exercise."""
    if not (view.exercise and (whole := view.whole_exercise)):
        return []
    points = {part.question: part.points for part in parts_of(whole) if worth_text(whole)}
    return [
        {
            "key": question.key,
            "ask": question.ask,
            "choices": question.choices,
            "grid": question.grid,
            "is_marked": question.is_marked,
            "points": points_text(points[question]) if question in points else "",
            "given": _given(question, whole),
            "within": f"± {number_text(question.tolerance)}" if question.tolerance else "exactly",
            "longest": MAX_NUMBER,
            "explain": "" if question.is_marked else question.explain,
            # A snapshot has no Python to judge a reply.
            "expected": "" if question.is_marked or view.live else _expected(question, whole),
        }
        for question in view.exercise.questions
    ]


def worth_text(exercise: Exercise) -> str:
    """Return what an exercise is worth in words, or "" if its file gives no points."""
    given = [exercise.points, exercise.question_points or None]
    given += [step.points for step in exercise.steps]
    given += [goal.points for goal in Tour(exercise).goals()]
    given += [question.points for question in exercise.all_questions]
    if all(points is None for points in given):
        return ""
    return points_text(worth_of(exercise))


def points_text(points: float) -> str:
    return f"{round(points, 2):g} {'point' if round(points, 2) == 1 else 'points'}"


def _given(question: Question, exercise: Exercise) -> str:
    """Return the numbers of a question's example, which the author cannot give if data vary."""
    if question.place.example is None:
        return ""
    start = lesson_for(question, exercise)
    point, target = (
        ", ".join(number_text(round(number, 6)) for number in numbers)
        for numbers in (question.place.point(start), start.data.T[question.place.example])
    )
    return f"Input: {point}. Target:\N{NO-BREAK SPACE}{target}."


def _expected(question: Question, exercise: Exercise) -> str:
    return judge(question, "", exercise).expected


@readout("exercise", "step", "replies", "typing")
def responses(lesson: Lesson, view: View) -> Frame:
    if not (view.exercise and view.exercise.questions and (whole := view.whole_exercise)):
        return {}
    replies = {each.key: view.replies.get(each.key, "") for each in view.exercise.questions}
    said = {
        each.key: _respond(each, "" if each.key == view.typing else replies[each.key], whole)
        for each in view.exercise.questions
    }
    return {
        "replies": replies,
        "reply_states": {key: state for key, (state, _) in said.items()},
        "responses": {key: text for key, (_, text) in said.items()},
    }


def _respond(question: Question, reply: str, exercise: Exercise) -> tuple[str, str]:
    """Return the response to a reply: a state for the stylesheet, and the words to show."""
    if not reply:
        return "open", ""
    if fault := question.fault_in(reply):
        return "faulty", f"{fault} {EXAMPLES}" if fault.endswith(NO_NUMBER) else fault
    if question.is_marked:  # The student sees how the reply was read.
        return "noted", "Noted." if question.choices else f"Noted as {question.as_read(reply)}."
    if (verdict := judge(question, reply, exercise)).is_right:
        return "right", "Right."
    return "wrong", "Not quite." if question.choices else f"Not quite: it is {verdict.expected}."


@action()
def reply(page: Page, message: Message) -> None:
    """Keep a reply at each keystroke. The response waits until the student has finished typing."""
    view, key, text = page.view, str(message.get("name")), str(message.get("value") or "")
    if not view.whole_exercise or key not in [
        each.key for each in view.whole_exercise.all_questions
    ]:
        raise InputError(f"There is no question {quote(key)} here.")
    if len(text) > MAX_REPLY:
        raise InputError(f"A reply can have {MAX_REPLY:,} characters.")
    replies = {name: each for name, each in (view.replies | {key: text}).items() if each.strip()}
    view.param.update(replies=replies, typing=key if message.get("typing") else "")


def marked_replies(view: View) -> dict[str, str]:
    """Return the replies to marked questions.

    These outlast starting over, since that is how a student sees the start again.
    """
    asked = view.whole_exercise.all_questions if view.whole_exercise else []
    return {q.key: view.replies[q.key] for q in asked if q.is_marked and q.key in view.replies}


READOUTS = (responses,)
ACTIONS = (reply,)
