"""A lesson inside somebody else's page: a notebook, or a Panel app."""

import base64
import dis
import secrets
import sys
from collections.abc import Iterable
from types import FrameType
from typing import Any

import panel as pn
from panel.viewable import Viewable
from threadpoolctl import threadpool_limits

from geoapp.hosts.component import PageComponent
from geoapp.hosts.panel_page import PanelPage
from geoapp.hosts.serving.session import attend
from geoapp.hosts.snapshot import export
from geoapp.live.channel import Channel
from geoapp.model.lesson import Lesson
from geoapp.shell import markup
from geoapp.shell.host import Host

EMBEDDED = Host(owns_page=False, export=export)
SCRIPT = "application/javascript"
NO_SCRIPT = {SCRIPT: ""}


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
        pn.extension(inline=True)  # Panel's scripts come from the kernel, and not the internet.
        page.channel.follow_cells(Relay(page.component) if _has_kernel() else None)
        if _has_kernel():
            sys.modules["IPython"].get_ipython().events.register("post_run_cell", Channel.end_cell)
    return page.component


def display_if_dropped(page: Viewable, caller: FrameType) -> None:
    """Display a page whose caller throws it away, as any line but a cell's last one does."""
    later = (each for each in dis.get_instructions(caller.f_code) if each.offset > caller.f_lasti)
    if _has_kernel() and next(later).opname == "POP_TOP":
        sys.modules["IPython"].display.display(page)


def _has_kernel() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class Relay:
    """A way for frames to reach a page whose hello still waits behind a running cell.

    Panel cannot send until the kernel has heard from the page. So each frame replaces a script
    beside the page, in the cell's output, and backends/component.js takes it from there.
    """

    def __init__(self, component: PageComponent) -> None:
        self._component = component
        component.relay = f"geoapp-{secrets.token_hex(8)}"
        self._output = sys.modules["IPython"].display.display(NO_SCRIPT, raw=True, display_id=True)

    def is_awaited(self) -> bool:
        return self._component.is_on_show

    def send(self, frame: bytes) -> None:
        name, text = self._component.relay, base64.b64encode(frame).decode()
        script = f'window["{name}"] = "{text}"; dispatchEvent(new Event("{name}"));'
        self._output.update({SCRIPT: script}, raw=True)

    def close(self) -> None:
        """Take the last frame out of the notebook."""
        self._output.update(NO_SCRIPT, raw=True)
