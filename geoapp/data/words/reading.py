"""Reading a list of words from text, as editors and spreadsheets save it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from geoapp.data.decoding import decode
from geoapp.data.own import NamedFile
from geoapp.errors import InputError, quote
from geoapp.slices import Slices

END = "•"  # The letter with index 0. It ends each word, and fills the places before its start.
MAX_ALPHABET = 127  # Besides END.
MAX_LENGTH = 60
MAX_LETTERS = 5_000_000
MAX_BYTES = 20_000_000
MAX_COLUMNS = 50  # The words are looked for in so many of a table's first columns.
LINES_AT_ONCE = 2000

NOT_PLAIN = {b"PK\x03\x04": "a workbook, document or zip", b"{\\rtf": "rich text", b"%PDF": "a PDF"}
CONTROLS = re.compile("[\0-\x08\x0e-\x19]")
# Columns are parted by a sign, by spaces before a number, or by a list's numbering or bullet.
COLUMNS = re.compile(r"[,;\t]| (?=[\d.]+(?:\s|$))|^(?:\d+[.)]?|[-*]) ")
CODE_PAGES = {"cp1252": "Western European", "cp1251": "Cyrillic"}
SAME_LETTERS = str.maketrans({"İ": "i", "’": "'", END: " "})


def plain(text: str) -> str:
    """Return text in small letters, with its accents joined on and nothing that is invisible."""
    text = unicodedata.normalize("NFC", text).translate(SAME_LETTERS).lower()
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " * c.isspace() for c in text)
    return unicodedata.normalize("NFC", text)


def words_in(files: Sequence[NamedFile]) -> Slices[tuple[list[str], list[str]]]:
    """Return the words in these files, and notes on what was assumed or left out."""
    notes: list[str] = []
    texts = (_text(file.content, notes) for file in files)
    lines = [line.strip(" ") for text in texts for line in text.split("\n") if line.strip()]
    if sum(map(len, lines)) > MAX_LETTERS:
        raise InputError(f"It is too long: the limit is {MAX_LETTERS:,} letters.")
    some = lines[:: len(lines) // LINES_AT_ONCE + 1]
    column = None
    if 2 * sum(bool(COLUMNS.search(line)) for line in some) > len(some):
        column = _column_of_words([COLUMNS.split(line, MAX_COLUMNS) for line in some])
        notes.append(f"The lines have several columns, and column {column + 1} was read.")
        if _has_header(lines[0], some[1:]):
            notes.append(f"The line {quote(lines[0])} was taken as a header.")
            lines = list(filter(lines[0].__ne__, lines))
    words: list[str] = []
    for start in range(0, len(lines), LINES_AT_ONCE):
        yield start / len(lines)
        batch = lines[start : start + LINES_AT_ONCE]
        cells = batch if column is None else (_cell(line, column) for line in batch)
        words += filter(None, (" ".join(plain(cell).strip(' ",;').split()) for cell in cells))

    if len(words) < 2:
        raise InputError("It takes at least two words, with one on each line.")
    if 2 * sum(len(line) > MAX_LENGTH and line.count(" ") > 8 for line in some) > len(some):
        raise InputError("Its lines are sentences. Put one word on each line.")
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


def _text(content: bytes, notes: list[str]) -> str:
    for start, kind in NOT_PLAIN.items():
        if content.startswith(start):
            raise InputError(f"It is {kind}. Save it as plain text, with one word on each line.")
    text, encoding = decode(content)
    if CONTROLS.search(text):
        raise InputError("It is not text. Save it as plain text, with one word on each line.")
    if script := CODE_PAGES.get(encoding):
        note = f"It was read as {script} text. If the letters look wrong, save it as UTF-8."
        notes += [note] * (note not in notes)
    return text


def _column_of_words(rows: list[list[str]]) -> int:
    """Return the first column with many different words. One of a few codes is passed over."""
    columns = zip_longest(*rows, fillvalue="")
    counts = [sum(any(map(str.isalpha, cell)) for cell in set(column)) for column in columns]
    return next(k for k, count in enumerate(counts) if 3 * count >= max(counts))


def _has_header(first: str, others: list[str]) -> bool:
    """Return whether the first line has no digit, where nearly all the others have one."""
    is_numbered = [any(map(str.isdigit, line)) for line in (first, *others)]
    return not is_numbered[0] and sum(is_numbered) > 0.9 * len(others) > 0


def _cell(line: str, column: int) -> str:
    return "".join(COLUMNS.split(line, column + 1)[column : column + 1])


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
