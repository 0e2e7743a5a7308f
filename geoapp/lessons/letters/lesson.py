"""Letters: the last letters of a word pick columns, and softmax gives the next one's chances."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, cast

import numpy as np

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.data.words import END, NAMES_FILE, WordData, Words, census_names
from geoapp.errors import InputError
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation, hidden_names, numbered
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.sampled import HELD_BACK_MEASURES
from geoapp.model.large.writing import Writer
from geoapp.model.lesson import MAX_EPOCHS
from geoapp.model.measures import COMMON, Measure
from geoapp.model.parameters import state
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait
from geoapp.model.settings import Number, Speed, Whole, Widths
from geoapp.nn.activations import SOFTMAX, TANH, log_softmax
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.dense import Layer, random_layer
from geoapp.nn.layers.embedding import Embedding, OneHot
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS

from . import counts
from .guide import RATES, LetterGuide, usual_epochs, usual_speed

VOWELS = "aeiouyæøœıαεηιουωаеиоуыэюяіє"  # With any accent. They are only coloured, and never told.
NEAR_FLOOR = 0.02  # Nats.


def vowels_in(alphabet: str) -> Array:
    return np.array([unicodedata.normalize("NFD", c)[0] in VOWELS and c != "й" for c in alphabet])


def vowels_together(lesson: "LetterLesson") -> float:
    """Return the share of the vowels whose nearest letter, in the embedding, is a vowel."""
    is_vowel = vowels_in(lesson.alphabet)
    if not (lesson.dimensions and is_vowel.any()):
        return math.nan
    points = lesson.layers[0][0].T
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    np.fill_diagonal(distances, np.inf)
    return float(is_vowel[distances[is_vowel].argmin(axis=1)].mean())


def chance(lesson: "LetterLesson", text: str) -> float:
    """Return the chance of a text's last letter, in a word that begins with its others."""
    start = text.removesuffix(END)
    *before, last = lesson.data.words.encode(start) + [0] * (start != text or not start)
    return float(np.exp(log_softmax(lesson.next_sums(np.array([before], np.uint8))))[0, last])


class LetterPlane(Plane):
    @property
    def exists(self) -> bool:
        return False  # Two letters' indices make no plane.

    def limits(self, index: int) -> tuple[float, float]:
        return 0, self.lesson.sizes[-1] - 1

    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return the table of chances, with a column for each letter."""
        table = cast(LetterLesson, self.lesson).table_of(network)
        nearest = np.arange(n) * len(table) // n
        return Portrait(outputs=0.5 + np.sqrt(table[np.ix_(nearest[::-1], nearest)]).reshape(-1, 1))


class LetterLesson(Writer):
    """A lesson that learns the next letter of a name, or of the user's own words.

    The probe holds the indices of the last letters, the latest last.
    """

    order = 14
    default_epochs = 30
    long_epochs = True
    exercises = ("spell-a-name", "fewest-weights-for-names")
    guide = LetterGuide
    plane_kind = LetterPlane
    own_data: ClassVar = {"words": Words}
    data_files: ClassVar = (NAMES_FILE,)
    curves = ("loss", "test_loss")
    measures: ClassVar[Mapping[str, Measure]] = {
        **COMMON,
        **{name: HELD_BACK_MEASURES[name] for name in ("test_loss", "gap")},
        "weights": Measure("Weights", lambda lesson: lesson.architecture.n_weights, "count"),
        "floor": Measure("The floor", lambda lesson: counts.floor(lesson.data), "loss"),
        "chance": Measure("The chance of the last letter of “{text}”", chance, "share", ("text",)),
        "vowels_together": Measure("Vowels whose nearest letter is one", vowels_together, "share"),
    }
    sweeps: ClassVar[Mapping[str, str]] = {"dimensions": "1; 2; 4; 8", "context": "1; 2; 3"}

    context = Whole(
        1, bounds=(1, 8), label="Context", doc="How many of the last letters it sees.", role="data"
    )
    dimensions = Whole(
        0,
        bounds=(0, 64),
        label="Dimensions",
        doc="The numbers that each letter is squeezed into. With 0 it stays one-hot.",
        role="network",
    )
    hidden = Widths(
        (), depths=(0, 2), widths=(1, 256), label="Units", doc="The units in each hidden layer."
    )
    train_fraction = Number(
        0.9,
        bounds=(0.01, 1),
        step=0.01,
        label="Training share",
        doc="The share of the words that it learns from. The rest are the test.",
    )
    learning_rate = Number(
        RATES["adam"], bounds=(1e-5, 100), label="Learning rate", doc="The size of each step."
    )
    optimizer = optimizer_choice("adam")
    batch_size = Whole(256, bounds=(1, 4096), label="Batch", doc="The letters in each update.")
    stop_epoch = Whole(
        0, bounds=(0, MAX_EPOCHS), label="Stop at epoch", doc="0 never stops.", role="display"
    )
    speed = Speed(3.0)

    words: Words | None = state(None, "The user's own words, from `read_words`.")

    data: WordData

    @property
    def word_data(self) -> WordData:
        return self.data

    @property
    def alphabet(self) -> str:
        return self.data.words.alphabet

    @property
    def is_one_matrix(self) -> bool:
        return not (self.dimensions or self.hidden)

    @property
    def last_letters(self) -> Array:
        return self.encode(self.probe)

    @property
    def last_text(self) -> str:
        return "".join(self.class_names()[k] for k in self.last_letters)

    def ending_in(self, letter: int) -> Array:
        """Return the probe with another letter in its last place."""
        return np.array([*self.last_letters[:-1], letter], int)

    def table_of(self, network: Network) -> Array:
        """Return the next letter's chances, with a column for each letter in the last place."""
        contexts = np.tile(self.last_letters, (len(self.alphabet), 1))
        contexts[:, -1] = np.arange(len(self.alphabet))
        return network(contexts).T

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        """Give another optimiser its usual rate, and other words their speed, unless chosen."""
        if "optimizer" in given and self.learning_rate == RATES[self.optimizer]:
            given = {"learning_rate": RATES[given["optimizer"]]} | given
        if (words := given.get("words", self.words)) is self.words:
            return given
        speed = usual_speed(words) if self.speed == usual_speed(self.words) else self.speed
        return {"beginning": "", "speed": speed} | given

    def usual_epochs(self) -> int:
        """Return more epochs for a short list, unless a context would just memorise it."""
        return usual_epochs(self.words) if self.context == 1 else self.default_epochs

    def make_data(self) -> WordData:
        return (self.words or census_names()).examples(self.context, self.train_fraction)

    def make_architecture(self) -> Architecture:
        n = len(self.alphabet)
        first = Embedding(n, self.dimensions) if self.dimensions else OneHot(n)
        layers = (self.context, first, *self.hidden, n)
        # A bias would add the same to every column of the one matrix, so it can do without.
        return Architecture(layers, TANH, SOFTMAX, not self.is_one_matrix, dtype=np.float32)

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Start the last matrix small, so that at first all the letters are about as likely."""
        *earlier, _ = architecture.start(self.seed)
        shape = architecture.shapes[-1]
        return [*earlier, random_layer(self.seed, len(earlier), shape, shape[1] ** -0.5, b=0)]

    def make_recipe(self) -> Recipe:
        optimizer = OPTIMIZERS[self.optimizer]
        return Recipe(CROSS_ENTROPY, optimizer, self.learning_rate, self.batch_size, self.seed)

    def make_notation(self) -> Notation:
        labels, places = self.class_names(), numbered("x", self.context)
        entries = numbered("e", self.dimensions) or labels
        picked = tuple(e + f" of {x}" * (self.context > 1) for e in entries for x in places)
        units = (picked, *hidden_names(self.hidden), tuple(f"next {c}" for c in labels))
        usual = replace(super().make_notation(), coordinates=places)
        if not self.dimensions:
            return replace(usual, units=units)
        return replace(usual, units=(places, *units), headings=(((1, 1), labels),))

    def make_probe(self) -> Array:
        """Return the start of a word that begins with the commonest letter."""
        commonest = counts.pair_counts(self.data).sum(axis=1)[1:].argmax() + 1
        return np.append(np.zeros(self.context - 1), commonest)

    def encode(self, points: Array) -> Array:
        return np.clip(np.round(points), 0, len(self.alphabet) - 1).astype(np.uint8)

    def input_space(self) -> object:
        return self.alphabet, self.context

    def probe_class(self) -> int | None:
        return None  # Many letters may follow the same ones.

    def class_names(self) -> tuple[str, ...]:
        return self.data.words.labels

    def _contexts(self, so_far: Array) -> Array:
        start = np.zeros((len(so_far), self.context), np.uint8)
        return np.hstack([start, so_far])[:, -self.context :]

    def next_sums(self, so_far: Array) -> Array:
        return self.network.forward(self._contexts(so_far)).Z[-1]

    def look_after(self, letters: list[int]) -> None:
        self.change(probe=self._contexts(np.array([letters], np.uint8))[0])

    def parts(self) -> Mapping[str, Data]:
        return {"": self.data, "test_": self.data.test}

    def score(self, Z: Array, Y: Array, T: Array) -> dict[str, float]:
        return {"loss": float(CROSS_ENTROPY.mean(Z, Y, T, SOFTMAX))}

    def completed(self, means: dict[str, float]) -> dict[str, float]:
        return means | {"floor": counts.floor(self.data)}

    def estimates_scores(self) -> bool:
        return self.context > 1 and super().estimates_scores()

    def measure(self, network: Network) -> dict[str, float]:
        """Return the scores. With one letter of context, the counts give them exactly at once."""
        if self.context > 1:
            return super().measure(network)
        each_letter = np.arange(len(self.alphabet), dtype=np.uint8)[:, None]
        surprises = -log_softmax(network.forward(each_letter).Z[-1].astype(float)).T
        return self.completed(
            {
                f"{prefix}loss": float((counts.pair_counts(part) * surprises).sum() / len(part.X))
                for prefix, part in self.parts().items()
                if len(part.X)
            }
        )

    def criterion(self) -> Criterion:
        pairs, blind = counts.pair_loss(self.data), counts.blind_loss(self.data)
        if self.context > 1:
            goal, meaning = pairs + NEAR_FLOOR * (pairs < NEAR_FLOOR), "that of the table of pairs"
        elif self.is_one_matrix:
            goal, meaning = pairs + NEAR_FLOOR, f"which is within {NEAR_FLOOR} of the floor"
        else:
            goal, meaning = (
                (blind + pairs) / 2 + NEAR_FLOOR,
                "about halfway from blind guessing to the floor",
            )
        return Criterion(f"a loss below {goal:.2f}, {meaning}", Bound("loss", below=goal))

    def notes(self) -> tuple[str, ...]:
        if not self.words:
            return ()
        summary = (
            f"{len(self.words):,} words in an alphabet of {len(self.alphabet) - 1}, of which "
            f"{self.data.n_words:,} are for training."
        )
        return summary, *self.words.notes

    def facts(self) -> dict[str, Any]:
        try:
            written = [word.text for word in self.write()]
        except InputError:  # The beginning has a letter that the words lack.
            written = []
        n_train = self.data.n_words
        return {
            "test_loss": self.scores.get("test_loss"),
            "alphabet": self.alphabet,
            "n_train": n_train,
            "n_test": len(self.data.words) - n_train,
            "written": written,
        }

    def idle_settings(self) -> set[str]:
        return {"arithmetic"}
