"""The first names that come with geoapp. names.txt has their credit and terms."""

from functools import cache
from pathlib import Path

from geoapp.data.shipped import read_shipped
from geoapp.data.words.words import Words

NAMES_FILE = Path(__file__).with_name("names.lst")


@cache
def census_names() -> Words:
    """Return the names, which each process reads once, when they are first asked for."""
    return Words.shuffled(read_shipped(NAMES_FILE).decode().split())
