"""Reading a class's saved runs, which mostly differ in their weights alone.

Building a lesson takes longer than marking one, and unpacking a table far longer still.
"""

import json
from functools import lru_cache
from typing import Any

from geoapp.model.folders import lesson_named
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.storage import saved
from geoapp.model.storage.own_data import write_own
from geoapp.model.storage.versions import VERSION

HEADING = ("format", "version", "lesson", "settings", "paint")
SEEDS = ("seed", "data_seed")


class RunReader:
    """A reader that does what `saved.read_fields` does, but quickly for runs like `start`."""

    def __init__(self, start: Run) -> None:
        self._start = start
        self._table = write_own(start.own).get("table")
        self._on_table = lesson_named(start.lesson).holding(start) if self._table else None

    def __call__(self, fields: Any) -> Run:
        if isinstance(fields, dict) and fields.get("table") is None:
            start = _start_with(json.dumps({key: fields.get(key) for key in HEADING}))
        elif self._on_table and self._has_same_table(fields):
            start = self._on_table
            start.change(**fields["settings"])
            start.undo_stack.clear()
        else:
            start = saved.read_start(fields)
        return saved.read_progress(fields, start)

    def _has_same_table(self, fields: Any) -> bool:
        usual = {"format": saved.FORMAT, "version": VERSION, "lesson": self._start.lesson}
        usual |= {"table": self._table, "paint": None}
        settings = fields.get("settings") if isinstance(fields, dict) else None
        is_whole = isinstance(settings, dict) and settings.keys() == self._start.settings.keys()
        return is_whole and all(fields.get(key) == value for key, value in usual.items())


@lru_cache(maxsize=64)
def _start_with(heading: str) -> Lesson:
    """Return the starting lesson for a run's heading (as JSON), with a cache.

    Runs that differ only in their seeds share most of the work, since no other setting follows a
    seed.
    """
    fields = json.loads(heading)
    settings = fields["settings"] if isinstance(fields["settings"], dict) else {}
    if not (seeds := {name: settings.pop(name) for name in SEEDS if name in settings}):
        return saved.read_start(fields)
    common = _start_with(json.dumps(fields))
    return common.twin(**{name: common.setting(name).read(seed) for name, seed in seeds.items()})
