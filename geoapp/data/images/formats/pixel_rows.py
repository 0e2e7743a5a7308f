"""CSV files with an image on each line: a label, and a square number of pixels."""

import codecs
import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.data.decoding import decode
from geoapp.data.images.formats.batch import Batch, check_amount
from geoapp.data.images.formats.members import Stream, part_named
from geoapp.errors import InputError, counted, quote
from geoapp.slices import Slices

BLOCK = 120_000  # Bytes that are read in one slice.
LONGEST_LINE = 400_000
LABEL = re.compile(r"labels?|class(es)?|targets?|digits?|y|category|character|letter|name", re.I)
INDEX = re.compile(r"|(image|row)?[ _]?(id|index)|unnamed: 0", re.I)
FAINT = 32  # If no pixel is above this, the scale is not 0 to 255.


class Columns(NamedTuple):
    """What the first line of a file says about its columns."""

    delimiter: str | None  # None stands for any spaces.
    width: int
    side: int
    names: Sequence[str]  # Empty without a header.
    spare: Sequence[int]  # These are read as text, as they may be something other than pixels.
    labels: Sequence[int]  # The label's column, or the two ends if it is one of those.

    def dtype(self, number: type) -> "np.dtype[Any]":
        runs = groupby(range(self.width), lambda k: k if k in self.spare else -1)
        fields = [(k, list(run)) for k, run in runs]
        return np.dtype([(str(run[0]), number if k < 0 else "O", len(run)) for k, run in fields])


def read_pixel_rows(stream: Stream) -> Slices[Batch]:
    blocks, columns, n = list[Array](), None, 0
    texts: dict[int, list[str]] = {}
    for first, lines in _lines(stream):
        if columns is None and (start := next((x for x in lines if x.strip()), None)):
            columns = _columns(start)
            lines[lines.index(start)] = "" if columns.names else start
        if columns and len(rows := _parse(lines, first, columns)):
            check_amount(n := n + len(rows), columns.side)
            fields = {int(name): rows[name] for name in rows.dtype.names or ()}
            for k in columns.spare:
                texts.setdefault(k, []).extend(fields.pop(k)[:, 0].tolist())
            blocks.append(np.hstack(list(fields.values())))
        yield 0.9 * stream.share
    if not (columns and blocks):
        raise InputError("It holds no images.")

    label = max(columns.labels, key=lambda k: _likeness_to_labels(texts[k]), default=None)
    corner = next((k for k in columns.labels if k != label), None)  # It was a pixel after all.
    ends = np.empty((n, 0)) if corner is None else _corner_pixels(texts[corner], corner)
    pixels, notes = yield from _as_bytes(blocks, ends, corner != columns.width - 1)
    labels = [""] * n if label is None else texts[label]
    pixels, parts = pixels.reshape(n, columns.side, -1), [part_named(stream.member.name)] * n
    return Batch(pixels, labels, parts, [*_column_notes(columns, label), *notes])


def _lines(stream: Stream) -> Iterator[tuple[int, list[str]]]:
    """Yield a file's lines some at a time, each lot with the number of its first."""
    head = stream.read(BLOCK)
    encoding = decode(head[: head.rfind(b"\n")] if len(head) == BLOCK else head)[1]
    blocks = chain([head], iter(lambda: stream.read(BLOCK), b""))
    number, rest = 1, ""
    for text in chain(codecs.iterdecode(blocks, encoding, "replace"), ["\n"]):
        *lines, rest = (rest + text).lstrip("\ufeff").splitlines(keepends=True) or [""]
        if len(rest) > LONGEST_LINE or "\0" in text:
            raise InputError("It is not a CSV file of images, an IDX file or a zip.")
        yield number, lines
        number += len(lines)
    yield number, [rest]


def _cells(line: str, delimiter: str | None) -> list[str]:
    line = line.strip("\r\n ").removesuffix(delimiter or "")
    try:
        cells = next(csv.reader([line], delimiter=delimiter)) if delimiter else line.split()
    except csv.Error:
        raise InputError("It is not a CSV file of images, an IDX file or a zip.") from None
    return [cell.strip() for cell in cells]


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _columns(line: str) -> Columns:
    delimiter = next((mark for mark in "\t;," if line.count(mark) >= 3), None)
    cells = _cells(line, delimiter)
    n, middle = len(cells), np.array([_number(cell) for cell in cells[2:-1]])
    counts = (
        len(middle) > 3 and (np.diff(middle) == 1).all() and middle[0] <= 3
    )  # As pandas writes.
    names = cells if counts or np.isnan(middle).sum() > len(middle) / 2 else []

    stems = [re.sub(r"\d+", "0", name) for name in names]  # pixel7 and pixel8 have one stem.
    usual = Counter(stems).most_common(1)[0][0] if stems else ""
    odd = [k for k, stem in enumerate(stems) if stem != usual]
    if 0 < len(odd) <= 4 and (side := math.isqrt(n - len(odd))) ** 2 == n - len(odd) > 1:
        named = [k for k in odd if LABEL.fullmatch(names[k])]
        labels = named or [k for k in odd if not INDEX.fullmatch(names[k])]
        return Columns(delimiter, n, side, names, odd, labels[:1])

    side = math.isqrt(n)
    if side < 2 or (extra := n - side**2) > 2:
        raise InputError(
            f"Its first line has {counted(n, 'cell')}. Each line needs a label "
            "and a square number of pixels, such as 1 + 784 for images of 28 × 28."
        )
    ends = [extra - 1, n - 1] if extra else []  # With two to spare, the first numbers the rows.
    named = [k for k in ends if names and LABEL.fullmatch(names[k])][:1]
    return Columns(delimiter, n, side, names, [0] * (extra == 2) + (named or ends), named or ends)


def _parse(lines: list[str], first: int, columns: Columns) -> Array:
    """Return some lines as records, with pixels as bytes if they all are, and else as floats."""
    mark = columns.delimiter
    full = [x for line in lines if (x := line.rstrip().removesuffix(mark or "")).strip(",;\t ")]
    if not full:
        return np.empty(0)
    for number, has_commas in ((np.uint8, False), (np.float32, False), (np.float32, mark != ",")):
        with suppress(ValueError):
            source = [line.replace(",", ".") for line in full] if has_commas else full
            dtype = columns.dtype(number)
            return np.loadtxt(source, dtype, None, mark, ndmin=1, quotechar='"')
    raise InputError(next(_faults(lines, first, columns), "Some of its pixels are not numbers."))


def _faults(lines: list[str], first: int, columns: Columns) -> Iterator[str]:
    for number, line in enumerate(lines, first):
        cells = _cells(line, columns.delimiter)
        if any(cells) and len(cells) != columns.width:
            yield f"Line {number:,} has {len(cells):,} cells, and the first has {columns.width:,}."
        for k, cell in enumerate(cells if any(cells) else ()):
            if k not in columns.spare and math.isnan(_number(cell)):
                what = quote(cell) if cell else "nothing"
                yield f"Line {number:,} has {what} in column {k + 1}, where a pixel should be."


def _likeness_to_labels(texts: Sequence[str]) -> tuple[bool, bool, float]:
    """Rate a column: words come first, then whole numbers that are common and leave no gaps."""
    counts = Counter(texts)
    values = np.array([_number(text) for text in counts if text.strip()] or [0.5])
    if not np.isfinite(values).all():
        return True, True, 0
    spread = 1 - max(counts.values()) / len(texts)
    is_like = bool((values % 1 == 0).all()) and 1 < len(values) <= 100
    return False, is_like, spread * len(values) / (np.ptp(values) + 1)


def _corner_pixels(texts: Sequence[str], column: int) -> Array:
    numbers = {text: _number(text) for text in set(texts)}
    for text in (text for text, number in numbers.items() if math.isnan(number)):
        raise InputError(f"It has {quote(text)} in column {column + 1}, where a pixel should be.")
    return np.array([[numbers[text]] for text in texts], np.float32)


def _as_bytes(blocks: list[Array], ends: Array, is_first: bool) -> Slices[tuple[Array, list[str]]]:
    """Return all pixels on the scale of 0 to 255, with the column `ends` first or last."""
    extremes = [ends.min(initial=0), ends.max(initial=0)]
    for block in blocks:
        extremes += [block.min(), block.max()]
        yield None
    low, high = float(np.min(extremes)), float(np.max(extremes))
    if not math.isfinite(high - low):
        raise InputError("Some of its pixels are not finite numbers.")
    high = 255 if low == 0 and FAINT < high <= 255 else 1 if low == 0 and high <= 1 else high
    pixels, start = np.empty((len(ends), blocks[0].shape[1] + ends.shape[1]), np.uint8), 0
    while blocks:
        block = blocks.pop(0)
        rows, start = slice(start, start + len(block)), start + len(block)
        whole = np.hstack([ends[rows], block] if is_first else [block, ends[rows]], dtype="f4")
        pixels[rows] = np.rint((whole - low) * (255 / (high - low)))
        yield 0.9 + 0.1 * start / len(pixels)
    scale = f"Pixels are read on a scale from {low:.4g} to {high:.4g}.".replace("-", "−")
    return pixels, [scale] * ((low, high) != (0, 255))


def _column_notes(columns: Columns, label: int | None) -> Iterator[str]:
    def called(k: int) -> str:
        place = {0: "the first column", columns.width - 1: "the last column"}
        is_named = columns.names and columns.names[k] and math.isnan(_number(columns.names[k]))
        return (
            f"the column {quote(columns.names[k])}" if is_named else place.get(k, f"column {k + 1}")
        )

    if label is not None:
        advice = " To choose the other end, name it “label” in a header." * len(columns.labels[1:])
        yield f"The labels are taken from {called(label)}.{advice}"
    if others := [called(k) for k in columns.spare if k not in columns.labels]:
        yield f"Left out, as neither label nor pixel: {', '.join(others)}."
