"""The loss from above: its contours, the path, the gradient and the next step."""

from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.losses import SQUARED
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots import palette, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Columns,
    Dots,
    Drawn,
    Images,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.palette import ACCENT, CARD, INK, MUTED, NEGATIVE, POSITIVE
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

from .lesson import DescentLesson
from .terrain import (
    GROUND,
    NODES,
    RACERS,
    TRAIL,
    catching_up,
    describe_walk,
    handle,
    race,
    steps_ahead,
    terrain,
)

MOST_DOTS, NAMED_STEPS, NAME_ASPECT = 60, 20, 3.5
# On these landscapes, the gradient is too small to see as it is.
MAGNIFIED = {("neuron", SQUARED): 20, ("wave", SQUARED): 5}
NAME: dict[str, Any] = {
    "text_font_size": "13px", "text_font_style": "bold",
    "background_fill_color": CARD, "background_fill_alpha": 0.65, "border_radius": 4,
}  # fmt: skip


def move_start(lesson: DescentLesson, view: View, drag: Drag) -> None:
    lesson.start_at(lesson.task.in_view(drag.point), drag.gesture)


@drawing(
    *GROUND,
    heat=Images(cmap=palette.HEAT),
    contours=Paths(line_color=INK, line_alpha=0.22, line_width=1),
    bottom=Dots(marker="cross", size=13, line_color=INK, line_width=1.5, fill_color=None),
)
def ground(lesson: DescentLesson, view: View) -> Drawn:
    if lesson.problem == "perceptron":  # Its half-planes say more than its contours would.
        return {}
    land, cell = terrain(lesson), lesson.task.side / (NODES - 1)
    (x, y), side = lesson.task.corners[0] - cell / 2, lesson.task.side + cell
    image = palette.levels(2 * land.tone(land.heights) - 1)[None]
    return {
        "heat": {"image": image, "x": [x], "y": [y], "dw": [side], "dh": [side]},
        "contours": paths(land.lines),
    } | ({} if lesson.bottom is None else {"bottom": dots(lesson.bottom[None])})


def half_planes(normals: Array, reach: float) -> Array:
    """Return for each normal n a rectangle over all in view with n·w ≥ 0: shape (n, 4, 2)."""
    ahead = reach * normals / np.hypot(*normals.T)[:, None]
    along = ahead[:, ::-1] * [-1, 1]
    return np.stack([along, -along, ahead - along, ahead + along], axis=1)


def next_mistake(lesson: DescentLesson) -> Array:
    """Return the rows of the data that the perceptron's next correction is for."""
    if lesson.problem != "perceptron" or (idle := lesson.idle_steps()) is None:
        return np.empty(0, int)
    rows = lesson.batches()[idle]
    return np.asarray(rows[(lesson.network(lesson.data.X) * lesson.data.T)[rows, 0] <= 0])


@drawing(
    *GROUND,
    wrong_sides=Areas(fill_color=palette.NEUTRAL, fill_alpha=0.075, line_color=None),
    wedge=Areas(fill_color=POSITIVE, fill_alpha=0.28, line_color=None),
    borders=Segments(line_color=VARIES, line_width=1.3),
    wedge_name=Labels(text_color=INK, **NAME),
)
def constraints(lesson: DescentLesson, view: View) -> Drawn:
    """Draw, for each point, the half of the plane of weights that gets it wrong.

    A point is right when t·x·w > 0, so the wedge that is left gets them all right.
    """
    if lesson.problem != "perceptron":
        return {}
    normals, reach = lesson.data.X * lesson.data.T, lesson.task.side / 2
    wedge = [(-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)]
    for u, v in normals.tolist():
        wedge = shapes.clip(wedge, u, v, 0)
    wrong, corners = half_planes(-normals, 2 * reach), np.array(wedge)
    colours = np.where(lesson.data.T[:, 0] > 0, palette.ONE, palette.TWO)
    middle = corners.mean(axis=0)
    return {
        "wrong_sides": paths(wrong),
        "wedge": paths(corners[None]),
        "borders": segments(wrong[:, 0], wrong[:, 1], line_color=colours),
        "wedge_name": dots(0.83 * reach * middle[None] / np.abs(middle).max(), text=["all right"]),
    }


@drawing(
    *GROUND,
    "shown",
    "race",
    directions=Segments(line_color=INK, line_alpha=0.45, line_width=1, line_dash=[3, 4]),
    direction_names=Labels(text_color=MUTED, text_font_size="12px"),
)
def principal_axes(lesson: DescentLesson, view: View) -> Drawn:
    is_wanted = lesson.problem == "line" and "curvature" in view.shown and not lesson.race
    if lesson.bottom is None or not is_wanted:
        return {}
    values, directions = lesson.landscape.curvatures(lesson.bottom)
    arms = 0.36 * lesson.task.side * directions * np.sign(directions.sum(axis=1) + 1e-6)[:, None]
    arms[0] *= np.sign(arms[0, 0] - arms[0, 1])  # Its name goes away from the usual start.
    words = ("", "") if values[1] < 1.01 * values[0] else ("gentle: ", "steep: ")
    names = [f"{word}λ = {value:.3g}" for word, value in zip(words, values, strict=True)]
    return {
        "directions": segments(lesson.bottom - arms, lesson.bottom + arms),
        "direction_names": dots(lesson.bottom + 1.12 * arms, text=names),
    }


@drawing(
    *TRAIL,
    to_come=Paths(line_color=INK, line_alpha=0.3, line_width=1.5, line_join="round"),
    stops_to_come=Dots(size=4, fill_color=INK, fill_alpha=0.35, line_color=None),
    path=Paths(line_color=INK, line_width=2, line_join="round"),
    stops=Dots(size=5.5, fill_color=INK, line_color=None),
)
def trail(lesson: DescentLesson, view: View) -> Drawn:
    path = lesson.path()
    drawn = {"path": paths(path[None]), "stops": dots(path[:MOST_DOTS])}
    if (steps := steps_ahead(lesson)) and not lesson.race:
        ahead = lesson.way_ahead(steps)
        drawn |= {"to_come": paths(ahead[None]), "stops_to_come": dots(ahead[1:])}
    return drawn


@drawing(
    *TRAIL,
    "findings",
    lanes=Paths(line_color=VARIES, line_alpha=0.45, line_width=1.5, line_join="round"),
    race=Paths(line_color=VARIES, line_width=2.5, line_join="round"),
    racers=Dots(size=11, fill_color=VARIES, line_color=CARD),
    racer_names=Labels(text_color=VARIES, **NAME),
)
def racing(lesson: DescentLesson, view: View) -> Drawn:
    if not lesson.race:
        return {}
    so_far, lanes = race(lesson, view), race(lesson, view, steps_ahead(lesson))
    colours = list(RACERS.values())
    names = [OPTIMIZERS[name].label for name in RACERS]
    drawn = {
        "race": paths(so_far, line_color=colours),
        "racers": dots(so_far[:, -1], fill_color=colours),
    }
    if steps_ahead(lesson):
        drawn["lanes"] = paths(lanes[:, so_far.shape[1] - 1 :], line_color=colours)
    if lanes.shape[1] > 2:
        spots = _apart(lanes[:, :NAMED_STEPS], lesson.task.side / 32)
        low, high = lesson.task.corners + lesson.task.side * np.array([[0.1, 0.03], [-0.1, -0.03]])
        drawn["racer_names"] = dots(spots.clip(low, high), text=names, text_color=colours)
    return drawn


def _apart(lanes: Array, gap: float) -> Array:
    """Return a spot beside each lane, as far as can be from the other lanes and spots."""
    flat = lanes @ [1 / NAME_ASPECT, 1j]  # Squeezed, so that a name takes up a round patch.
    lines = np.concatenate([flat[:, :-1] + share * np.diff(flat) for share in (0, 0.3, 0.7)], 1)
    spots: list[complex] = []
    for k, lane in enumerate(flat):
        near = (lane[:, None] + gap * np.array([1, 1j, -1, -1j])).ravel()
        to_others, to_own = (
            np.abs(near[:, None] - obstacles).min(axis=1)
            for obstacles in (np.append(np.delete(lines, k, axis=0), spots), lines[k])
        )
        spots.append(near[np.minimum(to_others, 3 * to_own - gap).argmax()])
    return np.column_stack([np.real(spots) * NAME_ASPECT, np.imag(spots)])


def _beside(lesson: DescentLesson, ends: dict[str, Array]) -> list[Columns]:
    """Return labels for the arrows, on opposite sides of them. A short arrow has none."""
    found, side = [], lesson.task.side
    for sign, share, (name, end) in zip((1, -1), (0.85, 0.5), ends.items(), strict=True):
        along = lesson.task.in_view(end) - lesson.place
        length = float(np.hypot(*along))
        across = (
            sign * along[::-1] * [-1, 1] / max(length, 1e-9) * [0.02 + 0.009 * len(name), 0.042]
        )
        spot = lesson.place + share * along + side * across
        found.append(dots(spot[None], text=[name]) if length > side / 18 else {})
    return found


@drawing(
    *TRAIL,
    broken=Segments(line_color=VARIES, line_width=4),
    noisy=Areas(fill_color=NEGATIVE, fill_alpha=0.4, line_color=None),
    gradient=Areas(fill_color=NEGATIVE, line_color=None),
    step=Areas(fill_color=ACCENT, line_color=CARD, line_width=0.7),
    gradient_name=Labels(text_color=NEGATIVE, **NAME),
    step_name=Labels(text_color=ACCENT, **NAME),
    start=Dots(size=11, fill_color=CARD, line_color=INK, line_width=1.5, drag=move_start),
    here=handle(move_start),
)
def arrows(lesson: DescentLesson, view: View) -> Drawn:
    task, here, first = lesson.task, lesson.place, lesson.timeline.runs[0].progress.network
    drawn = {
        "start": dots(task.in_view(first.theta[None, :2])),
        "here": dots(task.in_view(here[None])),
    }
    if lesson.race or not lesson.arrows:
        return drawn
    times = MAGNIFIED.get((lesson.problem, lesson.landscape.loss), 1)
    pulls, idle = times * lesson.landscape.pulls(here), lesson.idle_steps()
    downhill = here - pulls.mean(axis=0)
    after = here if idle is None else lesson.way_ahead(idle + 1)[-1]
    names = _beside(lesson, {"−∇L" + f" × {times}" * (times > 1): downhill, "next step": after})
    drawn |= {
        "gradient": paths(shapes.arrows(here, downhill[None], task.side / 330)),
        "step": paths(shapes.arrows(here, after[None], task.side / 170)),
    } | {mark: c for mark, c in zip(("gradient_name", "step_name"), names, strict=True) if c}
    if lesson.problem == "perceptron":
        rows, (X, T) = next_mistake(lesson), (lesson.data.X, lesson.data.T)
        ends = half_planes((X * T)[rows], task.side)
        colours = np.where(T[rows, 0] > 0, palette.ONE, palette.TWO)
        drawn["broken"] = segments(ends[:, 0], ends[:, 1], line_color=colours)
    elif lesson.has_small_batches:
        guesses = np.array([pulls[rows].mean(axis=0) for rows in lesson.batches()])
        drawn["noisy"] = paths(shapes.arrows(here, here - guesses, task.side / 520))
    return drawn


LANDSCAPE = Picture(
    "plane",
    "The loss, from above",
    (ground, constraints, principal_axes, trail, racing, arrows),
    lambda lesson, view: lesson.task.extent,
    axes=lambda lesson, view: lesson.task.names,
    drag=move_start,
    upper=(*trail.marks, *racing.marks, *arrows.marks),
    captioned=True,
    studies=(catching_up,),
    describe=describe_walk,
)
