"""What a page needs of a Bokeh server's session."""

import logging
from collections.abc import Callable
from contextlib import suppress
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
    for handler in _handlers(context):
        handler.set_nodelay(True)


def send_straight(document: Document, frame: bytes) -> bool:
    """Write a frame to the session's socket, if it has one. component.js takes it off.

    As one of Bokeh's events it would be five messages, and cost half as much as drawing it.
    """
    handlers = _handlers(document.session_context)
    for handler in handlers:
        handler.ws_connection.stream.io_loop.add_callback(_write, handler, frame)  # Any thread may.
    return bool(handlers)


def _write(handler: WebSocketHandler, frame: bytes) -> None:
    with suppress(WebSocketClosedError):
        WebSocketHandler.write_message(handler, frame, binary=True)


def _handlers(context: Any) -> list[Any]:
    connections = getattr(context and context.session, "_subscribed_connections", ())
    sockets = (each._socket for each in connections)
    return [each for each in sockets if isinstance(each, WebSocketHandler) and each.ws_connection]
