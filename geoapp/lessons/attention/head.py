"""One head at work on the probe, as the pictures show it, and the edits that a drag makes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.attention import Attention, Heads
from geoapp.nn.layers.tokens import by_token
from geoapp.nn.network import Network

READS = ("network", "probe", "query", "head")  # All that `head_of` depends on.
FEW = 64  # The test sequences over which a head's shares are averaged.


def attention_layers(network: Network) -> list[tuple[int, Attention]]:
    kinds = enumerate(network.architecture.weighted)
    return [(k, kind) for k, kind in kinds if isinstance(kind, Attention)]


@dataclass(frozen=True, eq=False)
class Head:
    """A head's numbers for one sequence. Each array has a row for each token that is shown."""

    layer: int  # Among those that have weights, from 0.
    rows: slice  # The head's rows of Q, K and V.
    scale: float
    x: Array
    q: Array
    k: Array
    v: Array
    s: Array
    alpha: Array
    chances: Array  # The whole network's, for each answer.
    asking: Array  # The tokens that have something to answer.
    i: int  # The token whose query is followed.

    @property
    def seen(self) -> Array:
        """The tokens that the query can see."""
        return np.flatnonzero(self.s[self.i] > -np.inf)

    @property
    def y(self) -> Array:
        return self.alpha[self.i] @ self.v

    @cached_property
    def axes(self) -> Array:
        """The two perpendicular directions in which keys are drawn; shape (2, d).

        With d = 2 they are the usual axes. A wider head is seen in a plane that holds the query,
        so every dot product with it is still what the picture shows.
        """
        q, usual = self.q[self.i], np.eye(2, self.q.shape[1])
        if not (size := np.hypot(*q[:2])):
            return usual
        along = q[:2] / size
        return usual + np.outer(along, q / np.linalg.norm(q) - along @ usual)


def token_names(lesson: Any) -> list[str]:
    return [lesson.problem.tokens[k] for k in lesson.encode(lesson.probe)]


def head_of(lesson: Any, network: Network | None = None) -> Head:
    """Return the head that the lesson's settings pick, at work on its probe."""
    tokens = lesson.encode(lesson.probe)
    n = lesson.problem.n_used(tokens) if lesson.causal else len(tokens)
    asks = np.flatnonzero(lesson.problem.solve(tokens[None])[0, :n] >= 0).tolist() or [n - 1]
    # A token with nothing to answer has an untrained query, so the last one that has is shown.
    i = lesson.query - 1 if lesson.query - 1 in asks else asks[-1]
    return _head(network or lesson.network, tokens.tobytes(), n, lesson.head - 1, (*asks,), i)


@lru_cache(maxsize=8)  # Each drawing of a frame asks for it.
def _head(
    network: Network, tokens: bytes, n: int, number: int, asks: tuple[int, ...], i: int
) -> Head:
    layers, A = attention_layers(network), network.forward(np.frombuffer(tokens, np.uint8)[None]).A
    n_heads = layers[0][1].n_heads
    block, h = divmod(min(number, len(layers) * n_heads - 1), n_heads)
    k, kind = layers[block]
    found = Heads(*(a[0, h].astype(float) for a in kind.heads(network.layers[k], A[k].T)))
    x, chances = (by_token(a.T, kind.length).T[:n].astype(float) for a in (A[k], A[-1]))
    q, keys, v = (a.T[:n] for a in (found.q, found.k, found.v))
    rows, s, alpha = slice(h * kind.d, (h + 1) * kind.d), found.s[:n, :n], found.alpha[:n, :n]
    return Head(k, rows, kind.scale, x, q, keys, v, s, alpha, chances, np.array(asks), i)


def move(lesson: Any, matrix: str, j: int, point: Array, gesture: object) -> None:
    """Change Q, K or V so that token j's query, key or value is drawn at this point.

    Adding Δuᵀ to the matrix moves it by Δ, for any u with u · x = 1.
    """
    head, network = head_of(lesson), lesson.network.copy()
    now = getattr(head, matrix.lower())[j]
    axes = np.eye(2, len(now)) if matrix == "V" else head.axes
    change = (point - axes @ now) @ axes
    if matrix == "Q" and (size := np.linalg.norm(now)):  # The picture's plane turns with it.
        rest = now[2:] / size
        change = np.append(point * np.hypot(*now[:2]) / size, rest * np.hypot(*point)) - now
    u = head.x[j] * _editable(lesson, matrix, head.x.shape[1])
    if u.any():
        W = getattr(network.layers[head.layer], matrix)
        W[head.rows] += np.outer(change, u / (u @ head.x[j]))
        lesson.change(gesture, layers=network.layers)


def _editable(lesson: Any, matrix: str, n: int) -> Array:
    """Return a mask of the columns that a drag changes.

    A one-hot token picks a column for each part and for its place. A drag changes only the one
    that matters to the task, so that the task can be solved by hand.
    """
    if lesson.blocks:
        return np.ones(n, bool)
    sizes = [*map(len, lesson.problem.parts), lesson.problem.length]
    part_of_column, last = np.repeat(np.arange(len(sizes)), sizes)[:n], len(sizes) - 1
    asking = last if lesson.problem.by_place and lesson.positions else 0
    return part_of_column == (last - 1 if matrix == "V" else asking)


def _shares(lesson: Any) -> Array:
    """Return the first attention layer's matrices α, for a few test sequences."""
    (k, kind), network = attention_layers(lesson.network)[0], lesson.network
    return kind.heads(network.layers[k], network.forward(lesson.data.test.X[:FEW]).A[k].T).alpha


def top_share(lesson: Any) -> float:
    return float(_shares(lesson).max(axis=-1).mean())


def first_to_last(lesson: Any) -> float:
    return float(_shares(lesson)[..., 0, -1].mean())
