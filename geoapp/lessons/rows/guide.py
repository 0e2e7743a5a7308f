"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any, ClassVar

from geoapp.analysis import remedies
from geoapp.analysis.guide import (
    Guide,
    Need,
)
from geoapp.analysis.remedies import Remedy


class RowGuide(Guide):
    NEEDS: ClassVar = {
        "blob": Need(2, 3, 6, encloses=True),
        "two_blobs": Need(2, 3, 12),
        "three_blobs": Need(3, 5, 12),
        "ring": Need(4, 6, 16),
        "spiral": Need(6, 12, 24),
    }

    def need(self) -> Need:
        return self.NEEDS[self.lesson.settings["dataset"]]

    def could_do_better(self) -> bool:
        """Return False, as not stuck, if the network fits its points better than the true rule."""
        return self.lesson.scores["loss"] >= self.lesson.scores["floor"]

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        """Return the expected loss's name and a smaller network to try, if this one is large.

        A smaller network has less room to fit the luck of the sample.
        """
        n = self.need().ample
        if self.lesson.settings["hidden"][0] <= max(n, self.lesson.param["hidden"].default[0]):
            return None
        return "expected loss", remedies.start_with(
            self.lesson, self.sure_settings() | {"hidden": (n,)}
        )

    def sure_settings(self) -> dict[str, Any]:
        # At the usual rate, that many units begin to fit the sample's noise before the end.
        gentler = {"learning_rate": 0.04} if self.lesson.settings["dataset"] == "spiral" else {}
        return super().sure_settings() | gentler | {"regularization_rate": 0.0}
