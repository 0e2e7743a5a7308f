"""The diagram, with every number of one step written where it belongs."""

from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from geoapp.analysis.arithmetic import Stage, backward_pass, chosen_example, stages, update
from geoapp.arrays import Array
from geoapp.model.editing.parts import all_weights
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import select
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Boxes,
    Columns,
    Drawn,
    Labels,
    Segments,
    dots,
    drawing,
    paths,
    resting,
    segments,
)
from geoapp.plots.network import NETWORK, details, glowing_units
from geoapp.plots.pictures.diagram.edges import edges
from geoapp.plots.pictures.diagram.layout import ROOM, Plan, named, printed, weight_table
from geoapp.plots.view import View

SIZES = (2, 2, 2)
XS = (0.086, 0.402, 0.718, 0.92)  # Of the inputs, the hidden units, the outputs and the targets.
PLACES = np.array([(x, y) for x in XS for y in (0.685, 0.315)])
OUTWARDS = np.tile([[0, 1], [0, -1]], (4, 1))  # For each place, away from the crossing edges.
PLAN = Plan(SIZES, PLACES[:6], np.tile([0.079, 0.047], (6, 1)))
TARGETS = Plan((2,), PLACES[6:], np.tile([0.058, 0.047], (2, 1)))
LAYER_OF_EDGE = weight_table(SIZES)[0]
LINE = 0.056  # From one line of small type to the next.
ON_A_TAG = 4  # Decimals: the fewest in which the first step moves every weight.


def small(colour: str, style: str = "normal") -> Labels:
    return Labels(text_color=colour, text_font_size="12px", text_font_style=style)


def written(places: Array, values: Array, before: str = "", decimals: int = ROOM) -> Columns:
    return dots(places, text=[before + printed(value, decimals) for value in values.tolist()])


def walked(lesson: Lesson, view: View) -> list[Stage]:
    """Return the stages up to and with the present one. Those past the output need a target."""
    if "arithmetic" not in view.shown and not view.stage:
        return []
    so_far = stages(lesson)[: view.stage + 1]
    has_target = chosen_example(lesson) is not None
    return [stage for stage in so_far if has_target or stage.kind == "forward"]


def lane(legs: list[tuple[float, float]], y: float) -> Columns:
    ends = np.array([[(start, y), (end, y)] for start, end in legs]).reshape(-1, 2, 2)
    gap = 0.012 * np.sign(ends[:, 1] - ends[:, 0])
    return paths(shapes.arrows(ends[:, 0] + gap, ends[:, 1] - gap, 0.0045))


@drawing(
    "data",
    "probe",
    "shown",
    "stage",
    carrying=Segments(line_color=VARIES, line_alpha=0.35, line_width=13),
    ahead=Areas(fill_color=palette.RULE, line_color=None),
    signal=Areas(fill_color=palette.ONE, line_color=None),
    blame=Areas(fill_color=palette.ACCENT, line_color=None),
    ways=small(palette.MUTED),
)
def flow(lesson: Lesson, view: View) -> Drawn:
    """Draw how far the signal has gone and the δs have come back, and the edges in use."""
    if not (so_far := walked(lesson, view)):
        return {}
    # The loss carries the signal on to the targets, from where the first δs come.
    forth, back = list(pairwise(XS)), list(pairwise(XS[:0:-1]))
    whole = [lane(forth, 0.925), lane(back, 0.075)]
    (kind, layer), (starts, ends) = so_far[-1], PLAN.ends
    in_use = {"forward": layer, "back": layer + 1}.get(kind) == LAYER_OF_EDGE
    colours = [palette.ONE if kind == "forward" else palette.THEMES["dark"]["accent"]]
    return {
        "carrying": segments(starts[in_use], ends[in_use], line_color=colours * in_use.sum()),
        "ahead": {axis: np.vstack([each[axis] for each in whole]) for axis in ("xs", "ys")},
        "signal": lane(forth[: len(so_far)], 0.925),
        "blame": lane(back[: sum(stage.kind == "back" for stage in so_far)], 0.075),
        "ways": dots(
            np.array([(np.mean(XS[:2]), 0.968), (np.mean(XS[1:3]), 0.03)]),
            text=["the signal goes forwards", "the δs come back"],
        ),
    }


@drawing(
    "network",
    "data",
    "probe",
    "shown",
    "stage",
    "learning_rate",
    tags=Boxes(
        fill_color=palette.CARD, line_color=VARIES, line_width=1.2, border_radius=5,
        tap=select, tip="{name}", reach=1,
    ),
    weights=small(palette.INK),
    updated=small(palette.ACCENT, "bold"),
)  # fmt: skip
def weights(lesson: Lesson, view: View) -> Drawn:
    """Draw each weight on a tag, which hides the edge behind it, and under it any new value."""
    is_weight, (starts, ends) = lesson.network.architecture.is_weight, PLAN.ends
    values = lesson.network.theta[is_weight]
    layers = [layer for kind, layer in walked(lesson, view) if kind == "update"]
    after = update(lesson, 0).after if layers else None
    moved = np.isin(LAYER_OF_EDGE, layers if after else [])
    halves = np.column_stack([np.full(len(values), 0.068), 0.031 + moved * LINE / 2])

    # A level edge is too short to carry its tag, and a sloping one's keeps clear of the crossing.
    beside = (starts + ends) / 2 + np.sign(starts - 0.5) * [0, 1] * (halves + 0.016)
    places = np.where(starts[:, 1:] == ends[:, 1:], beside, starts + 0.7 * (ends - starts))
    shift = moved[:, None] * [0, LINE / 2]
    signs = [palette.NEGATIVE if value < 0 else palette.POSITIVE for value in values]
    drawn = {
        "tags": Plan(SIZES, places, halves).boxes
        | named(lesson.notation, all_weights(SIZES))
        | {"line_color": signs},
        "weights": written(places + shift, values, decimals=ON_A_TAG),
    }
    if after:
        drawn["updated"] = written(
            (places - shift)[moved], after.theta[is_weight][moved], decimals=ON_A_TAG
        )
    return drawn


@drawing(
    "network",
    "data",
    "probe",
    "shown",
    "stage",
    sums=small(palette.INK),
    errors=small(palette.INK),
    deltas=small(palette.ACCENT, "bold"),
)
def workings(lesson: Lesson, view: View) -> Drawn:
    """Draw beside each unit the numbers that the stages so far have found."""
    so_far = walked(lesson, view)
    near, far = (PLACES + OUTWARDS * away for away in (0.105, 0.105 + LINE))
    drawn = {}
    # An update needs no sums, and its tags need their room.
    if so_far and so_far[-1].kind != "update":
        sums = np.hstack(lesson.trace().Z[: len(so_far)])[0]
        drawn["sums"] = written(near[2 : 2 + len(sums)], sums, "z = ")
    if any(kind == "loss" for kind, _ in so_far):
        passes = backward_pass(lesson, 0)
        texts = [*(printed(term, ROOM) for term in passes.terms.tolist()), "error", "error"]
        drawn["errors"] = dots(np.vstack([near[6:], far[6:]]), text=texts)
        if known := [layer for kind, layer in so_far if kind == "back"]:
            deltas = np.concatenate(passes.deltas[known[-1] - 1 :])
            drawn["deltas"] = written(far[6 - len(deltas) : 6], deltas, "δ = ")
    return drawn


@drawing(
    "data",
    "probe",
    "notation",
    gaps=Segments(line_color=palette.MUTED, line_width=1.5, line_dash=[2, 3]),
    target_boxes=Boxes(fill_color=None, line_color=palette.INK, line_width=1.5, border_radius=5),
    targets=small(palette.INK, "bold"),
    names=Labels(text_color=palette.INK, text_font_size="14px"),
)
def labels(lesson: Lesson, view: View) -> Drawn:
    """Draw each unit's name, and the targets while the input is the example's."""
    names, places = [*chain(*lesson.notation.units)], PLACES - 0.09 * OUTWARDS
    if chosen_example(lesson) is None:
        return {"names": dots(places[:6], text=names)}
    return {
        "gaps": segments(
            PLACES[4:6] + PLAN.halves[0] * [1, 0], PLACES[6:] - TARGETS.halves * [1, 0]
        ),
        "target_boxes": TARGETS.boxes,
        "targets": dots(PLACES[6:], text=[printed(t, 2) for t in lesson.data.T[0].tolist()]),
        "names": dots(places, text=[*names, "target", "target"]),
    }


UNITS, DETAILS = glowing_units(lambda sizes: PLAN), details(lambda sizes: PLAN)
DIAGRAM = replace(
    NETWORK,
    drawings=(flow, resting(edges(lambda sizes: PLAN)), labels, UNITS, DETAILS, weights, workings),
    upper=(*UNITS.marks, *DETAILS.marks, *weights.marks, *workings.marks),
    hint="Tap a weight, a unit or an input to edit it.",
)
