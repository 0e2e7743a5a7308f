"""The array type used throughout."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def frozen(array: Array) -> Array:
    """Forbid edits in place, which would notify nobody and rewrite history."""
    array.flags.writeable = False
    return array
