"""The parts of a frame that are not pictures: numbers, words, and regions of markup."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from geoapp.analysis.arithmetic import current_stage
from geoapp.arrays import Array
from geoapp.data.expressions import PRESETS
from geoapp.lessons import ColumnLesson, Lesson, LogicLesson
from geoapp.lessons.parts import lit_by
from geoapp.lessons.settings import as_text
from geoapp.live.frames import REST, Frame, Source, source
from geoapp.pages.markup import render, render_once
from geoapp.plots import palette
from geoapp.runs.reports import score_text, status_text

MAX_CELLS = 600  # A network with more weights shows one matrix at a time.


def bar(lesson: Lesson, scores: Iterable[str]) -> Frame:
    about = "≈" * lesson.estimated
    known = {
        name: about + score_text(name, value, lesson.digits)
        for name, value in lesson.scores.items()
    }
    return {
        "epoch": lesson.epoch,
        "running": lesson.running,
        "train": "Pause" if lesson.running else "Train",
        "status": status_text(lesson),
        "outcome": lesson.status,
    } | {f"score/{name}": known.get(name, "") for name in scores}


def shown_layers(lesson: Lesson, live: bool) -> range:
    if lesson.network.theta.size <= MAX_CELLS:
        return range(1, len(lesson.sizes))
    layer = max(lesson.selection.layer, 1) if lesson.selection and live else 1
    return range(layer, layer + 1)


def numbers(lesson: Lesson, live: bool) -> Frame:
    """Wk, bk, zk and ak for each layer k, where a0 is the input. A snapshot needs them all."""
    Z, A = lesson.trace()
    frame = {"probe": lesson.probe, "a0": A[0]}
    for k, (W, b) in enumerate(lesson.layers, start=1):
        frame |= {f"z{k}": Z[k - 1], f"a{k}": A[k]}
        if not live or k in shown_layers(lesson, live):
            frame |= {f"W{k}": W, f"b{k}": b}
    return frame


def matrices(lesson: Lesson, live: bool) -> Frame:
    """While the arithmetic stands at an update, they have its digits, to be compared with it."""
    digits = lesson.digits if current_stage(lesson).kind == "update" else lesson.decimals
    layout = {"notation": lesson.notation, "sizes": lesson.sizes, "digits": digits}
    return {"matrices": render_once("matrices", layers=shown_layers(lesson, live), **layout)}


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


def setting_texts(lesson: Lesson) -> Frame:
    """For a snapshot, which has words in place of controls."""
    return {f"setting/{n}": lesson.setting(n).shown(v) for n, v in lesson.settings.items()}


def undoing(lesson: Lesson) -> Frame:
    return {"can_undo": bool(lesson.undo_stack.past), "can_redo": bool(lesson.undo_stack.future)}


def shared_sources(kind: type[Lesson], scores: Iterable[str], live: bool) -> Iterator[Source]:
    yield Source(partial(bar, scores=scores), ("epoch", "scores", "status", "running", "ahead"))
    yield Source(partial(numbers, live=live), ("network", "probe", "selection"), rest=REST)
    yield Source(partial(matrices, live=live), ("notation", "selection", "stage"))
    yield Source(
        partial(selection, live=live), ("selection", "notation", "data", "trail", *kind.declared())
    )
    yield Source(settings if live else setting_texts, tuple(kind.declared()))
    yield Source(undoing, (*kind.declared(), "network"))
    if live and "paint" in kind.own_data:
        yield brushes


@source("brush", "data", "exercise")
def brushes(lesson: Lesson) -> Frame:
    known = {} if lesson.exercise else lesson.brushes()  # Its goals are about its own data.
    paints = lesson.brush in known or (lesson.brush == "erase" and bool(known))
    chosen = lesson.brush if paints else "probe"
    return {
        "tool/plane": "paint" if paints else "probe",
        "tools/plane": render("brushes", brushes=known, chosen=chosen),
    }


def _is_flat(W: Array, thickness: float = 1e-9) -> bool:
    largest, smallest = np.linalg.svd(W, compute_uv=False)
    return bool(smallest <= thickness * largest)


@source("network")
def rank(lesson: ColumnLesson) -> Frame:
    W = lesson.layers[0].W
    if _is_flat(W):
        return {
            "rank": "Rank 1: the columns span a line." if W.any() else "Rank 0: only the origin."
        }
    if _is_flat(W, 0.05):
        return {"rank": "Rank 2, barely: the columns nearly line up."}
    if any(_is_flat(np.array(pair)) for pair in combinations(W.T, 2)):
        return {"rank": "Rank 2: only two columns share a line."}
    return {"rank": "Rank 2: the columns span the plane."}


@source("data", "notation")
def truth_table(lesson: LogicLesson) -> Frame:
    preset = lesson.expression if lesson.expression in PRESETS.values() else ""
    return {"preset": preset} | {n: render(n, lesson=lesson) for n in ("truth_table", "toggles")}


@source("network", "data", "probe", "row", rest=REST)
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
