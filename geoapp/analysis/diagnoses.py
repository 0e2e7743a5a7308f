"""When training stalls or fails: one sentence on what was measured, and a fix to try.

A flat curve alone is no fault, since XOR passes through one and noisy data end in one. So a stall
gets a diagnosis only if something else can be measured too.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.analysis import remedies, symptoms
from geoapp.analysis.goals import goal_of
from geoapp.analysis.remedies import NEW_SEED
from geoapp.analysis.symptoms import NEARLY_ALL, TINY, Units
from geoapp.arrays import Array
from geoapp.lessons import LabLesson, Lesson, RowLesson
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.runs.reports import score_text

MIN_TEST_POINTS = 20
BARELY_LEARNED = 0.7  # Of the first loss.
WORTHWHILE_GAIN = 0.1


@dataclass(frozen=True)
class Diagnosis:
    kind: str  # rate, dead, saturated, identical, penalty or overfitting.
    sentence: str
    button: str
    fix: Callable[[Lesson], None]


def diagnose(lesson: Lesson) -> Diagnosis | None:
    if lesson.status == "diverged":
        return _diverged(lesson)
    curve = symptoms.steady_curve(lesson)
    recent = symptoms.later_half(curve)
    if recent is None or lesson.status == "solved":
        return None
    if not symptoms.has_stalled(recent[:, 1]):
        is_erratic = symptoms.bounces(recent[:, 1], lesson.curve[0, 1])
        return None if is_erratic else _overfitting(lesson, curve)
    if _has_learned(lesson):
        return _bouncing(lesson, recent) or _overfitting(lesson, curve)
    return (
        _too_much_penalty(lesson)
        or _identical(lesson)
        or _without_slope(lesson)
        or _bouncing(lesson, recent)
        or _overshooting(lesson)
        or _overfitting(lesson, curve)
    )


def _has_learned(lesson: Lesson) -> bool:
    """A network that fits its points better than the true rule does is not stuck either."""
    scores = lesson.scores
    return bool(goal_of(lesson).is_met(scores)) or scores["loss"] < scores.get("floor", 0)


def _diverged(lesson: Lesson) -> Diagnosis:
    sentence = (
        f"At rate {lesson.settings['learning_rate']:g}, a weight grew past {MAX_WEIGHT:,.0f} "
        f"in epoch {lesson.epoch + 1:,}."
    )
    remedy = remedies.standardise(lesson) or remedies.lower_rate(lesson, afresh=True)
    return Diagnosis("rate", sentence, *remedy)


def _bouncing(lesson: Lesson, recent: Array) -> Diagnosis | None:
    losses = recent[:, 1]
    if not symptoms.bounces(losses, lesson.curve[0, 1]):
        return None
    sentence = (
        f"Since epoch {recent[0, 0]:,.0f} the loss has jumped about between {_text(losses.min())} "
        f"and {_text(losses.max())} without settling, as it does when the steps are too long."
    )
    # Weights that were thrown far from a solution seldom find their way back.
    afresh = bool(np.median(losses) > BARELY_LEARNED * lesson.curve[0, 1])
    remedy = remedies.standardise(lesson) or remedies.lower_rate(lesson, afresh)
    return Diagnosis("rate", sentence, *remedy)


def _overshooting(lesson: Lesson) -> Diagnosis | None:
    gain = symptoms.gain_of_shorter_step(lesson)
    if gain < WORTHWHILE_GAIN:
        return None
    sentence = f"The loss is not falling, yet a step one tenth as long would cut it by {gain:.0%}."
    return Diagnosis("rate", sentence, *remedies.lower_rate(lesson, afresh=True))


def _too_much_penalty(lesson: Lesson) -> Diagnosis | None:
    """Comes first, since units that the penalty has emptied also look identical or dead."""
    if not lesson.make_recipe().penalty:
        return None
    layer = symptoms.emptied_layer(lesson.network)
    if layer is None or lesson.settings["init"] == "zero":
        return None
    finding = f"under the penalty every weight of layer {layer} has shrunk below {TINY}"
    return Diagnosis("penalty", _stalled(lesson, finding), *remedies.less_penalty(lesson))


def _identical(lesson: Lesson) -> Diagnosis | None:
    units = symptoms.identical_units(lesson.network)
    if units is None:
        return None
    finding = f"{_subject(units)} have the same weights in and out, so they act as one"
    remedy = NEW_SEED
    if lesson.settings.get("init") == "zero":
        remedy = remedies.change("Start from random weights", init="uniform")
    return Diagnosis("identical", _stalled(lesson, finding), *remedy)


def _without_slope(lesson: Lesson) -> Diagnosis | None:
    network, trace = lesson.network, symptoms.sampled_trace(lesson)
    n = len(trace.A[0])
    points = f"the {n} training points" if n == len(lesson.data.X) else f"{n} sampled points"
    remedy = remedies.for_likely_cause(lesson)
    if units := symptoms.dead_units(network, trace):
        verb = "gives" if units.n == 1 else "give"
        finding = f"{_subject(units)} {verb} 0, with no slope to learn from, on all of {points}"
        remedy = remedy or remedies.change("Use leaky ReLU", activation="leaky_relu")
        return Diagnosis("dead", _stalled(lesson, finding), *remedy)

    # Units also saturate in a long and healthy run, as they sharpen a boundary that is in place.
    has_improved = lesson.scores["loss"] < BARELY_LEARNED * lesson.curve[0, 1]
    if lesson.scores.get("accuracy", 0) >= NEARLY_ALL or (has_improved and not remedy):
        return None
    if units := symptoms.saturated_units(network, trace):
        subject = f"{_subject(units)} {'is' if units.n == 1 else 'are'}"
    elif symptoms.output_is_saturated(network, trace):
        subject = "the output is"
    else:
        return None
    finding = f"{subject} saturated, with almost no slope, on {NEARLY_ALL:.0%} or more of {points}"
    return Diagnosis("saturated", _stalled(lesson, finding), *(remedy or NEW_SEED))


def _overfitting(lesson: Lesson, curve: Array) -> Diagnosis | None:
    if isinstance(lesson, LabLesson) and len(lesson.data.test.X) >= MIN_TEST_POINTS:
        unseen, remedy = "test loss", remedies.more_penalty(lesson)
    elif isinstance(lesson, RowLesson) and lesson.hidden > (
        usual := lesson.param["hidden"].default
    ):
        # This lesson has no penalty, so a smaller network is all that there is to offer.
        unseen, remedy = "expected loss", remedies.change(f"Use {usual[0]} units", hidden=usual)
    else:
        return None
    best = symptoms.turning_point(curve, lesson.curve[0, 1])
    if best is None:
        return None
    sentence = (
        f"Since about epoch {best[0]:,.0f} the {unseen} has risen from {_text(best[2])} to "
        f"{_text(curve[-1, 2])} while the training loss fell, which is the mark of overfitting."
    )
    return Diagnosis("overfitting", sentence, *remedy)


def _stalled(lesson: Lesson, finding: str) -> str:
    return f"The loss has stalled at {_text(lesson.scores['loss'])}, and {finding}."


def _subject(units: Units) -> str:
    count = f"{units.n} of the {units.of} units"
    if units.n == units.of:
        count = {1: "the only unit", 2: "both units"}.get(units.n, f"all {units.n} units")
    return f"{count} in hidden layer {units.layer}"


def _text(loss: float) -> str:
    return score_text("loss", loss)
