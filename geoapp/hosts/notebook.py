"""A lesson inside somebody else's page: a notebook, or a Panel app."""

from collections.abc import Iterable
from typing import Any

import panel as pn
from panel.viewable import Viewable
from threadpoolctl import threadpool_limits

from geoapp.hosts.panel_page import PanelPage
from geoapp.hosts.serving.session import attend
from geoapp.hosts.snapshot import export
from geoapp.model.lesson import Lesson
from geoapp.shell import markup
from geoapp.shell.host import Host

EMBEDDED = Host(owns_page=False, export=export)


def live_page(lesson: Lesson, cards: Iterable[str] | None = None, **layout: Any) -> Viewable:
    page = PanelPage(lesson, EMBEDDED, [cards] if isinstance(cards, str) else cards)
    page.component.stylesheets = [markup.read("styles/documents/embedded.css")]
    kinds = {page.layout.cards[name].kind for name in page.view.cards or ()}
    if (kinds - {"strip"} or "text" in (page.view.cards or ())) and "sizing_mode" not in layout:
        layout = {"height": 440 if "picture" in kinds else 300} | layout
    if "width" in layout and "sizing_mode" not in layout:
        layout["sizing_mode"] = "fixed" if "height" in layout else None
    page.component.param.update(layout)
    if pn.state.curdoc and pn.state.curdoc.session_context:
        threadpool_limits(1)
        attend(pn.state.curdoc, page.close)
    else:
        page.channel.follow_cells()
        pn.extension(inline=True)  # Panel's scripts come from the kernel, and not the internet.
    return page.component
