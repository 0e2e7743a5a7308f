"""Hand-ins that share a history which chance cannot explain.

Training is repeatable, so honest students often have the same weights. Only personal things
count: dragged weights, an edit that shows in the loss curve, or a seed that nobody would choose.
Hand-ins are grouped by such things, and compared only within small groups.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.course.exercise import Exercise
from geoapp.course.explaining import Explainer
from geoapp.course.variants import FIRST_SEED
from geoapp.errors import InputError
from geoapp.model.history import Run, curve_until
from geoapp.model.weights import read_layers

FEW = 6  # A group is no ring of copies if it is larger than this, and than a twentieth of a class.
LARGEST_RING = 20
TELLING = 3  # Unround weights in a row. One drag sets two, and two students may hit one pixel.
NEAR = 10  # Epochs between a file and its copy.
CHANCE = 0.05  # The honest pairs that may be expected to share a random seed, and be flagged.
CHOSEN_SEEDS = {*range(201), *range(0, 10_000, 100), *range(1990, 2050), 1234, 1337, 4321}


@dataclass(frozen=True, eq=False)
class Trace:
    settings: Mapping[str, Any]  # Those that its training began with.
    curve: Array
    epoch: int
    is_solved: bool
    drawn: tuple[int, ...]  # The variant's settings.
    began_as_given: bool  # From the exercise's own start.
    is_round: bool  # It is untrained, and has no weights but round and given ones.
    by_hand: tuple[float, ...]  # Its other weights, and its steps', where they are untrained.


Pairs = Iterator[tuple[str, str]]


def trace(exercise: Exercise, run: Run, fields: Mapping[str, Any]) -> Trace:
    """`exercise` is the student's variant, and `fields` are those of the whole hand-in."""
    explainer = Explainer.of(exercise)
    unround = [] if run.time else explainer.unexplained(run.progress.network.theta, run.settings)
    return Trace(
        {
            **run.settings,
            **{name: values[0] for name, values in run.trained_under.items() if values},
        },
        run.curve,
        run.progress.epoch,
        run.status == "solved",
        tuple(exercise.start.settings[name] for name in sorted(exercise.vary)),
        explainer.is_given(run.curve[0]),
        not (run.time or unround),
        (*unround, *_set_in_steps(explainer, fields.get("steps"))),
    )


def _set_in_steps(explainer: Explainer, steps: object) -> Iterator[float]:
    for name, step in steps.items() if isinstance(steps, dict) else ():
        given = explainer.given.get(name)
        if given and isinstance(step, dict) and not (step.get("epoch") or step.get("position")):
            with suppress(InputError):  # The student has changed the layers.
                network = read_layers(step.get("layers"), given.progress.network.architecture)
                yield from explainer.unexplained(network.theta, step.get("settings"))


def flags(exercise: Exercise, traces: Mapping[str, Trace]) -> dict[str, list[str]]:
    """Each hand-in that is flagged, with those that it is like, in the order given."""
    found: dict[str, set[str]] = defaultdict(set)
    for one, other in _Class(exercise, traces).pairs():
        found[one].add(other)
        found[other].add(one)
    place = {key: k for k, key in enumerate(traces)}
    return {key: sorted(found[key], key=place.__getitem__) for key in traces if key in found}


class _Class:
    def __init__(self, exercise: Exercise, traces: Mapping[str, Trace]) -> None:
        self.traces, self.explainer = traces, Explainer.of(exercise)
        self.most = min(max(FEW, len(traces) // 20), LARGEST_RING)

    def pairs(self) -> Pairs:
        for group in self._groups(_variant_of, limited=False):
            # Each with the next few, so that a whole class on one identifier takes no longer.
            yield from ((a, b) for k, a in enumerate(group) for b in group[k + 1 : k + self.most])
        for group in self._groups(_runs_of_weights):
            yield from combinations(group, 2)
        yield from self._edited_at_start()
        yield from self._on_one_random_seed()
        yield from self._edited_later()

    def _groups(
        self, tokens: Callable[[Trace], Iterable[Hashable]], limited: bool = True
    ) -> list[list[str]]:
        """Those who share a token, each group once."""
        holders: dict[Hashable, list[str]] = defaultdict(list)
        for key, each in self.traces.items():
            for token in set(tokens(each)):
                holders[token].append(key)
        groups = {tuple(keys) for keys in holders.values() if len(keys) > 1}
        return [list(keys) for keys in groups if len(keys) <= self.most or not limited]

    def _edited_at_start(self) -> Pairs:
        """An edit before training replaces the curve's first loss, which then stays for good."""
        starts = Counter(_first_row(t) for t in self.traces.values() if not t.began_as_given)
        suspects = []
        for group in self._groups(lambda t: [_first_row(t)]):
            members = [self.traces[key] for key in group]
            if any(t.epoch for t in members) and not any(t.is_round for t in members):
                strays = (t for t in members if not t.began_as_given)
                if any(not self.explainer.could_begin(t.settings, t.curve[0]) for t in strays):
                    suspects.append(group)
        # Where most who edit do as another does, the exercise leads them to the same numbers.
        shared, alone = sum(map(len, suspects)), sum(n == 1 for n in starts.values())
        if shared <= max(FEW, alone):
            yield from (pair for group in suspects for pair in combinations(group, 2))

    def _on_one_random_seed(self) -> Pairs:
        """Reset picks among so few that a large class has some twice: where they end counts too."""
        usual = {self.explainer.start.settings["seed"], *self.explainer.seeds}

        def is_random(each: Trace) -> bool:
            seed = each.settings["seed"]
            is_chosen = seed in CHOSEN_SEEDS or seed in usual or str(seed) in "1234567890"
            return not (is_chosen or len(set(str(seed))) == 1 or each.drawn or each.is_round)

        def course(each: Trace) -> str:
            return self.explainer.course_of({**each.settings, "seed": 0})

        pools = Counter(course(t) for t in self.traces.values() if is_random(t))
        for group in self._groups(
            lambda t: [(course(t), t.settings["seed"], _first_row(t))] if is_random(t) else []
        ):
            for a, b in combinations(group, 2):
                one, other = self.traces[a], self.traces[b]
                n = pools[course(one)]
                if n * (n - 1) / 2 / FIRST_SEED * _chance_of_ends(one, other) < CHANCE:
                    yield a, b

    def _edited_later(self) -> Pairs:
        """Two that end close together, on a curve that training alone does not follow."""
        departs: dict[bytes, bool] = {}  # By the last row that a pair shares.
        groups = self._groups(_last_rows)
        for a, b in {pair for group in groups for pair in combinations(group, 2)}:
            one, other = self.traces[a], self.traces[b]
            if abs(other.epoch - one.epoch) > NEAR or _stopped_alike(one, other):
                continue
            theirs = _last_rows(other)
            epoch, row = max((e, row) for row, e in _last_rows(one).items() if row in theirs)
            if row not in departs:
                departs[row] = self.explainer.departs(one.settings, curve_until(one.curve, epoch))
            if departs[row]:
                yield a, b


def _last_rows(each: Trace) -> dict[bytes, int]:
    """Of its curve, with their epochs."""
    return {bytes(row): int(row[0]) for row in each.curve[1:][-NEAR - 1 :]}


def _variant_of(each: Trace) -> list[Hashable]:
    return [each.drawn] if each.drawn else []


def _runs_of_weights(each: Trace) -> Iterator[Hashable]:
    weights = each.by_hand
    runs = (weights[k : k + TELLING] for k in range(len(weights) - TELLING + 1))
    return (run for run in runs if len(set(np.abs(run))) == TELLING)


def _first_row(each: Trace) -> bytes:
    return bytes(each.curve[0])


def _stopped_alike(one: Trace, other: Trace) -> bool:
    """By itself, so that the epoch was nobody's choice."""
    is_stop = (one.is_solved and other.is_solved) or one.epoch == one.settings.get("stop_epoch")
    return is_stop and one.epoch == other.epoch


def _chance_of_ends(one: Trace, other: Trace) -> float:
    """Roughly, that two honest students on one course end at least so close together."""
    if _stopped_alike(one, other):
        return 1
    return min(1, (abs(one.epoch - other.epoch) + 1) / max(one.epoch, other.epoch, 1))
