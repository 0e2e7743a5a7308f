"""Comparing people's names, which platforms and the people themselves write in many ways."""

import re
import unicodedata

# Unicode takes these for letters of their own, but people leave out their strokes as with accents.
STROKED = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"}
PLAIN_LETTERS = str.maketrans(STROKED | dict.fromkeys(map(chr, range(0x300, 0x370)), ""))
HYPHENS = re.compile(r"[-_.\u2010-\u2015]")


def words(name: str) -> tuple[str, ...]:
    """Split a name into words, without case, punctuation or the way that accents are encoded."""
    text = unicodedata.normalize("NFKC", name).casefold().replace(",", " ")
    kept = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] in "LMN")
    return tuple(kept.split() or text.split())


def bare_words(name: str) -> tuple[str, ...]:
    """Split a name into words at hyphens too, and leave out its accents."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(PLAIN_LETTERS)
    return words(HYPHENS.sub(" ", letters))


def spellings(name: str) -> set[str]:
    """Run a name's bare words together, beginning at each, since the family name may be first."""
    parts = bare_words(name)
    return {"".join(parts[k:] + parts[:k]) for k in range(len(parts))}


def agree(one: str, other: str) -> bool:
    """Say whether two names could be one person's, though either may be shortened or squashed."""
    a, b = bare_words(one), bare_words(other)
    return all(word in "".join(b) for word in a) or all(word in "".join(a) for word in b)
