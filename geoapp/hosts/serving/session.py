"""What a page needs of a Bokeh server's session."""

import logging
from collections.abc import Callable
from typing import Any

from bokeh.document import Document
from tornado.websocket import WebSocketClosedError, WebSocketHandler


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Return False for asyncio's report of a tab that closed during a frame, which is no fault."""
    return not (record.exc_info and isinstance(record.exc_info[1], WebSocketClosedError))


logging.getLogger("asyncio").addFilter(_is_worth_logging)


def attend(document: Document, close: Callable[[], None]) -> None:
    """Answer the visitor without delay, and call `close` when they leave."""
    document.on_event("document_ready", lambda event: _send_at_once(document.session_context))
    document.on_event("connection_lost", lambda event: close())


def _send_at_once(context: Any) -> None:
    """Set TCP_NODELAY: TCP would hold a small frame for 40 ms, until the one before it is answered.

    Panel 1.12 has an option for this, but 1.9 has none, and `panel serve` leaves it off.
    """
    for connection in getattr(context and context.session, "_subscribed_connections", ()):
        socket = connection._socket
        if isinstance(socket, WebSocketHandler) and socket.ws_connection:
            socket.set_nodelay(True)
