"""Lists of words to learn letter by letter: the shipped names, and users' own."""

from geoapp.data.words.census import NAMES_FILE, census_names
from geoapp.data.words.reading import END
from geoapp.data.words.words import WordData, Words, read_words

__all__ = ["END", "NAMES_FILE", "WordData", "Words", "census_names", "read_words"]
