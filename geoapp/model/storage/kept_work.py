"""Work as a browser keeps it: in named parts, so that only those that change need sending.

docs/formats.md lists the parts. Each is made of the fields of a saved run.
"""

import zlib
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from geoapp.errors import InputError
from geoapp.model.changes import as_seen_now
from geoapp.model.folders import lesson_named
from geoapp.model.history import HISTORY_RUNS, History, Run, curve_until
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import read_whole
from geoapp.model.storage import loading, saved
from geoapp.model.storage.own_data import read_own, write_own
from geoapp.slices import Slices, finish

MOST_PARTS = 8 * HISTORY_RUNS
MOST_BESIDE = 80  # Runs that are pinned, set aside, or left at other steps of a tour.
MOST_AS_TEXT = 2000  # More weights than this are kept as bytes, which are far shorter.
NOTES = ("tour", "draft", "replies", "asked")


@dataclass(frozen=True, eq=False)
class Work:
    history: History  # All of it, even if the run is rewound.
    rewound_to: int | None = None
    pinned: Run | None = None
    aside: Mapping[str, Run] = field(default_factory=dict)
    steps: Mapping[str, Run] = field(default_factory=dict)  # A tour's other steps, by name.
    notes: Mapping[str, object] = field(default_factory=dict)  # Plain JSON, under NOTES.

    @classmethod
    def of(cls, lesson: Lesson, pinned: Lesson | None = None) -> "Work":
        *earlier, last = (lesson.ahead or lesson.timeline).runs
        return cls(
            History((*earlier, as_seen_now(lesson, last))),
            lesson.epoch if lesson.ahead else None,
            pinned.run if pinned else None,
            lesson.aside,
        )

    def put_into(self, lesson: Lesson) -> None:
        """Put the work into a lesson. If that refuses it, raise InputError and change nothing."""
        *earlier, last = self.history.runs
        lesson.restore(last, earlier)
        lesson.undo_stack.clear()
        lesson.publish(aside=self.aside)
        if self.rewound_to is not None:
            lesson.rewind(self.rewound_to)


class KeptPart(NamedTuple):
    identity: object  # Equal for as long as the part stays the same, and cheap to compare.
    write: Callable[[], object]


def write_work(work: Work) -> dict[str, KeptPart]:
    *earlier, last = work.history.runs
    parts = run_parts("run", last, with_curve=False)
    parts |= {f"curve/{row[0]:.0f}": KeptPart(row, row.copy) for row in last.curve.tolist()}
    for run in earlier:
        parts |= _past_parts(run)
    if work.rewound_to is not None:
        parts["rewound_to"] = KeptPart(work.rewound_to, lambda: work.rewound_to)
    for dataset, run in work.aside.items():
        parts |= run_parts(f"aside/{dataset}", run)
    for step, run in work.steps.items():
        parts |= run_parts(f"step/{step}", run)
    parts |= {name: KeptPart(note, partial(copy, note)) for name, note in work.notes.items()}
    return parts | (run_parts("pinned", work.pinned) if work.pinned else {})


def run_parts(name: str, run: Run, with_curve: bool = True) -> dict[str, KeptPart]:
    own, parts = _own_parts(run)

    def write() -> object:
        curve = {"curve": run.curve.tolist()} if with_curve else {}
        return (
            saved.write_heading(run)
            | saved.write_progress(run, MOST_AS_TEXT)
            | curve
            | {"own": own}
        )

    identity = run.progress, run.settings, run.status, run.helped_by, own
    return parts | {name: KeptPart(identity, write)}


def _past_parts(run: Run) -> dict[str, KeptPart]:
    own, parts = _own_parts(run)
    past = KeptPart((run.progress, run.helped_by, own), partial(_write_past, run, own))
    return parts | {f"past/{run.progress.epoch}": past}


def _own_parts(run: Run) -> tuple[dict[str, str], dict[str, KeptPart]]:
    """Return the part name for each kind of a run's own data, and those parts.

    A table or painted points are parts of their own, which several runs may share.
    """
    own = {kind: _own_name(kind, value) for kind, value in run.own.items() if value}
    return own, {part: KeptPart(part, partial(_write_own, kind, run)) for kind, part in own.items()}


def _write_own(kind: str, run: Run) -> object:
    return write_own({kind: run.own[kind]})[kind]


_own_names: WeakKeyDictionary[object, str] = WeakKeyDictionary()


def _own_name(kind: str, value: object) -> str:
    if value not in _own_names:
        packed = str(write_own({kind: value})[kind]).encode()
        _own_names[value] = f"{kind}/{len(packed)}-{zlib.crc32(packed):08x}"
    return _own_names[value]


def _write_past(run: Run, own: Mapping[str, str]) -> object:
    """Return an earlier run's fields: its progress, steering settings and own data.

    Nothing else can differ along a history. The weights and moments go as bytes: in digits, they
    would cost more than training them did.
    """
    names = lesson_named(run.lesson).with_role("steering")
    steering = {name: value for name, value in run.settings.items() if name in names}
    return saved.write_compact_progress(run) | {"settings": steering, "own": own}


def read_work(parts: object, **own: object) -> Work:
    return finish(reading_work(parts, **own))


def reading_work(parts: object, **own: object) -> Slices[Work]:
    """Read kept work from its parts, in slices. `own` holds data that the parts leave out."""
    if not isinstance(parts, dict) or len(parts) > MOST_PARTS:
        raise InputError("It is damaged.")
    return _Reader(parts, own).work()


class _Reader:
    def __init__(self, parts: dict[str, Any], given: Mapping[str, object]) -> None:
        self.parts, self.given = parts, given
        self._own: dict[str, object] = {}  # By part: each is unpacked once.

    def work(self) -> Slices[Work]:
        fields, start = self._start(self.parts.get("run"))
        curve = self._numbered("curve")
        last = loading.read_progress(fields | ({"curve": curve} if curve else {}), start)
        past, earlier, runs = self._numbered("past"), list[Run](), {}
        for each in past:
            yield len(earlier) / len(past)
            earlier.append(self._past(each, start, last))
        beside = [name for name in self.parts if name.startswith(("pinned", "aside/", "step/"))]
        for name in beside[:MOST_BESIDE]:
            yield None
            runs[name] = loading.read_progress(*self._start(self.parts[name]))
        if any(run.lesson != last.lesson for run in runs.values()):
            raise InputError("It is damaged.")
        rewound_to = self.parts.get("rewound_to")
        return Work(
            History((*earlier, last)),
            None if rewound_to is None else read_whole(rewound_to, "Its epoch", 0, MAX_EPOCHS),
            runs.get("pinned"),
            {str(r.settings.get("dataset")): r for n, r in runs.items() if n.startswith("aside/")},
            {n.removeprefix("step/"): run for n, run in runs.items() if n.startswith("step/")},
            {name: self.parts[name] for name in NOTES if name in self.parts},
        )

    def _start(self, fields: Any) -> tuple[dict[str, Any], Lesson]:
        if not isinstance(fields, dict):
            raise InputError("It is damaged.")
        own = self._own_of(fields, lesson_named(fields.get("lesson")))
        return fields, loading.read_start(fields, **own | dict(self.given))

    def _own_of(self, fields: dict[str, Any], kind: type[Lesson]) -> dict[str, object]:
        names = fields.get("own", {})
        if not isinstance(names, dict) or not all(str(n) in self.parts for n in names.values()):
            raise InputError("It is damaged.")
        for key in names.keys() & kind.own_data.keys():
            if (name := str(names[key])) not in self._own:
                self._own[name] = read_own({key: self.parts[name]}, kind).get(key)
        return {key: self._own[str(names[key])] for key in names.keys() & kind.own_data.keys()}

    def _numbered(self, group: str) -> list[Any]:
        """Return the parts group/0, group/1 and so on, in order."""
        epochs = [n.removeprefix(f"{group}/") for n in self.parts if n.startswith(f"{group}/")]
        return [self.parts[f"{group}/{e}"] for e in sorted(epochs, key=lambda e: (len(e), e))]

    def _past(self, fields: Any, start: Lesson, last: Run) -> Run:
        settings = fields.get("settings") if isinstance(fields, dict) else None
        if not isinstance(settings, dict) or not settings.keys() <= start.with_role("steering"):
            raise InputError("Its history is damaged.")
        # Before version 3 an earlier epoch named no data of its own, and has the latest.
        own = self._own_of(fields, type(start)) if "own" in fields else last.own
        start.change(
            **settings,
            **{key: own.get(key) for key in start.own.keys() & start.with_role("steering")},
        )
        # With a curve of its own, a run is not measured, which on a large table takes long.
        run = loading.read_progress(fields | {"curve": last.curve[:1].tolist()}, start)
        return replace(run, curve=curve_until(last.curve, run.progress.epoch))
