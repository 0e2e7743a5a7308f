"""The row of settings, with its menus."""

from typing import Any

from geoapp.data.expressions import PRESETS
from geoapp.errors import InputError
from geoapp.live import frames
from geoapp.live.frames import Frame, readout
from geoapp.model.changes import need_new_weights
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Expression, Names, Widths, as_text, read_whole
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page

ARCHITECTURE = ("hidden", "activation")  # Their controls draw a new seed, as Reset does.


@readout(frames.SETTINGS, "mistyped")
def fields(lesson: Lesson, view: View) -> Frame:
    frame: Frame = {"problem": view.mistyped[2] if view.mistyped else ""}
    for name, value in lesson.settings.items():
        setting = lesson.setting(name)
        frame |= {f"setting/{name}": as_text(value), f"words/{name}": setting.shown(value)}
        if isinstance(setting, Expression):
            frame["preset"] = value if value in PRESETS.values() else ""
    if isinstance(lesson.declared().get("hidden"), Widths):
        frame["hidden"] = hidden = lesson.settings["hidden"]
        frame["widths"] = render("readouts/widths", hidden=hidden, kind=lesson.setting("hidden"))
    return frame


@action(name="set")
def set_setting(page: Page, message: Message) -> None:
    lesson, setting = page.lesson, page.lesson.setting(str(message.get("name")))
    page.refuse_if_hidden(setting.name)
    try:
        _set(page, setting.name, message.get("value"), message.get("gesture"))
    except InputError as error:
        if not isinstance(setting, Expression):
            raise
        # It stays in its field to be mended, and until then nothing trains.
        page.view.mistyped = setting.name, lesson.settings[setting.name], str(error)
        lesson.running = False
    else:
        if isinstance(setting, Expression):
            page.view.mistyped = None


def _set(page: Page, name: str, value: object, gesture: object = None) -> None:
    lesson, value = page.lesson, page.lesson.setting(name).read(value)
    # A tour's step keeps its seed, so that its goal is as easy for everyone.
    draws_a_seed = (
        name in ARCHITECTURE and value != lesson.settings[name] and not page.view.is_on_step
    )
    if draws_a_seed:
        lesson.reset(gesture, **{name: value})
    elif _keeps_edits(lesson, name, value):
        lesson.change(gesture, layers=lesson.layers, **{name: value})
    else:
        lesson.change(gesture, **{name: value})


def _keeps_edits(lesson: Lesson, name: str, value: object) -> bool:
    """Return whether hand-set, untrained weights should stay, because only the data change."""
    changes_data = name in lesson.shaping_data() and need_new_weights(lesson, {name: value})
    if not changes_data or lesson.run.time > 0 or not lesson.has_edits():
        return False
    after = lesson.twin(**lesson.follow({name: value}))
    is_same_network = after.network.architecture == lesson.network.architecture
    return is_same_network and after.input_space() == lesson.input_space()


@action()
def include(page: Page, message: Message) -> None:
    """Add a name to a setting that lists names, or take it out if it is there."""
    setting, item = page.lesson.setting(str(message.get("name"))), str(message.get("value"))
    if not isinstance(setting, Names):
        raise InputError(f"{setting.name} is not a list of names.")
    page.refuse_if_hidden(setting.name, item)
    names = page.lesson.settings[setting.name]
    kept = [name for name in names if name != item]
    _set(page, setting.name, kept if item in names else [*kept, item])


@action("hidden")
def width(page: Page, message: Message) -> None:
    """Set one hidden layer's width, or with "more" or "fewer" change it by one."""
    hidden: list[Any] = list(_widths(page.lesson))
    k = read_whole(message.get("name"), "The layer", 0, len(hidden) - 1)
    value = message.get("value")
    hidden[k] = hidden[k] + 1 if value == "more" else hidden[k] - 1 if value == "fewer" else value
    _set(page, "hidden", tuple(hidden), message.get("gesture"))


@action("layers")
def add_layer(page: Page, message: Message) -> None:
    hidden = _widths(page.lesson)
    _set(page, "hidden", (*hidden, hidden[-1] if hidden else 4))


@action("layers")
def remove_layer(page: Page, message: Message) -> None:
    _set(page, "hidden", _widths(page.lesson)[:-1])


def _widths(lesson: Lesson) -> tuple[int, ...]:
    return tuple(lesson.settings[lesson.setting("hidden").name])


SETTINGS = Card(
    "settings",
    template="cards/settings",
    readouts=(fields,),
    actions=(set_setting, include, width, add_layer, remove_layer),
    is_strip=True,
)
