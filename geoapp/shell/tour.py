"""A tour on a page: its text, and moving from step to step."""

from dataclasses import replace
from functools import partial
from itertools import dropwhile

from geoapp.course import MAX_ANSWER, MAX_STUDENT, Exercise, Tour
from geoapp.course.moments import Moment
from geoapp.errors import InputError, NoRoomError
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_whole
from geoapp.plots.view import View
from geoapp.shell import pointing, staging
from geoapp.shell.card import Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page
from geoapp.shell.questions import sheet_of, worth_text
from geoapp.slices import Slices

TRAINING = "Training the network for this step"
REVEAL_SECONDS = 3.0  # Long enough to watch, whatever the number of epochs.


def enter(page: Page, tour: Tour, k: int) -> None:
    """Show a step. Whoever calls this has noted the one that is being left."""
    lesson, step, task, rules = page.lesson, tour.step_at(k), tour.task(k), page.lesson.rules
    moment = tour.opening(k)
    try:
        lesson.rules = task
        moment.put_into(lesson)
    except NoRoomError:
        lesson.rules = rules
        raise
    except InputError:  # The file has changed since, and the student's run breaks a new lock.
        moment = Tour(tour.exercise).opening(k)
        moment.put_into(lesson)
    tour.here, cards = k, None
    if task and k < tour.end:
        cards = staging.cards_at(step, page.layout)
        task = replace(task, hide=task.hide | staging.hidden_at(step, page.layout, type(lesson)))
    looks = {name: View.param[name].default for name in ("stage", "morph")} | dict(step.looks)
    place = k, tour.answers.get(k, -1)
    looks |= {"marks": staging.marks_at(step, page.layout), "mistyped": None, "typing": ""}
    page.arrange(tour=tour, step=place, exercise=task, cards=cards, **looks)
    if k == tour.end:
        page.channel.post(next_tour=_next_tour(page, tour.exercise))
    page.ticker.run_to(moment.owed, REVEAL_SECONDS)


def go_to(page: Page, name: object) -> None:
    tour = _tour(page)
    if (k := tour.number_of(name)) != tour.here:
        tour.note(page.lesson, page.ticker.until)
        enter(page, tour, k)


def _next_tour(page: Page, exercise: Exercise) -> str:
    course = page.host.course()
    later = list(dropwhile(lambda name: name != exercise.name, course))[1:]
    following = next((course[name] for name in later if course[name].steps), None)
    return render("next_tour", tour=following, links=page.host.links)


def _tour(page: Page) -> Tour:
    if page.view.tour is None:
        raise InputError("This page is on no tour.")
    return page.view.tour


@action(doing=TRAINING, holds=True)
def go(page: Page, message: Message) -> Slices[None]:
    """To a step by its name, or to the one after or before. At either end, nothing happens."""
    tour, value = _tour(page), message.get("value")
    if value in ("next", "back"):
        value = tour.name_of(min(max(tour.here + (1 if value == "next" else -1), 0), tour.end))
    yield from tour.preparing(tour.number_of(value))
    go_to(page, value)


@action()
def predict(page: Page, message: Message) -> None:
    """The first answer stands. What it sets off is trained in view."""
    tour = _tour(page)
    if not (prediction := tour.step.prediction) or tour.here in tour.answers:
        return
    answer = read_whole(message.get("value"), "The choice", 0, len(prediction.choices) - 1)
    moment = Moment.of(page.lesson).after(prediction.setup)
    _show(page, moment)
    tour.answers[tour.here] = answer
    page.view.step = tour.here, answer


@action(doing=TRAINING, holds=True)
def show_solution(page: Page, message: Message) -> Slices[None]:
    tour = _tour(page)
    if solution := tour.step.solution:
        given = Tour(tour.exercise, answers=tour.answers)
        yield from given.preparing(tour.here)
        _show(page, (yield from given.opening(tour.here).reaching(solution)))


@action()
def redo_step(page: Page, message: Message) -> None:
    tour = _tour(page)
    _show(page, tour.untouched(tour.here))
    tour.left.pop(tour.here, None)
    tour.answers.pop(tour.here, None)
    page.view.step = tour.here, -1


def _show(page: Page, moment: Moment) -> None:
    """Within a step, so Undo leads back."""
    *earlier, last = moment.work.history.runs
    page.lesson.restore(last, earlier)
    moment.look(page.lesson)
    page.ticker.run_to(moment.owed, REVEAL_SECONDS)


@readout("tour", "step", "notation")
def words(lesson: Lesson, view: View) -> Frame:
    if not (tour := view.tour):
        return {"tour": ""}
    typeset = partial(pointing.typeset, lesson=lesson, marks=view.marks)
    is_over, limits = tour.here == tour.end, {"student": MAX_STUDENT, "answer": MAX_ANSWER}
    return {
        "tour": "over" if is_over else "last" if tour.here == tour.end - 1 else "on",
        "tour_title": tour.exercise.title,
        "tour_worth": worth_text(tour.exercise),
        "step": tour.name_of(tour.here),
        "step_count": "" if is_over else f"{tour.here + 1} / {tour.end}",
        "can_go_back": tour.here > 0,
        "step_marks": render("step_marks", tour=tour),
        "step_text": render(
            "step", tour=tour, typeset=typeset, limits=limits, live=view.live, sheet=sheet_of(view)
        ),
        "step_controls": tour.step.controls,
        "predicted": view.step[1],
        "finished": tour.exercise.name if is_over and not tour.exercise.has_task else "",
    }


@readout("tour", "step", "network", "scores", "probe", SETTINGS, rest=0.2)
def live_numbers(lesson: Lesson, view: View) -> Frame:
    if not (tour := view.tour):
        return {}
    texts = staging.texts_of(tour.step).values()
    known = pointing.numbers(type(lesson), lesson.notation)
    names = (name for text in texts for name in pointing.live_names(text))
    return {
        "live": {name: known[name](lesson) if name in known else "none" for name in names},
        "signs": {n: sign for text in texts for n, sign in pointing.signs(text, lesson).items()},
        "step_changed": view.live and (tour.here in tour.answers or tour.is_changed(lesson)),
    }


READOUTS = (words, live_numbers)
ACTIONS = (go, predict, show_solution, redo_step)
