"""The lab: any small network, on TensorFlow Playground's data or on a table of one's own."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar
from urllib.parse import SplitResult
from weakref import WeakValueDictionary

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import FEATURES, PLAIN, Conversions
from geoapp.data.paint import Paint
from geoapp.data.points import Data, class_of
from geoapp.data.sampling import SAMPLE
from geoapp.data.tables import Table, choose
from geoapp.data.tables.encoding import encode
from geoapp.errors import InputError
from geoapp.model.criterion import MOSTLY_RIGHT, Bound, Criterion
from geoapp.model.editing.notation import Notation, hidden_names, numbered
from geoapp.model.measures import COMMON
from geoapp.model.settings import (
    read_whole,
)
from geoapp.nn.activations import ACTIVATIONS, LINEAR, SOFTMAX, TANH
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.losses import CROSS_ENTROPY, LOSSES, SQUARED, Loss
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.penalties import PENALTIES
from geoapp.nn.schedules import SCHEDULES

from . import choices, playground, scores
from .choices import (
    PREPARING,
    RECIPE,
    STARTS,
    TABLE_COLUMNS,
)
from .data import UNEXPLAINED, LabData, Shares, from_set, from_table
from .guide import LabGuide
from .plane import LabPlane
from .sets import LAB_SETS, REACH
from .settings import LabSettings
from .tables import version_1, version_2
from .tables.recipe import TABLE_RECIPE, Size, table_epochs, table_recipe
from .tables.statement import statement

# Visitors who share a table's cells share its points too, if their settings agree.
_made: WeakValueDictionary[Hashable, LabData] = WeakValueDictionary()


class LabLesson(LabSettings):
    order = 9
    exercises = (
        "features-for-depth",
        "depth-for-features",
        "overfit",
        "regularise",
        "tune-on-validation",
        "small-spiral",
    )
    guide = LabGuide
    plane_kind = LabPlane
    measures = COMMON | scores.MEASURES
    input_range = (-REACH, REACH)
    own_data: ClassVar = {"table": Table, "paint": Paint}
    hidable = (*FEATURES, "results")
    opt_in = frozenset({"dropout", "schedule", "schedule_period", "validation_fraction"})
    sweeps: ClassVar = {
        "hidden": "1; 2; 3; 5; 20; 50",
        "frozen": "; 1; 2",
        "off": "; 1.1; 1.1,1.2",
        "dropout": "0; 0.1; 0.2; 0.3; 0.5",
    }
    # An address ends up in histories and servers' logs, and it never carries a table.
    private = frozenset({*TABLE_COLUMNS, *PREPARING})

    data: LabData

    # The settings ------------------------------------------------------------------------------

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        return choices.follow(self, given)

    def usual_recipe(self, table: Table) -> dict[str, Any]:
        defaults = {} if self.table else {name: self.setting(name).default for name in RECIPE}
        size = Size(table.n_rows, len(table.columns), 0)
        with suppress(InputError):  # The user will have to choose the columns.
            size = Size.of(choose(table, (), "", "auto"))
        usual = defaults | table_recipe(size)
        return {n: usual[n] for n in defaults if getattr(self, n) not in (defaults[n], usual[n])}

    def usual_epochs(self) -> int:
        """Return the usual length of a run, which is shorter for a large table with a fair split.

        Work of version 1 has a random split, and goes on for as long as it always did.
        """
        usual, is_capped = self.default_epochs, self.table and self.split == "fair"
        return table_epochs(len(self.data.X), usual) if is_capped else usual

    @classmethod
    def older_defaults(
        cls, version: int, given: Mapping[str, Any], own: Mapping[str, Any]
    ) -> dict[str, Any]:
        if not (table := own.get("table")):
            return {}
        old, columns = dict(version_2.PREPARATION), version_2.choices
        if version == 1:
            old |= version_1.PREPARATION | {n: cls.setting(n).default for n in TABLE_RECIPE}
            columns = version_1.choices
        implied = {name: value for name, value in old.items() if name not in given}
        with suppress(InputError):  # It is reported when the settings are put to use.
            named = {n: cls.setting(n).read(given[n]) for n in choices.DERIVED & given.keys()}
            implied |= columns(table, named)
        return implied

    def idle_settings(self) -> set[str]:
        idle = {"schedule_period"} if self.schedule == "constant" else set()
        idle |= set() if self.hidden else {"dropout"}
        if kind := LAB_SETS.get(self.dataset):
            # A built-in set has its confusion matrix beside the weights, and needs no tab.
            return {"results", *PREPARING, *idle} | (set() if kind.many_classes else {"classes"})
        is_idle = {
            "scale_target": not (self.standardize and self.problem == "regression"),
            "word_gaps": self.gaps == "drop",
            "target_gaps": self.problem == "regression",
        }
        return {"classes", "noise", *idle, *(name for name in is_idle if is_idle[name])}

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        locks = self.shaping_data() - {"features", "standardize"}  # These leave the points alone.
        locks -= {"scale_target"} if self.table else {*PREPARING, "header", "first_row"}
        if "loss" in kinds_of_goal:
            locks |= {"loss"}  # The lab shows the loss that it descends.
            if self.table and self.problem == "regression":
                locks |= {"standardize", "scale_target"}  # They rescale the loss too.
        return locks

    @classmethod
    def translate_link(cls, link: SplitResult) -> tuple[dict[str, Any], list[str]] | None:
        return playground.translate(link.fragment) if playground.is_playground(link) else None

    # The network and its training --------------------------------------------------------------

    def make_data(self) -> LabData:
        if not self.table:
            return self._build_data()
        shaping = sorted(self.shaping_data() - self.own_data.keys())
        key = (self.table.held, *(getattr(self, name) for name in shaping))
        return _made.get(key) or _made.setdefault(key, self._build_data())

    def _build_data(self) -> LabData:
        seed, shares = self.data_seed, Shares(self.train_fraction, self.validation_fraction)
        if self.table:
            chosen = choices.choose_with(self.table, self.settings)
            source = from_table(self.table, chosen, seed, shares, self.split == "fair")
        else:
            kind = LAB_SETS[self.dataset]
            source = from_set(kind, seed, self.noise, self.classes, shares, self.paint)
        return LabData.build(source, self.features, self.standardize, self.scale_target == "always")

    def make_architecture(self) -> Architecture:
        n_in, n_out = self.data.X.shape[1], self.data.T.shape[1]
        output = SOFTMAX if n_out > 1 else TANH if self.data.source.classes else LINEAR
        off = []
        for name in self.off:
            layer, _, unit = name.partition(".")
            k = read_whole(layer, "The layer of a unit in off", 1, len(self.hidden)) - 1
            off.append((k, read_whole(unit, "A unit in off", 1, self.hidden[k]) - 1))
        dropout = [Dropout(self.dropout)] if self.dropout else []
        layers = (n_in, *(each for width in self.hidden for each in (width, *dropout)), n_out)
        architecture = Architecture(layers, ACTIVATIONS[self.activation], output, off=tuple(off))
        if architecture.n_weights > choices.MAX_WEIGHTS:
            raise InputError(
                f"A {'-'.join(map(str, architecture.sizes))} network has "
                f"{architecture.n_weights:,} weights and biases, and the limit is "
                f"{choices.MAX_WEIGHTS:,}. Use fewer units or layers."
            )
        return architecture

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
            self.shown_loss(),
            OPTIMIZERS[self.optimizer],
            self.learning_rate,
            self.batch_size,
            self.seed if self.shuffle else None,
            PENALTIES.get(self.regularization) if self.regularization_rate else None,
            self.regularization_rate,
            self._fixed() if self.frozen or self.off else None,
            self.seed,
            SCHEDULES[self.schedule],
            self.schedule_period,
        )

    def shown_loss(self) -> Loss:
        return LOSSES.get(self.loss) or (CROSS_ENTROPY if self.data.T.shape[1] > 1 else SQUARED)

    def _fixed(self) -> Array:
        """Return a mask of θ: frozen layers, and the rows and columns of units that are off."""
        fixed = np.zeros(self.network.theta.shape, bool)
        layers = self.network.architecture.split(fixed)
        for number in self.frozen:
            for part in layers[read_whole(number, "A layer in frozen", 1, len(layers)) - 1]:
                part[...] = True
        for k, j in self.network.architecture.off:
            layers[k].W[j] = layers[k].b[j] = layers[k + 1].W[:, j] = True
        return fixed

    def make_probe(self) -> Array:
        return self.train_points.mean(axis=0) if self.table else np.array([1.5, 1.0])

    def input_space(self) -> object:
        return self.table, self.data.source.names if self.table else ()

    @property
    def train_points(self) -> Array:
        return self.data.source.train.inputs

    def encode(self, points: Array) -> Array:
        return self.data.encoding(points)

    def conversions(self) -> Conversions:
        data = self.data
        return Conversions(
            data.encoding, data.target_scale, data.source.classes, data.source.codings
        )

    def predict_table(self) -> Array:
        """Return each row's prediction, even with no target: a class's index, or a value."""
        return np.concatenate(list(self.predict_rows()))

    def predict_rows(self) -> Iterator[Array]:
        """Yield the predictions some rows at a time, by this moment's weights and settings."""
        if not self.table:
            raise InputError("There is no table. Load one under “Your table”.")
        columns, data, network = self.data.source.columns, self.data, self.network
        slices = np.split(np.arange(self.table.n_rows), range(SAMPLE, self.table.n_rows, SAMPLE))
        outputs = (network(data.encoding(encode(columns, data.source.codings, r))) for r in slices)
        if data.source.classes:
            return (class_of(Y, 0) for Y in outputs)
        return (data.target_scale.undo(Y)[:, 0] for Y in outputs)

    # Scores ------------------------------------------------------------------------------------

    @property
    def curves(self) -> tuple[str, ...]:  # type: ignore[override]
        """The scores to plot. The second is for tuning, so it is the validation loss, if any."""
        return "loss", "validation_loss" if len(self.data.validation.X) else "test_loss"

    def parts(self) -> Mapping[str, Data]:
        return self.data.parts

    def judged(self) -> Data:
        return self.data.judged

    def class_names(self) -> tuple[str, ...]:
        return self.data.source.classes

    def score(self, Z: Array, Y: Array, T: Array) -> dict[str, float]:
        found = super().score(Z, Y, T)
        if self.data.source.target and not self.class_names():
            found["squares"] = float(((Y - T) ** 2).mean())
        return found

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        return scores.completed(means, self.data)

    def measure(self, network: Network) -> dict[str, float]:
        found = super().measure(network)
        if penalty := PENALTIES.get(self.regularization):
            terms = penalty.terms(network.theta[network.architecture.is_weight])
            found["penalty"] = self.regularization_rate * float(terms.sum())
        return found

    def criterion(self) -> Criterion:
        if self.data.source.classes:
            return MOSTLY_RIGHT
        return Criterion(
            f"{1 - UNEXPLAINED:.0%} of the training targets' variance explained",
            Bound("loss", below=UNEXPLAINED * self.data.loss_of_mean),
        )

    def notes(self) -> tuple[str, ...]:
        return tuple(statement(self.table, self.data.source)) if self.table else ()

    def description(self) -> str:
        """Describe a table's target, problem and inputs, and what was left out or filled in."""
        return "\n".join(self.notes())

    def facts(self) -> dict[str, Any]:
        data, source = self.data, self.data.source
        facts: dict[str, Any] = {
            "test_loss": self.scores.get("test_loss"),
            "n_train": len(data.X),
            "n_test": len(data.test.X),
            "classes": source.classes,
        }
        if self.validation_fraction:
            facts["n_validation"] = len(data.validation.X)
        if self.schedule != "constant":
            facts["current_learning_rate"] = self.make_recipe().rate_in(self.epoch)
        if self.table:
            facts |= {"left_out": dict(source.left_out), "filled": dict(source.filled)}
            facts |= {"input_names": source.names}
            facts |= {} if source.classes else {"test_r2": self.scores.get("test_r2")}
        scales = {"input_scale": data.encoding.scale, "target_scale": data.target_scale}
        for name, (centre, spread) in scales.items() if self.standardize else ():
            facts[name] = {"mean": centre.tolist(), "std": spread.tolist()}
        return facts
