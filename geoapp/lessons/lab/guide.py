"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np

from geoapp.analysis import limits, remedies, symptoms
from geoapp.analysis.guide import (
    Guide,
    Need,
    line_proof,
    rounded_up,
    within_reach,
)
from geoapp.analysis.remedies import Remedy
from geoapp.data.features import PLAIN
from geoapp.data.points import Data
from geoapp.data.sampling import sample
from geoapp.model.criterion import ACCURACY

from .data import UNEXPLAINED, LabData

if TYPE_CHECKING:
    from .lesson import LabLesson


class LabGuide(Guide):
    lesson: LabLesson
    # For the plain features, and an activation that only rises.
    NEEDS: ClassVar = {
        "circle": Need(2, 3, 4, encloses=True),
        "xor": Need(1, 4, 8),
        "gauss": Need(-1, 0, 0),
        "reg-plane": Need(-1, 0, 0),
        "blobs": Need(-1, 0, 0),
        "pinwheel": Need(1, 4, 16),
        "spiral": Need(6, 16, 16),
        "reg-gauss": Need(4, 16, 16),
    }
    WIDE: ClassVar[dict[str, Any]] = {
        "hidden": (16, 16),
        "optimizer": "adam",
        "learning_rate": 0.003,
    }
    MIN_TEST_POINTS = 20
    MILD_PENALTY = 0.01
    LARGE = 10  # A table with numbers past this is on another scale than the starting weights.

    def need(self) -> Need | None:
        lesson = self.lesson
        is_known = not (lesson.table or lesson.paint) and lesson.features == PLAIN
        return self.NEEDS[lesson.dataset] if is_known else None

    def proof(self) -> str | None:
        lesson = self.lesson
        if len(lesson.frozen) == len(lesson.layers) and self.could_do_better():
            return "every layer is frozen, so training cannot change a single weight"
        if lesson.data.source.classes:
            return line_proof(lesson, self._reachable)
        why = symptoms.why_linear(lesson.network)
        if why and (ceiling := limits.most_explained_by_planes(lesson.data)) < self._reachable():
            return (
                f"{why} the output is linear in the inputs, and even least squares "
                f"explains only {rounded_up(ceiling)} of the targets' variance"
            )
        return None

    def shortage(self) -> str | None:
        lesson, need = self.lesson, self.need()
        if not set(PLAIN) <= set(lesson.features) and self._features_lose_too_much():
            return "points that look alike through these features have different targets"
        if (why := symptoms.why_linear(lesson.network)) and not (need and need.enough == 0):
            return f"{why} it is linear in its inputs"
        return super().shortage() if symptoms.only_rises(lesson.network) else None

    def is_large_enough(self) -> bool:
        widths = symptoms.widths(self.lesson.network)
        is_measured = self.lesson.activation == "tanh" and not self.lesson.noise
        is_deep_enough = len(widths) >= 2 or not self._is_hard()
        return is_measured and is_deep_enough and super().is_large_enough() and min(widths) > 1

    def could_do_better(self) -> bool:
        scores = self.lesson.scores
        if "accuracy" in scores:
            return scores["accuracy"] < self._reachable()
        return scores["loss"] > (1 - self._reachable()) * self.lesson.data.loss_of_mean

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        lesson = self.lesson
        score = lesson.curves[1]
        if len(lesson.data.parts[score.removesuffix("loss")].X) < self.MIN_TEST_POINTS:
            return None
        # Momentum and Adam lengthen the gradient's step, but not the penalty's.
        rate = self.MILD_PENALTY * (1 if lesson.optimizer == "sgd" else 10)
        if lesson.regularization == "none" or lesson.regularization_rate < rate / 2:
            button = f"Use an L2 penalty of {rate:g}"
            remedy = remedies.change(button, regularization="l2", regularization_rate=rate)
        else:
            rate = min(
                3 * lesson.regularization_rate, lesson.param["regularization_rate"].bounds[1]
            )
            remedy = remedies.change(
                f"Raise the penalty rate to {rate:g}", regularization_rate=rate
            )
        return score.replace("_", " "), remedy

    def is_roomy(self) -> bool:
        need, hidden = self.need(), self.lesson.hidden
        if need is None:
            return True
        if len(hidden) > 2 or min(hidden, default=2) < 2 or self._is_hard():
            return False
        is_linear = symptoms.why_linear(self.lesson.network)
        return need.ample == 0 or (not is_linear and hidden[0] >= need.ample)

    def sure_settings(self) -> dict[str, Any]:
        lesson = self.lesson
        if self._is_hard():
            settings = dict(self.WIDE)
        else:
            settings = super().sure_settings() | ({} if self.is_roomy() else {"hidden": (8,)})
        if lesson.activation not in ("tanh", "leaky_relu") and settings.get(
            "hidden", lesson.hidden
        ):
            settings["activation"] = "tanh"
        if lesson.init == "zero":
            settings["init"] = "uniform"
        if not set(PLAIN) <= set(lesson.features):
            settings["features"] = (*PLAIN, *lesson.features)
        if lesson.batch_size > max(10, len(lesson.data.X) / 25):
            settings["batch_size"] = 10
        if lesson.make_recipe().penalty:
            settings["regularization_rate"] = 0.0
        if lesson.dropout:
            settings["dropout"] = 0.0
        if lesson.schedule != "constant":
            settings["schedule"] = "constant"
        return (
            settings | {"frozen": (), "off": ()} | ({"standardize": True} if lesson.table else {})
        )

    def rescale(self) -> Remedy | None:
        if not self.lesson.table or self.lesson.standardize:
            return None
        X, T = self.lesson.data.X, self.lesson.data.T
        rows = sample(len(X))
        if max(np.abs(X[rows]).max(), np.abs(T[rows]).max()) <= self.LARGE:
            return None
        return remedies.change("Standardise the table", standardize=True)

    def _is_hard(self) -> bool:
        """Return whether the data need a wide network.

        Data whose need is unknown, such as a table, count as hard.
        """
        need = self.need()
        return need is None or need.ample >= self.WIDE["hidden"][0]

    def _reachable(self) -> float:
        data = self.lesson.data
        goal = ACCURACY if data.source.classes else 1 - UNEXPLAINED
        return within_reach(self._on_points(data), goal)

    def _features_lose_too_much(self) -> bool:
        return self._on_features(self.lesson.data) < self._reachable() - 0.1

    @staticmethod
    @limits.remembered
    def _on_points(data: Data) -> float:
        source = cast(LabData, data).source
        return limits.neighbours_score(source.train.inputs, data.T, bool(source.classes))

    @staticmethod
    @limits.remembered
    def _on_features(data: Data) -> float:
        return limits.neighbours_score(data.X, data.T, bool(cast(LabData, data).source.classes))
