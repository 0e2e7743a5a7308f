"""Bringing work up to date with its exercise, which the instructor may have edited since.

Each run and reply goes to the step or question that its record describes, wherever that now
stands. A page and the marking both do so here, which is why they agree.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.course.questions.replies import read_replies
from geoapp.course.revisions.pairing import ALIKE, choice_now, has_other_numbers, pair, shared_words
from geoapp.course.revisions.records import (
    ASKED,
    Record,
    Removed,
    Shown,
    ShownQuestion,
    ShownStep,
    read_record,
    record_of,
)
from geoapp.course.revisions.terms import changes_since
from geoapp.course.tour import END, NO_CHOICE, Tour
from geoapp.errors import InputError, quote
from geoapp.model.history import History, Run
from geoapp.model.storage.kept_work import Work

MOST_REMOVED = 60  # Steps, and as many questions. The longest gone are the first to be forgotten.


class Matched(NamedTuple):
    work: Work  # Under today's step numbers and question keys.
    replies: dict[str, str]
    removed: Removed
    changes: str  # What has changed and what became of the work, in sentences. Empty if nothing.


def match_work(work: Work, exercise: Exercise, *, to_mark: bool = False) -> Matched:
    """Match work with today's exercise. Work that has no record can only go by its positions.

    A page sets aside what its student must do again: a run that breaks a new lock, or a reply
    about other weights. With `to_mark` those stay, to be judged as they are.
    """
    now = record_of(exercise)
    then = read_record(work.notes.get(ASKED)) or replace(now, terms={})
    places = _pair_steps(then.steps, now.steps) | {END: END}
    # A step that has gone gets a name which no step of an exercise can have.
    gone = {name: f"removed {k}" for k, name in enumerate(then.steps, 1)}
    progress = _Progress.of(work, then)
    homes = _homes_of_runs(progress.runs, places, then, exercise, to_mark)

    replies = {key: each.reply for key, each in then.questions.items() if each.reply}
    replies |= read_replies(work.notes.get("replies"))
    asked = {
        key: replace(each, step=(gone | places).get(each.step, END), reply="")
        for key, each in then.questions.items()
    }
    keys = _pair_questions(asked, now, to_mark)
    carried, remarks = _carry_replies(replies, keys, asked, exercise)
    lost = [replace(q, reply=replies[k]) for k, q in asked.items() if k in replies.keys() - keys]

    predicted = {name: text for name, text in progress.predicted.items() if name not in places}
    waiting = {*progress.runs.keys() - homes, *predicted}
    waiting |= {name for name in gone if any(each.step == gone[name] for each in lost)}
    steps = [name for name in then.steps if name in waiting][:MOST_REMOVED]
    removed = Removed(
        {gone[n]: replace(then.steps[n], reply=predicted.get(n, "")) for n in steps},
        {f"removed {k}": each for k, each in enumerate(lost[:MOST_REMOVED], 1)},
        {gone[name]: progress.runs[name] for name in steps if name in progress.runs},
    )
    if not then.terms and _has_strays(replies, work, now):
        remarks.append("Some of its work fits no step, question or choice that there is now.")
    changes = " ".join(filter(None, [changes_since(then.terms, exercise), *remarks]))
    return Matched(progress.moved(places, homes, exercise), carried, removed, changes)


def _has_strays(replies: Mapping[str, str], work: Work, now: Record) -> bool:
    """Return whether any run or reply fits no step, question or choice of today's exercise.

    In work that has no record, this is the only sign that the exercise has changed.
    """
    return bool(work.steps.keys() - {*now.steps, END}) or any(
        key not in now.questions or reply not in (now.questions[key].choices or [reply])
        for key, reply in replies.items()
    )


@dataclass(frozen=True)
class _Progress:
    """A student's progress, by the steps' old names. A plain exercise has only the step `end`."""

    work: Work
    steps: Mapping[str, ShownStep]
    here: str
    runs: dict[str, Run]  # Of the steps that the student changed.
    predicted: dict[str, str]  # The text of each choice. It is empty if none was made.

    @classmethod
    def of(cls, work: Work, then: Record) -> "_Progress":
        note = work.notes.get("tour")
        note = note if isinstance(note, Mapping) else {"step": END, "changed": True}
        here, answers = str(note.get("step")), note.get("answers")
        predicted = {name: step.reply for name, step in then.steps.items() if step.reply}
        for name, k in answers.items() if isinstance(answers, Mapping) else ():
            if name in then.steps and type(k) is int:
                predicted[name] = dict(enumerate(then.steps[name].choices)).get(k, "")
        runs = {**work.steps, **({here: work.history.runs[-1]} if note.get("changed") else {})}
        return cls(work, then.steps, here, runs, predicted)

    def moved(self, places: Mapping[str, str], homes: Mapping[str, str], to: Exercise) -> Work:
        """Return the work with its runs and predictions under today's step names.

        If the step on show has gone, the student stands at the next one that is left.
        """
        later = dropwhile(lambda name: name != self.here, self.steps)
        here = next((places[name] for name in later if name in places), END)
        runs = {homes[name]: run for name, run in self.runs.items() if name in homes}
        work, is_changed = self.work, homes.get(self.here) == here
        if is_changed:
            del runs[here]
        elif not to.steps:
            work = replace(work, history=History((runs.pop(END, to.start),)), rewound_to=None)
        answers = {}
        for name in self.predicted.keys() & places.keys():
            if choices := record_of(to).steps[places[name]].choices:
                choice = choice_now(self.predicted[name], self.steps[name].choices, choices)
                answers[places[name]] = choices.index(choice) if choice in choices else NO_CHOICE
        note = {"step": here, "changed": is_changed, "answers": answers}
        return replace(work, steps=runs, notes={**work.notes, "tour": note})


def _homes_of_runs(
    runs: Mapping[str, Run],
    places: Mapping[str, str],
    then: Record,
    exercise: Exercise,
    to_mark: bool,
) -> dict[str, str]:
    """Return the step that each run belongs to today, for those that have one."""
    homes = {name: places[name] for name in runs if name in places}
    # A run that a lock once set aside goes back to its step, unless that has been done again.
    free = {n: step for n, step in record_of(exercise).steps.items() if n not in homes.values()}
    homes |= _pair_equal({n: then.steps[n] for n in runs if n in then.steps.keys() - homes}, free)
    if to_mark:
        return homes
    return {n: home for n, home in homes.items() if home == END or _fits(runs[n], home, exercise)}


def _fits(run: Run, step: str, exercise: Exercise) -> bool:
    tour = Tour(exercise)
    with suppress(InputError):
        if task := tour.task(tour.number_of(step)):
            task.check(run)
        return True
    return False


def _pair_equal(old: Mapping[str, Shown], new: Mapping[str, Shown]) -> dict[str, str]:
    """Pair the entries that are the same. Several that cannot be told apart keep their order."""
    names: dict[Hashable, list[str]] = defaultdict(list)
    for name, entry in new.items():
        names[entry].append(name)
    equals = ((name, names[replace(entry, reply="")]) for name, entry in old.items())
    return {name: waiting.pop(0) for name, waiting in equals if waiting}


def _pair_all(
    old: Mapping[str, Shown], new: Mapping[str, Shown], likeness: Callable[[Shown, Shown], float]
) -> dict[str, str]:
    same = _pair_equal(old, new)
    taken = set(same.values())
    left, free = (n for n in old if n not in same), (n for n in new if n not in taken)
    return same | pair(left, free, lambda a, b: likeness(old[a], new[b]))


def _pair_steps(old: Mapping[str, ShownStep], new: Mapping[str, ShownStep]) -> dict[str, str]:
    def likeness(a: ShownStep, b: ShownStep) -> float:
        agrees = (a.title and a.title == b.title, a.task and a.task == b.task)
        score = shared_words(a.text, b.text) + ALIKE * sum(map(bool, agrees))
        return score if score >= ALIKE else 0

    return _pair_all({name: step for name, step in old.items() if name != END}, new, likeness)


def _pair_questions(old: Mapping[str, ShownQuestion], now: Record, to_mark: bool) -> dict[str, str]:
    """Map the key of each old question to today's key for the same question.

    A question may move to another step, unless several steps ask it or its own has gone.
    """
    asks = (Counter(each.ask for each in side.values()) for side in (old, now.questions))
    repeated = {ask for counts in asks for ask, count in counts.items() if count > 1}

    def likeness(a: ShownQuestion, b: ShownQuestion) -> float:
        if bool(a.choices) != bool(b.choices) or has_other_numbers(a.ask, b.ask):
            return 0
        if a.step != b.step and repeated & {a.ask, b.ask}:
            return 0
        if a.given and b.given and a.given != b.given and not to_mark:
            return 0
        score = max(
            shared_words(a.ask, b.ask),
            shared_words(" ".join([a.ask, *a.choices]), " ".join([b.ask, *b.choices])),
        )
        return score + (a.ask == b.ask) + ALIKE * (a.step == b.step) if score >= ALIKE else 0

    present = {key: each for key, each in old.items() if each.step in (*now.steps, END)}
    return _pair_all(present, now.questions, likeness)


def _carry_replies(
    replies: Mapping[str, str],
    keys: Mapping[str, str],
    asked: Mapping[str, ShownQuestion],
    exercise: Exercise,
) -> tuple[dict[str, str], list[str]]:
    """Return the replies under today's keys, and a remark on each choice that was reworded."""
    old_keys = {new: old for old, new in keys.items() if old in replies}
    carried, remarks = {}, []
    for question in (each for each in exercise.all_questions if each.key in old_keys):
        old = old_keys[question.key]
        carried[question.key] = choice_now(replies[old], asked[old].choices, question.choices)
        if question.is_marked and (now := carried[question.key]) != replies[old]:
            remarks.append(f"In {question.name}, {quote(replies[old])} is taken as {quote(now)}.")
    return carried, remarks
