"""Diagnoses of stalled or failed training: a sentence on what was measured, and a fix to try.

A flat curve alone is no fault, since XOR passes through one and noisy data end in one. So a stall
is told early only if a cause can be measured, and otherwise once it has outlasted healthy ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.analysis import remedies, symptoms
from geoapp.analysis.guide import Guide, guide_of
from geoapp.analysis.remedies import Remedy
from geoapp.analysis.symptoms import NEARLY_ALL, TINY, Units
from geoapp.arrays import Array
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.nn.optimizers import OPTIMIZERS

BARELY_LEARNED = 0.7  # Of the first loss.
WORTHWHILE_GAIN, SLIGHT_GAIN = 0.1, 0.001  # Shares of the loss that shorter steps would remove.
AT_REST = 0.01  # A loss that falls by less than this share has come to rest.
FAR_TOO_LOW, LOW_RATE, HIGH_RATE = 1 / 25, 1 / 3, 10  # Of the lesson's usual rate.


@dataclass(frozen=True)
class Diagnosis:
    kind: str  # docs/analysis.md lists them.
    sentence: str
    button: str
    fix: Callable[[Lesson], None]


def diagnose(lesson: Lesson) -> Diagnosis | None:
    if not len(lesson.data.X):
        return None
    guide = guide_of(lesson)
    if proof := guide.proof():
        return Diagnosis("impossible", f"Impossible: {proof}.", *guide.sure_start())
    if fault := guide.fault():
        return Diagnosis(*fault, *guide.sure_start())
    if not guide.knows_recipe():
        return None
    if lesson.status == "diverged":
        return _diverged(guide)
    curve = symptoms.steady_curve(lesson)
    recent = symptoms.later_half(curve)
    if recent is None or lesson.status == "solved":
        return None
    is_met = lesson.criterion().is_met(lesson.scores)
    if not symptoms.has_stalled(recent[:, 1]):
        if symptoms.bounces(recent[:, 1], lesson.curve[0, 1]):
            return None
        # A run that took one step down and has rested since is stuck too.
        latest = recent[len(recent) // 2 :]
        is_held = _is_crawling(lesson) or symptoms.fall(latest[:, 1]) < AT_REST / 2
        stuck = _stuck(guide, curve, latest) if is_held and not is_met else None
        return _overfitting(guide, curve) or stuck
    if is_met or lesson.scores["loss"] < lesson.scores.get("floor", 0):
        return _bouncing(guide, recent) or _overfitting(guide, curve)
    return (
        _too_much_penalty(guide)
        or _identical(guide)
        or _without_slope(guide)
        or _bouncing(guide, recent)
        or _overshooting(guide)
        or _overfitting(guide, curve)
        or _stuck(guide, curve, recent)
    )


def explain_failure(lesson: Lesson) -> Diagnosis | None:
    """Diagnose a run that was marked as unsolved, even if no fault can be named."""
    if (found := diagnose(lesson)) or lesson.criterion().is_met(lesson.scores):
        return found
    guide, loss = guide_of(lesson), lesson.scores["loss"]
    if not guide.could_do_better() or loss < lesson.scores.get("floor", 0):
        sentence = (
            "This run fits its training points about as well as their noise allows, and still "
            f"misses the goal: {lesson.criterion().phrase}."
        )
        cure = guide.unseen_loss()
        return Diagnosis("noise", sentence, *(cure[1] if cure else guide.sure_start()))
    recent = symptoms.later_half(symptoms.steady_curve(lesson))
    if recent is None:
        finding = "it is too early to tell how this run will end"
    elif symptoms.fall(recent[:, 1]) >= AT_REST / 2 and recent[0, 1] > loss:
        finding = (
            f"the loss is still falling, from {_text(recent[0, 1])} at epoch "
            f"{recent[0, 0]:,.0f} to {_text(loss)}"
        )
    else:
        finding = f"the loss lingers at {_text(loss)}, which may be a plateau or a local minimum"
    return Diagnosis("unfinished", f"Not solved yet: {finding}.", *remedies.TRAIN_ON)


def _stuck(guide: Guide, curve: Array, recent: Array) -> Diagnosis | None:
    """Diagnose a stall with no plain cause, once it has outlasted those of healthy runs."""
    lesson, waited = guide.lesson, guide.lesson.epoch - curve[0, 0]
    if waited < guide.patience or not guide.could_do_better():
        return None
    is_blank = symptoms.is_blank(lesson)
    may_be_leaving = is_blank or guide.rests_on_the_way() or symptoms.fall(recent[:, 1]) >= AT_REST
    if may_be_leaving and waited < guide.plateau_patience and not _is_crawling(lesson):
        return None
    kind, sentence = _hindrance(guide, recent) or _resting_place(guide, recent, is_blank)
    return Diagnosis(kind, sentence, *guide.sure_start())


def _hindrance(guide: Guide, recent: Array) -> tuple[str, str] | None:
    """Return a kind and a sentence for what holds the run back, or None if nothing is known to."""
    lesson, settings = guide.lesson, guide.lesson.settings
    if _is_crawling(lesson):
        return "slow", _slow(recent, _low_rate(lesson))
    recipe = lesson.make_recipe()
    if (rate := recipe.rate_in(lesson.epoch)) < recipe.learning_rate / 4:
        return "slow", _slow(recent, f"the schedule has brought the rate down to {rate:.2g}")
    if settings.get("dropout") and len(lesson.layers) > 1:
        return "penalty", _stalled(lesson, "dropout keeps the weights from settling")
    if frozen := list(settings.get("frozen", ())):
        which = f"layers {remedies.listed(frozen)} are" if frozen[1:] else f"layer {frozen[0]} is"
        return "frozen", _stalled(lesson, f"{which} frozen, so only the rest can learn")
    if recipe.penalty:
        finding = f"a penalty at rate {recipe.penalty_rate:g} holds the weights back"
        return "penalty", _stalled(lesson, finding)
    if shortage := guide.shortage():
        return "small", _stalled(lesson, f"the network is probably too small: {shortage}")
    if reason := guide.assurance():
        return "slow", f"Learning is slow, but the goal is within reach: {reason}."
    if remedies.times_usual(lesson) < LOW_RATE and remedies.is_usual(lesson, "optimizer"):
        return "slow", _slow(recent, _low_rate(lesson))
    if remedies.times_usual(lesson) >= HIGH_RATE and remedies.is_usual(lesson, "optimizer"):
        finding = f"the rate is {remedies.times_usual(lesson):.0f} times the usual one"
        return "rate", _stalled(lesson, finding)
    if settings.get("optimizer") == "sgd" and not remedies.is_usual(lesson, "optimizer"):
        return "slow", _slow(recent, "plain descent takes short steps where the slope is gentle")
    if remedies.times_usual(lesson, "batch_size") > 3:
        steps = -(-len(lesson.data.X) // settings["batch_size"])
        finding = f"batches this large make only {counted(steps, 'step')} an epoch"
        return ("slow", _slow(recent, finding)) if steps < 10 else None
    return None


def _resting_place(guide: Guide, recent: Array, is_blank: bool) -> tuple[str, str]:
    lesson = guide.lesson
    if is_blank:
        finding = (
            f"the network is on a plateau, hardly better than one answer for all {guide.examples}"
        )
        return "slow", _stalled(lesson, finding)
    if symptoms.fall(recent[:, 1]) >= AT_REST:
        return "slow", _slow(recent, "it is still creeping down")
    if not guide.is_large_enough():
        finding = "the data allow better, so the network is too small or in a local minimum"
        if lesson.guide is None:  # Then nothing is known of what the data allow.
            finding = "the network is too small or in a local minimum, or the data allow no better"
        return "stuck", _stalled(lesson, finding)
    return "minimum", (
        f"This network is large enough, but seems caught in a local minimum at a loss of "
        f"{_text(lesson.scores['loss'])}: {guide.settled_on()}."
    )


def _is_crawling(lesson: Lesson) -> bool:
    return remedies.times_usual(lesson) <= FAR_TOO_LOW


def _slow(recent: Array, finding: str) -> str:
    return (
        f"Learning is slow: since epoch {recent[0, 0]:,.0f} the loss has gone from "
        f"{_text(recent[0, 1])} to {_text(recent[-1, 1])}, and {finding}."
    )


def _low_rate(lesson: Lesson) -> str:
    usual = remedies.usual(lesson, "learning_rate")
    return f"the rate is only {lesson.settings['learning_rate']:g}, where {usual:g} is usual"


def _enough(guide: Guide, remedy: Remedy) -> Remedy:
    """Return the remedy, or a stronger one if the inputs need scaling or the network is small."""
    return guide.rescale() or (remedy if guide.is_roomy() else guide.sure_start())


def _diverged(guide: Guide) -> Diagnosis:
    lesson = guide.lesson
    sentence = (
        f"At rate {lesson.make_recipe().rate_in(lesson.epoch):g}, a weight grew past "
        f"{MAX_WEIGHT:,.0f} in epoch {lesson.epoch + 1:,}."
    )
    return Diagnosis("rate", sentence, *_enough(guide, remedies.lower_rate(lesson, afresh=True)))


def _bouncing(guide: Guide, recent: Array) -> Diagnosis | None:
    lesson, losses = guide.lesson, recent[:, 1]
    is_early = lesson.epoch < guide.rough_start and not remedies.rate_is_high(lesson)
    if is_early or not symptoms.bounces(losses, lesson.curve[0, 1]):
        return None
    sentence = (
        f"Since epoch {recent[0, 0]:,.0f} the loss has jumped about between {_text(losses.min())} "
        f"and {_text(losses.max())} without settling, as it does when the steps are too long."
    )
    # Weights that were thrown far from a solution seldom find their way back.
    afresh = bool(np.median(losses) > BARELY_LEARNED * lesson.curve[0, 1])
    remedy = guide.rescale() or remedies.lower_rate(lesson, afresh)
    return Diagnosis("rate", sentence, *(_enough(guide, remedy) if afresh else remedy))


def _overshooting(guide: Guide) -> Diagnosis | None:
    """Diagnose steps that hop across a valley.

    Adam always hops a little, so it is judged only at a high rate, where even a slight hop counts.
    """
    lesson = guide.lesson
    is_high = remedies.rate_is_high(lesson)
    if not is_high and lesson.make_recipe().optimizer is OPTIMIZERS["adam"]:
        return None
    gain = symptoms.gain_between_steps(lesson)
    if gain < (SLIGHT_GAIN if is_high else WORTHWHILE_GAIN):
        return None
    sentence = (
        "The steps are too long: they hop from wall to wall of a valley, and the loss between "
        f"them is {100 * gain:.{3 if gain > 0.99 else 2}g}% lower."
    )
    return Diagnosis("rate", sentence, *_enough(guide, remedies.lower_rate(lesson, afresh=True)))


def _too_much_penalty(guide: Guide) -> Diagnosis | None:
    """Diagnose a penalty that has emptied a layer.

    This comes before the other checks, since emptied units also look identical or dead.
    """
    lesson = guide.lesson
    if not lesson.make_recipe().penalty:
        return None
    layer = symptoms.emptied_layer(lesson.network)
    if layer is None or lesson.settings.get("init") == "zero":
        return None
    finding = f"under the penalty every weight of layer {layer} has shrunk below {TINY}"
    return Diagnosis("penalty", _stalled(lesson, finding), *guide.sure_start())


def _identical(guide: Guide) -> Diagnosis | None:
    lesson = guide.lesson
    units = symptoms.identical_units(lesson.network)
    if units is None:
        return None
    finding = f"{_subject(units)} have the same weights in and out, so they act as one"
    remedy = remedies.NEW_SEED
    if lesson.settings.get("init") == "zero":
        remedy = remedies.change("Start from random weights", init="uniform")
    return Diagnosis("identical", _stalled(lesson, finding), *_enough(guide, remedy))


def _without_slope(guide: Guide) -> Diagnosis | None:
    lesson = guide.lesson
    network, trace = lesson.network, symptoms.sampled_trace(lesson)
    n = len(trace.A[0])
    points = f"the {n} training points" if n == len(lesson.data.X) else f"{n} sampled points"
    # Large inputs and long steps are what usually drive units to where they have no slope.
    remedy = guide.rescale()
    if not remedy and remedies.rate_is_high(lesson):
        remedy = remedies.lower_rate(lesson, afresh=True)
    if units := guide.dead_units(trace):
        verb = "gives" if units.n == 1 else "give"
        finding = f"{_subject(units)} {verb} 0, with no slope to learn from, on all of {points}"
        remedy = remedy or remedies.leaky_relu(lesson)
        return Diagnosis("dead", _stalled(lesson, finding), *_enough(guide, remedy))

    # Units also saturate in a long and healthy run, as they sharpen a boundary that is in place.
    has_improved = lesson.scores["loss"] < BARELY_LEARNED * lesson.curve[0, 1]
    if lesson.scores.get("accuracy", 0) >= NEARLY_ALL or (has_improved and not remedy):
        return None
    if units := guide.saturated_units(trace):
        subject = f"{_subject(units)} {'is' if units.n == 1 else 'are'}"
    elif symptoms.output_is_saturated(network, trace):
        subject = "the output is"
    else:
        return None
    finding = f"{subject} saturated, with almost no slope, on {NEARLY_ALL:.0%} or more of {points}"
    remedy = _enough(guide, remedy or remedies.NEW_SEED)
    return Diagnosis("saturated", _stalled(lesson, finding), *remedy)


def _overfitting(guide: Guide, curve: Array) -> Diagnosis | None:
    if (found := guide.unseen_loss()) is None:
        return None
    (unseen, remedy), best = found, symptoms.turning_point(curve, guide.lesson.curve[0, 1])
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
