"""One file that a student sent, and the hand-ins in it if it is a bundle of several."""

import json
import re
from typing import Any, NamedTuple

from geoapp.course.bundles import BUNDLE, hand_ins_in
from geoapp.data.pickles import pickle_advice
from geoapp.errors import InputError
from geoapp.grading.submissions.platforms import Sender
from geoapp.model.storage import saved

LABELS = ("student", "identifier", "exercise", "made")
SUFFIXES = (".json", ".zip")
OTHER_ARCHIVE = re.compile(r"(?i)\.(tar|tgz|gz|bz2|xz|zst|rar|7z)$")


class Found(NamedTuple):
    name: str
    content: bytes = b""
    fault: str = ""  # Why it could not be read.
    sender: Sender | None = None  # Who the platform says it is from.
    labels: dict[str, Any] | None = None  # From its bundle, so that it need not be read for them.

    @property
    def folders(self) -> list[str]:
        """The folders and zips that hold the file, outermost first."""
        return [self.name[: slash.start()] for slash in re.finditer("(?<!^)/", self.name)]

    @property
    def pickle_advice(self) -> str:
        return pickle_advice(self.name, self.content)

    def mentions(self, word: str) -> bool:
        return word.encode() in self.content.replace(b"\0", b"")  # UTF-16 has NULs.

    @property
    def is_stray(self) -> bool:
        """Whether the file is no hand-in. A damaged .json file is one, as is any saved run."""
        if self.sender and self.sender.fault:
            return True
        is_named = self.name.lower().endswith(SUFFIXES)
        return not (is_named or self.mentions(saved.FORMAT) or self.mentions(BUNDLE))

    def refused(self, fault: str = "") -> "Found":
        """Return a copy without its content, and with the reason that it is no hand-in."""
        if OTHER_ARCHIVE.search(self.name):
            usual = "It is an archive, but not a zip. Unpack it, and mark it again."
        else:
            usual = "It is not a hand-in."
        written = self.sender.fault if self.sender else ""
        fault = fault or written or self.pickle_advice or self.fault or usual
        return self._replace(content=b"", fault=fault)


def unbundle(found: Found, exercise: str = "") -> list[Found]:
    """Return a bundle's hand-ins, or only those for `exercise`. Other files come back whole."""
    if found.pickle_advice:
        return [found.refused()]
    if found.fault or not found.mentions(BUNDLE):
        return [found]
    try:
        fields = saved.load(found.content)
        if not isinstance(fields, dict) or fields.get("format") != BUNDLE:
            return [found]
        hand_ins = hand_ins_in(fields, exercise)
    except InputError as error:
        return [found._replace(fault=str(error))]
    student, made = (fields.get(key) for key in ("student", "made"))
    inside = []
    for hand_in in hand_ins:
        # It was handed in when the bundle was made, however long before that it was finished.
        whole = hand_in | {"student": hand_in.get("student") or student}
        whole["made"] = made or hand_in.get("made")
        # The bundle's name says whose it is, even if a hand-in in it has a friend's.
        labels = {key: whole.get(key) for key in LABELS} | {"student": student or whole["student"]}
        content = json.dumps(whole, separators=(",", ":")).encode()
        inside.append(found._replace(content=content, labels=labels))
    return inside
