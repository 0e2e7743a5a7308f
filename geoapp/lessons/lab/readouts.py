"""The lab's words and controls, which change with its data and its network."""

import numpy as np

from geoapp.analysis.arithmetic import shown_example
from geoapp.data.features import FEATURES
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.reports import amount_text
from geoapp.model.settings import read_whole
from geoapp.plots.marks import BLINK, REST, Key
from geoapp.plots.pictures.diagram.edges import MAX_EDGES
from geoapp.plots.view import View
from geoapp.shell.card import Message, action
from geoapp.shell.hidden_controls import hidden_controls
from geoapp.shell.markup import render
from geoapp.shell.page import Page

from . import diagram, pictures
from .lesson import LabLesson
from .plane import drawn_inputs

MOST_HELD = 3  # Inputs whose values the plane's caption lists.
LOSS_KEYS = (Key("line", "ink", "training"), Key("dashed", "accent", "test"))


def _plane_caption(lesson: LabLesson) -> str:
    data, sentences = lesson.data, []
    if len(data.X) > pictures.MOST_POINTS:
        sentences.append(f"A sample: {pictures.MOST_POINTS:,} of {len(data.X):,} training points.")
    return " ".join(filter(None, [*sentences, _how_held(lesson)]))


def _how_held(lesson: LabLesson) -> str:
    names, probe = lesson.data.source.names, lesson.probe
    held = [k for k in range(len(names)) if k not in drawn_inputs(lesson)]
    if not held:
        return ""
    usual = lesson.make_probe()
    moved = [k for k in held if probe[k] != usual[k]]
    if len(moved) > MOST_HELD:
        return f"A slice: the other {len(held)} inputs are held at the probe."
    listed = ", ".join(f"{names[k]} at {amount_text(probe[k])}" for k in moved)
    rest = [k for k in held if k not in moved]
    if len(rest) == 1:
        means = f"{names[rest[0]]} at its mean, {amount_text(probe[rest[0]])}"
    else:
        means = f"the other {len(rest)} inputs at their means" * bool(rest)
    return f"A slice, which holds {', and '.join(filter(None, [listed, means]))}."


@readout(
    "data", "notation", "selection", "probe", "plot", "show_test", "brush", "exercise", "cards"
)
def plane_captions(lesson: LabLesson, view: View) -> Frame:
    part, data, caption = pictures.enlarged(lesson), lesson.data, _plane_caption(lesson)
    ends = data.target_scale.undo(data.to_colour.undo(np.array([-1.0, 1.0])))
    tests, paints = pictures.shows_test_points(lesson, view), not (lesson.table or lesson.rules)
    axes = ""
    if view.live and len(lesson.plot) == 2:
        offers = len(data.source.names) > 2 and view.cards is None and not part
        axes = render("./axes", lesson=lesson, offers_hidden_space=offers)
    return {
        "over/plane": axes,
        "title/plane": f"What {lesson.notation.name(part)} computes" if part else "Output",
        "legend/plane": render("./legend", lesson=lesson, ends=ends, part=part, tests=tests),
        "caption/plane": caption,
        "hint/plane": f"Drag the probe{', or pick a brush' * paints}."
        * (view.live and not caption),
    }


@action()
def plot(page: Page, message: Message) -> None:
    """Put an input on one axis. If it is on the other, the two swap."""
    drawn, name = list(page.lesson.settings["plot"]), message.get("value")
    axis = read_whole(message.get("name"), "The axis", 0, len(drawn) - 1)
    drawn = [drawn[axis] if other == name else other for other in drawn]
    drawn[axis] = name
    page.lesson.change(plot=drawn)


@readout("data", "epoch", SETTINGS, rest=REST)
def loss_captions(lesson: LabLesson, view: View) -> Frame:
    """Name the second curve's points, and give the rate that a schedule has reached."""
    rate, second = lesson.make_recipe().rate_in(lesson.epoch), lesson.curves[1]
    is_steady = lesson.schedule == "constant"
    return {
        "legend/loss": render("./curves", lesson=lesson, second=second.removesuffix("_loss")),
        "tools/loss": "" if is_steady else render("./rate", lesson=lesson, rate=rate),
    }


@readout("notation", "data", "network", "probe", "batch_size", "shuffle", rest=BLINK)
def diagram_captions(lesson: LabLesson, view: View) -> Frame:
    crowded = lesson.network.architecture.is_weight.sum() > MAX_EDGES
    caption = "Only each layer's strongest edges are drawn." if crowded else ""
    if lesson.dropout and lesson.hidden and len(lesson.data.X):
        caption += f" × is dropped in the next step on point {shown_example(lesson) + 1:,}."
    left, right = diagram.sides(lesson)
    return {
        "aspect/network": round(right - left),
        "caption/network": caption.strip(),
    }


@readout("notation", "data", "frozen", "hide", "exercise")
def diagram_controls(lesson: LabLesson, view: View) -> Frame:
    if not view.live:
        return {}
    (left, right), xs = diagram.sides(lesson), diagram.tiling(lesson.sizes).xs
    values = {
        "lesson": lesson,
        "hidden_controls": hidden_controls(lesson, view),
        "kind": lesson.setting("hidden"),
        "across": [100 * (x - left) / (right - left) for x in xs],
    }
    return {
        "over/network": render("./diagram", features=FEATURES, **values),
        "tools/network": render("./layers", **values),
        "hint/network": "Tap a unit to see it large, or an edge to edit it.",
    }
