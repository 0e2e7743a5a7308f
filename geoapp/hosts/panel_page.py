"""A page under Panel, which carries its frames and whose periodic callback trains its lesson."""

from collections.abc import Callable, Iterable

import panel as pn
from panel.io.callbacks import PeriodicCallback

from geoapp.hosts.component import PageComponent
from geoapp.model.lesson import Lesson
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.page import Page
from geoapp.shell.scene import scene


def add_periodic_callback(tick: Callable[[], None], period: int) -> PeriodicCallback:
    callback = pn.state.add_periodic_callback(tick, period)
    callback._background = True  # No page shows `pn.state.busy`, and keeping it is dear.
    callback.log = False
    return callback


class PanelPage(Page):
    def __init__(self, lesson: Lesson, host: Host, cards: Iterable[str] | None = None) -> None:
        self.component = PageComponent(self.receive, scene=scene(type(lesson), host))
        layout = layout_of(lesson.slug)
        super().__init__(lesson, layout, host, self.component.send, add_periodic_callback, cards)
