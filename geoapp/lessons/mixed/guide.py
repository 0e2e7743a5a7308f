"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any, ClassVar

from geoapp.analysis.guide import Guide, Need, line_proof, within_reach
from geoapp.analysis.limits import neighbours_score, remembered
from geoapp.data.points import Data
from geoapp.model.criterion import ACCURACY


@remembered
def neighbours_accuracy(data: Data) -> float:
    return neighbours_score(data.X, data.T, is_classes=True)


class MixedGuide(Guide):
    NEEDS: ClassVar = {
        "blobs": Need(0, 1, 1),
        "moons": Need(1, 2, 8),
        "quadrants": Need(1, 2, 8),
        "rings": Need(2, 3, 8, encloses=True),
        "spirals": Need(3, 6, 16),
    }

    def need(self) -> Need | None:
        return None if self.lesson.own["paint"] else self.NEEDS[self.lesson.settings["dataset"]]

    def proof(self) -> str | None:
        return line_proof(self.lesson, self._reachable)

    def could_do_better(self) -> bool:
        return self.lesson.scores["accuracy"] < self._reachable()

    def sure_settings(self) -> dict[str, Any]:
        return ({"hidden": (32,)} if self.lesson.own["paint"] else {}) | super().sure_settings()

    def _reachable(self) -> float:
        return within_reach(neighbours_accuracy(self.lesson.data), ACCURACY)
