"""What the diagnoses know of this lesson: what holds a run back, and what mends it."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy
from geoapp.plots.wording import counted

RATES = {"sgd": 3.0, "momentum": 0.3, "adam": 0.01}  # The usual one for each optimiser.
ROOMY = 8  # With so many numbers at its narrowest, a network passes the table of pairs.


class LetterGuide(Guide):
    patience = plateau_patience = 30
    examples = "letters"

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
