"""What the diagnoses know of this lesson: what holds a run back, and what mends it."""

from typing import Any

from geoapp.analysis import remedies, symptoms
from geoapp.analysis.guide import Guide, units
from geoapp.analysis.remedies import Remedy

RATES = {"sgd": 0.2, "momentum": 0.02, "adam": 0.003}  # The usual one for each optimiser.
ROOMY = 8  # A narrower layer seldom tells ten digits apart.


class DigitGuide(Guide):
    patience = plateau_patience = 30
    examples = "images"

    def usual_settings(self) -> dict[str, Any]:
        return {"learning_rate": RATES[self.lesson.settings["optimizer"]]}

    def shortage(self) -> str | None:
        if self.is_roomy():
            return None
        narrowest = min(symptoms.widths(self.lesson.network))
        return f"all that it knows of an image must pass through {units(narrowest)}"

    def is_roomy(self) -> bool:
        return min(symptoms.widths(self.lesson.network), default=ROOMY) >= ROOMY

    def could_do_better(self) -> bool:
        return self.lesson.scores["accuracy"] < symptoms.NEARLY_ALL

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        settings = self.lesson.settings
        if "validation_loss" not in self.lesson.scores:
            return None
        if settings["hidden"] and settings["dropout"] < 0.5:
            remedy = remedies.start_again("Start again with dropout 0.5", dropout=0.5)
        else:
            epoch, _, _ = self.lesson.curve[self.lesson.curve[:, 2].argmin()]
            remedy = Remedy(f"Rewind to about epoch {epoch:,.0f}", lambda it: it.rewind(epoch))
        return "validation loss", remedy

    def sure_settings(self) -> dict[str, Any]:
        width = {} if self.is_roomy() else {"hidden": remedies.usual(self.lesson, "hidden")}
        return width | super().sure_settings()
