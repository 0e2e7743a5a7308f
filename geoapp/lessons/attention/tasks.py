"""The tasks: their tokens, their examples, and how a sequence is typed and shown."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from string import ascii_lowercase
from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data
from geoapp.data.words import END, WordData, census_names
from geoapp.errors import InputError, quote
from geoapp.nn.randomness import uniform

DIGITS, LETTERS = "012345", "abcd"
N_TRAIN, N_TEST = 512, 256
NO_TARGET = -1
LONGEST_NAME = 11
TRAINING_NAMES = 0.9


@dataclass(frozen=True, eq=False)
class Split(Data):
    """Training sequences, with others for the test. No sequence is in both."""

    test: Data


@dataclass(frozen=True, eq=False)
class SequenceTask:
    label: str
    parts: tuple[str, ...]  # A token has one symbol from each of these.
    answers: str
    example: str
    advice: str  # How to type a sequence.
    draw: Callable[[int], Array]  # Makes so many sequences, with a row of indices for each.
    solve: Callable[[Array], Array]  # Gives the right answer at each token, or NO_TARGET.
    usual: Mapping[str, Any]  # The settings that come with it.
    by_place: bool = False  # Whether a token's place, not its symbol, says what it looks for.

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """The name of each token, in the order of their indices."""
        return tuple(map("".join, product(*self.parts)))

    @cached_property
    def length(self) -> int:
        return len(self.example.split())

    def read(self, text: str) -> Array:
        """Return the indices of a typed sequence, or raise an InputError."""
        symbols, n = re.sub(r"[\s,;:=]", "", text.lower()), len(self.parts)
        typed = [symbols[k : k + n] for k in range(0, len(symbols), n)]
        for token in typed:
            if token not in self.tokens:
                raise InputError(f"There is no token {quote(token)} in this task. {self.advice}")
        return self.fitted([self.tokens.index(token) for token in typed])

    def fitted(self, indices: list[int]) -> Array:
        if len(indices) != self.length:
            raise InputError(f"It takes {self.length} tokens, not {len(indices)}. {self.advice}")
        return np.array(indices)

    def write(self, indices: Array) -> str:
        return " ".join(self.tokens[k] for k in indices)

    def n_used(self, indices: Array) -> int:
        """Return how many of a sequence's tokens are not padding."""
        return self.length

    def labelled(self, X: Array) -> Data:
        """Return sequences with their targets: a one-hot vector for each token that has one."""
        T = self.solve(X)[:, None] == np.arange(len(self.answers))[:, None]
        return Data(frozen(X.astype(np.uint8)), frozen(T.reshape(len(X), -1).astype(np.int8)))

    @cached_property
    def data(self) -> Split | WordData:
        drawn = self.draw(4 * (N_TRAIN + N_TEST))
        train, rest = drawn[:N_TRAIN], drawn[N_TRAIN:].tolist()
        seen = set(map(tuple, train.tolist()))
        unseen = np.array([row for row in rest if tuple(row) not in seen][:N_TEST])
        known = self.labelled(train)
        return Split(known.X, known.T, self.labelled(unseen))


class NameTask(SequenceTask):
    """The task whose sequence is END and then a name, filled up with END."""

    length = 1 + LONGEST_NAME

    def fitted(self, indices: list[int]) -> Array:
        letters = [k for k in indices if k]
        if len(letters) > LONGEST_NAME:
            raise InputError(f"That has {len(letters)} letters. {self.advice}")
        return np.pad(np.array(letters, int), (1, LONGEST_NAME - len(letters)))

    def write(self, indices: Array) -> str:
        return super().write(indices).replace(" ", "").strip(END)

    def n_used(self, indices: Array) -> int:
        return 1 + len(np.trim_zeros(indices[1:], "b"))

    @cached_property
    def data(self) -> WordData:
        words = census_names()
        X, n = self.draw(len(words)), words.n_training(TRAINING_NAMES)
        known = self.labelled(X[:n])
        return WordData(known.X, known.T, self.labelled(X[n:]), words, n)


def any_digits(n: int) -> Array:
    return uniform(0, "digits", n, 6, high=len(DIGITS)).astype(int)


def digits_in_a_range(n: int) -> Array:
    """Return digits below a limit that is drawn first. Otherwise the largest is nearly always 5."""
    limits = 1 + uniform(0, "limits", n, 1, high=len(DIGITS)).astype(int)
    return (limits * uniform(0, "digits", n, 6)).astype(int)


def pairs_and_a_question(n: int) -> Array:
    """Return each letter with a digit, in any order, and then one of the letters with "?"."""
    letters = uniform(0, "order", n, len(LETTERS)).argsort(axis=1)
    pairs = 7 * letters + any_digits(n)[:, : len(LETTERS)]
    return np.hstack([pairs, 7 * uniform(0, "asked", n, 1, high=len(LETTERS)).astype(int) + 6])


def looked_up(X: Array) -> Array:
    letters, digits = np.divmod(X.astype(int), 7)
    is_question = digits == 6
    matches = (letters[:, :, None] == letters[:, None]) & ~is_question[:, None]
    found = np.take_along_axis(digits, matches.argmax(axis=2), axis=1)
    return np.where(is_question & (matches.sum(axis=2) == 1), found, NO_TARGET)


def names(n: int) -> Array:
    return np.pad(census_names().padded(LONGEST_NAME)[:n], ((0, 0), (1, 0)))


def next_letters(X: Array) -> Array:
    """Return the letter after each one. The first END starts a name, and the rest are padding."""
    is_used = (X > 0) | (np.arange(X.shape[1]) == 0)
    return np.where(is_used, np.roll(X.astype(int), -1, axis=1), NO_TARGET)


ONE_HEAD = {
    "positions": False, "causal": False, "blocks": 0, "heads": 1, "dimensions": 2,
    "learning_rate": 0.03, "speed": 3.0, "query": 1,
}  # fmt: skip
BLOCK = {
    "positions": True, "causal": True, "blocks": 1, "heads": 2, "dimensions": 12,
    "learning_rate": 0.005, "speed": 1.0, "query": 12,
}  # fmt: skip
SIX_DIGITS = "Type six digits from 0 to 5."
ALPHABET = END + ascii_lowercase
TASKS = {
    "reverse": SequenceTask(
        "Reverse", (DIGITS,), DIGITS, "3 1 4 0 5 2", SIX_DIGITS, any_digits,
        solve=lambda X: X[:, ::-1], usual=ONE_HEAD | {"positions": True}, by_place=True,
    ),
    "lookup": SequenceTask(
        "Look up", (LETTERS, DIGITS + "?"), DIGITS, "b4 d1 a5 c2 b?",
        "Type four pairs of a letter (a to d) and a digit (0 to 5), and then a question such as a?",
        pairs_and_a_question, solve=looked_up, usual=ONE_HEAD,
    ),
    "largest": SequenceTask(
        "Largest", (DIGITS,), DIGITS, "3 1 4 0 5 2", SIX_DIGITS, digits_in_a_range,
        solve=lambda X: X.max(axis=1, keepdims=True).repeat(X.shape[1], axis=1), usual=ONE_HEAD,
    ),
    "names": NameTask(
        "Names", (ALPHABET,), ALPHABET, "marian", f"Type up to {LONGEST_NAME} letters from a to z.",
        names, solve=next_letters, usual=BLOCK,
    ),
}  # fmt: skip
