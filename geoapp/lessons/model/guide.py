"""The diagnoses of a run whose loop, optimiser and rate are unknown: only its weights were seen."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from geoapp.analysis import symptoms
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy
from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.model.reports import amount_text, score_text
from geoapp.nn.network import Network

from .layers import n_rows, row_part

if TYPE_CHECKING:
    from .lesson import ModelLesson

TREND = 6  # Epochs, before anything is said about the curve.
MOSTLY = 0.8  # A model that meets its goal is told of dead units only from this share on.
LARGE_INPUT = 20  # Usual starting weights expect inputs of about 1.
GROWN, BARELY_MOVED = 5, 0.02  # Of the size that the weights began with.
LOWER_RATE = "Train again from new weights, with a tenth of the learning rate."
NOTHING_TO_PRESS = Remedy("", lambda lesson: None)


class Fault(NamedTuple):
    kind: str
    sentence: str
    remedy: Remedy = NOTHING_TO_PRESS


class ModelGuide(Guide):
    knows_recipe = False
    lesson: "ModelLesson"

    def fault(self) -> tuple[str, str] | None:
        return self._fault[:2] if self._fault else None

    def sure_start(self) -> Remedy:
        return self._fault.remedy if self._fault else super().sure_start()

    @cached_property
    def _fault(self) -> Fault | None:
        if not (self.lesson.examples or self.lesson.epoch):
            return None
        return self._diverged() or self._without_slope() or self._in_the_curve()

    @property
    def _is_met(self) -> bool:
        return bool(self.lesson.criterion().is_met(self.lesson.scores))

    @cached_property
    def _inputs(self) -> Array:
        X = self.lesson.data.X
        return X[sample(len(X), min(symptoms.SAMPLE, self.lesson.sample_size))]

    @property
    def _first(self) -> Network:
        """The earliest weights that are known. A file holds only the latest."""
        return self.lesson.timeline.runs[0].progress.network

    def _advice(self, otherwise: str) -> str:
        """Return what to change. Large inputs make every step long, so they come first."""
        if (largest := float(abs(self._inputs).max())) > LARGE_INPUT:
            return (
                f"The inputs reach {amount_text(largest)}: scale them to about 1, and train again."
            )
        return otherwise

    def _rewind(self, column: int) -> Remedy:
        """Return a remedy that goes back to the recorded epoch with a curve's lowest loss."""
        curve, epochs = self.lesson.curve, [run.time for run in self.lesson.timeline.runs]
        best = epochs[np.interp(epochs, curve[:, 0], curve[:, column]).argmin()]
        if best == epochs[-1]:
            return NOTHING_TO_PRESS
        return Remedy(f"Rewind to epoch {best:,.0f}", lambda lesson: lesson.rewind(best))

    def _diverged(self) -> Fault | None:
        if self.lesson.status != "diverged":
            return None
        words = "The weights blew up, as they do when the learning rate is too high."
        return Fault("rate", f"{words} {self._advice(LOWER_RATE)}")

    def _stuck_units(self, network: Network) -> list[tuple[float, str, int, Array]]:
        """Return each layer's rows that have no slope: their share, kind, layer and marks."""
        architecture, (Z, A), found = network.architecture, network.forward(self._inputs), []
        for k, bend in enumerate(architecture.activations[:-1], start=1):
            n = n_rows(architecture, k)
            if (
                A[k].shape[1] % n == 0
                and symptoms.is_dead(bend, -np.ones((1, 1)), bend.apply(-np.ones((1, 1)))).all()
            ):
                marks = ~A[k].any(axis=0).reshape(n, -1).any(axis=1)
                found.append((float(marks.mean()), "dead", k, marks))
            elif Z[k - 1].shape[1] == n:
                marks = symptoms.is_saturated(bend, Z[k - 1], bend.apply(Z[k - 1]))
                found.append((float(marks.mean()) * (not self._is_met), "saturated", k, marks))
        return found

    def _without_slope(self) -> Fault | None:
        lesson, found = self.lesson, self._stuck_units(self.lesson.network)
        place = max(range(len(found)), key=lambda k: found[k][0], default=None)
        if place is None or found[place][0] < (MOSTLY if self._is_met else 0.5):
            return None
        share, kind, layer, marks = found[place]
        noun = "units" if lesson.sizes[layer] == len(marks) else "filters"
        count = f"{marks.sum():,} of the {len(marks):,} {noun} in layer {layer}"
        are = "is" if marks.sum() == 1 else "are"
        tried = f"{len(self._inputs):,} training {lesson.noun}"
        part = row_part(lesson.architecture, layer, int(marks.argmax()))
        show = Remedy("Show one", lambda lesson: lesson.change(selection=part))
        if kind == "saturated":
            words = f"{count} {are} saturated, with almost no slope on most of {tried}."
            advice = "Try a lower learning rate, or ReLU."
        else:
            words = f"{count} {are} dead, with 0 and no slope to learn from on all of {tried}."
            advice = "Try a lower learning rate, or a leaky ReLU."
        if self._stuck_units(self._first)[place][0] < share / 2:
            advice = f"Training did that, so its learning rate is probably too high. {LOWER_RATE}"
        return Fault(kind, f"{words} {self._advice(advice)}", show)

    def _in_the_curve(self) -> Fault | None:
        lesson, curve = self.lesson, self.lesson.curve
        losses, theta = curve[:, 1], self._first.theta
        if len(curve) < 3:
            return None
        first, now = (score_text("loss", loss) for loss in losses[[0, -1]])
        if np.ptp(losses) == 0 and not self._is_met:
            return Fault(
                "slow",
                f"The loss has not changed in {lesson.epoch:,} epochs. Does your loop call "
                "backward() and then step(), on an optimiser of this model’s parameters?",
            )
        too_high = f"as it does when the learning rate is too high. {self._advice(LOWER_RATE)}"
        if losses[-2:].min() > 1.2 * losses[0] and not self._is_met:
            return Fault(
                "rate", f"The loss has risen from {first} to {now}, {too_high}", self._rewind(1)
            )
        if len(curve) < TREND:
            return None
        recent = losses[-max(TREND - 1, len(losses) // 2) :]
        if symptoms.bounces(recent, min(losses[0], 3 * np.median(recent) + 0.5 * losses[0])):
            low, high = (score_text("loss", loss) for loss in (recent.min(), recent.max()))
            words = f"The loss jumps about between {low} and {high}, {too_high}"
            return Fault("rate", words, self._rewind(1))
        if (
            len(lesson.data.test.X)
            and (best := symptoms.turning_point(curve, losses[0])) is not None
        ):
            return Fault(
                "overfitting",
                f"Since about epoch {best[0]:,.0f} the test loss has risen while the training loss "
                "fell, which is the mark of overfitting. Stop sooner, or add dropout.",
                self._rewind(2),
            )
        if self._is_met or losses[-1] < 0.9 * losses[0] or not symptoms.is_blank(lesson):
            return None
        moved = np.linalg.norm(lesson.network.theta - theta) / (np.linalg.norm(theta) or 1)
        words = f"In {lesson.epoch:,} epochs the loss has only gone from {first} to {now}"
        if moved > GROWN:
            words += f", though the weights have grown {moved:,.0f}-fold: the rate is too high."
            return Fault("rate", f"{words} {self._advice(LOWER_RATE)}")
        if 0 < moved < BARELY_MOVED:
            advice = "Try ten times the learning rate, or Adam."
            return Fault("slow", f"{words}, and the weights have hardly moved. {advice}")
        advice = "Check that each label belongs to its row of X, and try Adam at a rate of 0.001."
        return Fault("slow", f"{words}. {self._advice(advice)}")
