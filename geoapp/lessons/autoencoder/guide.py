"""What the diagnoses know of this lesson: how long a run takes, and what mends a stuck one."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide


class AutoencoderGuide(Guide):
    patience = plateau_patience = 20
    examples = "inputs"
    lesson: Any

    def usual_settings(self) -> dict[str, Any]:
        return dict(self.lesson.material.usual)

    def shortage(self) -> str | None:
        lesson = self.lesson
        if lesson.has_images and (narrowest := min(lesson.hidden, default=99)) < lesson.code:
            return f"a hidden layer of {narrowest} cannot pass on a code of {lesson.code} numbers"
        return None

    def assurance(self) -> str | None:
        lesson = self.lesson
        if lesson.is_linear and not (lesson.noise or remedies.rate_is_high(lesson)):
            return "a linear autoencoder has no local minimum above its floor"
        return None

    def is_roomy(self) -> bool:
        """Return whether a small change can mend the run, or it should start from the usual."""
        return not self.shortage() and remedies.is_usual(self.lesson, "optimizer")

    def sure_settings(self) -> dict[str, Any]:
        usual = super().sure_settings() | {"batch_size": self.lesson.material.usual["batch_size"]}
        return usual | ({"hidden": (64,)} if self.shortage() else {})
