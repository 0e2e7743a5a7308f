"""A list of words, its alphabet, and the examples that teach a network the next letter."""

import unicodedata
import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.own import FileData, NamedFile
from geoapp.data.points import Data
from geoapp.data.words.reading import (
    END,
    MAX_ALPHABET,
    MAX_BYTES,
    MAX_LENGTH,
    MAX_LETTERS,
    plain,
    words_in,
)
from geoapp.errors import InputError, quote
from geoapp.nn.randomness import mix
from geoapp.slices import Slices

PAGE_LETTERS = 300_000


@dataclass(frozen=True, eq=False)
class WordData(Data):
    """Examples from the training words, with those from the words that are held back."""

    test: Data
    words: "Words"
    n_words: int  # So many of the first words are for training.

    @property
    def nbytes(self) -> int:
        return 0  # The words count these, once for all the lessons that share them.

    @cached_property
    def seen(self) -> frozenset[str]:
        """The training words, which a network may merely copy."""
        return frozenset(self.words.words[: self.n_words])


@dataclass(frozen=True, eq=False)
class Words(FileData):
    """Words in a fixed, shuffled order. The first are for training, and the rest for the test."""

    prefix = "words1:"
    formats = (
        f"Plain text with one word on each line, in any alphabet of up to {MAX_ALPHABET} letters. "
        "Capitals count as small letters."
    )
    most_bytes = MAX_BYTES

    words: tuple[str, ...]
    notes: tuple[str, ...] = ()
    # The examples that have been made of the words, for as long as any lesson uses them.
    made: WeakValueDictionary[Hashable, Data] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )

    @classmethod
    def shuffled(cls, words: Sequence[str], notes: Sequence[str] = ()) -> Self:
        """Return these words in an order that depends on nothing but their spelling."""
        words = sorted(words)
        keys = mix(np.array([zlib.crc32(word.encode()) for word in words], np.uint64))
        return cls(tuple(words[k] for k in keys.argsort(kind="stable").tolist()), tuple(notes))

    @classmethod
    def reading(cls, files: Sequence[NamedFile]) -> Slices[Self]:
        return cls.shuffled(*(yield from words_in(files)))

    def to_bytes(self) -> bytes:
        return "\n".join(self.words).encode()

    @classmethod
    def from_bytes(cls, content: bytes, notes: tuple[str, ...]) -> Self:
        found = cls(tuple(content.decode().split("\n")), notes)
        letters = found.alphabet[1:]
        is_sound = all(found.words) and END not in letters and letters.isprintable()
        is_small = found.longest <= MAX_LENGTH and sum(map(len, found.words)) <= MAX_LETTERS
        if not (is_sound and is_small and len(letters) <= MAX_ALPHABET):
            raise ValueError
        return found

    def for_page(self) -> Self:
        if len(self.indices) <= PAGE_LETTERS:
            return self
        n = int(self.starts.searchsorted(PAGE_LETTERS)) - 1
        note = (
            f"This is a sample of {n:,} of the {len(self):,} words, as many as a page takes. "
            "geoapp train --data takes them all."
        )
        return type(self)(self.words[:n], (*self.notes, note))

    @property
    def nbytes(self) -> int:
        """About the bytes of the words as Python holds them, and of their examples."""
        return 70 * len(self) + len(self.indices) * (len(self.alphabet) + 10)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def alphabet(self) -> str:
        """END, and then each letter that the words have. A letter's index is its place here."""
        letters = sorted(set("".join(self.words)))
        letters.sort(key=lambda letter: unicodedata.normalize("NFD", letter))  # So é follows e.
        return END + "".join(letters)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The alphabet as it is shown, so that a space or a lone accent can be seen."""
        lone = ("◌" * unicodedata.category(c).startswith("M") + c for c in self.alphabet)
        return tuple(label.replace(" ", "␣") for label in lone)

    @cached_property
    def longest(self) -> int:
        return max(map(len, self.words))

    @cached_property
    def indices(self) -> Array:
        """The index of every letter of every word in turn, with a 0 after each word."""
        text = (END.join(self.words) + END).translate(
            dict(zip(map(ord, self.alphabet), range(256), strict=False))
        )
        return np.frombuffer(text.encode("latin-1"), np.uint8)

    @cached_property
    def starts(self) -> Array:
        """Where each word starts in `indices`, and where the last one ends."""
        return frozen(np.append(0, np.flatnonzero(self.indices == 0) + 1))

    @cached_property
    def one_hot(self) -> Array:
        """A row for each of the `indices`, with 1 for its letter and 0 for the others."""
        return frozen(np.eye(len(self.alphabet), dtype=np.int8)[self.indices])

    def encode(self, text: str) -> list[int]:
        """Return the indices of typed letters, or raise an InputError for one that is unknown."""
        letters = plain(text)
        if not set(letters) <= set(self.alphabet):  # The words may have their accents apart.
            apart = unicodedata.normalize("NFD", letters)
            letters = apart if set(apart) <= set(self.alphabet) else letters
        for letter in letters:
            if letter not in self.alphabet[1:]:
                raise InputError(f"No word in the list has {quote(letter)} in it.")
        return [self.alphabet.index(letter) for letter in letters]

    def decode(self, indices: Sequence[int]) -> str:
        return "".join(self.alphabet[k] for k in indices)

    def n_training(self, fraction: float) -> int:
        """Return how many words train. All the repeats of a word fall on the same side."""
        n = max(1, round(fraction * len(self)))
        while n < len(self) and self.words[n] == self.words[n - 1]:
            n += 1
        return n

    def padded(self, length: int) -> Array:
        """Return a row of indices for each word, cut to this length or filled up with 0."""
        places = self.starts[:-1, None] + np.arange(length)
        return self.indices[np.minimum(places, self.starts[1:, None] - 1)]

    def examples(self, context: int, fraction: float) -> WordData:
        """Return a point for each letter and each word's end, split between training and test.

        X has the indices of the `context` letters before it, the latest last. T is one-hot.
        """
        n_words = self.n_training(fraction)
        if not isinstance(found := self.made.get((context, n_words)), WordData):
            word_starts = np.repeat(self.starts[:-1], np.diff(self.starts))
            X, here = np.zeros((len(word_starts), context), np.uint8), np.arange(len(word_starts))
            for back in range(1, context + 1):
                X[:, -back] = self.indices[np.maximum(here - back, word_starts - 1)]
            T, cut = self.one_hot, self.starts[n_words]
            found = WordData(X[:cut], T[:cut], Data(X[cut:], T[cut:]), self, n_words)
            self.made[context, n_words] = found
        return found


def read_words(*paths: str | Path) -> Words:
    """Return the words in text files that have one on each line."""
    return Words.read(*map(Path, paths))
