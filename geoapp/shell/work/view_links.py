"""What a copied link says of the view: the open tab, the selection, the probe and the looks."""

from typing import Any

from geoapp.course.files.keys import check_keys, read_key
from geoapp.errors import at
from geoapp.model.looks import (
    PLAIN_LOOKS,
    Looks,
    check_looks,
    looks_or_defaults,
    read_selection,
    write_focus,
    write_looks,
)
from geoapp.shell.page import Page


def write_view(page: Page) -> dict[str, Any]:
    """Return the fields of the view for a link: only those that differ from a new page's."""
    lesson, view = page.lesson, page.view
    fields = {"tab": view.tab} | write_focus(lesson) | write_looks(view, lesson, PLAIN_LOOKS)
    usual: dict[str, Any] = {
        "tab": next((card.name for card in page.layout.tabs), ""),
        "selection": "",
        "probe": lesson.make_probe().tolist(),
    } | write_looks(Looks(), lesson)
    return {name: value for name, value in fields.items() if value != usual[name]}


def look_as_linked(page: Page, written: object) -> None:
    if written is None:
        return
    lesson = page.lesson
    with at("Its view"):
        fields = check_keys(written, ("tab", "selection", "probe", *PLAIN_LOOKS))
        selection = read_key(fields, "selection", read_selection, "", lesson)
        looks = looks_or_defaults(check_looks(fields, lesson), lesson)
        lesson.change(selection=selection, probe=fields.get("probe", lesson.make_probe()))
        page.arrange(tab=str(fields.get("tab", "")), **looks)
