"""A lesson with many points, which scores a sample while it trains and all of them at rest."""

from collections import Counter
from collections.abc import Generator, Mapping
from typing import ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Conversions
from geoapp.data.points import Data, class_of, confusion_counts
from geoapp.data.sampling import SAMPLE, sample
from geoapp.model.lesson import Lesson
from geoapp.model.measures import Measure, score
from geoapp.nn.network import Network


def gap(lesson: Lesson) -> float:
    return score("test_loss")(lesson) - score("loss")(lesson)


HELD_BACK_MEASURES = {
    "test_accuracy": Measure("Test accuracy", score("test_accuracy"), "share"),
    "test_loss": Measure("Test loss", score("test_loss"), "loss"),
    "validation_accuracy": Measure("Validation accuracy", score("validation_accuracy"), "share"),
    "validation_loss": Measure("Validation loss", score("validation_loss"), "loss"),
    "gap": Measure("Test loss minus training loss", gap, "loss"),
}


class SampledLesson(Lesson):
    """A lesson whose scores are means over the rows of its training, validation and test parts."""

    sample_size: ClassVar[int] = SAMPLE  # The rows of a part that are scored in one go.

    _exact_confusion: Array | None = None  # From `refine_scores`.

    def parts(self) -> Mapping[str, Data]:
        """Return each part by the prefix of its scores' names: "", "validation_" or "test_"."""
        raise NotImplementedError("It needs a method parts.")

    def judged(self) -> Data:
        """Return the part that the confusion matrix counts: the last that has any rows."""
        return next(reversed(self._filled_parts().values()), self.data)

    def judged_name(self) -> str:
        """Return "test", "validation" or "training", for that part."""
        return next(reversed(self._filled_parts()), "").removesuffix("_") or "training"

    def class_names(self) -> tuple[str, ...]:
        """Return the names of the classes, or () if the outputs are just numbers."""
        return ()

    def conversions(self) -> Conversions:
        return Conversions(classes=self.class_names())

    def as_scored(self, X: Array) -> Array:
        """Return at most `sample_size` rows of a part, as the network gets them to be scored."""
        return X

    def classes_of(self, Y: Array) -> Array:
        """Return the class that each row of outputs or targets stands for."""
        return class_of(Y, 0)

    def score(self, Z: Array, Y: Array, T: Array) -> dict[str, float]:
        """Return the means over some rows, given their last sums, outputs and targets."""
        found = {"loss": float(self.shown_loss().mean(Z, Y, T, self.architecture.output))}
        if self.class_names():
            found["accuracy"] = float((self.classes_of(Y) == self.classes_of(T)).mean())
        return found

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        """Return the scores, adding any that are not means over rows."""
        return means

    def measure(self, network: Network) -> dict[str, float]:
        means: dict[str, float] = {}
        for prefix, part in self._filled_parts().items():
            rows = sample(len(part.X), self.sample_size)
            Z, Y = network.ends(self.as_scored(part.X[rows]))
            means |= {prefix + n: v for n, v in self.score(Z, Y, part.T[rows]).items()}
        return self.completed(means)

    def estimates_scores(self) -> bool:
        return any(len(part.X) > self.sample_size for part in self.parts().values())

    def refine_scores(self) -> Generator[None, None, None]:
        if not self.estimated:
            return
        network, scores, judged = self.network, self.scores, self.judged()
        means, counts = dict[str, float](), []
        for prefix, part in self._filled_parts().items():
            totals = Counter[str]()
            for start in range(0, len(part.X), self.sample_size):
                rows = slice(start, start + self.sample_size)
                (Z, Y), T = network.ends(self.as_scored(part.X[rows])), part.T[rows]
                totals.update({n: v * len(T) for n, v in self.score(Z, Y, T).items()})
                if part is judged and self.class_names():
                    counts.append(self._count(Y, T))
                yield
                if self.scores is not scores:  # The lesson has moved on.
                    return
            means |= {prefix + name: total / len(part.X) for name, total in totals.items()}
        self._exact_confusion = np.sum(counts, axis=0) if counts else None
        self.publish(scores=scores | self.completed(means), estimated=False)

    def confusion(self) -> Array:
        """Return counts by true class (rows) and predicted class, sampled as the scores are."""
        if self.estimates_scores() and not self.estimated and self._exact_confusion is not None:
            return self._exact_confusion
        judged = self.judged()
        rows = sample(len(judged.X), self.sample_size)
        return self._count(self.network(judged.X[rows]), judged.T[rows])

    def _filled_parts(self) -> dict[str, Data]:
        return {prefix: part for prefix, part in self.parts().items() if len(part.X)}

    def _count(self, Y: Array, T: Array) -> Array:
        return confusion_counts(self.classes_of(T), self.classes_of(Y), len(self.class_names()))
