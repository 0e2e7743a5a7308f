"""What a page needs of a Bokeh server's session."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    for handler in _handlers(context):
        handler.set_nodelay(True)


@contextmanager
def in_one_packet(document: Document | None) -> Iterator[None]:
    """Bokeh writes a frame in five parts. Linux can send them as one, for a third of the cost."""
    context = hasattr(socket, "TCP_CORK") and document and document.session_context
    streams = [each.ws_connection.stream for each in _handlers(context)] if context else []

    def cork(is_on: bool) -> None:
        for stream in streams:
            if not stream.closed():
                stream.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, is_on)

    cork(True)
    try:
        yield
    finally:
        cork(False)


def _handlers(context: Any) -> list[Any]:
    sockets = (each._socket for each in getattr(context.session, "_subscribed_connections", ()))
    return [each for each in sockets if isinstance(each, WebSocketHandler) and each.ws_connection]
