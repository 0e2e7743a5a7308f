"""A snapshot: one HTML file with a lesson's page and the frames of its training so far."""

import base64
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

from geoapp.errors import InputError
from geoapp.lessons import Lesson, LogicLesson
from geoapp.lessons.history import History
from geoapp.lessons.parts import all_units, all_weights
from geoapp.live.frames import Feed, Frame, differences, pack
from geoapp.live.script import bundle
from geoapp.live.ticker import Job
from geoapp.pages import markup
from geoapp.pages.actions import Actions
from geoapp.pages.layouts import LAYOUTS, Layout
from geoapp.pages.readouts import MAX_CELLS
from geoapp.pages.scene import Host, scene

SNAPSHOT = Host(live=False)
FRAME_BYTES = 3_200_000  # A large network gets fewer frames, so that the file stays under 8 MB.
MOST_FRAMES = 65
VIEW = ("probe", "camera", "zoom")


class Shell(NamedTuple):
    """What a snapshot needs of Bokeh and HoloViews. It is the same for every run of a lesson."""

    bokeh: str
    scene: str
    notices: str


def build_shell(layout: Layout) -> Shell:
    return Shell(bokeh_script(), scene(layout, SNAPSHOT), notices())


def snapshot(lesson: Lesson) -> bytes:
    """The file for a lesson as it is now."""
    files: list[bytes] = []
    for _ in export(lesson, files.append):
        pass
    return files[0]


def export(
    lesson: Lesson,
    deliver: Callable[[bytes], None],
    shell_of: Callable[[Layout], Shell] = build_shell,
) -> Job:
    """The same, as a job. It works on a twin, so the lesson is free to go on meanwhile."""
    twin = lesson.holding(lesson.run)
    twin.exercise = lesson.exercise
    if twin.exercise and twin.tab in twin.exercise.hide:
        twin.tab = ""
    if isinstance(twin, LogicLesson) and isinstance(lesson, LogicLesson):
        twin.test(lesson.row)
    twin.change(**{name: getattr(lesson, name) for name in VIEW})
    shell = shell_of(LAYOUTS[lesson.slug])
    return _record(twin, lesson.timeline, str(lesson.selection or ""), shell, deliver)


def _record(
    twin: Lesson, history: History, chosen: str, shell: Shell, deliver: Callable[[bytes], None]
) -> Job:
    layout = LAYOUTS[twin.slug]
    packer, chunks, sizes, names = zlib.compressobj(3), [], [], []
    for name, frame in _frames(twin, layout, history):
        if name or frame:
            message = pack(frame)
            chunks.append(packer.compress(message))
            sizes.append(len(message))
            names += [name] if name else []
        yield
    packed = base64.b64encode(b"".join([*chunks, packer.flush()])).decode()
    page = markup.render(
        "snapshot",
        title=f"{layout.title}: {layout.subtitle}",
        bokeh=shell.bokeh,
        script=bundle("player.js"),
        scene=shell.scene.replace("<", "\\u003c"),
        recording={"packed": packed, "sizes": sizes, "names": names, "chosen": chosen},
        notices=shell.notices,
    )
    deliver(page.encode())


def _frames(twin: Lesson, layout: Layout, history: History) -> Iterator[tuple[str, Frame]]:
    """The changes from run to run, without names. Then each answer, named by its action."""
    feed, final = Feed(twin, layout.sources(live=False)), Frame()
    feed.changes()
    twin.restore(history.runs[0])
    affordable = FRAME_BYTES // len(zlib.compress(pack(feed.changes()), 1))
    feed.forget()
    for run in history.spread(min(max(affordable, 2), MOST_FRAMES)):
        twin.restore(run)
        for _ in twin.refine_scores() if run is history.runs[-1] else ():
            yield "", {}
        changes = feed.changes()
        final |= changes
        yield "", changes

    actions, current = Actions(twin), dict(final)
    weights = all_weights(twin.sizes) if twin.network.theta.size <= MAX_CELLS else []
    choices = [("select", str(part)) for part in (*all_units(twin.sizes), *weights, "")]
    for action, value in (*choices, *layout.recorded(twin)):
        try:
            actions.perform({"do": action, "value": value})
        except InputError:  # An exercise hides it.
            continue
        current |= feed.changes()
        yield f"{action} {value}", differences(current, final)


@cache
def bokeh_script() -> str:
    from bokeh.util.paths import static_path  # noqa: PLC0415

    return (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")


@cache
def notices() -> str:
    bokeh = distribution("bokeh")
    licence = bokeh.read_text("licenses/LICENSE.txt")
    return f"BokehJS {bokeh.version}\n\n{licence}\n\n{markup.read('fonts/LICENSE.txt')}"
