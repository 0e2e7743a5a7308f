"""The version of saved runs, links and exercises, and how older ones are brought up to date.

Old work is given the settings that it used to get by default. From there on it is like any other.
"""

from collections.abc import Mapping
from typing import Any

from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_whole

VERSION = 3


def read_version(value: object, what: str) -> int:
    version = read_whole(value, f"The {what}'s version", 1, 10**9)
    if version > VERSION:
        raise InputError(
            f"This {what} was saved by a newer geoapp, in format version {version}. "
            f"This one reads up to version {VERSION}: update it to open the {what}."
        )
    return version


def implied_settings(
    version: int, kind: type[Lesson], given: Mapping[str, Any], own: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the settings that work of this version omits and today's defaults would get wrong."""
    return kind.older_defaults(version, given, own) if version < VERSION else {}
