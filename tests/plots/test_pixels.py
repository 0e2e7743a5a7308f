import numpy as np
import pytest

from geoapp import MixedLesson
from geoapp.errors import InputError
from geoapp.model.editing.parts import Part
from geoapp.plots.marks import drawing
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.pictures.images.weight_tiles import Sheet, weight_brush, weight_tiles
from geoapp.plots.rendering.pointer import Pointer
from geoapp.plots.view import View

SCALE = np.array([100, 100])
TWO = Tiles.grid(2, across=2, gap=(1, 0))  # From x = 0 to 1 and from 2 to 3, under y = 0.


def columns(lesson, view):
    """The first layer's two columns of four weights, each as a 2 × 2 image."""
    return Sheet(TWO, 1, lambda W: W.T.reshape(2, 2, 2), ["left", "right"])


SHEET = Picture("sheet", "", weight_tiles("columns", columns), drag=weight_brush(columns))


def test_a_tap_selects_the_weight_under_it_and_outlines_that_pixel():
    lesson, view = MixedLesson(hidden=4), View()
    Pointer(SHEET, lesson, view).tap(np.array([2.2, -0.9]), SCALE)
    assert lesson.selection == Part(1, 2, 1)
    box = SHEET.drawn(lesson, view)["columns_selected"]
    assert [box[side][0] for side in ("left", "right", "bottom", "top")] == [2, 2.5, -1, -0.5]


@pytest.mark.parametrize(("brush", "sign"), [("raise", 1), ("lower", -1), ("probe", 0)])
def test_a_stroke_moves_the_weights_under_it_and_is_one_step_to_undo(brush, sign):
    lesson = MixedLesson(hidden=4)
    lesson.edit("1:3:1", 9)
    before, pointer = lesson.layers[0].W, Pointer(SHEET, lesson, View(brush=brush))
    for x in (0.3, 0.8):
        pointer.drag(1, np.array([0.2, -0.2]), np.array([x, -0.2]), SCALE)
    moved = np.sign(lesson.layers[0].W - before)
    assert moved.tolist() == [[sign, 0], [sign, 0], [0, 0], [0, 0]]
    if sign:
        lesson.undo()
    assert np.array_equal(lesson.layers[0].W, before)


def test_hovering_names_a_pixel_until_the_pointer_leaves():
    @drawing(ink=pixels.inked(hover=True))
    def draw(lesson, view):
        return {"ink": TWO.images(np.zeros((2, 4, 4)))}

    view = View()
    pointer = Pointer(Picture("ink", "", (draw,)), MixedLesson(), view)
    pointer.hover(np.array([2.6, -0.3]), SCALE)
    assert pixels.hovered_pixel(view, "ink", (2, 4, 4)) == (1, 1, 2)
    pointer.hover(np.array([1.5, -0.3]), SCALE)
    assert pixels.hovered_pixel(view, "ink", (2, 4, 4)) is None


@pytest.mark.parametrize("text", ["2:0:0", "0:0", "0:-1:0", "a:b:c", None])
def test_a_pixel_that_is_not_there_is_refused(text):
    with pytest.raises(InputError, match="no pixel"):
        pixels.read_pixel(text, (2, 4, 4))
