"""Small pictures of what networks do: many seeds side by side, and a pinned run beside this one."""

import math

import numpy as np

from geoapp.analysis.survey import PORTRAIT
from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.points import class_of
from geoapp.data.sampling import sample
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.model.settings import read_whole
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    VARIES,
    Boxes,
    Columns,
    Drawn,
    Images,
    Labels,
    Paths,
    dots,
    drawing,
    paths,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View

GAP = 6  # Pixels of a portrait between one and the next.
PAIR = Grid(0, 1, 48)


def painted(lesson: Lesson, Y: Array) -> tuple[str, Array]:
    """The mark that suits these outputs, and their levels on its scale."""
    if Y.shape[-1] > 2:
        return "classes", (palette.SHADES * (class_of(Y) + 1) - 1).astype(np.uint8)
    return "values", palette.levels(lesson.plane.leaning(Y))


def data_dots(lesson: Lesson, seen: Array, rows: Array | slice, size: float) -> Columns:
    """Training points wherever they are seen, in the colours of their targets."""
    T = lesson.data.T[rows]
    if T.shape[1] > 1:
        return plane.by_class(seen, class_of(T), size)
    leaning = lesson.plane.leaning(T)
    colours = [palette.VALUES[level] for level in palette.levels(leaning)]
    classes = leaning < 0 if "accuracy" in lesson.scores else np.zeros(len(T))
    return plane.by_class(seen, classes.astype(int), size) | {"fill_color": colours}


def open_seed(lesson: Lesson, view: View, which: str) -> None:
    if survey := view.survey_of(lesson):
        k = read_whole(which, "The run", 0, survey.seeds.n - 1)
        lesson.restore(survey.seeds.run(k), survey.seeds.earlier_runs(k))


def _columns(n: int) -> int:
    return math.ceil(math.sqrt(2 * n) + 0.5)


@drawing(
    "survey",
    "shown",
    "network",
    values=Images(cmap=palette.THUMBNAILS),
    classes=Images(cmap=palette.CLASS_TILES),
    tiles=Boxes(
        fill_color=None, line_color=VARIES, line_width=VARIES, border_radius=2,
        tap=open_seed, tip="seed {seed}: {verdict}\nloss {loss}", reach=2,
    ),
    crosses=Labels(text_color=palette.TEXT_ON_BRIGHT, text_font_size="22px"),
    opened=Boxes(fill_color=None, line_color=palette.INK, line_width=3, border_radius=3),
)  # fmt: skip
def gallery(lesson: Lesson, view: View) -> Drawn:
    """All portraits travel as one image, in rows from the top."""
    if (survey := view.survey_of(lesson)) is None:
        return {}
    (mark, levels), n = painted(lesson, survey.outputs), len(survey.outputs)
    across, pitch = _columns(n), PORTRAIT + GAP
    down = math.ceil(n / across)
    tiles = np.full((down * across, pitch, pitch), palette.CLEAR, np.uint8)
    tiles[:n, GAP // 2 : -GAP // 2, GAP // 2 : -GAP // 2] = levels.reshape(n, PORTRAIT, PORTRAIT)
    sheet = tiles.reshape(down, across, pitch, pitch)[::-1].transpose(0, 2, 1, 3)

    side, (row, column) = 2 / across, np.divmod(np.arange(n), across)
    x, y, half = side * (column + 0.5), 1 - side * (row + 0.5), side * PORTRAIT / pitch / 2
    boxes = {"left": x - half, "bottom": y - half, "right": x + half, "top": y + half}
    seeds, solved = survey.seeds.seeds, survey.solved
    failed = ~solved & survey.finished
    image = {"image": sheet.reshape(1, down * pitch, -1), "x": [0], "y": [1 - down * side]}
    return {
        mark: image | {"dw": [2], "dh": [down * side]},
        "tiles": boxes
        | {
            "part": [str(k) for k in range(n)],
            "seed": [str(seed) for seed in seeds],
            "verdict": np.select([solved, failed], ["solved", "not solved"], "unfinished").tolist(),
            "loss": [score_text("loss", loss) for loss in survey.losses.tolist()],
            "line_color": [palette.POSITIVE if ok else palette.NEUTRAL for ok in solved],
            "line_width": np.where(solved, 2.5, 1),
        },
        "crosses": dots(np.column_stack([x, y])[failed], text=["×"] * int(failed.sum())),
        "opened": {key: edge[np.equal(seeds, lesson.seed)] for key, edge in boxes.items()},
    }


@drawing(
    "network",
    "pinned",
    "shown",
    "data",
    "probe",
    values=Images(cmap=palette.HEAT),
    classes=Images(cmap=palette.CLASS_REGIONS),
    samples=plane.class_dots(),
    boundaries=Paths(line_color=VARIES, line_width=2.5),
    now=Paths(line_color=palette.INK, line_width=2.5),
    names=Labels(text_color=palette.INK, text_font_size="13px", text_font_style="bold"),
)
def pair(lesson: Lesson, view: View) -> Drawn:
    """The pinned run on the left, and this one on the right, under the pinned boundary too."""
    if view.pinned is None:
        return {}
    drawn: Drawn = {"names": {"x": [0.5, 1.55], "y": [1.06, 1.06], "text": ["Pinned", "Now"]}}
    outlines = []
    for shown, left in ((view.pinned, 0), (lesson, 1.05)):
        Y = shown.network(shown.plane.portrait_inputs(PAIR.n))
        mark, levels = painted(shown, Y)
        image = {
            "image": levels.reshape(1, PAIR.n, -1),
            "x": [left],
            "y": [0],
            "dw": [1],
            "dh": [1],
        }
        _extend(drawn, mark, image)
        rows = sample(len(shown.data.X), 200)
        has_plane, seen = shown.plane.exists, shown.plane.project(shown.plane.train_points[rows])
        outline = shapes.boundary(PAIR, Y if Y.shape[1] > 2 else shown.plane.leaning(Y))
        outlines.append(outline if has_plane else shapes.BREAK)
        if has_plane:
            placed = (seen - shown.plane.grid.low) / shown.plane.grid.span
            _extend(
                drawn, "samples", data_dots(shown, placed.clip(0, 1) + np.array([left, 0]), rows, 4)
            )
    twice = np.concatenate([outlines[0], outlines[0] + [1.05, 0]])
    return drawn | {
        "boundaries": paths(twice, line_color=[palette.CLASSES[2]] * 2),
        "now": paths(outlines[1] + [1.05, 0]),
    }


def _extend(drawn: Drawn, mark: str, more: Columns) -> None:
    before = drawn.get(mark)
    drawn[mark] = (
        more
        if before is None
        else {
            key: np.concatenate([before[key], rows])
            if isinstance(rows, np.ndarray)
            else before[key] + rows
            for key, rows in more.items()
        }
    )


SEEDS = Picture(
    "seeds",
    "Each seed's result",
    (gallery,),
    lambda lesson, view: (0, 2, 0, 1),
    square=False,
    hint="Tap one to open it.",
    applies=lambda lesson, view: view.survey_of(lesson) is not None,
)

COMPARISON = Picture(
    "compare",
    "Side by side",
    (pair,),
    lambda lesson, view: (0, 2.05, 0, 1.12),
    square=False,
    applies=lambda lesson, view: view.pinned is not None,
)
