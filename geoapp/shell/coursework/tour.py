"""A tour on a page: its text, and moving from step to step."""

from dataclasses import replace
from functools import partial
from itertools import dropwhile

from geoapp.course.course import listings
from geoapp.course.exercise import Exercise
from geoapp.course.hand_ins import MAX_ANSWER, MAX_STUDENT
from geoapp.course.moments import Moment
from geoapp.course.tour import NO_CHOICE, Tour
from geoapp.errors import InputError, NoRoomError
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.history import SHOW_ME
from geoapp.model.lesson import Lesson
from geoapp.model.looks import looks_or_defaults
from geoapp.model.settings import read_whole
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.coursework import step_text, step_view
from geoapp.shell.coursework.questions import sheet_of, worth_text
from geoapp.shell.markup import render
from geoapp.shell.page import Page
from geoapp.slices import Slices

TRAINING = "Training the network for this step"
REVEAL_SECONDS = 3.0  # Long enough to watch, whatever the number of epochs.
PUT_BACK = "The question is about the step as it opened. Undo brings your changes back."


def enter(page: Page, tour: Tour, k: int) -> None:
    """Show step k of a tour. The caller must already have noted the step that is being left."""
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
        cards = step_view.cards_at(step, page.layout)
        task = replace(task, hide=task.hide | step_view.hidden_at(step, page.layout, type(lesson)))
    place = k, tour.answers.get(k, -1)
    looks = {"marks": step_view.marks_at(step, page.layout), "mistyped": None, "typing": ""}
    looks |= looks_or_defaults(step.looks, lesson)
    page.arrange(tour=tour, step=place, exercise=task, cards=cards, **looks)
    if k == tour.end:
        page.channel.post(next_tour=_next_tour(page, tour.exercise))
    _play_to(page, moment.owed)


def go_to(page: Page, name: object) -> None:
    tour = _tour(page)
    if (k := tour.number_of(name)) != tour.here:
        tour.note(page.lesson)
        enter(page, tour, k)


def _next_tour(page: Page, exercise: Exercise) -> str:
    later = list(dropwhile(lambda each: each.name != exercise.name, listings(page.host.course())))
    following = next((each for each in later[1:] if each.n_steps), None)
    return render("coursework/next_tour", tour=following, links=page.host.links)


def _tour(page: Page) -> Tour:
    if page.view.tour is None:
        raise InputError("This page is on no tour.")
    return page.view.tour


@action(doing=TRAINING, holds=True)
def go(page: Page, message: Message) -> Slices[None]:
    """Go to a step by its name, or to the "next" one or "back". At either end, nothing happens."""
    tour, value = _tour(page), message.get("value")
    if value in ("next", "back"):
        value = tour.name_of(min(max(tour.here + (1 if value == "next" else -1), 0), tour.end))
    yield from tour.preparing(tour.number_of(value))
    go_to(page, value)


@action(doing=TRAINING, holds=True)
def predict(page: Page, message: Message) -> Slices[None]:
    """Record the answer to a prediction, and play its result. Only the first answer counts."""
    tour = _tour(page)
    if (prediction := tour.step.prediction) and tour.here not in tour.answers:
        last = len(prediction.choices) - 1
        yield from _play_result(page, read_whole(message.get("value"), "The choice", 0, last))


@action(doing=TRAINING, holds=True)
def show_result(page: Page, message: Message) -> Slices[None]:
    """Play a prediction's result again, or for the first time with no choice made."""
    tour = _tour(page)
    yield from _play_result(page, tour.answers.get(tour.here, NO_CHOICE))


def _play_result(page: Page, answer: int) -> Slices[None]:
    """Play a prediction's result, starting from the step as its file has it.

    Undo leads back to the student's own changes.
    """
    tour = _tour(page)
    k, prediction = tour.here, tour.step.prediction
    if not prediction:
        return
    given = Tour(tour.exercise, answers={k: answer})
    yield from given.preparing(k)
    start, is_first = given.untouched(k), k not in tour.answers
    if tour.result(k):
        if is_first and not _holds(page.lesson, start):
            page.tell(PUT_BACK, "news")
        # A copy that is not shared leaves its training for the page to do.
        _show(page, Moment(start.work, start.focus).after(prediction.setup))
        tour.left.pop(k, None)
        page.view.param.update(looks_or_defaults(tour.step.looks, page.lesson))
    tour.answers[k] = answer
    page.view.step = k, answer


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
    after = tour.left.get(tour.end) if tour.here == tour.end - 1 else None
    if after and SHOW_ME in after.run.helped_by:  # The full page went on from this step's solution.
        del tour.left[tour.end]
    page.view.param.update(looks_or_defaults(tour.step.looks, page.lesson), step=(tour.here, -1))


def _show(page: Page, moment: Moment) -> None:
    """Put the lesson in a moment of the present step, in such a way that Undo leads back."""
    *earlier, last = moment.work.history.runs
    page.lesson.restore(last, earlier)
    moment.look(page.lesson)
    _play_to(page, moment.owed)


def _play_to(page: Page, epoch: int) -> None:
    """Train in view up to an epoch, and note in the tour how that goes."""
    tour, lesson = _tour(page), page.lesson

    def stopped(event: object) -> None:
        lesson.param.unwatch(watcher)
        tour.playback = "" if _holds_result(lesson, tour) else "interrupted"

    tour.playback = "playing" if epoch > lesson.epoch else ""
    if tour.playback:
        page.ticker.run_to(epoch, REVEAL_SECONDS)
        watcher = lesson.param.watch(stopped, "running")


def _holds_result(lesson: Lesson, tour: Tour) -> bool:
    """Return whether the lesson is as the prediction leaves it, or there is no result yet."""
    result = tour.result(tour.here) if tour.here in tour.answers else None
    return not result or _holds(lesson, result)


def _holds(lesson: Lesson, moment: Moment) -> bool:
    """Return whether the lesson has a moment's network and settings, wherever its probe is."""
    return Moment(moment.work, {"probe": lesson.probe}).is_in(lesson)


@readout("tour", "step", "notation")
def words(lesson: Lesson, view: View) -> Frame:
    if not (tour := view.tour):
        return {"tour": ""}
    typeset = partial(step_text.typeset, lesson=lesson, marks=view.marks)
    is_over, limits = tour.here == tour.end, {"student": MAX_STUDENT, "answer": MAX_ANSWER}
    more = {"live": view.live, "sheet": sheet_of(view), "no_choice": NO_CHOICE}
    return {
        "tour": "over" if is_over else "last" if tour.here == tour.end - 1 else "on",
        "tour_title": tour.exercise.title,
        "tour_worth": worth_text(tour.exercise),
        "step": tour.name_of(tour.here),
        "step_count": "" if is_over else f"{tour.here + 1} / {tour.end}",
        "can_go_back": tour.here > 0,
        "step_marks": render("coursework/step_marks", tour=tour),
        "step_text": render("coursework/step", tour=tour, typeset=typeset, limits=limits, **more),
        "step_controls": tour.step.controls,
        "step_lead": step_view.lead_at(tour.step, view.cards) if view.cards else "",
        "predicted": view.step[1],
        "finished": tour.exercise.name if is_over and not tour.exercise.has_task else "",
    }


@readout("tour", "step", "network", "scores", "probe", SETTINGS, rest=0.2)
def live_numbers(lesson: Lesson, view: View) -> Frame:
    if not (tour := view.tour):
        return {}
    texts = step_view.texts_of(tour.step).values()
    known = step_text.numbers(type(lesson), lesson.notation)
    names = (name for text in texts for name in step_text.live_names(text))
    return {
        "live": {name: known[name](lesson) if name in known else "none" for name in names},
        "signs": {n: sign for text in texts for n, sign in step_text.signs(text, lesson).items()},
        "step_changed": view.live and (tour.here in tour.answers or tour.is_changed(lesson)),
    }


@readout("tour", "step", "network", "running", SETTINGS)
def reveal(lesson: Lesson, view: View) -> Frame:
    """Report whether a prediction's result is playing, interrupted, shown, or changed since."""
    if not (tour := view.tour):
        return {}
    return {"reveal": "shown" if _holds_result(lesson, tour) else tour.playback or "changed"}


READOUTS = (words, live_numbers, reveal)
ACTIONS = (go, predict, show_result, show_solution, redo_step)
