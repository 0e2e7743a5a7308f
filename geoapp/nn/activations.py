"""Activation functions, each beside its derivative."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from geoapp.arrays import Array


@dataclass(frozen=True)
class Activation:
    """An activation a = apply(z), with da/dz = slope(z, a), which may use either z or a."""

    label: str
    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array | float]
    signed: bool  # Whether a can be negative.
    # For an output: the loss of sums z and targets t whose derivative by z is simply a − t.
    cross_entropy: Callable[[Array, Array], Array] | None = None
    torch: str = ""  # PyTorch's module for it, if there is one.
    numpy: tuple[str, ...] = ()  # Its lines in exported code, if it mixes several units.
    length: int = 1  # The tokens that its units belong to, each of which it treats alone.

    def pull_back(self, z: Array, a: Array, by_a: Array) -> Array:
        """Turn a derivative by a into the derivative by z, by the chain rule."""
        return by_a * self.slope(z, a)

    def gated(self, gate: Array) -> "Activation":
        """Return this activation with the units whose gate is 0 switched off."""
        return replace(
            self, apply=lambda z: self.apply(z) * gate, slope=lambda z, a: self.slope(z, a) * gate
        )


class Softmax(Activation):
    def pull_back(self, z: Array, a: Array, by_a: Array) -> Array:
        """Turn a derivative by a into one by z. Each sum moves all the outputs, not just one."""
        return a * (by_a - (a * by_a).sum(axis=-1, keepdims=True))


@np.errstate(over="ignore", under="ignore")  # If e⁻ᶻ is infinite, σ is 0, as it should be.
def sigmoid(z: Array) -> Array:
    return 1.0 / (1.0 + np.exp(-z))


def softmax(z: Array) -> Array:
    """Return each sum's share of Σeᶻ. Taking off the largest sum first prevents an overflow."""
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def leaky_relu(leak: float) -> Activation:
    """Return the ReLU that keeps this slope, which is at most 1, on its negative side."""
    return Activation(
        "leaky ReLU",
        lambda z: np.maximum(z, leak * z),
        lambda z, a: np.maximum(np.sign(z), leak),
        signed=True,
        torch=f"nn.LeakyReLU({leak})",
    )


def gelu_gate(z: Array) -> Array:
    """Return Hendrycks and Gimpel's tanh approximation of Φ(z). GELU is z·Φ(z)."""
    return sigmoid(GELU_SCALE * (z + GELU_CUBE * z * z * z))


def gelu_slope(z: Array, a: Array) -> Array:
    gate = gelu_gate(z)
    return gate + a * (1 - gate) * GELU_SCALE * (1 + 3 * GELU_CUBE * z * z)


GELU_SCALE, GELU_CUBE = (8 / np.pi) ** 0.5, 0.044715

TANH = Activation(
    "tanh",
    np.tanh,
    lambda z, a: 1 - a * a,
    signed=True,
    # With targets of ±1, (1 + tanh z)/2 = σ(2z) is the chance of +1.
    cross_entropy=lambda z, t: np.logaddexp(0.0, 2 * z) - (1 + t) * z,
    torch="nn.Tanh()",
)
SIGMOID = Activation(
    "sigmoid",
    sigmoid,
    lambda z, a: a * (1 - a),
    signed=False,
    cross_entropy=lambda z, t: np.logaddexp(0.0, z) - t * z,  # −t ln a − (1 − t) ln(1 − a)
    torch="nn.Sigmoid()",
)
LINEAR = Activation(
    "linear",
    lambda z: z,
    lambda z, a: 1.0,
    signed=True,
    cross_entropy=lambda z, t: 0.5 * (z - t) ** 2,  # Under Gaussian noise, the two losses agree.
)
SOFTMAX = Softmax(
    "softmax",
    softmax,
    lambda z, a: a * (1 - a),
    signed=False,
    cross_entropy=lambda z, t: -t * log_softmax(z),
    torch="nn.Softmax(dim=-1)",
    numpy=("a = np.exp(a - a.max(1, keepdims=True))", "a = a / a.sum(1, keepdims=True)"),
)

# Those that a hidden layer can have.
ACTIVATIONS = {
    "tanh": TANH,
    "relu": Activation(
        "ReLU",
        lambda z: np.maximum(z, 0.0),
        lambda z, a: np.sign(a),
        signed=False,
        torch="nn.ReLU()",
    ),
    "sigmoid": SIGMOID,
    "linear": LINEAR,
    "leaky_relu": leaky_relu(0.1),
    "gelu": Activation(
        "GELU",
        lambda z: z * gelu_gate(z),
        gelu_slope,
        signed=True,
        torch='nn.GELU(approximate="tanh")',
    ),
    "sine": Activation("sine", np.sin, lambda z, a: np.cos(z), signed=True),
}
