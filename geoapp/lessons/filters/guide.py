"""What the diagnoses know of this lesson."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy

FEW_NUMBERS = 40  # With fewer for the last layer to read, the digits are seldom learned.


class FilterGuide(Guide):
    patience = plateau_patience = 8
    examples = "images"

    def shortage(self) -> str | None:
        if self.lesson.settings["kernel"] == 1:
            return "a kernel of one pixel can see no shape"
        if (count := self.lesson.sizes[-2]) < FEW_NUMBERS:
            return f"the filters and pools hand on only {count} of an image's numbers"
        return None

    def could_do_better(self) -> bool:
        return self.lesson.scores["accuracy"] < 0.97

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        if self.lesson.settings["scramble"]:
            return "validation loss", remedies.change("Unscramble the pixels", scramble=False)
        return "validation loss", Remedy("Go back to the best epoch", _rewind_to_best)

    def is_roomy(self) -> bool:
        return self.shortage() is None

    def sure_start(self) -> Remedy:
        if self.is_roomy():
            return super().sure_start()
        names = ("filters", "kernel", "stride", "pool", "learning_rate", "optimizer")
        usual = {name: remedies.usual(self.lesson, name) for name in names}
        return remedies.change("Start again with the usual filters", **usual)


def _rewind_to_best(lesson: Any) -> None:
    lesson.rewind(lesson.curve[lesson.curve[:, 2].argmin(), 0])
