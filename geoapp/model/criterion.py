"""When a run counts as a success. Stopping, many seeds, diagnoses and new exercises ask this."""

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
        """For one network's scores or, if each is an array, for every network of a stack."""
        met = True
        for name, at_least, below in self.bounds:
            met = met & (at_least <= scores[name]) & (scores[name] < below)
        return met


SMALL_LOSS = Criterion("loss below 0.001", Bound("loss", below=0.001))
MOSTLY_RIGHT = Criterion(
    f"at least {ACCURACY:.0%} of the training points right", Bound("accuracy", at_least=ACCURACY)
)
