"""Trying an instructor's lessons at the start, so that no student is the first to meet a mistake."""

from geoapp.errors import InputError
from geoapp.hosts.unattended import unattended_page
from geoapp.live.frames import pack
from geoapp.model.folders import added, blaming, lesson_named
from geoapp.plots.marks import Drawing, Drawn
from geoapp.shell.host import Host
from geoapp.shell.scene import page_markup


def check_added_lessons() -> None:
    for slug in added():
        kind = lesson_named(slug)
        with blaming(slug, kind):
            lesson = kind()
            lesson.train(1)
            lesson.criterion().is_met(lesson.scores)
            page = unattended_page(lesson, Host())
            page_markup(kind, Host())
            page.arrange(cards=tuple(page.layout.cards))
            pack(page.channel.feed.changes())
            for picture in page.layout.pictures.values():
                for drawing in picture.drawings if picture.applies(lesson, page.view) else ():
                    with blaming(slug, drawing.draw):
                        _check_columns(drawing, drawing.draw(lesson, page.view))


def _check_columns(drawing: Drawing, drawn: Drawn) -> None:
    for name, columns in drawn.items():
        if name not in drawing.marks:
            raise InputError(f"It returns “{name}”, which is none of its marks.")
        mark = drawing.marks[name]
        needed = (*mark.columns, *["part"] * bool(mark.focus or mark.tap))
        has_rows = len(columns.get(mark.geometry[0], ()))
        if missing := [key for key in (needed if has_rows else needed[:1]) if key not in columns]:
            raise InputError(f"Its mark “{name}” needs the columns {', '.join(missing)}.")
