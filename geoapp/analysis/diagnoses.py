"""When training stalls or fails: one sentence on what was measured, and a fix to try."""

from collections.abc import Callable
from dataclasses import dataclass

from geoapp.lessons import Lesson


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    sentence: str
    button: str
    fix: Callable[[Lesson], None]


def diagnose(lesson: Lesson) -> Diagnosis | None:
    if lesson.status != "diverged":
        return None
    rate = max(lesson.settings["learning_rate"] / 10, lesson.param.learning_rate.bounds[0])

    def fix(lesson: Lesson) -> None:
        lesson.change(learning_rate=rate)
        lesson.restart()

    sentence = f"The weights left the usable range in epoch {lesson.epoch + 1}."
    return Diagnosis("rate", sentence, f"Start again at rate {rate:g}", fix)
