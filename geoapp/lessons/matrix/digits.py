"""A matrix's measurements as text, with digits enough to tell a small number from zero."""

import numpy as np

from geoapp.arrays import Array

from . import maps


def number(value: float, negligible: float = 0) -> str:
    """Return a value to two decimals, or two significant digits if small but not negligible."""
    size = abs(value)
    if size <= negligible or 0.1 <= size < 1e4:
        text = f"{value:z.2f}"
    elif 1e-4 <= size < 0.1:
        text = np.format_float_positional(float(f"{value:.2g}"), min_digits=2)
    else:
        text = f"{value:.1e}"
    return text.replace("-", "−")


def _flat_stretch(W: Array) -> float:
    """Return the largest stretch that is written as zero. For a matrix of rank 2, that is 0."""
    return 0.0 if maps.rank(W) == 2 else maps.THIN * min(float(maps.singular_values(W)[0]), 1)


def determinant(W: Array) -> str:
    return number(maps.determinant(W), _flat_stretch(W) * min(maps.singular_values(W)[0], 1))


def stretches(W: Array, values: Array) -> list[str]:
    """Return singular values or real eigenvalues of W as text."""
    return [number(value, _flat_stretch(W)) for value in values]


def direction(vector: Array) -> str:
    """Return a direction as text, scaled to start with 1, as one would work it out by hand."""
    x, y = vector.round(9)
    return f"(1, {vector[1] / vector[0] if y else 0:.3g})".replace("-", "−") if x else "(0, 1)"


def conjugates(value: complex) -> str:
    """Return a complex number and its conjugate as a ± bi, where the upper sign is the number's."""
    real = number(value.real, maps.ROUNDING * abs(value))
    return f"{real} {'±' if value.imag > 0 else '∓'} {number(abs(value.imag))}i"


def eigen(W: Array) -> tuple[str, str]:
    """Return W's eigenvalues as one text, and their eigenvectors in the same order as another."""
    values, vectors = maps.eigen(W)
    if not len(values):
        value, z = maps.complex_eigen(W)
        return conjugates(value), f"(1, {conjugates(z)})"
    directions = "every direction" if maps.is_scaling(W) else ", ".join(map(direction, vectors))
    return ", ".join(stretches(W, values)), directions
