"""Writing words: a network gives the next letter's chances, a letter is drawn, and so on."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.words import WordData
from geoapp.errors import InputError
from geoapp.model.large.sampled import SampledLesson
from geoapp.model.settings import Number, Text
from geoapp.nn.activations import softmax
from geoapp.nn.randomness import uniform


class Written(NamedTuple):
    """One word that a network wrote."""

    letters: list[int]  # Their indices. The last is 0, unless the word was cut short.
    chances: Array  # A row for each of them: the chances that it was drawn from.
    text: str
    is_copy: bool  # Of a training word.


class Writer(SampledLesson):
    """A lesson that can write words. A subclass gives `word_data` and `next_sums`."""

    beginning = Text(
        "", label="Begin with", doc="The first letters of each word that it writes.", role="display"
    )
    temperature = Number(
        1.0,
        bounds=(0.1, 3),
        step=0.1,
        label="Temperature",
        doc="Divides the sums before softmax when it writes. Low is safe, and high is wild.",
        role="display",
    )

    @property
    def word_data(self) -> WordData:
        raise NotImplementedError("It needs a property word_data.")

    @property
    def most_letters(self) -> int:
        """The length at which a word that has not ended is cut short."""
        return self.word_data.words.longest

    def next_sums(self, so_far: Array) -> Array:
        """Return the next letter's sums, before softmax, for each row of letters' indices."""
        raise NotImplementedError("It needs a method next_sums.")

    def look_after(self, letters: list[int]) -> None:
        """Move the probe to the choice that follows these first letters of a word."""

    def write(self, count: int = 10, first: int = 0) -> list[Written]:
        """Return so many words, numbered from `first`. A word's number fixes its random draws."""
        words, most = self.word_data.words, self.most_letters
        if len(given := words.encode(self.beginning)) > most:
            raise InputError(f"The beginning is too long: no word has more than {most} letters.")
        shape = most + 1, len(words.alphabet)
        luck = np.stack([_luck(self.seed, k, shape) for k in range(first, first + count)])
        letters, steps = np.zeros((count, most + 1), np.uint8), []
        letters[:, : len(given)] = given
        for t in range(most + 1):
            steps.append(self.next_sums(letters[:, :t]) / self.temperature)
            if t >= len(given):
                letters[:, t] = (steps[t] + luck[:, t]).argmax(axis=1)
            if not letters[:, : t + 1].all(axis=1).any():
                break
        chances = softmax(np.stack(steps, axis=1))
        return [self._word(row, each) for row, each in zip(letters.tolist(), chances, strict=True)]

    def _word(self, letters: list[int], chances: Array) -> Written:
        has_ended = 0 in letters
        letters = letters[: letters.index(0) + 1] if has_ended else letters[:-1]
        text = self.word_data.words.decode([k for k in letters if k]) + "…" * (not has_ended)
        shown = unicodedata.normalize("NFC", text)
        return Written(letters, chances[: len(letters)], shown, text in self.word_data.seen)


@lru_cache(maxsize=256)
def _luck(seed: int, number: int, shape: tuple[int, int]) -> Array:
    """Return Gumbel noise. Added to sums, it makes each the largest with its softmax chance.

    So a small change to the weights changes few of the letters that are drawn.
    """
    return frozen(-np.log(-np.log(uniform(seed, f"word {number}", *shape, low=1e-12))))
