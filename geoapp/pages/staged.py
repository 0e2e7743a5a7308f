"""A page under Panel, which carries its frames and whose periodic callback trains its lesson."""

from collections.abc import Callable

import panel as pn
from panel.io.callbacks import PeriodicCallback

from geoapp.lessons import Lesson
from geoapp.live.stage import Stage
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.page import Page
from geoapp.pages.scene import Host, scene


def add_periodic_callback(tick: Callable[[], None], period: int) -> PeriodicCallback:
    callback = pn.state.add_periodic_callback(tick, period)
    callback._background = True  # No page shows `pn.state.busy`, and keeping it is dear.
    callback.log = False
    return callback


class StagedPage(Page):
    def __init__(self, lesson: Lesson, host: Host) -> None:
        self.stage = Stage(self.receive, scene=scene(LAYOUTS[lesson.slug], host))
        super().__init__(lesson, host, self.stage.send, add_periodic_callback)
