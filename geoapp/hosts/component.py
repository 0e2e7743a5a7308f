"""The Panel component that carries a page: frames go out, and the user's actions come in."""

from collections.abc import Callable
from typing import Any

import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc, state
from panel.models.esm import ESMEvent

from geoapp.hosts.serving.session import send_straight
from geoapp.shell.script import import_map


class PageComponent(JSComponent):
    scene = param.String(doc="The page's markup, styles and empty plots, as JSON.")
    relay = param.String(doc="In a notebook, the name of the `Relay` that brings its first frames.")

    _importmap = import_map("backends/component.js")
    _esm = 'export { render } from "geoapp/backends/component.js";'

    def __init__(self, receive: Callable[[Any], None], **params: Any) -> None:
        super().__init__(**{"sizing_mode": "stretch_width", "margin": 0} | params)
        self._receive = receive
        self.own_document: Document | None = None  # A server's, if it holds nothing but this.

    @property
    def is_on_show(self) -> bool:
        return bool(self._models)

    def send(self, frame: bytes) -> None:
        if self.own_document and send_straight(self.own_document, frame):
            return
        self._send_msg(frame)
        # In Colab and VS Code, jupyter_bokeh moves the model to a document unknown to Panel.
        for ref, (model, _) in self._models.items():
            if ref in state._views and model.document not in (None, state._views[ref][2]):
                model.document.callbacks.send_event(ESMEvent(model=model, data=frame))

    def _process_bokeh_event(self, doc: Document, event: Any) -> None:
        """Handle an event as Panel does, but skip its busy mark, which costs as much as a frame."""
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        self._receive(data)
