"""Recording a page's frames, for a snapshot to replay."""

import base64
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from geoapp.course.exercise import Exercise
from geoapp.course.moments import Moment
from geoapp.course.tour import NO_CHOICE, Tour
from geoapp.hosts.snapshot.answers import Answers, Recorded, packed_size
from geoapp.live.frames import Frame, pack
from geoapp.model.editing.parts import Part
from geoapp.model.history import History, Run
from geoapp.shell.coursework.tour import enter
from geoapp.shell.page import Page
from geoapp.slices import SLICE, Slices

FRAME_BYTES = 3_200_000  # A large network gets fewer frames, so that the file stays under 8 MB.
RECORDING_BYTES = 4_200_000  # For the frames together with an answer for each unit.
MOST_FRAMES = 65


class Reel(NamedTuple):
    """A stretch of training, as the page shows it. A tour has one or more for each step."""

    name: str
    history: History
    opens: str = "last"  # Or at its "first" frame, or "playing" from there.
    selects: str = ""
    share: float = 1  # Of the bytes, and of the work.
    begins: float = 0  # The share of the work that comes before it.


def tour_reels(page: Page, exercise: Exercise) -> Iterator[Reel | None]:
    """Yield a tour's reels, each while the page is at its step, or None to give others a turn."""
    lesson, share = page.lesson, 1 / (len(exercise.steps) + 1)
    for k in range(len(exercise.steps) + 1):
        tour = Tour(exercise)
        yield from (None for _ in tour.preparing(k))
        enter(page, tour, k)
        step, name, shown = tour.step, tour.name_of(k), tour.opening(k)
        history, opens = shown.work.history, "last"
        if "bar" not in page.view.shown or step.prediction or step.solution:
            history = History(history.runs[-1:])
        elif not lesson.epoch and exercise.training and len(lesson.data.X):
            lesson.running = True
            while lesson.running and lesson.epoch < lesson.usual_epochs():
                lesson.train(lesson.usual_epochs() - lesson.epoch, SLICE)
                yield None
            lesson.running = False
            history, opens = lesson.timeline, "first"
        yield Reel(name, history, opens, share=share, begins=k * share)
        revealed = step.prediction.setup if step.prediction else None
        for what, setup in {"predict": revealed, "show_solution": step.solution}.items():
            if setup:
                yield from (None for _ in shown.reaching(setup))
                before, shown = shown, shown.after(setup)
                enter(page, tour, k)  # The taps that were recorded have changed the view.
                shown.put_into(lesson)
                if what == "predict":  # Its explanation waits for the reel's last frame.
                    tour.answers[k], tour.playback = NO_CHOICE, "playing"
                yield Reel(f"{name} {what}", _since(before, shown), "playing", "", share, k * share)


def _since(before: Moment, after: Moment) -> History:
    runs = after.work.history.runs
    goes_on = any(run.progress is before.run.progress for run in runs)
    return History(tuple(run for run in runs if not goes_on or run.time >= before.run.time))


def record(page: Page, reels: Iterable[Reel | None]) -> Slices[dict[str, Any]]:
    """Record the reels' frames in slices, and return the recording that player.js plays."""
    packer, chunks, contents = zlib.compressobj(3), [], {}
    for reel in reels:
        if reel is None:
            yield None
            continue
        sizes, names = [], []
        for name, frame, done in _frames(page, reel):
            if name or frame:
                message = pack(frame)
                chunks.append(packer.compress(message))
                sizes.append(len(message))
                names += [name] if name else []
            yield reel.begins + reel.share * done
        contents[reel.name] = {
            "sizes": sizes,
            "names": names,
            "opens": reel.opens,
            "selects": reel.selects,
        }
    packed = base64.b64encode(b"".join([*chunks, packer.flush()])).decode()
    return {"packed": packed, "reels": list(contents.items())}


def _unit_answers_size(page: Page) -> int:
    """Estimate the bytes that taps on all the units take, since a lesson may draw a unit large."""
    lesson, selection = page.lesson, page.lesson.selection
    lesson.selection = Part(1, 0)
    size = packed_size(page.channel.feed.changes())
    lesson.selection = selection
    return size * sum(lesson.sizes[1:])


def _frames(page: Page, reel: Reel) -> Iterator[Recorded]:
    """Yield the changes from run to run, unnamed, and then the answers to taps, with names.

    Each comes with the share of the reel that is done.
    """
    twin, feed, history = page.lesson, page.channel.feed, reel.history

    def show(run: Run, done: float) -> Iterator[Recorded]:
        """Puts a run on the page, and does its long work in slices."""
        twin.restore(run, history.runs[: history.runs.index(run)])  # A picture may draw the path.
        twin.undo_stack.clear()
        work: list[Iterator[object]] = [twin.refine_scores()] if run is history.runs[-1] else []
        for study, cards in page.layout.studies.items():
            work += [study.complete(twin, page.view)] if page.view.shown.intersection(cards) else []
        yield from (("", {}, done) for _ in chain(*work))

    yield from show(history.runs[-1], 0)
    feed.changes()
    room = min(reel.share * FRAME_BYTES, reel.share * RECORDING_BYTES - _unit_answers_size(page))
    feed.changes()
    yield from show(history.runs[0], 0)
    affordable = int(room) // packed_size(feed.changes())
    most = MOST_FRAMES if reel.share == 1 else MOST_FRAMES // 2
    feed.forget()
    runs, frames = history.spread(min(max(affordable, 2), most)), list[Frame]()
    for k, run in enumerate(runs):
        done = k / len(runs) / 3
        yield from show(run, done)
        changes = feed.changes()
        frames.append(frames[-1] | changes if frames else changes)
        yield "", changes, done

    answers = Answers(page, frames, reel.share, reel.selects)
    for name, answer, done in answers.record(lambda k, done: show(runs[k], done)):
        yield name, answer, (1 + 2 * done) / 3
