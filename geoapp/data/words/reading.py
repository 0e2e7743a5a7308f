"""Reading a list of words from text, as editors and spreadsheets save it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from geoapp.data.decoding import decode
from geoapp.data.own import NamedFile
from geoapp.errors import InputError, quote
from geoapp.slices import Slices

END = "•"  # The letter with index 0. It ends each word, and fills the places before its start.
MAX_ALPHABET = 127  # Besides END.
MAX_LENGTH = 60
MAX_LETTERS = 5_000_000
MAX_BYTES = 20_000_000
LINES_AT_ONCE = 2000

NOT_PLAIN = {b"PK\x03\x04": "a workbook, document or zip", b"{\\rtf": "rich text", b"%PDF": "a PDF"}
CONTROLS = re.compile("[\0-\x08\x0e-\x19]")
COLUMNS = re.compile(r"[,;\t]|\s+(?=[\d.]+(?:\s|$))")  # Or spaces before a number.
SAME_LETTERS = str.maketrans({"İ": "i", "’": "'", END: " "})


def plain(text: str) -> str:
    """Return text in small letters, with its accents joined on and nothing that is invisible."""
    text = unicodedata.normalize("NFC", text).translate(SAME_LETTERS).lower()
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " * c.isspace() for c in text)
    return unicodedata.normalize("NFC", text)


def words_in(files: Sequence[NamedFile]) -> Slices[tuple[list[str], list[str]]]:
    """Return the words in these files, and notes on what was assumed or left out."""
    lines = [line for file in files for line in _text(file.content).split("\n") if line.strip()]
    if sum(map(len, lines)) > MAX_LETTERS:
        raise InputError(f"It is too long: the limit is {MAX_LETTERS:,} letters.")
    some = lines[:: len(lines) // LINES_AT_ONCE + 1]
    is_table = 2 * sum(bool(COLUMNS.search(line.strip(" "))) for line in some) > len(some)
    words: list[str] = []
    for start in range(0, len(lines), LINES_AT_ONCE):
        yield start / len(lines)
        batch = lines[start : start + LINES_AT_ONCE]
        cells = map(_first_word, batch) if is_table else batch
        words += filter(None, (" ".join(plain(cell).strip(' ",;').split()) for cell in cells))

    if len(words) < 2:
        raise InputError("It takes at least two words, with one on each line.")
    if 2 * sum(len(line) > MAX_LENGTH and line.count(" ") > 8 for line in some) > len(some):
        raise InputError("Its lines are sentences. Put one word on each line.")
    notes = ["The lines have several columns, so the first with letters was read."] * is_table
    words = _with_few_letters(words, notes)
    if n_long := sum(len(word) > MAX_LENGTH for word in words):
        words = [word for word in words if len(word) <= MAX_LENGTH]
        notes.append(f"Lines of over {MAX_LENGTH} letters were left out: {n_long:,}.")
        if len(words) < 2:
            raise InputError(f"Its lines have over {MAX_LENGTH} letters. Put one word on each.")
    if n_repeats := len(words) - len(set(words)):
        notes.append(
            f"Lines that repeat a word count too, on its side of the split: {n_repeats:,}."
        )
    return words, notes


def _text(content: bytes) -> str:
    for start, kind in NOT_PLAIN.items():
        if content.startswith(start):
            raise InputError(f"It is {kind}. Save it as plain text, with one word on each line.")
    if CONTROLS.search(text := decode(content)[0]):
        raise InputError("It is not text. Save it as plain text, with one word on each line.")
    return text


def _first_word(line: str) -> str:
    return next((cell for cell in COLUMNS.split(line) if any(map(str.isalpha, cell))), "")


def _with_few_letters(words: list[str], notes: list[str]) -> list[str]:
    """Return the words, with their letters taken apart if that is what makes them few enough."""
    if len(set(text := "\n".join(words)) - {"\n"}) <= MAX_ALPHABET:
        return words
    letters = Counter(apart := unicodedata.normalize("NFD", text))
    if len(letters) - 1 > MAX_ALPHABET:
        rarest = "".join(letter for letter, _ in letters.most_common()[:-6:-1])
        raise InputError(
            f"It has {len(letters) - 1:,} different letters, and the limit is {MAX_ALPHABET}. "
            f"Among the rarest are {quote(rarest)}."
        )
    notes.append("Accents, and the parts of syllables, count as letters of their own.")
    return apart.split("\n")
