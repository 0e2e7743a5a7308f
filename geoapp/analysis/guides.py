"""All that the diagnoses know of each lesson: its goal, its proofs and its cures."""

from typing import Any, ClassVar, cast

import numpy as np

from geoapp.analysis import limits, remedies, symptoms
from geoapp.analysis.designs import units_enough
from geoapp.analysis.guide import (
    ACCURACY,
    Goal,
    Guide,
    Need,
    line_proof,
    neighbours_accuracy,
    rounded_up,
    units,
    within_reach,
)
from geoapp.analysis.naming import unit_names
from geoapp.analysis.remedies import Remedy
from geoapp.analysis.separability import Inseparable, verdict
from geoapp.data.features import PLAIN
from geoapp.data.lab_data import LabData
from geoapp.data.points import Data
from geoapp.lessons import LabLesson, Lesson, LogicLesson, MixedLesson, RowLesson
from geoapp.lessons.lab import sample
from geoapp.lessons.logic import STOP_LOSS
from geoapp.lessons.weights import random_layer
from geoapp.nn.network import Layer

ABOVE_FLOOR = 0.02  # About a quarter of the gap at the start.
DISTANCE = 0.005
UNEXPLAINED = 0.1  # Of the targets' variance.
SMALL_LOSS = 0.001

MOSTLY_RIGHT = Goal(
    f"at least {ACCURACY:.0%} of the training points right",
    lambda scores: scores["accuracy"] >= ACCURACY,
)


class RowGuide(Guide):
    lesson: RowLesson
    NEEDS: ClassVar = {
        "blob": Need(2, 3, 6, encloses=True),
        "two_blobs": Need(2, 3, 12),
        "three_blobs": Need(3, 5, 12),
        "ring": Need(4, 6, 16),
        "spiral": Need(6, 12, 24),
    }

    def goal(self) -> Goal:
        """The classes overlap, so no network gets every point right."""
        return Goal(
            f"expected loss within {ABOVE_FLOOR} of the best possible",
            lambda scores: scores["expected_loss"] - scores["floor"] < ABOVE_FLOOR,
        )

    def need(self) -> Need:
        return self.NEEDS[self.lesson.dataset]

    def could_do_better(self) -> bool:
        """A network that fits its points better than the true rule does is not stuck."""
        return self.lesson.scores["loss"] >= self.lesson.scores["floor"]

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        """This lesson has no penalty, so a smaller network is all that there is to offer."""
        n = self.need().ample
        if self.lesson.hidden[0] <= max(n, self.lesson.param["hidden"].default[0]):
            return None
        return "expected loss", remedies.start_with(
            self.lesson, self.sure_settings() | {"hidden": (n,)}
        )

    def sure_settings(self) -> dict[str, Any]:
        # At the usual rate, that many units begin to fit the sample's noise before the end.
        gentler = {"learning_rate": 0.04} if self.lesson.dataset == "spiral" else {}
        return super().sure_settings() | gentler


class ColumnGuide(Guide):
    patience = plateau_patience = 500  # The loss is flat long before the weights have arrived.

    def goal(self) -> Goal:
        return Goal(
            f"every weight within {DISTANCE} of the least-squares solution",
            lambda scores: scores["distance"] < DISTANCE,
        )

    def assurance(self) -> str:
        return (
            "the loss is a bowl with a single minimum, and a weight is still "
            f"{self.lesson.scores['distance']:.2g} away from it"
        )


class MixedGuide(Guide):
    lesson: MixedLesson
    NEEDS: ClassVar = {
        "blobs": Need(0, 1, 1),
        "moons": Need(1, 2, 8),
        "quadrants": Need(1, 2, 8),
        "rings": Need(2, 3, 8, encloses=True),
        "spirals": Need(3, 6, 16),
    }

    def goal(self) -> Goal:
        return MOSTLY_RIGHT

    def need(self) -> Need | None:
        return None if self.lesson.paint else self.NEEDS[self.lesson.dataset]

    def proof(self) -> str | None:
        return line_proof(self.lesson, self._reachable)

    def could_do_better(self) -> bool:
        return self.lesson.scores["accuracy"] < self._reachable()

    def sure_settings(self) -> dict[str, Any]:
        return ({"hidden": (32,)} if self.lesson.paint else {}) | super().sure_settings()

    def _reachable(self) -> float:
        return within_reach(neighbours_accuracy(self.lesson.data), ACCURACY)


class LogicGuide(Guide):
    lesson: LogicLesson
    patience = 2500
    plateau_patience = 10_000  # Two hidden layers commonly rest for 5,000 epochs, and then learn.
    examples = "rows"
    STEEP = 3.0  # Gentle units cancel on parity of four inputs or more, and leave no slope.

    def goal(self) -> Goal:
        share = self.lesson.stop_accuracy
        rows = "every row" if share == 1 else f"{100 * share:g}% of rows"
        return Goal(f"loss below {STOP_LOSS} with {rows} right", self.lesson.meets_stop_rule)

    def proof(self) -> str | None:
        lesson, X = self.lesson, self.lesson.data.X
        if lesson.hidden or not isinstance(found := verdict(lesson.table), Inseparable):
            return None
        if lesson.meets_stop_rule({"loss": 0.25 / len(X), "accuracy": 1 - 1 / len(X)}):
            return None  # The proof shows only one wrong row, and the stop rule forgives that.
        true, false = (
            " + ".join(f"({','.join(f'{x:.0f}' for x in X[k])})" for k in rows)
            for rows in (found.true_rows, found.false_rows)
        )
        return (
            "with no hidden layer, one weighted sum must part the rows, but the true rows "
            f"{true} add up to the false rows {false}"
        )

    def shortage(self) -> str | None:
        if self.is_large_enough():
            return None
        if not self.lesson.hidden:
            return "no single unit gets every row of this function right"
        return (
            f"the simplest design found for this function has {units(self._enough)} in its "
            f"first layer, not {self.lesson.hidden[0]}"
        )

    def assurance(self) -> str | None:
        return None if self.lesson.hidden else "one unit can compute this function"

    def is_large_enough(self) -> bool:
        return self._enough <= (*self.lesson.hidden, 1)[0]

    def rests_on_the_way(self) -> bool:
        is_plain = len(self.lesson.hidden) <= 1 and len(self.lesson.table.variables) <= 2
        return self.is_large_enough() and not is_plain

    def settled_on(self) -> str:
        lesson, groups = self.lesson, dict[str | None, list[str]]()
        for part, name in unit_names(lesson)[: lesson.hidden[0]]:
            groups.setdefault(name, []).append(lesson.notation.name(part))
        if len(groups) > 3 or lesson.hidden[0] > 4:
            return super().settled_on()
        undecided = groups.pop(None, [])
        clauses = [f"{remedies.listed(who)} settled on “{name}”" for name, who in groups.items()]
        if undecided:
            clauses.append(f"{remedies.listed(undecided)} stayed undecided")
        errors = np.abs(lesson.network(lesson.data.X) - lesson.data.T)
        unsure = int((errors > 0.25).sum())
        left = f", which leaves {unsure} of the {len(errors)} rows wrong or in doubt"
        return remedies.listed(clauses) + left * (unsure > 0)

    def is_roomy(self) -> bool:
        hidden = self.lesson.hidden
        if self._enough == 1:
            return len(hidden) <= 1
        return not self._is_hard and len(hidden) == 1 and hidden[0] >= 2 * self._enough

    def sure_settings(self) -> dict[str, Any]:
        n_inputs = len(self.lesson.table.variables)
        if self._is_hard:
            hidden = (12, 12) if n_inputs > 6 else (12,)
            return {"hidden": hidden, "loss": "cross_entropy", "learning_rate": 0.1}
        size = {} if self.is_roomy() else {"hidden": (max(4, 2 * self._enough),)}
        # Squared error all but ignores a lone true row among hundreds.
        return size | ({"loss": "cross_entropy"} if n_inputs > 3 else {}) | super().sure_settings()

    def sure_start(self) -> Remedy:
        if not self._is_hard:
            return super().sure_start()
        button, start = remedies.start_with(self.lesson, self.sure_settings(), "steep units")

        def fix(lesson: Lesson) -> None:
            start(lesson)
            first, *later = lesson.layers
            W, b = random_layer(lesson.seed, 0, first.W.shape, W=self.STEEP, b=1)
            # Each unit's boundary passes near the middle of the rows.
            lesson.change(layers=[Layer(W, b - W.sum(axis=1) / 2), *later])

        return Remedy(button, fix)

    @property
    def _enough(self) -> int:
        return units_enough(self.lesson.table)

    @property
    def _is_hard(self) -> bool:
        return self._enough > 1 and len(self.lesson.table.variables) > 3


class BackpropGuide(Guide):
    def goal(self) -> Goal:
        return Goal(f"loss below {SMALL_LOSS}", lambda scores: scores["loss"] < SMALL_LOSS)

    def assurance(self) -> str:
        return "the output weights alone can fit a single example"

    def sure_settings(self) -> dict[str, Any]:
        return {"learning_rate": 5.0}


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

    def goal(self) -> Goal:
        if self.lesson.data.source.classes:
            return MOSTLY_RIGHT
        limit = UNEXPLAINED * self._loss_of_mean()
        return Goal(
            f"{1 - UNEXPLAINED:.0%} of the training targets' variance explained",
            lambda scores: scores["loss"] <= limit,
        )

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
        return scores["loss"] > (1 - self._reachable()) * self._loss_of_mean()

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        lesson = self.lesson
        if len(lesson.data.test.X) < self.MIN_TEST_POINTS:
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
        return "test loss", remedy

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
        """Or unknown, as a table is."""
        need = self.need()
        return need is None or need.ample >= self.WIDE["hidden"][0]

    def _loss_of_mean(self) -> float:
        T = self.lesson.data.T
        return 0.5 * float(T[sample(len(T))].var())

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


GUIDES: dict[str, type[Guide]] = {
    "rows": RowGuide,
    "columns": ColumnGuide,
    "mixed": MixedGuide,
    "logic": LogicGuide,
    "backprop": BackpropGuide,
    "lab": LabGuide,
}


def guide_of(lesson: Lesson) -> Guide:
    return GUIDES[lesson.slug](lesson)
