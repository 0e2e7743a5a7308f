"""What is said about a run: in JSON, at a terminal and on the page."""

import math
from typing import Any

from geoapp.model.editing.weights import write_layers
from geoapp.model.history import History
from geoapp.model.lesson import Lesson

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def report(lesson: Lesson) -> dict[str, Any]:
    """Return the object that `geoapp train --json` prints."""
    return {
        "lesson": lesson.slug,
        "settings": lesson.settings,
        "epoch": lesson.epoch,
        "status": lesson.status,
        "accuracy": None,
        **lesson.scores,
        **lesson.facts(),
        "layers": write_layers(lesson.network),
    }


def amount_text(value: float) -> str:
    """Format a number in the user's own units, where 53,700 reads better than 5.4e+04."""
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e10 else f"{value:z.4g}").replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(RAISED) if exponent else "1"


def scientific(value: float) -> str:
    """Return a number with two digits, and with a power of ten if it is far from 1."""
    digits, _, exponent = f"{value:.1e}".partition("e")
    if value == 0 or -3 <= int(exponent) <= 3:
        return f"{float(f'{value:.2g}'):,g}".replace("-", "−")
    return f"{digits.removesuffix('.0')} × {power_of_ten(int(exponent))}".replace("-", "−")


def share_text(value: float) -> str:
    return f"{min(value, 0.999):.1%}" if value < 1 else "100%"  # Only perfection reads 100%.


def score_text(name: str, value: float, digits: int = 4) -> str:
    if name in ("test_error", "baseline_error"):
        return amount_text(value)
    if name.endswith("accuracy"):
        return share_text(value)
    if digits == 4 and 0.0099 < value < 0.01:  # Training may just have stopped for being below it.
        return "0.0099"
    return (
        f"{value:.{digits}f}" if value == 0 or 10**-digits <= abs(value) < 1000 else f"{value:.1e}"
    )


def status_text(lesson: Lesson) -> str:
    """Return a message on why training has stopped by itself or what a rewind changed, or ""."""
    if not len(lesson.data.X):
        return "The canvas is blank. Pick a brush, and paint some points."
    if lesson.ahead and (back := _changes_of_rewind(lesson, lesson.ahead)):
        return f"Rewound to epoch {lesson.epoch:,}. {back}"
    if lesson.status == "diverged":
        return (
            f"Training diverged in epoch {lesson.epoch + 1}, so the weights from epoch "
            f"{lesson.epoch} were kept. Lower the learning rate, and Reset."
        )
    if lesson.status == "solved" and not lesson.running:
        return f"Solved: {lesson.criterion().phrase}. Press Train to go on."
    if lesson.long_epochs and (position := lesson.run.progress.position) and not lesson.running:
        size = lesson.make_recipe().batch_size
        done, batches = (math.ceil(n / size) for n in (position, len(lesson.data.X)))
        return f"Batch {done:,} of {batches:,} in epoch {lesson.epoch + 1:,}."
    if lesson.epoch and lesson.epoch == lesson.settings.get("stop_epoch") and not lesson.running:
        return f"Stopped at epoch {lesson.epoch}, as set. Press Train to go on."
    return ""


def _changes_of_rewind(lesson: Lesson, whole: History) -> str:
    """Say which settings a rewind took back, and whether points painted later have stayed."""
    latest = whole.runs[-1]
    recorded = min(whole.runs, key=lambda run: abs(run.progress.epoch - lesson.epoch))
    remarks = [
        f"{setting.label} is back at {setting.shown(then)} (later: {setting.shown(later)})."
        for name, setting in lesson.declared().items()
        if name not in lesson.with_role("display")
        and (then := lesson.settings[name]) != (later := latest.settings[name])
    ]
    if recorded.own.get("paint") is not lesson.own.get("paint"):
        remarks.append("What you painted later stays, so the scores are not those of the curve.")
    return " ".join(remarks)


def summary(lesson: Lesson) -> str:
    scores = [
        f"{n.replace('_', ' ')} {score_text(n, v, lesson.digits)}" for n, v in lesson.scores.items()
    ]
    return f"{lesson.slug}, epoch {lesson.epoch} ({lesson.status}): {', '.join(scores)}"
