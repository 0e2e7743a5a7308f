"""A page under Panel, which carries its frames and whose periodic callback trains its lesson."""

import panel as pn

from geoapp.lessons import Lesson
from geoapp.live.stage import Stage
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.page import Page
from geoapp.pages.scene import Host, scene


class StagedPage(Page):
    def __init__(self, lesson: Lesson, host: Host) -> None:
        self.stage = Stage(self.receive, scene=scene(LAYOUTS[lesson.slug], host))
        super().__init__(lesson, host, self.stage.send, pn.state.add_periodic_callback)
