"""A lesson and what it is made of: settings, runs, history, links and files."""

from collections.abc import Callable

# Each is called before a lesson lists its parameters, which a library does to make their widgets.
before_listing: list[Callable[[], None]] = []
