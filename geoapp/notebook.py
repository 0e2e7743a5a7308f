"""A lesson inside somebody else's page: a notebook, or a Panel app."""

import panel as pn
from panel.viewable import Viewable
from threadpoolctl import threadpool_limits

from geoapp.export.snapshot import export
from geoapp.lessons import Lesson
from geoapp.live.session import attend
from geoapp.pages import markup
from geoapp.pages.scene import Host
from geoapp.pages.staged import StagedPage

EMBEDDED = Host(owns_page=False, export=export)


def live_page(lesson: Lesson) -> Viewable:
    page = StagedPage(lesson, EMBEDDED)
    page.stage.stylesheets = [markup.read("styles/embedded.css")]
    if pn.state.curdoc and pn.state.curdoc.session_context:
        threadpool_limits(1)
        attend(pn.state.curdoc, page.close)
    else:
        pn.extension(inline=True)  # Panel's scripts come from the kernel, and not the internet.
    return page.stage
