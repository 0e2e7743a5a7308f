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
from geoapp.nn.activations import Activation
from geoapp.nn.network import Network

from .layers import n_rows, row_part

if TYPE_CHECKING:
    from .lesson import ModelLesson

TREND = 6  # Points of the curve, before anything is said about its shape.
MOSTLY = 0.8  # Healthy runs lose many units too, so only a stalled one is told of fewer.
LARGE_INPUT = 20  # Usual starting weights expect inputs of about 1.
RISEN, LEAPT = 1.2, 2  # Times the first loss.
GROWN, BARELY_MOVED = 5, 0.05  # Times the size that the weights began with.
LOWER_RATE = "Train a new model at a tenth of that rate."
NOTHING_TO_PRESS = Remedy("", lambda lesson: None)


class Fault(NamedTuple):
    kind: str
    sentence: str
    remedy: Remedy = NOTHING_TO_PRESS


class FlatRows(NamedTuple):
    """The rows of one layer that have no slope to learn from."""

    layer: int
    kind: str  # "dead" or "saturated".
    marks: Array

    @property
    def share(self) -> float:
        return float(self.marks.mean())


def flat_rows(network: Network, X: Array) -> list[FlatRows]:
    """Mark each hidden layer's flat rows. A filter is dead if its whole map is always 0."""
    architecture, (Z, A), found = network.architecture, network.forward(X), []
    for k, bend in enumerate(architecture.activations[:-1], start=1):
        n, z = n_rows(architecture, k), Z[k - 1]
        if _can_die(bend) and A[k].shape[1] % n == 0:
            found.append(FlatRows(k, "dead", abs(A[k]).reshape(len(X), n, -1).max((0, 2)) == 0))
        elif z.shape[1] == n:
            found.append(FlatRows(k, "saturated", symptoms.is_saturated(bend, z, bend.apply(z))))
    return found


def _can_die(bend: Activation) -> bool:
    z = -np.ones((1, 1))
    return bool(symptoms.is_dead(bend, z, bend.apply(z)).all())


class ModelGuide(Guide):
    """A guide that judges a model that was brought in. A built-in one gets the usual diagnoses."""

    patience = plateau_patience = 100
    lesson: "ModelLesson"

    def knows_recipe(self) -> bool:
        return not self.lesson.examples

    def could_do_better(self) -> bool:
        return not self._is_met

    def fault(self) -> tuple[str, str] | None:
        return self._fault[:2] if self._fault else None

    def sure_start(self) -> Remedy:
        return self._fault.remedy if self._fault else super().sure_start()

    @cached_property
    def _fault(self) -> Fault | None:
        if self.knows_recipe():
            return None
        if self.lesson.status == "diverged":
            return self._too_high("The weights blew up")
        found = self._without_slope()
        if found or len(self.lesson.curve) < 3:
            return found
        found = self._unmoved() or self._risen()
        if found or len(self.lesson.curve) < TREND:
            return found
        return self._bouncing() or self._overfitting() or self._blank()

    # What was measured --------------------------------------------------------------------------

    @property
    def _is_met(self) -> bool:
        return bool(self.lesson.criterion().is_met(self.lesson.scores))

    @property
    def _has_stalled(self) -> bool:
        if self._is_met or len(self._losses) < TREND:
            return False
        return symptoms.fall(self._losses[len(self._losses) // 2 :]) < symptoms.HEADWAY / 2

    @property
    def _losses(self) -> Array:
        return self.lesson.curve[:, 1]

    @cached_property
    def _inputs(self) -> Array:
        X = self.lesson.data.X
        return X[sample(len(X), min(symptoms.SAMPLE, self.lesson.sample_size))]

    @property
    def _first(self) -> Network:
        """The earliest weights that are known."""
        return self.lesson.timeline.runs[0].progress.network

    # Each fault ---------------------------------------------------------------------------------

    def _without_slope(self) -> Fault | None:
        lesson, now = self.lesson, flat_rows(self.lesson.network, self._inputs)
        # Units also saturate in a healthy run, as they sharpen a boundary that is in place.
        is_healthy = self._is_met or self._losses[-1] < self._losses[0] / 2
        counted = [rows for rows in now if rows.kind == "dead" or not is_healthy]
        worst = max(counted, key=lambda rows: rows.share, default=None)
        if worst is None or worst.share < (0.5 if self._has_stalled else MOSTLY):
            return None
        layer, kind, marks = worst
        noun = "units" if lesson.sizes[layer] == len(marks) else "filters"
        tried = f"{len(self._inputs):,} training {lesson.noun}"
        words = (
            f"{marks.sum():,} of the {len(marks):,} {noun} in layer {layer} "
            f"{'is' if marks.sum() == 1 else 'are'} {kind}, "
        )
        if kind == "dead":
            words += f"giving 0 on all of {tried}, with no slope to learn from."
        else:
            words += f"with almost no slope to learn from on most of {tried}."
        advice = f"Try a lower learning rate, or a{' leaky' * (kind == 'dead')} ReLU."
        first = next(rows for rows in flat_rows(self._first, self._inputs) if rows.layer == layer)
        if first.share < worst.share / 2 or self._losses.max() > LEAPT * self._losses[0]:
            advice = f"Your learning rate is probably too high. {LOWER_RATE}"
        part = row_part(lesson.architecture, layer, int(marks.argmax()))
        show = Remedy("Show one", lambda lesson: lesson.change(selection=part))
        return Fault(kind, f"{words} {self._scaling() or advice}", show)

    def _unmoved(self) -> Fault | None:
        if np.ptp(self._losses) or self._is_met:
            return None
        return Fault(
            "slow",
            f"The loss has not changed in {self.lesson.epoch:,} epochs. Does your loop call "
            "backward() and then step(), on an optimiser of this model’s parameters?",
        )

    def _risen(self) -> Fault | None:
        if self._losses[-2:].min() <= RISEN * self._losses[0] or self._is_met:
            return None
        return self._too_high(f"The loss has risen {self._from_to()}")

    def _bouncing(self) -> Fault | None:
        recent = self._losses[-max(TREND - 1, len(self._losses) // 2) :]
        if not symptoms.bounces(recent, self._losses[0]):
            return None
        low, high = (score_text("loss", loss) for loss in (recent.min(), recent.max()))
        return self._too_high(f"The loss jumps about between {low} and {high}")

    def _overfitting(self) -> Fault | None:
        best = symptoms.turning_point(self.lesson.curve, self._losses[0])
        if best is None or not len(self.lesson.data.test.X):
            return None
        return Fault(
            "overfitting",
            f"Since about epoch {best[0]:,.0f} the test loss has risen while the training loss "
            "fell, which is the mark of overfitting. Stop sooner, or add dropout.",
            self._rewind(column=2),
        )

    def _blank(self) -> Fault | None:
        """Diagnose a model that has learned next to nothing, by how far its weights have gone."""
        lesson, start = self.lesson, self._first.theta
        if (
            self._is_met
            or self._losses[-1] < 0.9 * self._losses[0]
            or not symptoms.is_blank(lesson)
        ):
            return None
        moved = np.linalg.norm(lesson.network.theta - start) / (np.linalg.norm(start) or 1)
        words = f"In {lesson.epoch:,} epochs the loss has only gone {self._from_to()}"
        if moved > GROWN:
            return self._too_high(f"{words}, while the weights grew {moved:,.0f}-fold")
        if 0 < moved < BARELY_MOVED:
            advice = "Your learning rate may be too low: try ten times as much, or Adam."
            return Fault("slow", f"{words}, and the weights have hardly moved. {advice}")
        if lesson.epoch < symptoms.MIN_EPOCHS:  # Many healthy runs start on a plateau.
            return None
        advice = "If more epochs do not help, check that each target belongs to its row of X."
        return Fault("slow", f"{words}. {self._scaling() or advice}")

    # Words and remedies -------------------------------------------------------------------------

    def _from_to(self) -> str:
        return "from {} to {}".format(*(score_text("loss", loss) for loss in self._losses[[0, -1]]))

    def _too_high(self, finding: str) -> Fault:
        advice = self._scaling() or LOWER_RATE
        sentence = f"{finding}, so your learning rate is probably too high. {advice}"
        return Fault("rate", sentence, self._rewind(column=1))

    def _scaling(self) -> str:
        """Return advice if the inputs are large, which makes every step long."""
        largest = float(abs(self._inputs).max())
        words = f"The inputs reach {amount_text(largest)}: scale them to about 1, and train again."
        return words * (largest > LARGE_INPUT)

    def _rewind(self, column: int) -> Remedy:
        """Return a remedy that goes back to the recorded epoch with a curve's lowest loss."""
        curve, epochs = self.lesson.curve, [run.time for run in self.lesson.timeline.runs]
        best = epochs[np.interp(epochs, curve[:, 0], curve[:, column]).argmin()]
        if best == epochs[-1]:
            return NOTHING_TO_PRESS
        return Remedy(f"Rewind to epoch {best:,.0f}", lambda lesson: lesson.rewind(best))
