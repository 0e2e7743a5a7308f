"""The layout of the picture of many runs: a column of tiles for each value, under a chart.

Its units are about pixels, at the smallest size that a page shows.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoapp.arrays import Array

WIDTH, HEIGHT = 360, 288
LEFT, RIGHT = 48, WIDTH - 2  # The labels of the losses and of the seeds are left of these.
LINE = 15  # The height of a line of text.
LETTER = 6.4  # The width of a letter.
LEAST_CHART = 126
BUTTON = 24  # The card's buttons are in the top right corner, where no tile may be.
FILL = 0.88  # A tile's share of the way from one to the next.


@dataclass(frozen=True)
class RunsLayout:
    labels: tuple[str, ...]  # Of the values. With none there is one column, and no chart.
    n: int  # Seeds in each column.

    @cached_property
    def column(self) -> float:
        return (RIGHT - LEFT) / len(self.labels) if self.labels else RIGHT - LEFT - BUTTON

    @cached_property
    def middles(self) -> Array:
        return LEFT + self.column * (np.arange(max(len(self.labels), 1)) + 0.5)

    @cached_property
    def label_lines(self) -> int:
        """The number of lines for the values' labels: two, used in turn, if any label is long."""
        return 1 + any(len(label) * LETTER > self.column for label in self.labels)

    @cached_property
    def across(self) -> int:
        """The number of tiles in a row of one column, chosen for large tiles and full rows."""
        places = {k: k * math.ceil(self.n / k) for k in range(1, self.n + 1)}
        return max(places, key=lambda k: self._pitch_with(k) / places[k] ** 2)

    @cached_property
    def pitch(self) -> float:
        return self._pitch_with(self.across)

    @cached_property
    def top(self) -> float:
        """The height at which the top row of tiles ends."""
        return LINE + self.pitch * math.ceil(self.n / self.across) if self.labels else HEIGHT - 2

    @cached_property
    def chart(self) -> tuple[float, float]:
        """The heights of the chart's bottom and top."""
        return self.top + LINE * self.label_lines + 6, HEIGHT - LINE - 10

    @cached_property
    def centres(self) -> Array:
        """The centre of each run's tile: shape (n_runs, 2)."""
        row, place = np.divmod(np.arange(self.n), self.across)
        x = self.middles[:, None] + self.pitch * (place - (self.across - 1) / 2)
        y = np.broadcast_to(self.top - self.pitch * (row + 0.5), x.shape)
        return np.column_stack([x.ravel(), y.ravel()])

    @property
    def side(self) -> float:
        return FILL * self.pitch

    def value_labels(self) -> list[tuple[float, float, str]]:
        """Return each value's label as (x, y, text).

        Where there is no room for them all, short ones are thinned out and long ones are cut.
        """
        lines, longest = self.label_lines, max(map(len, self.labels))
        every = math.ceil(min(longest + 1, 6) * LETTER / (lines * self.column))
        labels = []
        for turn, k in enumerate(range(0, len(self.labels), every)):
            x, text = float(self.middles[k]), self.labels[k]
            room = int(min(every * lines * self.column, 2 * (WIDTH - x) + LETTER) / LETTER)
            text = text if len(text) <= room else text[: room - 1] + "…"
            labels.append((x, self.top + LINE * (lines - turn % lines - 0.5), text))
        return labels

    def _pitch_with(self, across: int) -> float:
        room = HEIGHT - (LEAST_CHART + LINE * (1 + self.label_lines) if self.labels else 2)
        apart = 0.4 * (across > 1 and len(self.labels) > 1)  # Keeps the values' tiles apart.
        return min(self.column / (across + apart), room / math.ceil(self.n / across), 110)
