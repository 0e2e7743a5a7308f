"""The files of data that come with a lesson, which lists them in `data_files`.

The browser edition leaves them out of its first download. The credit and terms of NAME.npz lie
beside it, in NAME.txt, and go into the site's notices.
"""

from collections.abc import Callable
from pathlib import Path

fetchers: list[Callable[[Path], None]] = []  # The browser edition's puts a missing file in place.


def read_shipped(path: Path) -> bytes:
    for fetch in () if path.exists() else fetchers:
        fetch(path)
    return path.read_bytes()


def licence_of(path: Path) -> Path:
    return path.with_suffix(".txt")
