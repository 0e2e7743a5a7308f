"""The parts of a frame that are not pictures: numbers, words, and regions of markup."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from geoapp.data.expressions import PRESETS
from geoapp.lessons import ColumnLesson, Lesson, LogicLesson
from geoapp.lessons.parts import lit_by
from geoapp.lessons.settings import as_text
from geoapp.live.frames import Frame, Source, source
from geoapp.pages.markup import render
from geoapp.plots import palette
from geoapp.runs.reports import score_text, status_text


@source("epoch", "scores", "status", "running")
def bar(lesson: Lesson) -> Frame:
    return {
        "epoch": lesson.epoch,
        "running": lesson.running,
        "train": "Pause" if lesson.running else "Train",
        "status": status_text(lesson),
        "outcome": lesson.status,
    } | {f"score/{name}": score_text(name, value) for name, value in lesson.scores.items()}


@source("network", "probe")
def numbers(lesson: Lesson) -> Frame:
    """Wk, bk, zk and ak for each layer k, where a0 is the input."""
    Z, A = lesson.network.forward(lesson.probe[None])
    frame = {"a0": A[0]}
    for k, (W, b) in enumerate(lesson.layers, start=1):
        frame |= {f"W{k}": W, f"b{k}": b, f"z{k}": Z[k - 1], f"a{k}": A[k]}
    return frame


@source("notation")
def matrices(lesson: Lesson) -> Frame:
    return {"matrices": _matrices(lesson.notation, lesson.sizes)}


@lru_cache(maxsize=32)
def _matrices(notation: Any, sizes: tuple[int, ...]) -> str:
    return render("matrices", notation=notation, sizes=sizes)


def selection(lesson: Lesson, live: bool) -> Frame:
    lit = lit_by(lesson.selection, lesson.sizes)
    colours = [palette.unit_colour(part, lesson.sizes) for part in lit if part.source is None]
    return {
        "selection": str(lesson.selection or ""),
        "lit": [str(part) for part in lit],
        "tone": next((c for c in colours if c != palette.NEUTRAL), palette.UNITS[0]),
        "editor": render("editor", lesson=lesson, live=live),
    }


def settings(lesson: Lesson) -> Frame:
    frame: Frame = {f"setting/{name}": as_text(value) for name, value in lesson.settings.items()}
    if "hidden" in lesson.settings:
        frame["hidden"] = hidden = lesson.settings["hidden"]
        frame["widths"] = render("widths", hidden=hidden, kind=lesson.setting("hidden"))
    return frame


def undoing(lesson: Lesson) -> Frame:
    return {"can_undo": bool(lesson.undo_stack.past), "can_redo": bool(lesson.undo_stack.future)}


def shared_sources(kind: type[Lesson], live: bool) -> Iterator[Source]:
    yield from (bar, numbers, matrices)
    yield Source(partial(selection, live=live), ("selection", "notation"))
    yield Source(settings, tuple(kind.declared()))
    yield Source(undoing, (*kind.declared(), "network"))


@source("network")
def rank(lesson: ColumnLesson) -> Frame:
    largest, smallest = np.linalg.svd(lesson.layers[0].W, compute_uv=False)
    if smallest > 0.05 * largest:
        return {"rank": "The columns span the plane."}
    if smallest > 1e-9 * largest:
        return {"rank": "The columns nearly line up: every output lies close to one line."}
    return {"rank": "Rank 1: the columns span a line." if largest else "Rank 0: only the origin."}


@source("data", "notation")
def truth_table(lesson: LogicLesson) -> Frame:
    preset = lesson.expression if lesson.expression in PRESETS.values() else ""
    return {"preset": preset} | {n: render(n, lesson=lesson) for n in ("truth_table", "toggles")}


@source("network", "data", "probe", "row")
def verdicts(lesson: LogicLesson) -> Frame:
    X, outputs = lesson.data.X, lesson.network(lesson.data.X)[:, 0]
    wrong = (outputs > 0.5) != (lesson.data.T[:, 0] > 0.5)
    prediction = float(lesson.network(lesson.probe[None])[0, 0])
    rows = np.flatnonzero((lesson.probe == X).all(axis=1))  # None, between the corners.
    tested = np.zeros(len(X), dtype=np.uint8)
    tested[rows] = 1
    return {
        "outputs": outputs,
        "wrong": wrong.astype(np.uint8),
        "tested": tested,
        "toggled": X[lesson.row],
        "n_wrong": f"{wrong.sum()} of {len(X)} wrong" if wrong.any() else "all right",
        "prediction": f"{prediction:.2f} → {prediction > 0.5:d}",
        "answer": lesson.table.outputs[rows[0]] if len(rows) else "none",
        "verdict": "open" if not len(rows) else "wrong" if wrong[rows[0]] else "right",
    }
