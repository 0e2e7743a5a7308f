"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any

import numpy as np

from geoapp.analysis.guide import Guide
from geoapp.nn.activations import LINEAR


class MatrixGuide(Guide):
    examples = "pairs"

    def proof(self) -> str | None:
        if not self.lesson.epoch:  # Until then, an activation is only there to be looked at.
            return None
        output, T = self.lesson.network.architecture.output, self.lesson.data.T
        values = output.apply(np.linspace(-50, 50, 1001))
        beyond = T - T.clip(values.min(), values.max())
        if self.lesson.criterion().is_met({"loss": 0.5 * (beyond**2).sum(axis=1).mean()}):
            return None
        return f"some targets lie where {output.label} sends no point"

    def assurance(self) -> str | None:
        if self.lesson.network.architecture.activations != (LINEAR,):
            return None
        return "the loss of one matrix is a bowl, with the target at its bottom"

    def sure_settings(self) -> dict[str, Any]:
        return super().sure_settings() | {"activation": "linear", "second_layer": False}
