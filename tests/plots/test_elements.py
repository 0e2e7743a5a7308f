import holoviews as hv
import numpy as np
import pytest
from bokeh.document import Document
from bokeh.models import GlyphRenderer

from geoapp import LogicLesson
from geoapp.analysis.seeds import Seeds
from geoapp.analysis.survey import conduct
from geoapp.plots.elements import empty_figure
from tests.support.lessons import LAYOUTS

CHANGES = {
    "rows": {"dataset": "blob", "hidden": 3},
    "mixed": {"dataset": "spirals", "hidden": 1},
    "logic": {"hidden": (5, 2)},
}

every_picture = pytest.mark.parametrize(
    ("layout", "picture"),
    [
        pytest.param(layout, picture, id=f"{slug}-{picture.name}")
        for slug, layout in LAYOUTS.items()
        for picture in layout.pictures
    ],
)


def lesson_for(layout, picture):
    lesson = LogicLesson(expression="A ^ B ^ C") if picture.name == "cube" else layout.lesson()
    if picture.name == "comparison":
        lesson.pinned = layout.lesson(seed=5)
    if picture.name == "seeds":
        lesson.tab = "seeds"
        list(conduct(lesson, Seeds(lesson, 3, 2)))
    return lesson


def painted(figure):
    """The data of each mark that is on show."""
    with np.printoptions(threshold=10**6):
        return {
            renderer.data_source.name: repr(sorted(renderer.data_source.data.items()))
            for renderer in figure.renderers
            if renderer.visible
        }


@every_picture
def test_a_picture_works_alone_in_holoviews_and_follows_the_lesson(layout, picture):
    lesson = lesson_for(layout, picture)
    view = picture.view(lesson)
    assert isinstance(view, hv.DynamicMap)
    figure = hv.renderer("bokeh").get_plot(view).state
    before = painted(figure)
    lesson.change(selection="1:0", camera=[1, 1], **CHANGES.get(lesson.slug, {"seed": 2}))
    lesson.train(2)
    fresh = hv.renderer("bokeh").get_plot(picture.view(lesson)).state
    assert painted(figure) == painted(fresh) != before


@every_picture
def test_a_figure_has_no_tools_and_for_each_mark_one_source_with_its_columns(layout, picture):
    (figure,) = Document.from_json(empty_figure(picture)["doc"]).roots
    assert not figure.tools
    sources = [renderer.data_source for renderer in figure.select(GlyphRenderer)]
    assert sorted((source.name, sorted(source.data)) for source in sources) == sorted(
        (name, sorted(mark.columns))
        for name, mark in picture.marks.items()
        if mark.behaviour["drawn"]
    )


@every_picture
def test_a_drawing_fills_every_column_that_its_marks_use(layout, picture):
    lesson = lesson_for(layout, picture)
    for drawing in picture.drawings:
        for name, columns in drawing.draw(lesson).items():
            mark = drawing.marks[name]
            assert set(mark.columns) <= columns.keys()
            assert len({len(values) for values in columns.values()}) == 1
            assert "{" not in mark.behaviour["tip"].format(**dict.fromkeys(columns))
            assert "part" in columns or not (mark.behaviour["tap"] or mark.behaviour["focus"])
