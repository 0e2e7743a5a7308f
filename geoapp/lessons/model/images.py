"""Telling from a model's points whether they are images, and how those were prepared."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from geoapp.arrays import Array
from geoapp.data.handwriting import Hand
from geoapp.data.images import ImageForm
from geoapp.data.sampling import sample
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.kind import LayerKind

LOOKED_AT = 400_000  # Numbers, but 50 images at least.
SHORTEST, LONGEST = 5, 1024  # Of an image's sides.
LIKENESS = 0.15  # By which a pixel's correlation with the one below beats that with a far one.
BLANK = 0.3  # The share of its pixels that a drawing leaves as paper, at least.


def image_form(X: Array, first_layer: LayerKind) -> ImageForm | None:
    """Return the form of the images that these points are, or None if they are no images."""
    rows = X[sample(len(X), max(50, LOOKED_AT // X[0].size))]
    rows = rows.reshape(len(rows), -1).astype(float)
    shape = first_layer.image if isinstance(first_layer, Convolution) else X.shape[1:]
    form = _flattened(rows) if shape[1:] in ((), (1, rows.shape[1])) else _shaped(shape)
    if form is None or not np.ptp(rows):
        return None
    return _with_shades(form, rows)


def _shaped(shape: tuple[int, ...]) -> ImageForm | None:
    """Return the form that the shape of one point states."""
    is_last = len(shape) == 3 and shape[2] <= 4 < shape[0]
    *channels, height, width = (shape[2], *shape[:2]) if is_last else shape
    if min(height, width) < SHORTEST or max(height, width) > LONGEST or channels[1:]:
        return None
    return ImageForm(height, width, channels[0] if channels else 1, is_last)


def _foldings(n: int) -> Iterator[ImageForm]:
    """Yield each way to fold n numbers into an image that is at most twice as wide as high."""
    for channels, is_last in (1, False), (3, False), (3, True):
        for width in range(SHORTEST, LONGEST + 1):
            height, rest = divmod(n, channels * width)
            if not rest and max(SHORTEST, width / 2) <= height <= 2 * width:
                yield ImageForm(height, width, channels, is_last)


def _flattened(rows: Array) -> ImageForm | None:
    """Return the folding in which neighbours are most alike, if they are as alike as in images.

    In a smooth signal, or a table of related columns, the number below is no better a guess than
    the one half a line on.
    """
    centred = rows - rows.mean(axis=0)

    def likeness(form: ImageForm) -> tuple[float, float, float]:
        images, half = form.folded(centred), form.width // 2
        across = (
            _correlation(images[:, :, 1:], images[:, :, :-1]),
            _correlation(images[..., 1:], images[..., :-1]),
        )
        far = _correlation(images[..., half:], images[..., :-half])
        colours = _correlation(images[:, 1:], images[:, :-1]) if form.channels > 1 else 1
        return min(across) - far, sum(across), colours

    found = {form: likeness(form) for form in _foldings(rows.shape[1])}
    likely = [form for form, (lead, _, colours) in found.items() if lead > LIKENESS < colours]
    # Three maps, one above another, also pass for one tall grey image.
    return max(likely, key=lambda f: found[f][1] + 0.1 * (f.height == f.width), default=None)


def _correlation(a: Array, b: Array) -> float:
    return float((a * b).sum() / (np.sqrt((a * a).sum() * (b * b).sum()) or 1))


def _with_shades(form: ImageForm, rows: Array) -> ImageForm:
    """Return the form with the inputs that stand for paper and for ink, and the hand."""
    images, low, high = form.folded(rows), rows.min(axis=0), rows.max(axis=0)
    if form.channels > 1:  # Each channel may have been normalised by its own mean and spread.
        ends = [np.empty_like(low), np.empty_like(high)]
        form.folded(ends[0])[...] = images.min(axis=(0, 2, 3), keepdims=True)
        form.folded(ends[1])[...] = images.max(axis=(0, 2, 3), keepdims=True)
        return replace(form, paper=ends[0], ink=np.where(ends[1] > ends[0], ends[1], ends[0] + 1))

    corners, span = images[..., [0, 0, -1, -1], [0, -1, 0, -1]], np.ptp(rows)
    paper = float(np.median(corners))
    ink = float(rows.max() if rows.max() - paper >= paper - rows.min() else rows.min())
    varies = high > low
    at_low, at_high = (
        (rows == end)[:, varies].mean() if varies.any() else 0 for end in (low, high)
    )
    if max(at_low, at_high) > max(BLANK, 2 * (rows == paper)[:, varies].mean()):
        # Each pixel has its own paper, as after a StandardScaler. One never inked stays paper.
        papers, inks = (low, high) if at_low >= at_high else (high, low)
        form = replace(form, paper=papers, ink=np.where(varies, inks, papers + 1e-6))
    elif (abs(rows - paper) < 0.1 * span).mean() > BLANK:
        form = replace(form, paper=paper, ink=ink)
    else:  # Photographs.
        return replace(form, paper=float(rows.min()), ink=float(rows.max()))
    return replace(form, hand=_hand(form.shades(rows)[:, 0]))


def _hand(shades: Array) -> Hand:
    """Measure how large the drawings are, how thick their strokes, and where they lie."""
    shades = np.where(shades > 0.2, shades, 0)
    shades = shades[shades.any(axis=(1, 2))]
    side, inked = min(shades.shape[1:]), shades.sum(axis=(1, 2))
    profiles = shades.sum(axis=2), shades.sum(axis=1)
    box = np.maximum(*((each > 0).sum(axis=1) for each in profiles))
    # A stroke of length l and width w has the area lw, and an edge of 2l.
    edge = np.hypot(*np.gradient(np.pad(shades, ((0, 0), (2, 2), (2, 2))), axis=(1, 2)))
    pen = np.median(2 * inked / edge.sum(axis=(1, 2)))
    off = [each @ (np.arange(n := each.shape[1]) - (n - 1) / 2) / inked for each in profiles]
    return Hand(min(float(np.median(box)) / side, 1), float(pen) / side, float(np.mean(off)))
