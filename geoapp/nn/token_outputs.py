"""The output and the loss of a network that makes a prediction at each token of a sequence."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.activations import SOFTMAX, Activation, log_softmax
from geoapp.nn.layers.tokens import by_point, by_token, for_each_token
from geoapp.nn.losses import CROSS_ENTROPY, Loss


class TokenSoftmax(Activation):
    """A softmax over each token's own outputs. It takes a row for each point, as any activation."""

    def pull_back(self, z: Array, a: Array, by_a: Array) -> Array:
        return _on_tokens(SOFTMAX.pull_back, self.length, z, a, by_a)


def _on_tokens(function: Callable[..., Array], length: int, *arrays: Array) -> Array:
    """Apply a function of a row for each token to arrays that have a row for each point."""
    rows = (by_token(np.atleast_2d(a).mT, length).mT for a in arrays)
    return by_point(function(*rows).mT, length).mT.reshape(arrays[0].shape)


@cache  # So that two architectures of one form are equal.
def token_softmax(length: int) -> Activation:
    return TokenSoftmax(
        "softmax",
        partial(_on_tokens, SOFTMAX.apply, length),
        SOFTMAX.slope,
        signed=False,
        cross_entropy=lambda z, t: -t * _on_tokens(log_softmax, length, z),
        torch=SOFTMAX.torch,
        numpy=for_each_token(length, SOFTMAX.numpy),
        length=length,
    )


@cache
def token_cross_entropy(length: int) -> Loss:
    """Return the cross-entropy as a mean over the tokens that have a target. Padding has none."""

    def share(T: Array) -> Array:
        """Return the points for each target, which turns a mean over points into one over these."""
        if T.ndim == 1:  # A single point.
            return 1 / T.sum(keepdims=True)
        return T.shape[-2] / T.sum(axis=-2, keepdims=True).sum(axis=-1, keepdims=True)

    def terms(Z: Array, Y: Array, T: Array, output: Activation) -> Array:
        return CROSS_ENTROPY.terms(Z, Y, T, output) * share(T.astype(Y.dtype))

    def miss(y: Array, t: Array) -> Array:
        return y * t.sum(axis=-1, keepdims=True) - t  # y − t, or 0 where there is no target.

    def delta(Z: Array, Y: Array, T: Array, output: Activation) -> Array:
        T = T.mT.astype(Y.dtype, order="C").mT  # In memory as Y is.
        return _on_tokens(miss, length, Y, T) * share(T)

    torch = 'F.cross_entropy(z.mT, t.reshape_as(z.mT), reduction="sum") / t.sum()'
    return Loss("Cross-entropy", terms, delta, torch)
