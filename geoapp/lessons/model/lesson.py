"""Your model: any chain of layers, with the points that it was trained on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Conversions, Encoding, Scale
from geoapp.data.images import ImageForm
from geoapp.data.images.mnist import DIGITS_FILE
from geoapp.data.points import Data, class_of
from geoapp.data.sampling import sample
from geoapp.errors import InputError
from geoapp.interop.arguments import as_inputs, point_set, read_given
from geoapp.interop.bends import bend_named
from geoapp.interop.blueprint import ENDINGS, Blueprint, read_blueprint
from geoapp.interop.imported import ImportedModel, Scaler, model_outputs
from geoapp.interop.importing import check_exact, check_same, read_again, read_model
from geoapp.interop.point_set import PointSet
from geoapp.model.criterion import MOSTLY_RIGHT, Bound, Criterion
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.history import Run
from geoapp.model.large.images import PicturedLesson
from geoapp.model.lesson import Rules
from geoapp.model.parameters import state
from geoapp.model.settings import Names, Number, Text, Whole, choice
from geoapp.nn.activations import LINEAR, SIGMOID, SOFTMAX, Activation
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.embedding import Embedding
from geoapp.nn.losses import CROSS_ENTROPY, LOSSES, SQUARED
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS

from .exact_when_read import ExactWhenRead
from .guide import ModelGuide
from .images import image_form
from .layers import with_rows
from .marking.adoption import adopted
from .marking.measures import MEASURES
from .marking.points import TABLE_KEYS, arranged, handouts, starting_values
from .plane import REACH, ModelPlane, input_scale
from .sets import SETS

MainPicture = Literal["curve", "plane", "results", "images"]

GENTLE_RATE = 0.01  # For training on with weights that were trained elsewhere.
SCORED_PRODUCTS = 50_000_000  # Multiplications that one slice of scoring may take.


@dataclass(frozen=True, eq=False)
class ModelData(Data):
    test: Data
    variances: tuple[float, float]  # Of the training and the test targets.
    form: ImageForm | None  # If the points are images.
    input_scale: Scale  # From the user's units to those of the pictures.
    target_scale: Scale


class Layers(Text):
    def read(self, value: object) -> str:
        read_blueprint(text := super().read(value))
        return text

    def allowed(self) -> str:
        return "a list of layers, such as inputs 2, dense 8, relu, dense 2"


class ModelLesson(PicturedLesson):
    """A lesson that shows a model from PyTorch or scikit-learn. `from_model` makes one."""

    order = 16
    default_epochs = 50
    long_epochs = True
    guide = ModelGuide
    plane_kind = ModelPlane
    input_range = (-1.0, 1.0)  # In the plane. Each input has its own limits.
    data_files: ClassVar = (DIGITS_FILE,)
    own_data: ClassVar = {"examples": PointSet, "scaler": Scaler}
    curves = ("loss", "test_loss")
    private = frozenset({"model", "model_inputs", "model_outputs"})
    measures = MEASURES
    part_of_network = frozenset({"scaler"})
    takes_models = True
    saves_epochs = True
    table_keys = TABLE_KEYS

    dataset = choice("ring", SETS, "Data", "The points, unless a model has brought its own.")
    model = Layers(SETS["ring"].model, label="Layers", doc="The model's layers, in words.")
    model_inputs = Names(label="Inputs", doc="The columns that it takes, in order. Empty is all.")
    model_outputs = Names(
        label="Outputs", doc="The class of each output. Empty is the points' own order."
    )
    loss = choice("cross_entropy", LOSSES, "Loss", "For classes. Numbers get the squared error.")
    learning_rate = Number(
        0.3, bounds=(1e-6, 10), label="Learning rate", doc="For training that goes on here."
    )
    optimizer = optimizer_choice("sgd")
    batch_size = Whole(32, bounds=(1, 1000), label="Batch", doc="The points in each update.")

    examples: PointSet | None = state(None, "The points that came with the model.")
    scaler: Scaler | None = state(None, "What the model does to its inputs before its first layer.")

    scores: Any = ExactWhenRead()
    estimated: Any = ExactWhenRead()
    just_recorded: Network | None = None

    data: ModelData
    _arranged: tuple[object, PointSet] | None = None
    plane: ModelPlane
    _imported: ImportedModel | None = None
    _guessed_loss = "cross_entropy"

    # In and out ----------------------------------------------------------------------------------

    @classmethod
    def from_model(
        cls, model: Any, X: Any, y: Any = None, X_test: Any = None, y_test: Any = None
    ) -> Self:
        """Return a lesson that shows a PyTorch or scikit-learn model on these points.

        X and y are arrays, tensors or data frames, or else X is a DataLoader, as X_test may be.
        The model is not changed. One that geoapp cannot reproduce exactly raises InputError.
        """
        parts = [read_given(X, y, getattr(model, "feature_names_in_", ()))]
        if X_test is not None or y_test is not None:
            parts.append(read_given(X_test, y_test, parts[0].columns))
        imported = read_model(model, parts[0].X)
        blueprint = read_blueprint(imported.blueprint)
        network = blueprint.architecture().network([imported.arrays])
        points = point_set(parts, blueprint.n_outputs, imported.classes, blueprint.dtype)
        points = points.for_page(network.theta.nbytes)
        lesson = cls(
            model=imported.blueprint, examples=points, scaler=imported.scaler, layers=network.layers
        )
        check_exact(imported, lesson.predict, parts[0].X)
        lesson._guess_loss()
        lesson.learning_rate = GENTLE_RATE
        lesson.undo_stack.clear()
        lesson._imported = imported
        lesson.train(0)  # It makes the scores exact.
        return lesson

    def record(self, model: Any) -> None:
        """Take the model's present weights as the end of one more epoch."""
        self.just_recorded = None
        example = self.point_set.X[:1].reshape(1, *self.blueprint.input_shape)
        self._imported = read_again(model, self._imported, example)
        check_same(self._imported, self.model, self.scaler, self.class_names())
        self.take_epoch(self.architecture.network([self._imported.arrays]))
        if self.blueprint.n_outputs == 1:  # Which class it means depends on the loss.
            self._guess_loss()
        self.just_recorded = self.network

    def predict(self, X: Any) -> Array:
        """Return what the model returns for X, or for scikit-learn's classifiers, the chances."""
        rows, blueprint = as_inputs(X, self.point_set.columns), self.blueprint
        if not (rows.ndim and len(rows)) or rows[0].size != blueprint.n_inputs:
            raise InputError(f"X must have a row of {blueprint.n_inputs:,} numbers for each point.")
        starts = range(0, len(rows), self.sample_size)
        slices = (blueprint.checked(self.encode(rows[k : k + self.sample_size])) for k in starts)
        return model_outputs(blueprint, np.vstack([self.network.forward(x).Z[-1] for x in slices]))

    def _guess_loss(self) -> None:
        """Choose the squared error if raw outputs aim at the targets, unless the user chose."""
        if self.blueprint.ending or not self.class_names() or self.loss != self._guessed_loss:
            return
        rows = sample(len(self.data.X), self.sample_size)
        Z, T = self.network.forward(self.data.X[rows]).Z[-1], self.data.T[rows]
        error, spread = ((Z - T) ** 2).mean(), T.var(axis=0).mean()
        as_score = ((SIGMOID.apply(Z) - T) ** 2).mean()
        limit = min(spread, as_score) if Z.shape[1] == 1 else spread / 2
        self._guessed_loss = "squared" if error < limit else "cross_entropy"
        if self.loss != self._guessed_loss:
            self.loss = self._guessed_loss

    # In an exercise ------------------------------------------------------------------------------

    @classmethod
    def for_exercise(cls, **values: Any) -> Self:
        return cls(**starting_values(values))

    def adopted(self, run: Run, rules: Rules) -> tuple[Run, Sequence[str]]:
        return adopted(type(self), rules, run) if "dataset" in rules.locked else (run, ())

    def handouts(self, exercise: str) -> dict[str, tuple[str, bytes]]:
        return handouts(self.examples or SETS[self.dataset].points(), exercise)

    # What every lesson declares ------------------------------------------------------------------

    @property
    def blueprint(self) -> Blueprint:
        return read_blueprint(self.model)

    @property
    def point_set(self) -> PointSet:
        """The points, with their columns and classes in the model's order."""
        key = self.examples or SETS[self.dataset].points(), self.model_inputs, self.model_outputs
        if not self._arranged or self._arranged[0] != key:
            self._arranged = key, arranged(*key)
        return self._arranged[1]

    @property
    def sample_size(self) -> int:  # type: ignore[override]
        layers = self.architecture.weighted
        uses = (
            each.dense.n_in * each.output.size for each in layers if isinstance(each, Convolution)
        )
        cost = self.architecture.n_weights + 4 * (sum(uses) + self.blueprint.numbers)
        quick = SCORED_PRODUCTS / cost
        # Long epochs leave time for a larger sample, which makes a truer curve.
        size = min(max(self.point_set.n_train / 30, quick), 5 * quick)
        return int(min(max(size, 50), 2000))

    @property
    def output(self) -> Activation:
        """The activation that turns the last sums into chances, or into the model's numbers."""
        ending, n = self.blueprint.ending, self.blueprint.n_outputs
        are_scores = self.class_names() and self.loss != "squared" and not self.low
        if ending in ENDINGS or (not ending and are_scores):
            return SOFTMAX if n > 1 or "softmax" in ending else SIGMOID
        return bend_named(ending) if ending else LINEAR

    @property
    def low(self) -> int:
        """The target of the first of two classes, when they share one output. The other's is 1."""
        ending, n = self.blueprint.ending, self.blueprint.n_outputs
        is_signed = ending == "tanh" or (not ending and self.class_names() == ("-1", "1"))
        return -1 if is_signed and n == 1 else 0

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("dataset", self.dataset) == self.dataset:
            return given
        brought = {"examples": None, "scaler": None, "model_inputs": (), "model_outputs": ()}
        return {"model": SETS[given["dataset"]].model, **brought, **given}

    def make_data(self) -> ModelData:
        points, blueprint = self.point_set, self.blueprint
        n_inputs, n = points.X[0].size, blueprint.n_outputs
        wanted = len(points.classes) or points.y.shape[1]
        if n_inputs != blueprint.n_inputs or (
            self.scaler and len(self.scaler.scale.centre) != n_inputs
        ):
            raise InputError(
                f"The model takes {blueprint.n_inputs:,} inputs, but a point has {n_inputs:,}."
            )
        if n != wanted and (n, len(points.classes)) != (1, 2):
            raise InputError(f"The model has {n:,} outputs, but these points need {wanted:,}.")
        X, T = blueprint.checked(self.encode(points.X)), points.y
        if points.classes:
            T = np.eye(n)[T] if n > 1 else np.where(T, 1, self.low)[:, None]
        T, k = T.astype(X.dtype, copy=False), points.n_train
        first, second = (
            float(part.var(axis=0).mean()) if len(part) else 0 for part in (T[:k], T[k:])
        )
        form = image_form(points.X[:k], blueprint.layers[0])
        seen = sample(len(X), max(2000, SCORED_PRODUCTS // 10 // max(n_inputs, n)))
        scales = input_scale(points.X[seen].reshape(-1, n_inputs)), Scale.fitting(T[seen], REACH)
        return ModelData(X[:k], T[:k], Data(X[k:], T[k:]), (first, second), form, *scales)

    def make_architecture(self) -> Architecture:
        return self.blueprint.architecture(self.output)

    def make_recipe(self) -> Recipe:
        has_chances = self.class_names() and self.output in (SOFTMAX, SIGMOID)
        loss = CROSS_ENTROPY if has_chances and self.loss != "squared" else SQUARED
        optimizer, seed = OPTIMIZERS[self.optimizer], self.seed
        return Recipe(loss, optimizer, self.learning_rate, self.batch_size, seed, dropout_seed=seed)

    def make_notation(self) -> Notation:
        usual, classes = super().make_notation(), self.class_names()
        inputs, *hidden, outputs = usual.units
        outputs = classes if len(classes) == len(outputs) else outputs
        given = self.point_set.columns or numbered("x", self.blueprint.n_inputs)
        if len(given) == len(inputs):
            return replace(usual, units=(given, *hidden, outputs))
        # The first weights read something that is made of the inputs, as pooled pixels are.
        return replace(
            usual, units=(numbered("a", len(inputs)), *hidden, outputs), coordinates=given
        )

    def make_probe(self) -> Array:
        return self.train_points[0].astype(float)

    @property
    def train_points(self) -> Array:
        points = self.point_set
        return points.X[: points.n_train].reshape(points.n_train, -1)

    def encode(self, points: Array) -> Array:
        rows = points.reshape(len(points), -1)
        scaled = self.scaler.scale.apply(rows) if self.scaler else rows
        return scaled.astype(self.blueprint.dtype, copy=False)

    def conversions(self) -> Conversions:
        encoding = Encoding(self.scaler.scale, None) if self.scaler else None
        return Conversions(encoding, classes=self.class_names(), blueprint=self.model)

    def input_space(self) -> object:
        return self.point_set

    def parts(self) -> Mapping[str, Data]:
        return {"": self.data, "test_": self.data.test}

    def class_names(self) -> tuple[str, ...]:
        return self.point_set.classes

    def classes_of(self, Y: Array) -> Array:
        return class_of(Y, (1 + self.low) / 2)

    def score(self, Z: Array, Y: Array, T: Array) -> dict[str, float]:
        squares = {} if self.class_names() else {"squares": float(((Y - T) ** 2).mean())}
        return super().score(Z, Y, T) | squares

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        for prefix, variance in zip(self.parts(), self.data.variances, strict=True):
            if (squares := means.pop(prefix + "squares", None)) is not None:
                means[prefix + "r2"] = 1 - squares / variance if variance else 0
        return means

    def criterion(self) -> Criterion:
        if self.class_names():
            return MOSTLY_RIGHT
        return Criterion("R² of at least 0.9 on the training points", Bound("r2", at_least=0.9))

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return frozenset({"dataset", "examples"})

    def notes(self) -> tuple[str, ...]:
        return self.point_set.notes

    def idle_settings(self) -> set[str]:
        if self.rules and not self.rules.training:
            return {"dataset", "optimizer", "learning_rate", "batch_size", "loss", "seed"}
        return ({"dataset"} if self.examples else set()) | (
            set() if self.class_names() else {"loss"}
        )

    # What its pictures ask -----------------------------------------------------------------------

    @property
    def main_picture(self) -> MainPicture:
        if self.data.form and with_rows(self.architecture):
            return "images"
        has_letters = isinstance(self.architecture.chain[0], Embedding)
        if self.sizes[0] > 2 or has_letters or self.notation.coordinates:
            return "results"
        return "plane" if self.sizes[0] == 2 else "curve"

    @property
    def noun(self) -> str:
        return "images" if self.data.form else "points"

    @property
    def image_form(self) -> ImageForm:
        if not self.data.form:
            raise InputError("This model's inputs are no images.")
        return self.data.form

    @property
    def gives_images(self) -> bool:
        """Whether it gives a number for each pixel, as an autoencoder does."""
        is_alike = self.blueprint.n_inputs == self.sizes[-1]
        return bool(self.data.form) and is_alike and not self.class_names()

    @property
    def first_judged(self) -> int:
        """The place in the `point_set` at which the judged points begin."""
        return len(self.point_set.X) - len(self.judged().X)

    def test_image(self, row: int) -> Array:
        return np.asarray(self.point_set.X[self.first_judged + row], float).ravel()

    def probe_row(self) -> int | None:
        """Return the place in the `point_set` of the point that the probe is on, if any."""
        X = self.point_set.X.reshape(len(self.point_set.X), -1)
        probe = self.probe.astype(X.dtype)
        few = np.argsort(-abs(probe - np.median(probe)))[:4]  # These rule out nearly every point.
        rows = np.flatnonzero((X[:, few] == probe[few]).all(axis=1))
        return next(iter(rows[(X[rows] == probe).all(axis=1)].tolist()), None)

    def probe_class(self) -> int | None:
        row = self.probe_row() if self.class_names() else None
        return None if row is None else int(self.point_set.y[row])

    def chances(self, Y: Array) -> Array:
        """Return a column for each class, also where two classes share one output."""
        if Y.shape[1] > 1:
            return Y
        second = (Y - self.low) / (1 - self.low)
        return np.hstack([1 - second, second])


from_model = ModelLesson.from_model
