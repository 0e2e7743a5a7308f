"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any

import numpy as np

from geoapp.analysis import remedies
from geoapp.analysis.guide import (
    Guide,
    units,
)
from geoapp.analysis.naming import unit_names
from geoapp.analysis.remedies import Remedy
from geoapp.analysis.separability import Inseparable, verdict
from geoapp.data.expressions import truth_table
from geoapp.model.lesson import Lesson
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.network import Layer

from .designs import units_enough


class LogicGuide(Guide):
    patience = 2500
    plateau_patience = 10_000  # Two hidden layers commonly rest for 5,000 epochs, and then learn.
    examples = "rows"
    STEEP = 3.0  # Gentle units cancel on parity of four inputs or more, and leave no slope.

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson)
        self.table = truth_table(lesson.settings["expression"])
        self.hidden = lesson.sizes[1:-1]

    def proof(self) -> str | None:
        lesson, X = self.lesson, self.lesson.data.X
        if self.hidden or not isinstance(found := verdict(self.table), Inseparable):
            return None
        if lesson.criterion().is_met({"loss": 0.25 / len(X), "accuracy": 1 - 1 / len(X)}):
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
        if not self.hidden:
            return "no single unit gets every row of this function right"
        return (
            f"the simplest design found for this function has {units(self._enough)} in its "
            f"first layer, not {self.hidden[0]}"
        )

    def assurance(self) -> str | None:
        return None if self.hidden else "one unit can compute this function"

    def is_large_enough(self) -> bool:
        return self._enough <= (*self.hidden, 1)[0]

    def rests_on_the_way(self) -> bool:
        is_plain = len(self.hidden) <= 1 and len(self.table.variables) <= 2
        return self.is_large_enough() and not is_plain

    def settled_on(self) -> str:
        lesson, groups = self.lesson, dict[str | None, list[str]]()
        for part, name in unit_names(lesson)[: self.hidden[0]]:
            groups.setdefault(name, []).append(lesson.notation.name(part))
        if len(groups) > 3 or self.hidden[0] > 4:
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
        if self._enough == 1:
            return len(self.hidden) <= 1
        return not self._is_hard and len(self.hidden) == 1 and self.hidden[0] >= 2 * self._enough

    def sure_settings(self) -> dict[str, Any]:
        n_inputs = len(self.table.variables)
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
            lesson.take_help("fix", layers=[Layer(W, b - W.sum(axis=1) / 2), *later])

        return Remedy(button, fix)

    @property
    def _enough(self) -> int:
        return units_enough(self.table)

    @property
    def _is_hard(self) -> bool:
        return self._enough > 1 and len(self.table.variables) > 3
