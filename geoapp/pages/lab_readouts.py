"""The lab's words and controls, which change with its data and its network."""

import numpy as np

from geoapp.data.features import FEATURES
from geoapp.lessons import LabLesson
from geoapp.live.frames import REST, Frame, source
from geoapp.pages.exercises import hidden_controls
from geoapp.pages.markup import render, render_once
from geoapp.plots import lab, thumbnails
from geoapp.plots.edges import MAX_EDGES


def describe_table(lesson: LabLesson) -> str:
    data = lesson.data
    task = f"one of {len(data.source.classes)} classes" if data.source.classes else "a number"
    used = (
        f"Predicting “{lesson.target}” ({task}) from {len(lesson.inputs)} of the table's columns, "
        f"with {len(data.X):,} rows for training and {len(data.test.X):,} for testing."
    )
    return "\n".join([used, *data.source.notes])


def _plane_caption(lesson: LabLesson) -> str:
    data, sentences = lesson.data, []
    if len(data.X) > lab.MOST_POINTS:
        sentences.append(f"A sample: {lab.MOST_POINTS:,} of {len(data.X):,} training points.")
    held = [
        f"{name} = {lesson.probe[k]:.3g}"
        for k, name in enumerate(data.source.names)
        if k not in lesson.drawn
    ]
    return " ".join(sentences + [f"Held at {', '.join(held)}."] * bool(held))


@source("data", "notation", "selection", "probe", "plot", "show_test", "brush")
def captions(lesson: LabLesson) -> Frame:
    part, data = lab.enlarged(lesson), lesson.data
    ends = data.target_scale.undo(data.to_colour.undo(np.array([-1.0, 1.0])))
    crowded = lesson.network.architecture.is_weight.sum() > MAX_EDGES
    return {
        "aspect/network": thumbnails.tiling(lesson.sizes).width,
        "title/plane": f"What {lesson.notation.name(part)} computes" if part else "Output",
        "legend/plane": render("lab_legend", lesson=lesson, ends=ends, part=part),
        "caption/plane": _plane_caption(lesson),
        "caption/network": "Only each layer's strongest edges are drawn." if crowded else "",
    }


@source("network", "data", "estimated", rest=REST)
def confusion(lesson: LabLesson) -> Frame:
    if not lesson.data.source.classes:
        return {"confusion_table": ""}
    counts, which = lesson.confusion(), "test" if len(lesson.data.test.X) else "training"
    sampled = f"{counts.sum():,} of the " if counts.sum() < len(lesson.judged.X) else ""
    return {
        "confusion": counts.astype(float),
        "confusion_of": f"Confusion, on {sampled}{which} points",
        "confusion_table": render_once("confusion", names=tuple(lesson.legend().values())),
    }


@source("notation", "data", "frozen", "hide", "exercise")
def diagram_controls(lesson: LabLesson) -> Frame:
    width, _, _, xs = thumbnails.tiling(lesson.sizes)
    across = [100 * x / width for x in xs]
    values = {
        "lesson": lesson,
        "hidden_controls": hidden_controls(lesson),
        "kind": lesson.setting("hidden"),
        "across": across,
    }
    free, paints = not _plane_caption(lesson), not (lesson.table or lesson.exercise)
    return {
        "over/network": render("lab_diagram", features=FEATURES, **values),
        "tools/network": render("lab_layers", **values),
        "hint/network": "Tap a unit to see it large, or an edge to edit it.",
        "hint/plane": ("Drag the probe" + ", or pick a brush" * paints + ".") * free,
    }


@source("data", "plot")
def table_controls(lesson: LabLesson) -> Frame:
    if lesson.table is None:
        return {"columns": ""}
    summary = describe_table(lesson)
    return {"columns": render("columns", table=lesson.table, lesson=lesson, summary=summary)}
