"""A run with its curve and its earlier epochs, as one line of text for a tour's file.

The text holds the parts of kept work (kept_work.py) as JSON, deflated and in base64. It holds no
table, since all the steps of a tour share the one in its file.
"""

import base64
import zlib
from dataclasses import replace

from geoapp.data.own import from_files
from geoapp.errors import InputError
from geoapp.model.history import History
from geoapp.model.lesson import Lesson
from geoapp.model.storage import saved
from geoapp.model.storage.kept_work import Work, read_work, write_work

EARLIER_BYTES = 50_000  # Of weights and moments: a large network takes fewer epochs along.


def pack_history(history: History) -> str:
    most = max(2, EARLIER_BYTES // history.runs[-1].progress.nbytes)
    left_out = dict.fromkeys(from_files(history.runs[-1].own))
    runs = (replace(run, own={**run.own, **left_out}) for run in history.spread(most))
    parts = {name: part.write() for name, part in write_work(Work(History(tuple(runs)))).items()}
    return base64.b64encode(zlib.compress(saved.dump(parts).encode())).decode()


def unpack_history(text: object, lesson: Lesson) -> History:
    """Read a history that `pack_history` wrote, taking its table from the lesson."""
    try:
        packed = base64.b64decode(str(text))
        parts = saved.load(zlib.decompressobj().decompress(packed, saved.MAX_FILE_BYTES))
    except (ValueError, zlib.error, InputError):
        raise InputError("It is damaged, or was cut short. Add the step again.") from None
    return read_work(parts, **from_files(lesson.own)).history
