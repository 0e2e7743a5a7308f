"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any

import numpy as np

from geoapp.analysis.guide import Guide
from geoapp.nn.activations import LINEAR

from .maps import ROUNDING, TARGETS


class MatrixGuide(Guide):
    examples = "pairs"

    def proof(self) -> str | None:
        if not self.lesson.epoch:  # Until then, an activation is only there to be looked at.
            return None
        if self._held_layer_loses_too_much():
            return "W₁ is held, and it has lost a direction that no W₂ can bring back"
        output, T = self.lesson.network.architecture.output, self.lesson.data.T
        values = output.apply(np.linspace(-50, 50, 1001))
        beyond = T - T.clip(values.min(), values.max())
        if self.lesson.criterion().is_met({"loss": 0.5 * (beyond**2).sum(axis=1).mean()}):
            return None
        return f"some targets lie where {output.label} sends no point"

    def assurance(self) -> str | None:
        if self._trains_one_matrix_of_two():
            return "with W₁ held, the loss of W₂ is a bowl"
        if self.lesson.network.architecture.activations != (LINEAR,):
            return None
        return "the loss of one matrix is a bowl, with the target at its bottom"

    def sure_settings(self) -> dict[str, Any]:
        return super().sure_settings() | {"activation": "linear", "second_layer": False}

    def _trains_one_matrix_of_two(self) -> bool:
        settings = self.lesson.settings
        is_held = settings["second_layer"] and settings["hold_first"]
        return bool(is_held and settings["activation"] == "linear")

    def _held_layer_loses_too_much(self) -> bool:
        """Return whether the held W₁ sends to zero a direction that the target needs."""
        if not self._trains_one_matrix_of_two():
            return False
        W, wanted = self.lesson.layers[0].W, TARGETS[self.lesson.settings["target"]].W
        lost = wanted - wanted @ np.linalg.pinv(W, ROUNDING) @ W
        return not self.lesson.criterion().is_met({"loss": 0.5 * (lost**2).sum()})
