"""Lists of words to learn letter by letter: the shipped names, and users' own."""

from geoapp.data.words.census import NAMES_FILE, census_names
from geoapp.data.words.words import END, WordData, Words

__all__ = ["END", "NAMES_FILE", "WordData", "Words", "census_names"]
