"""The plane of the keys. Each is a row, which asks whether the query is on its side."""

import numpy as np

from geoapp.data.grid import Grid
from geoapp.nn.activations import softmax
from geoapp.plots import palette, plane, shapes
from geoapp.plots.marks import (
    BLINK,
    VARIES,
    Areas,
    Dots,
    Drawn,
    Images,
    Key,
    Labels,
    Segments,
    drawing,
    paths,
    resting,
    segments,
)
from geoapp.plots.picture import Picture
from geoapp.plots.view import View
from geoapp.plots.wording import listed, point

from .head import head_of, token_names
from .lesson import AttentionLesson
from .planes import (
    BOLD,
    FRAMED,
    SHADES,
    ask_from,
    axes,
    axis_names,
    colours_of,
    extent,
    handles_at,
    mover,
    name_places,
    named,
    reach,
    tints,
)

SIDE = 64  # Pixels along a side of the tint.
NOTE = np.linspace([-0.95, 0.94], [0, 0.94], 12)  # Where a wide head's plane says that it is a cut.


@drawing(*FRAMED, tint=Images(cmap=tints("3c")))
def winners(lesson: AttentionLesson, view: View) -> Drawn:
    """Tint each place by the key that would win a query there, the deeper the wider its lead."""
    head, size = head_of(lesson), reach(lesson, view)
    keys, first, count = np.unique(
        head.k[head.seen] @ head.axes.T, axis=0, return_index=True, return_counts=True
    )
    scores = (head.scale * keys @ Grid(-size, size, SIDE).points.T).astype(np.float32)
    shares = softmax(scores.T + np.log(count, dtype=np.float32)).T
    best = shares.max(axis=0)
    lead = best - np.where(shares < best, shares, 0).max(axis=0) if len(keys) > 1 else 0 * best
    levels = first[shares.argmax(axis=0)] * SHADES + np.sqrt(lead) * (SHADES - 1)
    place = {"x": [-size], "y": [-size], "dw": [2 * size], "dh": [2 * size]}
    return {"tint": {"image": levels.astype(np.uint8).reshape(1, SIDE, SIDE), **place}}


@drawing(
    *FRAMED,
    lines=Segments(line_color=VARIES, line_alpha=VARIES, line_width=1.5, line_dash=[6, 4]),
    arrows=Areas(fill_color=VARIES, line_color=palette.CARD, line_width=0.6),
    keys=Dots(
        size=20, fill_color=VARIES, fill_alpha=VARIES, line_color=VARIES, drag=mover("K"), reach=13,
        tip="key of {name}, in place {part}: ({x}, {y})",
    ),
)  # fmt: skip
def keys(lesson: AttentionLesson, view: View) -> Drawn:
    """Draw the keys that the query can see, each with its line. A large share lights one up."""
    head, size = head_of(lesson), reach(lesson, view)
    tips, shares = head.k[head.seen] @ head.axes.T, head.alpha[head.i, head.seen]
    across = 2 * size * (tips[:, ::-1] * [-1, 1]) / np.hypot(*tips.T).clip(1e-9)[:, None]
    colours = colours_of(head.seen)
    return {
        "lines": segments(-across, across, line_color=colours, line_alpha=shares**0.75),
        "arrows": paths(shapes.arrows(np.zeros(2), tips, size / 130), fill_color=colours),
        "keys": handles_at(lesson, tips, head.seen)
        | {"fill_color": colours, "fill_alpha": 0.1 + 0.6 * shares},
    }


QUERY_TIP = "query of {name}, in place {part}: ({x}, {y})"


@drawing(
    *FRAMED,
    others=Dots(
        size=8, fill_color=palette.CARD, line_color=VARIES, line_width=2,
        tap=ask_from, drag=mover("Q"), tip=QUERY_TIP,
    ),
    stem=Segments(line_color=palette.INK, line_width=1.2, line_dash=[2, 3]),
    query=plane.ring(drag=mover("Q"), tip=QUERY_TIP, reach=14),
    names=Labels(text_color=VARIES, **BOLD),
)  # fmt: skip
def queries(lesson: AttentionLesson, view: View) -> Drawn:
    head = head_of(lesson)
    tips, own, is_whole = head.q @ head.axes.T, np.array([head.i]), lesson.dimensions == 2
    # The plane of a wide head suits only one query.
    others = np.setdiff1d(head.asking, own) if is_whole else own[:0]
    labelled = np.vstack([head.k[head.seen] @ head.axes.T, tips[own]])
    size = reach(lesson, view)
    places = name_places(labelled, tips[others] if is_whole else size * NOTE, size, 0.11)
    return {
        "others": handles_at(lesson, tips[others], others),
        "stem": segments(np.zeros(2), tips[own]),
        "query": handles_at(lesson, tips[own], own),
        "names": named(lesson, places, head.seen, "q"),
    }


def describe_keys(lesson: AttentionLesson, view: View) -> str:
    head, names = head_of(lesson), token_names(lesson)
    each = listed(f"{names[j]} at {point(head.k[j])}" for j in head.seen)
    best = head.alpha[head.i].argmax()
    return (
        f"The query of {names[head.i]}, in place {head.i + 1}, is at {point(head.q[head.i])}. "
        f"The keys are {each}. That of {names[best]}, in place {best + 1}, scores highest."
    )


KEYS = Picture(
    "plane",
    r"Rows: $\alpha = \text{softmax}(\unit{k_j} \cdot q / \sqrt{d})$",
    (resting(winners, BLINK), axes, keys, queries),
    extent,
    axes=axis_names("k", "{} dimensions, cut through q"),
    legend=(
        Key("arrow", "unit", "key $k_j$"),
        Key("ring", "ink", "query $q$"),
        Key("patch", "unit", "where it wins"),
        Key("dashed", "unit", r"$k_j \cdot q = 0$"),
    ),
    hint="Drag $q$ or a key. A small ring is another token’s query.",
    describe=describe_keys,
)
