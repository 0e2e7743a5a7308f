"""The lab: any small network, on TensorFlow Playground's data or on a table of one's own."""

from collections import Counter
from collections.abc import Generator
from functools import lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.features import FEATURES, PLAIN
from geoapp.data.grid import Grid
from geoapp.data.lab_data import LabData, from_set, from_table
from geoapp.data.lab_sets import LAB_SETS, REACH
from geoapp.data.points import Data, class_of
from geoapp.data.tables import choose
from geoapp.lessons.lab_settings import STARTS, LabSettings
from geoapp.lessons.notation import Notation, hidden_names, numbered
from geoapp.lessons.settings import read_whole
from geoapp.lessons.weights import random_layer
from geoapp.nn.activations import ACTIVATIONS, LINEAR, SOFTMAX, TANH
from geoapp.nn.descent import Progress, Recipe
from geoapp.nn.losses import CROSS_ENTROPY, LOSSES, SQUARED, Loss
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.penalties import PENALTIES

SAMPLE = 2000  # Rows that a score looks at while there is a frame to draw.


@lru_cache(maxsize=32)
def sample(n: int, most: int = SAMPLE) -> Array | slice:
    """At most so many of n rows, each once. The golden ratio falls in with no pattern."""
    if n <= most:
        return slice(None)
    phases = np.arange(n) * 0.6180339887498949 % 1
    return frozen(np.sort(phases.argpartition(most)[:most]))


class LabLesson(LabSettings):
    slug = "lab"
    default_epochs = 500
    curves = ("loss", "test_loss")
    grid = Grid(-REACH, REACH, 72)

    data: LabData
    _exact_confusion: Array | None = None  # From `refine_scores`, for the present weights.

    # The network and its training --------------------------------------------------------------

    def make_data(self) -> LabData:
        seed, fraction = self.data_seed, self.train_fraction
        if self.table:
            chosen = choose(self.table, self.inputs, self.target, self.problem)
            source = from_table(chosen, seed, fraction)._replace(
                notes=self.table.notes + chosen.notes
            )
        else:
            kind = LAB_SETS[self.dataset]
            source = from_set(kind, seed, self.noise, self.classes, fraction, self.paint)
        return LabData.build(source, self.features, self.standardize)

    def make_architecture(self) -> Architecture:
        n_in, n_out = self.data.X.shape[1], self.data.T.shape[1]
        output = SOFTMAX if n_out > 1 else TANH if self.data.source.classes else LINEAR
        off = []
        for name in self.off:
            layer, _, unit = name.partition(".")
            k = read_whole(layer, "The layer of a unit in off", 1, len(self.hidden)) - 1
            off.append((k, read_whole(unit, "A unit in off", 1, self.hidden[k]) - 1))
        sizes = (n_in, *self.hidden, n_out)
        return Architecture(sizes, ACTIVATIONS[self.activation], output, off=tuple(off))

    def make_notation(self) -> Notation:
        source, features = self.data.source, self.data.encoding.features
        inputs = source.names
        if features is not None:
            own = dict(zip(PLAIN, source.names, strict=True))
            inputs = tuple(own.get(name, FEATURES[name].label) for name in features)
        outputs = source.classes if len(source.classes) > 2 else ("y",)
        depth = len(self.hidden) + 1
        units = (inputs, *hidden_names(self.hidden), outputs)
        return Notation(units, numbered("W", depth), numbered("b", depth), source.names)

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        start = STARTS[self.init]
        drawn = (
            random_layer(self.seed, k, shape, W=start.reach(*shape), b=0)
            for k, shape in enumerate(architecture.shapes)
        )
        return [Layer(W + 0.0, b + start.bias) for W, b in drawn]

    def make_recipe(self) -> Recipe:
        return Recipe(
            self._loss(),
            OPTIMIZERS[self.optimizer],
            self.learning_rate,
            self.batch_size,
            self.seed if self.shuffle else None,
            PENALTIES.get(self.regularization) if self.regularization_rate else None,
            self.regularization_rate,
            self._fixed() if self.frozen or self.off else None,
        )

    def _loss(self) -> Loss:
        return LOSSES.get(self.loss) or (CROSS_ENTROPY if self.data.T.shape[1] > 1 else SQUARED)

    def _fixed(self) -> Array:
        """Marks the frozen layers, and the rows and columns of the units that are off."""
        fixed = np.zeros(self.network.theta.shape, bool)
        layers = self.network.architecture.split(fixed)
        for number in self.frozen:
            for part in layers[read_whole(number, "A layer in frozen", 1, len(layers)) - 1]:
                part[...] = True
        for k, j in self.network.architecture.off:
            layers[k].W[j] = layers[k].b[j] = layers[k + 1].W[:, j] = True
        return fixed

    # Scores ------------------------------------------------------------------------------------

    def measure(self, network: Network) -> dict[str, float]:
        """On a large table these come from a sample, until `refine_scores` has run."""
        scores: dict[str, float] = {}
        for prefix, data in self._sets():
            rows = sample(len(data.X))
            scores |= self._score(network, prefix, data.X[rows], data.T[rows])
        if penalty := PENALTIES.get(self.regularization):
            terms = penalty.terms(network.theta[network.architecture.is_weight])
            scores["penalty"] = self.regularization_rate * float(terms.sum())
        return scores

    def refine_scores(self) -> Generator[None, None, None]:
        if not self.estimated:
            return
        network, exact, counts = self.network, Counter[str](), []
        for prefix, data in self._sets():
            for start in range(0, len(data.X), SAMPLE):
                X, T = data.X[start : start + SAMPLE], data.T[start : start + SAMPLE]
                exact.update({n: v * len(X) for n, v in self._score(network, prefix, X, T).items()})
                if self.data.source.classes and data is self.judged:
                    counts.append(self._count(X, T))
                yield
                if self.network is not network:
                    return
        n_rows = {False: len(self.data.X), True: len(self.data.test.X)}
        means = {name: total / n_rows[name.startswith("test_")] for name, total in exact.items()}
        self._exact_confusion = np.sum(counts, axis=0) if counts else None
        self._set(scores=self.scores | means, estimated=False)

    @property
    def judged(self) -> Data:
        """The test points, or the training points if there are no others."""
        return self.data.test if len(self.data.test.X) else self.data

    def confusion(self) -> Array:
        """Counts of `judged` by true class (rows) and predicted class. Sampled as scores are."""
        if self._exact_confusion is not None:
            return self._exact_confusion
        rows = sample(len(self.judged.X))
        return self._count(self.judged.X[rows], self.judged.T[rows])

    def _count(self, X: Array, T: Array) -> Array:
        k = len(self.data.source.classes)
        pairs = class_of(T, 0) * k + class_of(self.network(X), 0)
        return np.bincount(pairs, minlength=k * k).reshape(k, k)

    def facts(self) -> dict[str, Any]:
        data, source = self.data, self.data.source
        facts: dict[str, Any] = {
            "test_loss": self.scores.get("test_loss"),
            "n_train": len(data.X),
            "n_test": len(data.test.X),
            "classes": source.classes,
        }
        scales = {"input_scale": data.encoding.scale, "target_scale": data.target_scale}
        for name, (centre, spread) in scales.items() if self.standardize else ():
            facts[name] = {"mean": centre.tolist(), "std": spread.tolist()}
        return facts

    def _sets(self) -> list[tuple[str, Data]]:
        return [
            (p, data) for p, data in (("", self.data), ("test_", self.data.test)) if len(data.X)
        ]

    def _score(self, network: Network, prefix: str, X: Array, T: Array) -> dict[str, float]:
        Z, A = network.forward(X)
        scores: dict[str, Any] = {
            "loss": self._loss().mean(Z[-1], A[-1], T, network.architecture.output)
        }
        if self.data.source.classes:
            scores["accuracy"] = (class_of(A[-1], 0) == class_of(T, 0)).mean()
        return {prefix + name: float(value) for name, value in scores.items()}

    def _advance(self, progress: Progress, **more: Any) -> None:
        large = any(len(data.X) > SAMPLE for _, data in self._sets())
        self._exact_confusion = None
        super()._advance(progress, estimated=large, **more)

    # The drawn plane ---------------------------------------------------------------------------

    @property
    def drawn(self) -> list[int]:
        """Which inputs the plane shows. The others are held at the probe's values."""
        return [self.data.source.names.index(name) for name in self.plot] or [0, 1]

    @property
    def points(self) -> Array:
        return self.data.source.train.inputs

    @property
    def test_points(self) -> Array:
        return self.data.source.test.inputs

    @property
    def shows_test_points(self) -> bool:
        """Nobody can erase a point that is not shown, and a painted one must not vanish."""
        return self.show_test or self.brush == "erase" or bool(self.paint and self.paint.blank)

    def leaning(self, Y: Array) -> Array:
        return self.data.to_colour.apply(Y[..., 0])

    def encode(self, points: Array) -> Array:
        return self.data.encoding(points)

    def lift(self, points: Array) -> Array:
        if self.table is None:
            return points
        (centre, spread), drawn = self.data.to_picture, self.drawn
        lifted = np.tile(self.probe, (len(points), 1))
        lifted[:, drawn] = points[:, : len(drawn)] * spread[drawn] + centre[drawn]
        return lifted

    def project(self, points: Array) -> Array:
        projected = np.zeros((len(points), 2))
        projected[:, : len(self.drawn)] = self.data.to_picture.apply(points)[:, self.drawn]
        return projected

    def plane_map(self) -> tuple[Array, Array] | None:
        if not self.data.encoding.is_linear:
            return None
        origin, *steps = self.encode(self.lift(np.eye(3, 2, -1)))
        return np.column_stack(steps) - origin[:, None], origin

    def limits(self, index: int) -> tuple[float, float]:
        low, high = self.data.to_picture.undo(np.array([[-REACH], [REACH]]))[:, index].tolist()
        return low, high

    def brushes(self) -> dict[int, str]:
        return {} if self.table else self.legend()

    def legend(self) -> dict[int, str]:
        """Each class's name, in the order of the colours. Of two, +1 has the first colour."""
        names = dict(enumerate(self.data.source.classes or ("−1", "+1")))
        return names if len(names) > 2 else dict(reversed(names.items()))

    def make_probe(self) -> Array:
        return self.data.source.train.inputs.mean(axis=0) if self.table else np.array([1.5, 1.0])

    def _input_space(self) -> object:
        return self.table, self.inputs
