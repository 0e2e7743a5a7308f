"""What the diagnoses know of this lesson: what holds a run back, and what mends it."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy
from geoapp.data.words import Words, census_names
from geoapp.errors import counted
from geoapp.model.lesson import Lesson

RATES = {"sgd": 3.0, "momentum": 0.3, "adam": 0.01}  # The usual one for each optimiser.
ROOMY = 8  # With so many numbers at its narrowest, a network passes the table of pairs.
# Epochs a second for a list of at least so many letters. Each makes some 300 steps a second.
SPEEDS = {15_000: 3.0, 5000: 10.0, 2000: 30.0, 800: 60.0, 0: 150.0}


def usual_speed(words: Words | None) -> float:
    """Return the speed that suits a list. A short one has few steps in an epoch."""
    n_letters = len((words or census_names()).indices)
    return next(speed for least, speed in SPEEDS.items() if n_letters >= least)


def usual_epochs(words: Words | None) -> int:
    """Return the epochs in which one matrix learns a list: ten seconds' worth."""
    return round(10 * usual_speed(words))


class LetterGuide(Guide):
    examples = "letters"

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson)
        self.patience = self.plateau_patience = usual_epochs(lesson.own["words"])

    def usual_settings(self) -> dict[str, Any]:
        return {"learning_rate": RATES[self.lesson.settings["optimizer"]]}

    def shortage(self) -> str | None:
        numbers = counted(self._narrowest(), "number")
        return None if self.is_roomy() else f"all that it knows of a letter must fit in {numbers}"

    def is_roomy(self) -> bool:
        return self._narrowest() >= (ROOMY if self.lesson.settings["context"] > 1 else 2)

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        if "test_loss" not in self.lesson.scores:
            return None
        if self.lesson.settings["train_fraction"] < 0.9:
            return "test loss", remedies.change("Train on 90% of the words", train_fraction=0.9)
        epoch, _, _ = self.lesson.curve[self.lesson.curve[:, 2].argmin()]
        return "test loss", Remedy(
            f"Rewind to about epoch {epoch:,.0f}", lambda it: it.rewind(epoch)
        )

    def sure_start(self) -> Remedy:
        if self.is_roomy():
            return super().sure_start()
        settings = self.lesson.settings
        return remedies.change(
            "Start again with more room",
            dimensions=settings["dimensions"] and max(settings["dimensions"], ROOMY),
            hidden=tuple(max(width, 64) for width in settings["hidden"]),
            **self.sure_settings(),
        )

    def _narrowest(self) -> int:
        settings = self.lesson.settings
        return int(min(settings["dimensions"] or ROOMY, *settings["hidden"], ROOMY))
