import gc

import holoviews as hv
import numpy as np
import pytest
from bokeh.document import Document
from bokeh.models import GlyphRenderer, HoverTool

import geoapp
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.sweep import Sweep
from geoapp.interop.point_set import PointSet
from geoapp.plots.marks import Pixels
from geoapp.plots.rendering.figures import empty_figure
from geoapp.plots.view import View
from tests.support.lessons import LAYOUTS, LESSONS, quick

CHANGES = {
    "descent": {"seed": 2, "learning_rate": 0.3},
    "curves": {"hidden": (3, 2), "points": 8},
    "rows": {"dataset": "blob", "hidden": 3},
    "mixed": {"dataset": "spirals", "hidden": 1},
    "logic": {"hidden": (5, 2)},
    "letters": {"train_fraction": 0.5},
    "lab": {"dataset": "blobs", "hidden": (14, 3, 3, 2)},
}
IMAGES = np.random.default_rng(0).random((20, 8, 8))
NEEDS = {
    "block": {"task": "names"},
    "determinant": {"target": "reflection"},
    "cube": {"expression": "A ^ B ^ C"},
    "folds": {"hidden": (3, 3)},
    "lab-softmax": {"dataset": "blobs"},
    "model-in_and_out": {
        "examples": PointSet(IMAGES, IMAGES.reshape(20, -1), 20),
        "model": "inputs 8 8, reshape 64, dense 64",
    },
    "model-mistakes": {"dataset": "digits"},
    "model-pad": {"dataset": "digits"},
    "overlaps": {"dataset": "features"},
    "product": {"dimensions": 2},
    "results": {"dataset": "reg-plane"},
}

PICTURES = [(slug, each) for slug, layout in LAYOUTS.items() for each in layout.pictures.values()]
# Rendering is slow, so a picture that lessons share is rendered for the first of them.
DISTINCT = list({id(picture): (slug, picture) for slug, picture in reversed(PICTURES)}.values())


def each_of(pictures):
    ids = [f"{slug}-{picture.name}" for slug, picture in pictures]
    return pytest.mark.parametrize(("slug", "picture"), pictures, ids=ids)


def where_it_applies(slug, picture):
    lesson = quick(
        LESSONS[slug], **NEEDS.get(f"{slug}-{picture.name}", NEEDS.get(picture.name, {}))
    )
    view = View(shown=frozenset({picture.name}), pinned=LESSONS[slug](seed=5))
    if picture.name == "seeds":
        sweep = Sweep(lesson, "learning_rate", [lesson.learning_rate, 1.5], 3, 2)
        list(conduct(lesson, sweep, lambda survey: setattr(view, "survey", survey)))
    assert picture.applies(lesson, view)
    return lesson, view


def rendered(thing):
    return hv.renderer("bokeh").get_plot(thing).state


def painted(figure):
    with np.printoptions(threshold=10**6):
        data = {each.data_source.name: repr(each.data_source.data) for each in figure.renderers}
    return data, figure.x_range.start, figure.x_range.end, figure.y_range.start, figure.y_range.end


@each_of(DISTINCT)
def test_a_picture_follows_the_lesson_in_each_of_its_renderings(slug, picture):
    lesson, view = where_it_applies(slug, picture)
    shown = picture.view(lesson, view)
    first, second = rendered(shown), rendered(shown)
    before = painted(first)
    lesson.change(selection="1:0", **CHANGES.get(slug, {"seed": 2}))
    view.camera = np.ones(2)
    lesson.train(2)
    if picture.name == "seeds":
        lesson.restore(view.survey.sweep.groups[0].run(1))
    assert painted(first) == painted(second) == painted(rendered(picture.view(lesson, view)))
    assert painted(first) != before
    assert not first.references() & second.references()


@pytest.mark.locked
def test_training_changes_nothing_that_would_lay_out_the_whole_page_again():
    lesson, document, changed = geoapp.MixedLesson(), Document(), set()
    for shown in geoapp.pictures(lesson).values():
        document.add_root(rendered(shown))
    document.on_change(lambda event: changed.add(event.attr))
    lesson.train(1)
    assert changed - {"start", "end", "reset_start", "reset_end"} == {"data", "hold_render"}


def test_a_picture_that_does_not_apply_is_empty_until_it_does():
    lesson = geoapp.LogicLesson()
    cube = rendered(geoapp.pictures(lesson)["cube"])
    assert not any(each.data_source.length for each in cube.renderers)
    lesson.expression = "A & B & C"
    assert cube.select_one({"name": "corners"}).length == 8


def test_a_deeper_diagram_keeps_its_thumbnails_square():
    lesson = geoapp.LabLesson()
    figure = rendered(geoapp.pictures(lesson)["network"])
    lesson.hidden = (3,) * 5
    assert (figure.width - 36) / (figure.height - 36) == figure.x_range.end == 3


@pytest.mark.locked
def test_a_picture_has_a_size_of_its_own_unless_it_is_to_stretch():
    plane = geoapp.pictures(geoapp.MixedLesson())["plane"]
    figure = rendered(plane * hv.Points([]))
    assert figure.width == figure.height > 400
    assert rendered(plane.opts(responsive=True)).sizing_mode == "stretch_both"


@pytest.mark.locked
def test_the_users_options_and_zoom_outlast_a_change():
    lesson = geoapp.MixedLesson()
    plane = geoapp.pictures(lesson)["plane"].opts(tools=["hover"], width=600, title="Mine")
    figure = rendered(plane * hv.Points([(0, 1)]))
    figure.x_range.start = -1
    lesson.train(1)
    assert (figure.width, figure.title.text, figure.x_range.start) == (600, "Mine", -1)
    (hover,) = figure.select(HoverTool)
    assert {each.data_source.name for each in hover.renderers} == {"lines", "probe", "strays"}


def test_a_lesson_does_not_keep_a_picture_alive():
    lesson = geoapp.MixedLesson()
    shown = geoapp.pictures(lesson)["network"]
    hv.renderer("bokeh").get_plot(shown).cleanup()  # As Panel does when a session ends.
    assert lesson.param.watchers["network"]["value"]
    del shown
    rendered(hv.Curve([]))  # HoloViews keeps its last plot.
    gc.collect()
    assert not lesson.param.watchers.get("network", {}).get("value")


@each_of(DISTINCT)
def test_a_pages_figure_has_no_tools_and_for_each_mark_one_source_with_its_columns(slug, picture):
    (figure,) = Document.from_json(empty_figure(picture)["doc"]).roots
    assert not figure.tools
    sources = [renderer.data_source for renderer in figure.select(GlyphRenderer)]
    assert sorted((source.name, sorted(source.data)) for source in sources) == sorted(
        (name, sorted(mark.columns)) for name, mark in picture.marks.items() if mark.drawn
    )


@each_of(PICTURES)
def test_a_drawing_fills_every_column_that_its_marks_use(slug, picture):
    lesson, view = where_it_applies(slug, picture)
    for drawing in picture.drawings:
        for name, columns in drawing.draw(lesson, view).items():
            mark = drawing.marks[name]
            assert set(mark.columns) <= columns.keys()
            assert len({len(values) for values in columns.values()}) == 1
            of_a_pixel = ("row", "column", "value") if isinstance(mark, Pixels) else ()
            assert "{" not in mark.tip.format(**dict.fromkeys((*columns, *of_a_pixel)))
            assert "part" in columns or of_a_pixel or not (mark.tap or mark.focus)
