"""A snapshot: one HTML file with a lesson's page and the frames of its training so far."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib.metadata import distribution
from typing import Any, NamedTuple

from geoapp.hosts.snapshot.recording import Reel, record, tour_reels
from geoapp.hosts.unattended import unattended_page
from geoapp.model.lesson import Lesson
from geoapp.model.looks import PLAIN_LOOKS
from geoapp.plots.view import View
from geoapp.shell import markup
from geoapp.shell.host import Host
from geoapp.shell.scene import scene
from geoapp.shell.script import import_map
from geoapp.slices import Slices, finish

SNAPSHOT = Host(live=False)


class Shell(NamedTuple):
    """What a snapshot needs of Bokeh and HoloViews. It is the same for every run of a lesson."""

    bokeh: str
    scene: str
    notices: str


def build_shell(kind: type[Lesson]) -> Shell:
    return Shell(bokeh_script(), scene(kind, SNAPSHOT), notices())


def snapshot(lesson: Lesson, view: View | None = None) -> bytes:
    """Return the HTML file of a snapshot of the lesson as it is now."""
    return finish(export(lesson, view or View()))


def export(
    lesson: Lesson, view: View, shell_of: Callable[[type[Lesson]], Shell] = build_shell
) -> Slices[bytes]:
    """Make a snapshot in slices. It works on a twin, so the lesson is free to go on meanwhile."""
    twin = lesson.twin()
    twin.restore(lesson.run)
    twin.probe = lesson.probe
    page = unattended_page(twin, SNAPSHOT, view.cards)
    title = f"{page.layout.title}: {page.layout.subtitle}".removesuffix(": ")
    reels: Iterable[Reel | None]
    if view.tour and view.is_on_step:
        reels, title = tour_reels(page, view.tour.exercise), view.tour.exercise.title
    else:
        looks = {name: getattr(view, name) for name in PLAIN_LOOKS}
        page.arrange(tab=view.tab, exercise=view.exercise, **looks)
        reels = [Reel("", lesson.timeline, selects=str(lesson.selection or ""))]
    return _write(record(page, reels), title, partial(shell_of, type(lesson)))


def _write(
    recording: Slices[dict[str, Any]], title: str, get_shell: Callable[[], Shell]
) -> Slices[bytes]:
    recorded = yield from recording
    shell = get_shell()
    file = markup.render(
        "documents/snapshot",
        recording=recorded,
        title=title,
        bokeh=shell.bokeh,
        import_map=import_map("backends/player.js"),
        scene=shell.scene.replace("<", "\\u003c"),
        notices=shell.notices,
    )
    yield None
    return file.encode()


@cache
def bokeh_script() -> str:
    from bokeh.util.paths import static_path  # noqa: PLC0415

    return (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")


@cache
def notices() -> str:
    bokeh = distribution("bokeh")
    licence = bokeh.read_text("licenses/LICENSE.txt")
    return f"BokehJS {bokeh.version}\n\n{licence}\n\n{markup.read('fonts/LICENSE.txt')}"
