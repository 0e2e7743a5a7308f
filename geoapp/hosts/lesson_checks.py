"""Trying an instructor's lessons at the start, so that no student is the first to meet a mistake.

Each part is tried alone before the whole page is, so that a message can name the part's own line.
"""

from dataclasses import replace

import numpy as np

from geoapp.course.files.reading import read_exercise
from geoapp.errors import InputError, quote, suggest
from geoapp.hosts.unattended import unattended_page
from geoapp.live.frames import pack
from geoapp.live.pictures import readouts_of
from geoapp.model.declarations import FOLDERS
from geoapp.model.folders import SourceLine, added, blaming, folders, lesson_named, place_of
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Number, Setting, Whole, as_text
from geoapp.plots.marks import Drawing, Drawn, Pixels
from geoapp.plots.picture import Picture
from geoapp.plots.rendering.figures import empty_figure
from geoapp.plots.view import View
from geoapp.shell import markup
from geoapp.shell.card import Card
from geoapp.shell.host import Host
from geoapp.shell.layout import Layout, layout_of
from geoapp.shell.scene import page_markup


def check_added_lessons(draws: bool) -> None:
    """Try each of an instructor's lessons, and raise InputError at the first mistake.

    Styles are checked only if `draws` is true, since that means loading HoloViews.
    """
    kinds = [lesson_named(slug) for slug in added()]
    for kind in kinds:
        lesson, layout = _tried(kind), layout_of(kind.slug)
        _check_files(kind.slug)
        with blaming(kind.slug, place_of(kind.slug, "page.py", "LAYOUT =")):
            _check_names(kind, layout)
            page = unattended_page(lesson, Host(), layout.cards)
            for name in layout.pictures.keys() & layout.offered(lesson):
                _check_picture(layout.pictures[name], lesson, page.view, draws)
            page_markup(kind, Host())
            pack(page.channel.feed.changes())


def _check_files(slug: str) -> None:
    folder = folders()[slug]
    with blaming(slug):
        for path in folder.glob("[!.]*.py"):  # The browser edition compiles even the unused ones.
            compile(path.read_bytes(), path, "exec")
    for name in ("text.md", "style.css"):
        try:
            markup.read_own(slug, name)
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise InputError(f"{folder / name}, line {line}: Save it again in UTF-8.") from None
    for path in folder.glob("exercises/[!.]*.toml"):
        read_exercise(path)
        for other, home in folders().items():
            if other != slug and (home / "exercises" / path.name).exists():
                raise InputError(f"{path}: The {other} lesson has an exercise of that name.")


def _tried(kind: type[Lesson]) -> Lesson:
    for name, setting in kind.declared().items():
        with blaming(kind.slug, place_of(kind.slug, "lesson.py", f"    {name} = ", "class ")):
            _check_setting(name, setting)
    with blaming(kind.slug, kind):
        lesson = kind()
        with blaming(kind.slug, place_of(kind.slug, "lesson.py", "def make_data", "class ")):
            _check_data(lesson)
        if len(lesson.data.X):
            lesson.train(1)
            for name in (
                "loss",
                *lesson.curves,
                *(each.score for each in lesson.criterion().bounds),
            ):
                if name not in lesson.scores:
                    raise InputError(f"Its method measure gives no score {quote(name)}.")
    return lesson


def _check_setting(name: str, setting: Setting) -> None:
    if name not in Lesson.declared() and (hasattr(Lesson, name) or name in View.param):
        raise InputError(f"The name {name} is taken. Call the setting something else.")
    if isinstance(setting, Number | Whole) and None in (setting.bounds or [None]):
        raise InputError(f"The setting {name} needs bounds=(low, high).")
    setting.read(as_text(setting.default))


def _check_data(lesson: Lesson) -> None:
    X, T, sizes = lesson.data.X, lesson.data.T, lesson.sizes
    if (X.shape, T.shape) != ((len(X), sizes[0]), (len(X), sizes[-1])):
        raise InputError(
            f"The network needs X and T of the shapes (n, {sizes[0]}) and (n, {sizes[-1]}), "
            f"and make_data gives {X.shape} and {T.shape}."
        )
    again = lesson.twin(seed=lesson.seed + 1).make_data()
    if not (np.array_equal(again.X, X) and np.array_equal(again.T, T)):
        raise InputError(
            "make_data must give the same finite numbers each time, or saved runs would open on "
            "other data. Use a fixed seed, or a setting of its own: self.seed is for the weights."
        )


def _check_names(kind: type[Lesson], layout: Layout) -> None:
    menus = [menu for menu in layout.folded(kind).values() if not isinstance(menu, Card)]
    groups: list[tuple[str, ...] | str] = [layout.settings, *menus]
    for group in groups:
        for name in [group] if isinstance(group, str) else group:
            with blaming(kind.slug, _quoted_in_page(kind.slug, name)):
                kind.setting(name)
                if isinstance(group, str):
                    raise InputError(f'A tuple of one name needs a comma: ("{name}",).')
    taps = {mark.tap for each in layout.pictures.values() for mark in each.marks.values()}
    names = [tap.__name__ for tap in taps if tap]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two taps are called {twice[0]}. Give each function a name of its own.")


def _quoted_in_page(slug: str, name: str) -> SourceLine:
    """Return where page.py last quotes a name, since a mark above may have the same name."""
    return place_of(slug, "page.py", f'"{name}"', f"'{name}'", "LAYOUT =")


def _check_picture(picture: Picture, lesson: Lesson, view: View, draws: bool) -> None:
    for drawing in picture.drawings:
        alone = replace(picture, drawings=(drawing,))
        with blaming(lesson.slug, drawing.draw):
            if picture.applies(lesson, view):
                _check_columns(drawing, drawing.draw(lesson, view))
            for each in readouts_of(alone):
                pack(each.compute(lesson, view))
            if draws and drawing.draw.__module__.startswith(f"{FOLDERS}{lesson.slug}."):
                _check_styles(alone)


def _check_styles(picture: Picture) -> None:
    from bokeh.core.properties import Color  # noqa: PLC0415

    for name, mark in picture.marks.items():  # Bokeh would take a bad colour for a column's name.
        for key, value in mark.style.items():
            if key.endswith("color") and isinstance(value, str) and not Color().is_valid(value):
                raise InputError(
                    f"The {key} of its mark {quote(name)} is no colour: {quote(value)}."
                )
    empty_figure(picture)


def _check_columns(drawing: Drawing, drawn: Drawn) -> None:
    if not isinstance(drawn, dict):
        raise InputError("It must return a dict, with the columns of each mark under its name.")
    for name, columns in drawn.items():
        if name not in drawing.marks:
            raise InputError(f"It has no mark {quote(name)}. {suggest(name, drawing.marks)}")
        mark = drawing.marks[name]
        has_parts = mark.focus or (mark.tap and not isinstance(mark, Pixels))
        needed = (*mark.columns, *["part"] * bool(has_parts))
        has_rows = len(columns.get(mark.geometry[0], ()))
        if missing := [key for key in (needed if has_rows else needed[:1]) if key not in columns]:
            raise InputError(f"Its mark {quote(name)} needs the columns {', '.join(missing)}.")
        if has_rows and len(lengths := {len(columns[key]) for key in needed}) > 1:
            counts = " and ".join(map(str, sorted(lengths)))
            raise InputError(f"The columns of its mark {quote(name)} have {counts} rows.")
