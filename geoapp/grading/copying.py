"""The two signs of copying: the same variant, and the same dragged weights.

Training is repeatable, so honest students often have the same trained weights. Those are no sign.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import numpy as np

from geoapp.arrays import Array
from geoapp.course.exercise import Exercise
from geoapp.course.tour import Tour
from geoapp.course.variants import plain
from geoapp.errors import InputError, quote
from geoapp.grading.gradebook.names import agree, bare_words
from geoapp.model.history import Run

Key = TypeVar("Key", bound=Hashable)
TYPED_DECIMALS = 3  # A weight with more was dragged.
IN_A_ROW = 3  # One drag sets two weights, and two students may hit the same pixel.
LARGEST_GROUP = 6  # Weights that more students share came from the page, or from the instructor.
COMPARED_DECIMALS = 9  # Another machine may have drawn a weight, so its last digits may differ.


def dragged_weights(exercise: Exercise, runs: Iterable[Run]) -> tuple[float, ...]:
    """Find the weights that a hand-in's student dragged. `exercise` is their own variant."""
    return tuple(weight for run in runs if not run.time for weight in _dragged(exercise, run))


def same_variant(identifiers: Mapping[Key, str]) -> dict[Key, list[Key]]:
    """Map each hand-in that shares its identifier to the first few others that have it."""
    groups = _holders({key: [plain(text)] for key, text in identifiers.items() if plain(text)})
    return {
        key: [other for other in group[: LARGEST_GROUP + 1] if other != key]
        for group in groups
        for key in group
    }


def identifier_note(identifier: str, name: str, id_: str, sharers: str = "") -> str:
    """Return a note if others gave this identifier too, or it is another's name, or else "".

    A number or a user name says nothing by itself, since a platform's ids are seldom a school's.
    """
    said = f"It was made for the identifier {quote(identifier)}"
    if sharers:
        return f"{said}, which {sharers} gave too."
    words, own = bare_words(identifier), f"{name} {id_}"
    is_code = any(c.isdigit() or c == "@" for c in identifier)
    is_user_name = len(words) == 1 and any(len(w) > 2 and w in words[0] for w in bare_words(own))
    is_own = agree(identifier, name) or agree(identifier, own)
    return "" if is_own or is_code or is_user_name else f"{said}, which is not this student's name."


def same_weights(dragged: Mapping[Key, tuple[float, ...]]) -> dict[Key, list[Key]]:
    """Map each hand-in that shares dragged weights to the others that have them."""
    partners: dict[Key, set[Key]] = defaultdict(set)
    for group in _holders({key: _stretches(each) for key, each in dragged.items()}):
        for key in group if len(group) <= LARGEST_GROUP else ():
            partners[key] |= set(group) - {key}
    place = {key: k for k, key in enumerate(dragged)}
    return {key: sorted(others, key=place.__getitem__) for key, others in partners.items()}


def _holders(signs: Mapping[Key, Iterable[Hashable]]) -> list[list[Key]]:
    """List, for each sign that several hand-ins have, those that have it."""
    holders: dict[Hashable, list[Key]] = defaultdict(list)
    for key, own in signs.items():
        for sign in set(own):
            holders[sign].append(key)
    return [keys for keys in holders.values() if len(keys) > 1]


def _stretches(weights: tuple[float, ...]) -> Iterator[Hashable]:
    stretches = (weights[k : k + IN_A_ROW] for k in range(len(weights) - IN_A_ROW + 1))
    return (each for each in stretches if len(set(map(abs, each))) == IN_A_ROW)


def _dragged(exercise: Exercise, run: Run) -> list[float]:
    """List the weights that are not round, and that the file, a seed and Solve do not give."""
    theta = run.progress.network.theta
    left = theta[abs(theta - theta.round(TYPED_DECIMALS)) > 10.0**-COMPARED_DECIMALS]
    if len(left):
        left = _without(left, _in_file(exercise))
    if len(left):
        left = _without(left, _from_settings(exercise, json.dumps(dict(run.settings))))
    return list(left.tolist())


@lru_cache(maxsize=16)
def _in_file(exercise: Exercise) -> Array:
    tour = Tour(exercise)
    moments = [moment(k) for k in range(tour.end) for moment in (tour.opening, tour.ending)]
    runs = [exercise.start, *(moment.run for moment in moments)]
    return np.concatenate([run.progress.network.theta for run in runs])


@lru_cache(maxsize=64)
def _from_settings(exercise: Exercise, settings: str) -> Array:
    """Return the weights that some settings (as JSON) draw, and those that Solve then finds."""
    start, weights = exercise.begin(), [np.empty(0)]
    start.rules = None
    with suppress(InputError):
        read = {name: start.setting(name).read(each) for name, each in json.loads(settings).items()}
        lesson = start.twin(**{n: each for n, each in read.items() if each != start.settings[n]})
        weights.append(lesson.network.theta)
        if solve := getattr(lesson, "solve", None):
            solve()
            weights.append(lesson.network.theta)
    return np.concatenate(weights)


def _without(weights: Array, known: Array) -> Array:
    is_known = np.isin(weights.round(COMPARED_DECIMALS), known.round(COMPARED_DECIMALS))
    kept: Array = weights[~is_known]
    return kept
