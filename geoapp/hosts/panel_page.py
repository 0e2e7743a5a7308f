"""A page under Panel, which carries its frames and whose periodic callback trains its lesson."""

from collections.abc import Iterable

from geoapp.hosts.component import PageComponent
from geoapp.hosts.serving.turns import add_periodic_callback
from geoapp.model.lesson import Lesson
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.page import Page
from geoapp.shell.scene import scene


class PanelPage(Page):
    def __init__(self, lesson: Lesson, host: Host, cards: Iterable[str] | None = None) -> None:
        self.component = PageComponent(self.receive, scene=scene(type(lesson), host))
        layout = layout_of(lesson.slug)
        super().__init__(lesson, layout, host, self.component.send, add_periodic_callback, cards)
