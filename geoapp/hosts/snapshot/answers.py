"""Recording how a page answers taps, at each frame of a snapshot.

A *choice* is an action with its value, such as "test 2". Its *answer* is what it changes in a
frame. An answer that holds at any time is named by its choice alone. Any other is named by its
frame and by all the choices in force, sorted: "12 select 1:0|stage 3".
"""

import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from geoapp.errors import InputError
from geoapp.live.frames import Frame, differences, pack
from geoapp.model.editing.parts import all_units, all_weights
from geoapp.model.looks import PLAIN_LOOKS
from geoapp.shell.cards.weights import MAX_CELLS
from geoapp.shell.page import Page

GROUP_BYTES = 450_000  # A group of answers that would take more is recorded at fewer frames.
WIDEST = 256  # The units of a wider layer, such as the pixels of an image, get no answers.
TIMELESS = {"selection", "lit", "tone", "editor"}  # These parts of a frame read no weights.

Recorded = tuple[str, Frame, float]  # A name, the changes, and the share of the work that is done.


class Alternative(NamedTuple):
    action: str
    value: object

    def __str__(self) -> str:
        return f"{self.action} {self.value}"


class Group(NamedTuple):
    """The states that some actions can lead to together, and the frames to record them at."""

    states: Sequence[tuple[Alternative, ...]]
    frames: set[int]


def packed_size(frame: Frame) -> int:
    return len(zlib.compress(pack(frame), 1))


class Answers:
    """A recorder of a page's answers to taps.

    The page must be at the last of the frames. `selects` is the part that is selected on opening.
    """

    def __init__(self, page: Page, frames: Sequence[Frame], share: float, selects: str) -> None:
        self.page, self.frames, self.share, self.selects = page, frames, share, selects
        self.last, self._current = len(frames) - 1, dict(frames[-1])
        self._focus = {"selection": page.lesson.selection, "probe": page.lesson.probe}
        self._looks = {name: getattr(page.view, name) for name in PLAIN_LOOKS}

    def record(self, show: Callable[[int, float], Iterator[Recorded]]) -> Iterator[Recorded]:
        """Yield each answer. `show` puts a frame on the page, and takes the share that is done."""
        final: dict[Alternative, Frame] = {}
        for choice in self._choices():
            try:
                final[choice] = self._answer((choice,), self.last)
            except InputError:  # An exercise hides it.
                continue
            yield "", {}, 0
        timed = _timed(final)
        for choice, answer in final.items():
            yield f"{self.last} {choice}" if choice in timed else str(choice), answer, 0
        groups = list(self._groups({choice: packed_size(final[choice]) for choice in timed}))
        for k in reversed(range(len(self.frames))):
            done = (self.last - k) / len(self.frames)
            states = dict.fromkeys(s for group in groups if k in group.frames for s in group.states)
            if states and k < self.last:
                yield from show(k, done)
            for state in (each for each in states if k < self.last or len(each) > 1):
                name = "|".join(sorted(map(str, state)))
                yield f"{k} {name}", self._answer(state, k), done

    def _choices(self) -> list[Alternative]:
        page, lesson = self.page, self.page.lesson
        has_weights = lesson.network.theta.size <= MAX_CELLS * self.share
        units = (unit for unit in all_units(lesson.sizes) if lesson.sizes[unit.layer] <= WIDEST)
        parts = (*units, *(all_weights(lesson.sizes) if has_weights else ()))
        selectable = dict.fromkeys((*map(str, parts), self.selects, ""))
        shown = (card for name, card in page.layout.cards.items() if name in page.view.shown)
        return [
            *(Alternative("select", part) for part in selectable),
            *(Alternative(*each) for card in shown for each in card.recorded(lesson)),
        ]

    def _groups(self, sizes: dict[Alternative, int]) -> Iterator[Group]:
        """Yield a group for each action, and for each combination of actions that has room."""
        if (opening := Alternative("select", self.selects)) in sizes:
            yield Group([(opening,)], self._affordable(sizes[opening]))
        actions = list(dict.fromkeys(choice.action for choice in sizes))
        by_action = [[choice for choice in sizes if choice.action == name] for name in actions]
        for count in range(1, len(actions) + 1):
            for together in combinations(by_action, count):
                each = sum(np.mean([sizes[choice] for choice in choices]) for choices in together)
                if frames := self._affordable(each * math.prod(map(len, together))):
                    yield Group(list(product(*together)), frames)

    def _affordable(self, bytes_a_frame: float) -> set[int]:
        """Return the indices of as many frames as fit, spread evenly from the last to the first."""
        count = min(int(self.share * GROUP_BYTES / bytes_a_frame), len(self.frames))
        return {round(place) for place in np.linspace(self.last, 0, count).tolist()}

    def _answer(self, state: tuple[Alternative, ...], k: int) -> Frame:
        page = self.page
        page.lesson.change(**self._focus)
        page.view.param.update(self._looks)
        for choice in state:
            page.perform({"do": choice.action, "value": choice.value})
        self._current |= page.channel.feed.changes()
        return differences(self._current, self.frames[k])


def _timed(final: dict[Alternative, Frame]) -> list[Alternative]:
    """Return the choices whose answers depend on the frame, or may depend on another choice."""
    timed = [choice for choice, answer in final.items() if answer.keys() - TIMELESS]
    actions = {choice.action for choice in timed}
    if len(actions) > 1:
        return [choice for choice, answer in final.items() if answer and choice.action in actions]
    return timed
