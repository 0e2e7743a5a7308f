"""The array type used throughout."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def frozen(array: Array) -> Array:
    """Make an array read-only and return it, since an edit in place would notify nobody."""
    array.flags.writeable = False
    return array
