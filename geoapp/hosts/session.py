"""What a page needs of a Bokeh server's session."""

import logging
from collections.abc import Callable
from typing import Any

from bokeh.document import Document
from tornado.websocket import WebSocketClosedError, WebSocketHandler


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A tab that closes while a frame is on its way is no fault, though asyncio reports one."""
    return not (record.exc_info and isinstance(record.exc_info[1], WebSocketClosedError))


logging.getLogger("asyncio").addFilter(_is_worth_logging)


def attend(document: Document, close: Callable[[], None]) -> None:
    """Answer the visitor without delay, and call `close` when they leave."""
    document.on_event("document_ready", lambda event: _send_at_once(document.session_context))
    document.on_event("connection_lost", lambda event: close())


def _send_at_once(context: Any) -> None:
    """Set TCP_NODELAY: a frame is several small writes, and TCP holds the later ones for 40 ms.

    Panel 1.12 has an option for this, but 1.9 has none, and `panel serve` leaves it off.
    """
    for connection in context.session._subscribed_connections:
        if isinstance(connection._socket, WebSocketHandler):
            connection._socket.set_nodelay(True)
