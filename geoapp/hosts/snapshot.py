"""A snapshot: one HTML file with a lesson's page and the frames of its training so far."""

import base64
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

from geoapp.errors import InputError
from geoapp.hosts.unattended import unattended_page
from geoapp.live.frames import Frame, differences, pack
from geoapp.live.ticker import Job
from geoapp.model.history import History
from geoapp.model.lesson import Lesson
from geoapp.model.parts import all_units, all_weights
from geoapp.plots.view import View
from geoapp.shell import markup
from geoapp.shell.cards.weights import MAX_CELLS
from geoapp.shell.host import Host
from geoapp.shell.page import Page
from geoapp.shell.scene import scene
from geoapp.shell.script import import_map

SNAPSHOT = Host(live=False)
FRAME_BYTES = 3_200_000  # A large network gets fewer frames, so that the file stays under 8 MB.
MOST_FRAMES = 65
LOOKS = ("camera", "zoom", "morph", "exercise")


class Shell(NamedTuple):
    """What a snapshot needs of Bokeh and HoloViews. It is the same for every run of a lesson."""

    bokeh: str
    scene: str
    notices: str


def build_shell(kind: type[Lesson]) -> Shell:
    return Shell(bokeh_script(), scene(kind, SNAPSHOT), notices())


def snapshot(lesson: Lesson, view: View | None = None) -> bytes:
    """The file for a lesson as it is now."""
    files: list[bytes] = []
    for _ in export(lesson, view or View(), files.append):
        pass
    return files[0]


def export(
    lesson: Lesson,
    view: View,
    deliver: Callable[[bytes], None],
    shell_of: Callable[[type[Lesson]], Shell] = build_shell,
) -> Job:
    """The same, as a job. It works on a twin, so the lesson is free to go on meanwhile."""
    twin = lesson.twin()
    twin.restore(lesson.run)
    twin.probe = lesson.probe
    page = unattended_page(twin, SNAPSHOT, view.cards)
    page.arrange(**{name: getattr(view, name) for name in LOOKS})
    shell = shell_of(type(lesson))
    return _record(page, lesson.timeline, str(lesson.selection or ""), shell, deliver)


def _record(
    page: Page, history: History, chosen: str, shell: Shell, deliver: Callable[[bytes], None]
) -> Job:
    packer, chunks, sizes, names = zlib.compressobj(3), [], [], []
    for name, frame in _frames(page, history):
        if name or frame:
            message = pack(frame)
            chunks.append(packer.compress(message))
            sizes.append(len(message))
            names += [name] if name else []
        yield
    packed = base64.b64encode(b"".join([*chunks, packer.flush()])).decode()
    file = markup.render(
        "snapshot",
        title=f"{page.layout.title}: {page.layout.subtitle}".removesuffix(": "),
        bokeh=shell.bokeh,
        import_map=import_map("player.js"),
        scene=shell.scene.replace("<", "\\u003c"),
        recording={"packed": packed, "sizes": sizes, "names": names, "chosen": chosen},
        notices=shell.notices,
    )
    deliver(file.encode())


def _frames(page: Page, history: History) -> Iterator[tuple[str, Frame]]:
    """The changes from run to run, without names. Then each answer, named by its action."""
    twin, feed, final = page.lesson, page.channel.feed, Frame()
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

    current = dict(final)
    weights = all_weights(twin.sizes) if twin.network.theta.size <= MAX_CELLS else []
    choices = [("select", str(part)) for part in (*all_units(twin.sizes), *weights, "")]
    shown = (card for name, card in page.layout.cards.items() if name in page.view.shown)
    for action, value in (*choices, *(each for card in shown for each in card.recorded(twin))):
        try:
            page.perform({"do": action, "value": value})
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
