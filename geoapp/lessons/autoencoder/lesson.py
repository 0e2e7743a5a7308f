"""An autoencoder: rows squeeze an image into a short code, and columns add up to give it back."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.images import ImageSet
from geoapp.data.points import Data
from geoapp.data.sampling import sample
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, hidden_names, numbered
from geoapp.model.large.images import ImageLesson
from geoapp.model.measures import Measure, score
from geoapp.model.settings import Number, Speed, Whole, Widths, choice
from geoapp.nn.activations import ACTIVATIONS
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.kind import LayerKind, Passage
from geoapp.nn.layers.noise import Noise
from geoapp.nn.layers.tied import Tied
from geoapp.nn.losses import Loss
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.randomness import uniform

from . import features
from .guide import AutoencoderGuide
from .plane import AutoencoderPlane
from .projection import Projection, best_projection

NEARLY = 0.9  # A run has learned once its loss has come this share of the way to the floor.
MEAN_SQUARED = Loss(
    "Mean squared error",
    terms=lambda Z, Y, T, output: (Y - T) ** 2 / T.shape[-1],
    delta=lambda Z, Y, T, output: output.pull_back(Z, Y, 2 * (Y - T) / T.shape[-1]),
    torch="F.mse_loss(y, t)",
)


class Material(NamedTuple):
    """A kind of data, with the training settings that suit it and those that it does not use."""

    label: str
    usual: dict[str, Any]
    idle: set[str]


MATERIALS = {
    "images": Material(
        "Images", {"learning_rate": 0.0005, "batch_size": 32, "speed": 1.0}, {"presence"}
    ),
    "features": Material(
        "Five features",
        {"learning_rate": 0.02, "batch_size": 250, "speed": 30.0},
        {"code", "hidden", "activation", "noise", "examples"},
    ),
}

# For each set of images, by the number of examples and the width. All visitors share them.
_projections: WeakKeyDictionary[ImageSet, dict[tuple[int, int], Projection]] = WeakKeyDictionary()


def columns_in_use(lesson: Any) -> int:
    return lesson.sizes[-2] if lesson.has_images else len(features.surviving(lesson.layers[0].W))


class AutoencoderLesson(ImageLesson):
    """A lesson that learns to give back its input, through a code of a few numbers."""

    order = 12
    default_epochs = 20
    exercises = ("shortest-code", "beat-the-floor", "pack-five-features")
    guide = AutoencoderGuide
    plane_kind = AutoencoderPlane
    curves = ("loss",)
    measures: ClassVar[Mapping[str, Measure]] = {
        **ImageLesson.measures,
        "floor": Measure("Floor", score("floor"), "loss"),
        "code_width": Measure("Numbers in the code", lambda lesson: lesson.code_width, "count"),
        "columns": Measure("Columns in use", columns_in_use, "count"),
    }
    sweeps: ClassVar[Mapping[str, str]] = {
        **ImageLesson.sweeps, "code": "1; 2; 8; 16", "presence": "1; 0.3; 0.05"
    }  # fmt: skip

    dataset = choice("images", MATERIALS, label="Data", doc="What it learns to give back.")
    code = Whole(
        2,
        bounds=(1, 32),
        step=1,
        label="Code width",
        doc="The numbers in the code.",
        role="network",
    )
    hidden = Widths(
        (),
        depths=(0, 2),
        widths=(1, 64),
        label="Hidden",
        doc="The encoder's hidden layers, which the decoder has in reverse. None makes it linear.",
    )
    activation = choice("relu", ACTIVATIONS, label="Activation", doc="The hidden units' bend.")
    noise = Number(
        0.0,
        bounds=(0, 0.9),
        step=0.05,
        label="Noise",
        doc="The share of the input's pixels that turn a random grey. The target stays clean.",
        role="steering",
    )
    presence = Number(
        1.0, bounds=(0.01, 1), label="Presence", doc="The chance that each feature is not zero."
    )
    learning_rate = Number(MATERIALS["images"].usual["learning_rate"])
    batch_size = Whole(MATERIALS["images"].usual["batch_size"])
    speed = Speed(MATERIALS["images"].usual["speed"])

    data: Any  # Only images have parts that are held back.

    @property
    def material(self) -> Material:
        return MATERIALS[self.dataset]

    @property
    def has_images(self) -> bool:
        return bool(self.dataset == "images")

    @property
    def code_width(self) -> int:
        return int(self.code) if self.has_images else 2

    @property
    def is_linear(self) -> bool:
        return self.has_images and (not self.hidden or self.activation == "linear")

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("images"):
            given = {"dataset": "images"} | given
        if (dataset := given.get("dataset", self.dataset)) != self.dataset:
            given = MATERIALS[dataset].usual | given
        return super().follow(given)

    def usual_epochs(self) -> int:
        return self.default_epochs if self.has_images else 100

    def idle_settings(self) -> set[str]:
        return self.material.idle | (set() if self.hidden else {"activation"})

    def make_data(self) -> Any:
        return super().make_data() if self.has_images else features.sparse_points(self.presence)

    def make_architecture(self) -> Architecture:
        """Return an encoder and its mirror image. Neither the code nor the output is bent."""
        if not self.has_images:
            tied = Tied(features.FEATURES, self.code_width)
            return Architecture([tied.n_in, tied], output=ACTIVATIONS["relu"])
        widths, bend = (self.side**2, *self.hidden, self.code), ACTIVATIONS[self.activation]
        layers: list[LayerKind] = [Noise(self.noise)] if self.noise else []
        for half in (widths, widths[::-1]):
            bent = [kind for pair in pairwise(half) for kind in (Dense(*pair), Bend(bend))]
            layers += bent[:-1]
        return Architecture([widths[0], *layers], hidden=bend, dtype=np.float32)

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Return weights that answer every image with the mean one.

        They are faint at both ends, so that what is learned stands out.
        """
        layers = super().make_layers(architecture)
        if self.has_images:
            (W, b), (U, _), mean = layers[0], layers[-1], self.projection.mean
            layers[0], layers[-1] = Layer(0.3 * W, b), Layer(0.02 * U, mean)
        return layers

    def make_notation(self) -> Notation:
        usual, depth = super().make_notation(), len(self.hidden)
        if not self.has_images:
            return usual
        hidden, code = hidden_names((*self.hidden, *self.hidden[::-1])), numbered("c", self.code)
        units = (usual.units[0], *hidden[:depth], code, *hidden[depth:], usual.units[-1])
        return replace(usual, units=units, matrices=(*usual.matrices[:-1], "U"))

    def make_recipe(self) -> Recipe:
        recipe = super().make_recipe()
        return recipe if self.has_images else replace(recipe, loss=features.WEIGHTED_ERROR)

    def make_probe(self) -> Array:
        return super().make_probe() if self.has_images else np.eye(features.FEATURES)[0]

    def encode(self, points: Array) -> Array:
        return super().encode(points) if self.has_images else points

    # Through the code ----------------------------------------------------------------------------

    def codes(self, X: Array) -> Array:
        """Return the code of each row of X."""
        if not self.has_images:
            return np.asarray(X @ self.layers[0].W.T)
        encoder = self.architecture.chain[: -self._half]
        return Passage(self.layers).through(encoder, self.encode(X).T)[0].T

    def decode(self, codes: Array) -> tuple[Array, Array]:
        """Return, for each code, the amount of each of the last layer's columns, and the image."""
        passage = Passage(self.layers[len(self.hidden) + 1 :])
        Y, _ = passage.through(self.architecture.chain[-self._half :], self.encode(codes).T)
        return passage.inputs[-1].T, Y.T

    @property
    def _half(self) -> int:
        """The number of layers in the decoder, counting its bends."""
        return 2 * len(self.hidden) + 1

    # Scores --------------------------------------------------------------------------------------

    @property
    def projection(self) -> Projection:
        """The best that a linear network can do with this code."""
        if not self.has_images:
            return _feature_projection(self.presence)
        known, key = _projections.setdefault(self.image_set, {}), (len(self.data.X), self.code)
        if key not in known:
            if len(known) >= 32:
                del known[next(iter(known))]
            rows = sample(len(self.data.X), self.sample_size)
            known[key] = best_projection(self.data.X, self.code, rows)
        return known[key]

    def shown_loss(self) -> Loss:
        return MEAN_SQUARED if self.has_images else features.WEIGHTED_ERROR

    def parts(self) -> Mapping[str, Data]:
        return {"": self.data, "test_": self.data.test} if self.has_images else {"": self.data}

    def as_scored(self, X: Array) -> Array:
        """Return images with as much noise as training sees, and the same noise every time."""
        if not (self.noise and self.has_images):
            return X
        return Noise(self.noise).spoil(X, _draws(self.sample_size, X.shape[1])[: len(X)])

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        return means | {"floor": self.projection.floor}

    def estimates_scores(self) -> bool:
        return self.has_images and super().estimates_scores()

    def measure(self, network: Network) -> dict[str, float]:
        """Return the scores. Those of images come from a sample.

        A sample that is easier than the whole would seem to beat the floor. So its loss is scaled
        by how much better the best projection does on it.
        """
        X, best = self.data.X, self.projection
        if not self.has_images:
            return self.completed({"loss": float(network.loss(X, X, self.shown_loss()))})
        scores = super().measure(network)
        is_rounding = min(best.floor, best.on_sample) <= 1e-3 * best.variance
        if self.estimates_scores() and not is_rounding:
            scores["loss"] *= best.floor / best.on_sample
        return scores

    def criterion(self) -> Criterion:
        """Return the goal, a loss near the floor. Noise leaves less of the way to go."""
        _, floor, _, variance = self.projection
        share = NEARLY * (1 - self.noise * self.has_images)
        goal = variance - share * (variance - floor)
        return Criterion(f"loss below {goal:.3g}, near the floor", Bound("loss", below=goal))

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return self.shaping_data() | {"noise"}


@lru_cache(maxsize=32)
def _feature_projection(presence: float) -> Projection:
    return best_projection(features.sparse_points(presence).X * features.IMPORTANCE**0.5, 2)


@lru_cache(maxsize=2)
def _draws(*shape: int) -> Array:
    return frozen(uniform(0, "scored noise", *shape).astype(np.float32))
