"""What the diagnoses know of depth: signals that vanish or explode, and layers that die."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from geoapp.analysis import remedies
from geoapp.analysis.guide import Guide, units
from geoapp.analysis.symptoms import Units
from geoapp.arrays import Array
from geoapp.model.reports import scientific
from geoapp.nn.network import Trace

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson

    from .signals import Signals
    from .stack import Design

FAR = 1e4  # A signal that grows or shrinks by this factor on its way has exploded or vanished.
UNLEARNED = 0.8 * math.log(2)  # A loss that is hardly better than answering ½ everywhere.
FEWEST, MOST_PLAIN = 4, 12  # With so many plain layers, nearly every seed learns the spirals.
NARROW = 6  # With fewer units in a layer, few seeds do.
STEADY = ("relu", "leaky_relu", "gelu")  # The activations that suit the usual gain.


class DepthGuide(Guide):
    patience, plateau_patience, rough_start = 100, 200, 150

    def __init__(self, lesson: "Lesson") -> None:
        super().__init__(lesson)
        self.design: Design = lesson.design  # type: ignore[attr-defined]

    @property
    def signals(self) -> "Signals":
        return self.lesson.signals  # type: ignore[attr-defined, no-any-return]

    def proof(self) -> str | None:
        if self.design.activation == "linear" and self.design.normalization != "layer":
            return "with a linear activation, all the layers together draw one straight line"
        return None

    def fault(self) -> tuple[str, str] | None:
        lesson, design = self.lesson, self.design
        if lesson.scores["loss"] < UNLEARNED or lesson.criterion().is_met(lesson.scores):
            return None
        if found := self._dead_layer() or self._lost_signal():
            return found
        if lesson.epoch >= self.patience and design.depth > MOST_PLAIN and not design.residual:
            return "deep", (
                f"The network is too deep: after {lesson.epoch:,} epochs, {design.depth} layers "
                "with no direct path have learned next to nothing."
            )
        return None

    def _dead_layer(self) -> tuple[str, str] | None:
        """Diagnose a layer that passes nothing on. A residual path goes round all but the last."""
        depth, signals = self.design.depth, self.signals
        for layer in range(depth if self.design.residual else 1, depth + 1):
            if not signals.forward[layer] and signals.dead(layer).all():
                return "dead", (
                    f"Layer {layer} is dead: its units give 0 on every point, so no signal gets "
                    "past it, and no δ comes back."
                )
        return None

    def _lost_signal(self) -> tuple[str, str] | None:
        forward, backward, depth = self.signals.forward, self.signals.backward, self.design.depth
        for what, start, end, where in (
            ("activations", forward[0], forward[-1], f"at the inputs to {{}} in layer {depth}"),
            ("δs", backward[-1], backward[0], "at the output to {} in layer 1"),
        ):
            way = f"from {scientific(start)} {where.format(scientific(end))}"
            if end * FAR < start:
                return "vanishing", f"The signal vanishes: the {what} shrink {way}."
            if end > start * FAR:
                return "exploding", f"The signal explodes: the {what} grow {way}."
        return None

    def dead_units(self, trace: Trace) -> Units | None:
        return self._worst_layer(self.signals.dead)

    def saturated_units(self, trace: Trace) -> Units | None:
        return self._worst_layer(self.signals.saturated)

    def _worst_layer(self, marks: Callable[[int], Array]) -> Units | None:
        """Count the marked units of the layer that has most, if few others are left there."""
        counts = [int(marks(layer).sum()) for layer in range(1, self.design.depth + 1)]
        most, width = max(counts), self.design.width
        return Units(counts.index(most) + 1, most, width) if 4 * most >= 3 * width else None

    def shortage(self) -> str | None:
        if self.design.width < NARROW:
            return f"each layer has only {units(self.design.width)}"
        return "one layer makes too few folds for two spirals" if self.design.depth == 1 else None

    def is_roomy(self) -> bool:
        """Return False: weights that fail here are past saving, so each remedy starts again."""
        return False

    def sure_settings(self) -> dict[str, Any]:
        design = self.design
        settings = {name: remedies.usual(self.lesson, name) for name in ("gain", "batch_size")}
        settings["depth"] = max(design.depth, FEWEST)
        settings["width"] = max(design.width, remedies.usual(self.lesson, "width"))
        if design.activation not in STEADY:
            settings["activation"] = "relu"
        if design.depth > MOST_PLAIN or design.normalization != "none" or design.residual:
            settings |= {"normalization": "layer", "residual": True}
        return settings | super().sure_settings()
