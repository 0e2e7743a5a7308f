"""Many runs side by side: a small picture of each, under the losses of a sweep."""

import math
from collections import Counter

import numpy as np

from geoapp.analysis.many_runs.survey import Survey
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.model.settings import read_whole
from geoapp.plots import palette
from geoapp.plots.marks import VARIES, Boxes, Columns, Dots, Drawn, Images, Labels, dots, drawing
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import portraits
from geoapp.plots.pictures.many_runs_layout import HEIGHT, LETTER, LINE, WIDTH, RunsLayout
from geoapp.plots.pictures.trend import sheet_of, trend
from geoapp.plots.view import View
from geoapp.plots.wording import listed


def open_seed(lesson: Lesson, view: View, which: str) -> None:
    if survey := view.survey_of(lesson):
        k = read_whole(which, "The run", 0, len(survey.sweep) - 1)
        lesson.restore(survey.sweep.run(k), survey.sweep.earlier_runs(k))


@drawing(
    "survey",
    "shown",
    "network",
    values=Images(cmap=palette.THUMBNAILS),
    classes=Images(cmap=palette.CLASS_TILES),
    **portraits.PIXELS,
    **portraits.STROKES,
    tiles=Boxes(
        fill_color=None, line_color=VARIES, line_width=VARIES, border_radius=2,
        tap=open_seed, tip="{name}: {verdict}\n{losses}", reach=2,
    ),
    opened=Boxes(fill_color=None, line_color=palette.INK, line_width=2.5, border_radius=3),
    badges=Dots(size=VARIES, fill_color=palette.CARD, line_color=None),
    crosses=Dots(size=VARIES, marker="x", line_color=palette.NEGATIVE, line_width=1.3),
    diverged=Labels(text_color=palette.NEGATIVE, text_font_size="18px"),
    seeds=Labels(text_color=palette.MUTED, text_font_size="11px", text_align="right"),
)  # fmt: skip
def gallery(lesson: Lesson, view: View) -> Drawn:
    if (survey := view.survey_of(lesson)) is None:
        return {}
    sheet, sweep = sheet_of(survey), survey.sweep
    low, high = sheet.centres - sheet.side / 2, sheet.centres + sheet.side / 2
    boxes = {"left": low[:, 0], "bottom": low[:, 1], "right": high[:, 0], "top": high[:, 1]}
    solved, diverged = survey.solved.ravel(), survey.diverged.ravel()
    failed = ~solved & ~diverged & survey.finished.ravel()
    badge = min(10, 0.4 * sheet.side)
    corners = (sheet.centres + np.array([1, -1]) * (sheet.side - 0.8 * badge) / 2)[failed]
    shown = [
        (sweep.groups[k // sweep.n].lesson, survey.portraits[k], low[k])
        for k in np.flatnonzero(~diverged).tolist()
    ]
    varied = lesson.setting(sweep.setting).label if sweep.setting else ""
    is_open = np.arange(len(sweep)) == survey.opened(lesson)
    return portraits.drawn_at(shown, sheet.side) | {
        "tiles": boxes
        | {
            "part": [str(k) for k in range(len(sweep))],
            "name": [f"{varied} {name}".strip() for name in survey.names()],
            "verdict": survey.verdicts(),
            "losses": list(map(_losses, survey.losses.flat, survey.test_losses.flat)),
            "line_color": [palette.POSITIVE if ok else palette.NEUTRAL for ok in solved],
            "line_width": np.where(solved, 2, 0.75),
        },
        "opened": {key: edge[is_open] for key, edge in boxes.items()},
        "badges": dots(corners, size=[badge] * len(corners)),
        "crosses": dots(corners, size=[badge / 2] * len(corners)),
        "diverged": dots(sheet.centres[diverged], text=["∞"] * int(diverged.sum())),
        "seeds": _seed_labels(survey, sheet),
    }


def _losses(loss: float, test_loss: float) -> str:
    test = "" if math.isnan(test_loss) else f", test loss {score_text('loss', test_loss)}"
    return f"loss {score_text('loss', loss)}{test}"


def _seed_labels(survey: Survey, sheet: RunsLayout) -> Columns:
    """Return a label of the seeds beside each row of tiles, or every few rows if they are close.

    A long seed shows only its last digits.
    """
    seeds = [str(s) if s < 10_000 else f"…{s % 1000:03}" for s in survey.sweep.groups[0].seeds]
    firsts = list(range(0, sheet.n, sheet.across * math.ceil(0.8 * LINE / sheet.pitch)))
    rows = [seeds[k : k + sheet.across] for k in firsts]
    places = sheet.centres[firsts] - [sheet.side / 2 + 9, 0]
    spans = [row[0] if len(row) == 1 else f"{row[0]}–{row[-1]}" for row in rows]
    worded = [f"seed{'s' * (len(row) > 1)} {span}" for row, span in zip(rows, spans, strict=True)]
    fitting = (texts for texts in (worded, spans) if max(map(len, texts)) * LETTER <= places[0, 0])
    return dots(places, text=next(fitting, [row[0] for row in rows]))


def describe_runs(lesson: Lesson, view: View) -> str:
    if (survey := view.survey_of(lesson)) is None:
        return ""
    verdicts = listed(f"{n} {verdict}" for verdict, n in Counter(survey.verdicts()).items())
    by_value = listed(
        f"{solved.sum()} at {label}"
        for label, solved in zip(survey.sweep.labels, survey.solved, strict=False)
    )
    words = f"{counted(len(survey.sweep), 'run')}, each as a small picture: {verdicts}."
    return f"{words} Solved: {by_value}." if by_value else words


SEEDS = Picture(
    "seeds",
    "Each run's result",
    (gallery, trend),
    lambda lesson, view: (0, WIDTH, 0, HEIGHT),
    square=False,
    applies=lambda lesson, view: view.survey_of(lesson) is not None,
    describe=describe_runs,
)
