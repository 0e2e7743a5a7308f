"""A page that no browser is watching, for recording its frames."""

import math
from collections.abc import Iterable
from types import SimpleNamespace

from geoapp.model.lesson import Lesson
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.page import Page


def unattended_page(lesson: Lesson, host: Host, cards: Iterable[str] | None = None) -> Page:
    """Return a page that sends nothing and never ticks. Its feed gives the frames when asked."""
    idle = SimpleNamespace(stop=lambda: None)
    layout = layout_of(lesson.slug)
    page = Page(lesson, layout, host, lambda frame: None, lambda tick, period: idle, cards)
    page.tasks.at_once = math.inf
    return page
