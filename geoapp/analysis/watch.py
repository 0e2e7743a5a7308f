"""The diagnosis that a page shows, held for long enough to be read."""

from time import monotonic

from geoapp.analysis.diagnoses import Diagnosis, diagnose, explain_failure
from geoapp.model.lesson import Lesson

HOLD = 4.0  # Seconds for which a diagnosis outlasts its evidence while training goes on.


class Watch:
    """A page's diagnosis, held steady while the evidence comes and goes between frames."""

    def __init__(self) -> None:
        self.shown: Diagnosis | None = None
        self._until = 0.0
        self._training: object = None  # The settings and data that were training at the last look.
        self._epoch = 0

    def look(self, lesson: Lesson, is_one_of_many: bool = False) -> Diagnosis | None:
        """Return the diagnosis to show. An unsolved run opened from Many runs always gets one."""
        examine = explain_failure if is_one_of_many and not lesson.running else diagnose
        found = None if lesson.rules else examine(lesson)  # It would give the answer away.
        subject = lesson.settings | lesson.own
        goes_on = subject == self._training and lesson.epoch >= self._epoch
        self._training, self._epoch = subject if lesson.running else None, lesson.epoch
        is_held = goes_on and lesson.status == "paused" and monotonic() < self._until
        if not (self.shown and is_held) or (found and found.kind == self.shown.kind):
            self.shown, self._until = found, monotonic() + HOLD
        return self.shown
