"""The criteria of a run's success, which stopping, many seeds, diagnoses and exercises use."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

ACCURACY = 0.95


class Bound(NamedTuple):
    score: str
    at_least: float = -math.inf
    below: float = math.inf


class Criterion:
    def __init__(self, phrase: str, *bounds: Bound) -> None:
        self.phrase, self.bounds = phrase, bounds

    def is_met(self, scores: Mapping[str, Any]) -> Any:
        """Return whether scores meet every bound. A stack's arrays give an answer for each run."""
        met = True
        for name, at_least, below in self.bounds:
            met = met & (at_least <= scores[name]) & (scores[name] < below)
        return met


SMALL_LOSS = Criterion("loss below 0.001", Bound("loss", below=0.001))
MOSTLY_RIGHT = Criterion(
    f"at least {ACCURACY:.0%} of the training points right", Bound("accuracy", at_least=ACCURACY)
)
