"""Where the `geoapp` command begins. It imports almost nothing until it can answer Ctrl+C."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn


def main() -> None:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:  # A shell has its background jobs ignore it.
        signal.signal(signal.SIGINT, _stop)
    if _is_server():
        signal.signal(signal.SIGTERM, _stop)
    try:
        from geoapp.cli.command import run  # noqa: PLC0415

        run()
    finally:
        _drop_unwritten()
        signal.signal(signal.SIGINT, usual)


def _is_server() -> bool:
    return sys.argv[1:2] == ["serve"]


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    if _is_server():  # It is still starting, so there is nothing to put away.
        os._exit(0)
    status = 128 + number
    with suppress(OSError):
        os.write(2, b"Interrupted.\n")
    while frame:
        # A library that is being imported may swallow an exception, or make another of it.
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(status)
        frame = frame.f_back
    sys.exit(status)


def _drop_unwritten() -> None:
    """Discard output that cannot be written, lest Python try again at exit and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
