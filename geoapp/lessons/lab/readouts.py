"""The lab's words and controls, which change with its data and its network."""

import numpy as np

from geoapp.data.features import FEATURES
from geoapp.live.frames import Frame, readout
from geoapp.plots.edges import MAX_EDGES
from geoapp.plots.marks import REST
from geoapp.plots.view import View
from geoapp.shell.hiding import hidden_controls
from geoapp.shell.markup import render, render_once

from . import diagram, pictures
from .lesson import LabLesson
from .plane import drawn_inputs


def _plane_caption(lesson: LabLesson) -> str:
    data, sentences = lesson.data, []
    if len(data.X) > pictures.MOST_POINTS:
        sentences.append(f"A sample: {pictures.MOST_POINTS:,} of {len(data.X):,} training points.")
    held = [
        f"{name} = {lesson.probe[k]:.3g}"
        for k, name in enumerate(data.source.names)
        if k not in drawn_inputs(lesson)
    ]
    return " ".join(sentences + [f"Held at {', '.join(held)}."] * bool(held))


@readout("data", "notation", "selection", "probe", "plot", "show_test", "brush", "exercise")
def plane_captions(lesson: LabLesson, view: View) -> Frame:
    part, data, caption = pictures.enlarged(lesson), lesson.data, _plane_caption(lesson)
    ends = data.target_scale.undo(data.to_colour.undo(np.array([-1.0, 1.0])))
    tests, paints = pictures.shows_test_points(lesson, view), not (lesson.table or lesson.rules)
    return {
        "title/plane": f"What {lesson.notation.name(part)} computes" if part else "Output",
        "legend/plane": render("./legend", lesson=lesson, ends=ends, part=part, tests=tests),
        "caption/plane": caption,
        "hint/plane": f"Drag the probe{', or pick a brush' * paints}."
        * (view.live and not caption),
    }


@readout("notation")
def diagram_captions(lesson: LabLesson, view: View) -> Frame:
    crowded = lesson.network.architecture.is_weight.sum() > MAX_EDGES
    return {
        "aspect/network": diagram.tiling(lesson.sizes).width,
        "caption/network": "Only each layer's strongest edges are drawn." if crowded else "",
    }


@readout("notation", "data", "frozen", "hide", "exercise")
def diagram_controls(lesson: LabLesson, view: View) -> Frame:
    if not view.live:
        return {}
    width, _, _, xs = diagram.tiling(lesson.sizes)
    values = {
        "lesson": lesson,
        "hidden_controls": hidden_controls(lesson, view),
        "kind": lesson.setting("hidden"),
        "across": [100 * x / width for x in xs],
    }
    return {
        "over/network": render("./diagram", features=FEATURES, **values),
        "tools/network": render("./layers", **values),
        "hint/network": "Tap a unit to see it large, or an edge to edit it.",
    }


@readout("network", "data", "estimated", rest=REST)
def confusion(lesson: LabLesson, view: View) -> Frame:
    if not lesson.data.source.classes:
        return {"confusion_table": ""}
    counts, which = lesson.confusion(), "test" if len(lesson.data.test.X) else "training"
    sampled = f"{counts.sum():,} of the " if counts.sum() < len(lesson.data.judged.X) else ""
    return {
        "confusion": counts.astype(float),
        "confusion_of": f"Confusion, on {sampled}{which} points",
        "confusion_table": render_once(
            "./confusion", slug=lesson.slug, names=tuple(lesson.data.legend.values())
        ),
    }
