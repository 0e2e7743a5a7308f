"""What a copied link says of the view: the open tab, the selection, the probe and the looks.

They go as JSON under one key, and only where they differ from those of a new page.
"""

from collections.abc import Mapping
from typing import Any

from geoapp.course.keys import check_keys, read_key, read_name
from geoapp.errors import at
from geoapp.model import saved
from geoapp.model.looks import (
    PLAIN_LOOKS,
    Looks,
    check_looks,
    looks_or_defaults,
    write_focus,
    write_looks,
)
from geoapp.shell.page import Page

KEY = "_view"  # No setting's name begins with an underscore.


def view_query(page: Page) -> dict[str, str]:
    lesson, view = page.lesson, page.view
    fields = {"tab": view.tab} | write_focus(lesson) | write_looks(view, lesson, PLAIN_LOOKS)
    usual: dict[str, Any] = {
        "tab": next((card.name for card in page.layout.tabs), ""),
        "selection": "",
        "probe": lesson.make_probe().tolist(),
    } | write_looks(Looks(), lesson)
    changed = {name: value for name, value in fields.items() if value != usual[name]}
    return {KEY: saved.dump(changed)} if changed or view.is_on_step else {}


def look_as_linked(page: Page, query: Mapping[str, str]) -> None:
    if KEY not in query:
        return
    lesson = page.lesson
    with at("The way it looks at the network"):
        fields = check_keys(saved.load(query[KEY]), ("tab", "selection", "probe", *PLAIN_LOOKS))
        parts = {"": None, **lesson.notation.parts}
        selection = parts[read_key(fields, "selection", read_name, "", parts)]
        looks = looks_or_defaults(check_looks(fields, lesson), lesson)
        lesson.change(selection=selection, probe=fields.get("probe", lesson.make_probe()))
        page.arrange(tab=str(fields.get("tab", "")), **looks)
