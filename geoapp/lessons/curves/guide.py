"""What the diagnoses know of this lesson."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy

AMPLE_UNITS, AMPLE_POINTS = 32, 100


class CurveGuide(Guide):
    patience = plateau_patience = 1000

    def could_do_better(self) -> bool:
        """Return whether the loss is above the goal, which is a little over what noise allows.

        A fit that is nearly as close to its points as the target is, is not stuck.
        """
        return bool(self.lesson.criterion().bounds[0].below < self.lesson.scores["loss"])

    def shortage(self) -> str | None:
        if self.lesson.settings["activation"] == "linear":
            return "linear units add up to one straight line"
        return None

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        if self.lesson.settings["points"] >= AMPLE_POINTS:
            return None
        button = f"Start again with {AMPLE_POINTS} points"
        return "test loss", remedies.start_again(button, points=AMPLE_POINTS)

    def is_roomy(self) -> bool:
        return self.lesson.settings["hidden"][0] >= AMPLE_UNITS

    def sure_settings(self) -> dict[str, Any]:
        wider = {} if self.is_roomy() else {"hidden": (AMPLE_UNITS,)}
        return super().sure_settings() | wider | {"activation": "tanh", "init": "random"}
