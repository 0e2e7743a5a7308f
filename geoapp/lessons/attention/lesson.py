"""Attention: one head on a small task, or whole blocks that learn to write names."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.data.words import NAMES_FILE, WordData
from geoapp.errors import InputError
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.sampled import HELD_BACK_MEASURES
from geoapp.model.large.writing import Writer
from geoapp.model.measures import COMMON, Measure
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait
from geoapp.model.settings import Number, Speed, Switch, Whole, choice
from geoapp.nn.activations import ACTIVATIONS, log_softmax
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.attention import Attention
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.embedding import Embedding
from geoapp.nn.layers.kind import LayerKind
from geoapp.nn.layers.normalisation import LayerNorm
from geoapp.nn.layers.residual import Residual
from geoapp.nn.layers.tokens import EachToken, OneHotParts, Positions
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.token_outputs import token_cross_entropy, token_softmax

from .guide import AttentionGuide
from .head import first_to_last, head_of, top_share
from .tasks import TASKS, SequenceTask, Split

WIDTH, HIDDEN = 24, 64  # In a block: the numbers of each token, and the hidden layer's units.
ALL_RIGHT, GOOD_NAMES = 0.99, 2.05  # A test accuracy, and a test loss.


class AttentionPlane(Plane):
    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return the attention matrix for the probe, as a run's small picture."""
        alpha = head_of(self.lesson, network).alpha
        cells = np.arange(n) * len(alpha) // n
        return Portrait(outputs=(1 + alpha[cells[::-1]][:, cells].reshape(-1, 1)) / 2)


class AttentionLesson(Writer):
    """A lesson that gives an answer at each token of a sequence. The probe holds their indices."""

    order = 15
    exercises = ("mend-the-head", "largest-by-hand", "look-up-by-hand")
    guide = AttentionGuide
    plane_kind = AttentionPlane
    default_epochs = 30
    long_epochs = True
    sample_size = 520  # This takes in all the test names.
    data_files: ClassVar = (NAMES_FILE,)
    curves = ("loss", "test_loss")
    measures: ClassVar[Mapping[str, Measure]] = {
        **{name: COMMON[name] for name in ("accuracy", "loss", "nonzero_weights", "epochs")},
        **{name: HELD_BACK_MEASURES[name] for name in ("test_accuracy", "test_loss", "gap")},
        "top_share": Measure("A query's largest share, on average", top_share, "share"),
        "first_to_last": Measure("The first token's share for the last", first_to_last, "share"),
    }
    sweeps: ClassVar[Mapping[str, str]] = {
        "dimensions": "2; 8; 64",
        "heads": "1; 2; 4",
        "blocks": "0; 1; 2",
    }

    task = choice("reverse", TASKS, label="Task", doc="What to answer. It brings its own settings.")
    positions = Switch(True, label="Positions", doc="Tells each token its place.", role="network")
    causal = Switch(
        False, label="Causal", doc="Hides from each token those after it.", role="network"
    )
    scaled = Switch(True, label="÷ √d", doc="Divides the scores by √d.", role="network")
    dimensions = Whole(
        2, bounds=(2, 64), label="Dimensions", doc="d, the numbers in a key.", role="network"
    )
    heads = Whole(1, bounds=(1, 4), label="Heads", doc="They work side by side.", role="network")
    blocks = Whole(
        0,
        bounds=(0, 2),
        label="Blocks",
        doc="Transformer blocks, each with its heads and a hidden layer. 0 is attention alone.",
        role="network",
    )
    learning_rate = Number(
        0.03, bounds=(1e-5, 10), label="Learning rate", doc="The size of each step downhill."
    )
    optimizer = optimizer_choice("adam")
    batch_size = Whole(32, bounds=(1, 256), label="Batch", doc="The sequences in each update.")
    query = Whole(
        1, bounds=(1, 12), label="Query", doc="The token whose query is shown.", role="display"
    )
    head = Whole(
        1, bounds=(1, 8), label="Head", doc="The one shown, block by block.", role="display"
    )
    speed = Speed(3.0)

    data: Split | WordData

    @property
    def problem(self) -> SequenceTask:
        return TASKS[self.task]

    @property
    def sequence(self) -> str:
        """The probe as it is typed, such as "3 1 4 0 5 2". Assign to it to change the probe."""
        return self.problem.write(self.encode(self.probe))

    @sequence.setter
    def sequence(self, text: str) -> None:
        self.change(probe=self.problem.read(text))

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        task = given.get("task", self.task)
        return given if task == self.task else {**TASKS[task].usual, "head": 1, **given}

    def idle_settings(self) -> set[str]:
        writing = set() if self.task == "names" else {"beginning", "temperature"}
        return writing | ({"head"} if self.heads * max(self.blocks, 1) == 1 else set())

    def usual_epochs(self) -> int:
        return 15 if self.task == "names" else self.default_epochs

    def make_data(self) -> Data:
        return self.problem.data

    def make_architecture(self) -> Architecture:
        length, n_answers = self.problem.length, len(self.problem.answers)
        layers = self._transformer() if self.blocks else self._attention_alone()
        width = WIDTH if self.blocks else self.heads * self.dimensions
        read_out = EachToken(length, Dense(width, n_answers))
        return Architecture(
            (length, *layers, read_out), output=token_softmax(length), dtype=np.float32
        )

    def _attention(self, n_in: int, spread: float) -> Attention:
        options = self.dimensions, self.heads, self.causal, self.scaled, spread
        return Attention(self.problem.length, n_in, *options)

    def _attention_alone(self) -> list[LayerKind]:
        """Return attention on one-hot tokens, so that a key is a sum of a few columns of K."""
        parts = tuple(map(len, self.problem.parts))
        code = OneHotParts(self.problem.length, parts, self.positions)
        # The entries of a query or a key start with a variance of 1, as dividing by √d assumes.
        return [code, self._attention(code.n, math.sqrt(3 / (len(parts) + self.positions)))]

    def _transformer(self) -> list[LayerKind]:
        length = self.problem.length

        def each(layer: LayerKind) -> EachToken:
            return EachToken(length, layer)

        norm, attention = each(LayerNorm(WIDTH)), self._attention(WIDTH, WIDTH**-0.5)
        hidden = each(Dense(WIDTH, HIDDEN)), Bend(ACTIVATIONS["relu"]), each(Dense(HIDDEN, WIDTH))
        block = [
            Residual((norm, attention, each(Dense(self.heads * self.dimensions, WIDTH)))),
            Residual((norm, *hidden)),
        ]
        places = [Positions(length, WIDTH)] * self.positions
        return [Embedding(len(self.problem.tokens), WIDTH), *places, *block * self.blocks, norm]

    def make_recipe(self) -> Recipe:
        loss, optimizer = token_cross_entropy(self.problem.length), OPTIMIZERS[self.optimizer]
        return Recipe(loss, optimizer, self.learning_rate, self.batch_size, self.seed)

    def make_notation(self) -> Notation:
        """Return the usual names, with the tokens' own over the columns that they pick."""
        usual, task = super().make_notation(), self.problem
        places = [f"#{k + 1}" for k in range(task.length)] * self.positions
        columns = task.tokens if self.blocks else (*"".join(task.parts), *places)
        headings = ((1, 1), columns), ((len(self.layers), 0), tuple(task.answers))
        return replace(usual, headings=headings)

    def make_probe(self) -> Array:
        return self.problem.read(self.problem.example).astype(float)

    def encode(self, points: Array) -> Array:
        return np.rint(points).clip(0, len(self.problem.tokens) - 1).astype(np.uint8)

    def input_space(self) -> object:
        return self.problem.tokens

    def probe_class(self) -> None:
        return None

    def parts(self) -> Mapping[str, Data]:
        return {"": self.data, "test_": self.data.test}

    def score(self, Z: Array, Y: Array, T: Array) -> dict[str, float]:
        """Return the loss, the right answers and the targets of a sequence, on average."""
        Z, T = (a.reshape(len(T), -1, self.problem.length) for a in (Z, T))
        right = np.take_along_axis(T, Z.argmax(axis=1)[:, None], axis=1)
        nats = -T * log_softmax(Z.mT).mT
        totals = {"loss": nats, "accuracy": right, "targets": T}
        return {name: float(each.sum(dtype=float)) / len(T) for name, each in totals.items()}

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        """Return the scores for each target, not for each sequence."""
        return {
            part + name: means[part + name] / means[part + "targets"]
            for part in self.parts()
            for name in ("loss", "accuracy")
        }

    def criterion(self) -> Criterion:
        if self.task != "names":
            phrase = f"at least {ALL_RIGHT:.0%} of the test answers right"
            return Criterion(phrase, Bound("test_accuracy", at_least=ALL_RIGHT))
        phrase = f"a test loss below {GOOD_NAMES}, with the future hidden"
        return Criterion(phrase, Bound("test_loss", below=GOOD_NAMES if self.causal else 0))

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return self.shaping_data() | ({"causal"} if self.task == "names" else set())

    def facts(self) -> dict[str, Any]:
        return {"n_train": len(self.data.X), "n_test": len(self.data.test.X)}

    @property
    def word_data(self) -> WordData:
        if not isinstance(self.data, WordData):
            raise InputError("Only the task names writes words.")
        return self.data

    def next_sums(self, so_far: Array) -> Array:
        (n, t), length = so_far.shape, self.problem.length
        X = np.zeros((n, length), np.uint8)
        X[:, 1 : 1 + t] = so_far
        return self.network.forward(X).Z[-1].reshape(n, -1, length)[..., t]

    def look_after(self, letters: list[int]) -> None:
        self.change(probe=self.problem.fitted(letters), query=len(letters) + 1)
