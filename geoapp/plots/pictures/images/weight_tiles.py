"""Weights drawn as images, in which a tap selects one weight and a brush paints many."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part, array_part
from geoapp.model.lesson import Lesson
from geoapp.plots.gestures import BRUSH_SIGNS, Drag, OnDrag, select
from geoapp.plots.marks import BLINK, Drawing, Drawn, drawing, resting
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View

BRUSH_RADIUS = 0.05  # Of a tile's side.
FLOW = 0.5  # The share of the way to full colour that one dab takes a weight.


class Sheet(NamedTuple):
    """One array of a network's weights, laid out as images."""

    tiles: Tiles
    layer: int  # From 1, as in a `Part`.
    # Turns any array of that array's shape into images (n, rows, columns), such as
    # `lambda W: W.reshape(-1, 28, 28)`. It may leave entries out, or show them several times.
    arrange: Callable[[Array], Array]
    names: Sequence[str]  # Of the tiles, for their tips.
    array: str = "W"
    least_scale: float = 0.05  # Weights that are all smaller than this stay pale.

    def weights(self, lesson: Lesson) -> Array:
        return np.asarray(getattr(lesson.layers[self.layer - 1], self.array))

    def scale(self, lesson: Lesson) -> float:
        """Return the size of a weight that gets the full colour."""
        return max(float(np.abs(self.arrange(self.weights(lesson))).max()), self.least_scale)

    def entries(self, lesson: Lesson) -> Array:
        """Return, for each pixel, the place of its weight in the flattened array."""
        shape = self.weights(lesson).shape
        return self.arrange(np.arange(np.prod(shape)).reshape(shape))

    def part_at(self, lesson: Lesson, pixel: object) -> Part:
        """Return the weight that a pixel shows. The pixel is named as a tap names it."""
        entries, name = self.entries(lesson), self.array
        place = entries[pixels.read_pixel(pixel, entries.shape)]
        entry = [int(index) for index in np.unravel_index(place, self.weights(lesson).shape)]
        is_dense = lesson.notation.is_dense(self.layer)
        return array_part(self.layer, "" if is_dense else name, entry)

    def pixels_of(self, lesson: Lesson, part: Part | None) -> Array:
        """Return the (tile, row, column) of each pixel that shows this weight."""
        if not part or part.is_unit or (part.layer, part.array) != (self.layer, self.array):
            return np.empty((0, 3), int)
        place = np.ravel_multi_index(part.entry, self.weights(lesson).shape)
        return np.argwhere(self.entries(lesson) == place)


SheetOf = Callable[[Any, View], Sheet]


def weight_tiles(
    name: str, sheet_of: SheetOf, *parameters: str, rest: float = BLINK
) -> tuple[Drawing, Drawing]:
    """Return the drawings of a sheet: its images, and an outline around the selected weight.

    Their marks are `name` and `name_selected`, and no other sheet of the page may have that name.
    `parameters` are any that the sheet's layout reads, besides the network's shape.
    """

    def tap(lesson: Lesson, view: View, pixel: str) -> None:
        select(lesson, view, str(sheet_of(lesson, view).part_at(lesson, pixel)))

    tap.__name__ = f"select_in_{name}"  # A page finds a tap's action by this name.
    mark = pixels.signed(tap=tap, tip="{name}\n" + pixels.PIXEL_TIP)

    @drawing("network", *parameters, **{name: mark})
    def images(lesson: Lesson, view: View) -> Drawn:
        sheet = sheet_of(lesson, view)
        values = sheet.arrange(sheet.weights(lesson))
        return {name: sheet.tiles.images(values, sheet.scale(lesson), name=list(sheet.names))}

    @drawing("selection", "notation", *parameters, **{f"{name}_selected": pixels.outline()})
    def selected(lesson: Lesson, view: View) -> Drawn:
        sheet = sheet_of(lesson, view)
        if not len(found := sheet.pixels_of(lesson, lesson.selection)):
            return {}
        return {f"{name}_selected": sheet.tiles.windows(found, sheet.entries(lesson).shape)}

    return resting(images, rest), selected


def weight_brush(*sheets_of: SheetOf) -> OnDrag:
    """Return a picture's `drag`, which paints on these sheets while a brush is in hand.

    A weight goes towards the full colour and never past it, so the scale does not grow.
    """

    def paint_weights(lesson: Lesson, view: View, drag: Drag) -> None:
        for sheet in (each(lesson, view) for each in sheets_of if view.brush in BRUSH_SIGNS):
            if (tile := sheet.tiles.tile_at(drag.point)) is None:
                continue
            entries, network = sheet.entries(lesson)[tile], lesson.network.copy()
            ends = (sheet.tiles.in_pixels(end, tile, entries.shape) for end in drag.ends)
            start, end = (each.round() for each in ends)
            cover = pixels.stroke(entries.shape, start, end, BRUSH_RADIUS * min(entries.shape))
            cover, entries = cover[cover > 0] / (cover.max() or 1), entries[cover > 0]
            W = getattr(network.layers[sheet.layer - 1], sheet.array).flat
            full = BRUSH_SIGNS[view.brush] * sheet.scale(lesson)
            W[entries] += FLOW * cover * (full - W[entries])
            lesson.change(drag.gesture, layers=network.layers)

    return paint_weights
