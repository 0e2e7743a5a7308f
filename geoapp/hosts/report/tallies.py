"""The counts and averages that the instructor's overview shows."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from geoapp.course.points import name_of
from geoapp.grading.assignment import Marks
from geoapp.grading.marking import Marker, Result

MOST_REPLIES = 3


class Row(NamedTuple):
    label: str
    missed: int
    ask: str = ""
    replies: Sequence[tuple[str, int]] = ()  # Wrong ones that several gave, and how many did.


class Tally(NamedTuple):
    marker: Marker
    marked: int
    mean: float  # Of those that were marked.
    rows: list[Row]
    answers: list[tuple[Marks, Result]]


def tally(marker: Marker, marks: Sequence[Marks]) -> Tally:
    name = marker.exercise.name
    given = [(each, each.results[name]) for each in marks if name in each.results]
    marked = [result for _, result in given if not result.fault]
    rows = [
        Row(goal.label, sum(not goal.is_met(result.values[k]) for result in marked))
        for k, goal in enumerate(marker.goals)
    ]
    for question in marker.questions:
        key = question.key
        wrong = [r.cover.replies.get(key, "") for r in marked if not r.verdicts[key].is_right]
        common = [each for each in Counter(wrong).most_common(MOST_REPLIES) if each[1] > 1]
        rows.append(Row(name_of(question), len(wrong), question.ask, common))
    mean = statistics.fmean([each.points(name) for each, r in given if not r.fault] or [0])
    return Tally(marker, len(marked), mean, rows, [each for each in given if each[1].cover.answer])
