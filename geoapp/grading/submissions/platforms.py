"""Who sent a file, by the paths in a course platform's download. docs/platforms.md has examples."""

import os
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
ANONYMOUS = "Canvas, anonymous"  # Its ids are not those of the gradebook.

_UPLOAD = r"_(?:(?P<order>[1-9]\d{0,19})_.+|(?P<typed>text|link)\.html)"
ANONYMOUS_FILE = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _UPLOAD)
CANVAS_FILE = re.compile(r"(?P<name>[^A-Z .]*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)" + _UPLOAD)
MOODLE_PART = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)")
BLACKBOARD_PART = re.compile(r"(?P<stem>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>.*)")
_GAP = r"(?:(?! - ).){0,30}"
_TIME = rf"{_GAP}\b20\d\d\b{_GAP}\s\d\d?\D?\d\d{_GAP}"  # A year, and later the time of day.
BRIGHTSPACE_PART = re.compile(rf"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>{_TIME})(?: - .*)?")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DATE = re.compile(
    r"(?:(\d\d?)\s)?([a-z]{3})[a-z]*[.,]?\s(?:(\d\d?),?\s)?(\d{4}),?\s(\d\d?)\D?(\d\d)\s?([ap]?)"
)
RECEIPT_NAME = re.compile(r"[^:：\n]*[:：] *(?P<name>.*) \((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)
RECEIPT_FILE = re.compile(r"^\tFilename: (.+?)\r?$", re.MULTILINE)

TYPED = "It is text or a link that was typed into the platform, and not a hand-in's file."
RECEIPT = "It is Blackboard's receipt, and no hand-in came with it."


class Sender(NamedTuple):
    platform: str
    id: str
    name: str
    is_late: bool = False
    order: tuple[int, ...] = ()  # Greater for a later upload. Empty if the platform does not say.
    attempt: str = ""  # The same for files that were sent together.
    fault: str = ""  # If the platform wrote this file itself: why it is no hand-in.

    @property
    def key(self) -> str:
        # What Brightspace's numbers mean is not documented, so they alone join nobody.
        is_enough = self.id and self.platform != BRIGHTSPACE
        return f"{self.platform} {self.id}" + ("" if is_enough else f" {self.name}")


def senders(paths: Collection[str], read: Callable[[str], bytes]) -> dict[str, Sender]:
    """Return the sender of each path that has one. Some paths make sense only beside others."""
    found: dict[str, Sender] = {}
    attempts: dict[str, re.Match[str]] = {}
    for path in paths:
        parts = path.split("/")
        for part in parts:  # The outermost decides, since a student chooses the rest.
            if sender := _moodle(part) or _brightspace(part):
                found[path] = sender
                break
            if match := BLACKBOARD_PART.fullmatch(part):
                attempts[path] = match
                break
        else:
            if sender := _canvas(parts[-1]):
                found[path] = sender
    listed = _blackboard(attempts, read)
    return {path: listed[path] for path in paths if path in listed} | found


def _canvas(file: str) -> Sender | None:
    anonymous = ANONYMOUS_FILE.fullmatch(file)
    if not (match := anonymous or CANVAS_FILE.fullmatch(file)):
        return None
    return Sender(
        ANONYMOUS if anonymous else CANVAS,
        match["id"],
        "" if anonymous else match["name"],
        is_late=bool(match["late"]),
        order=(int(match["order"] or 0),),
        fault=TYPED if match["typed"] else "",
    )


def _moodle(part: str) -> Sender | None:
    if not (match := MOODLE_PART.match(part)):
        return None
    fault = TYPED if match["kind"] == "onlinetext" else ""
    return Sender(MOODLE, match["id"] or "", match["name"].strip(". "), fault=fault)


def _brightspace(part: str) -> Sender | None:
    if not (match := BRIGHTSPACE_PART.fullmatch(part)):
        return None
    time = match["time"]
    return Sender(BRIGHTSPACE, match["id"], match["name"], order=_moment(time), attempt=time)


def _moment(text: str) -> tuple[int, ...]:
    """Parse "Mar 4, 2026 907 PM" or "4 March 2026 2107" for sorting. Other languages give ()."""
    match = DATE.match(text.lower())
    if not match or match[2] not in MONTHS:
        return ()
    before, month, after, year, hour, minute, half = match.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return int(year), MONTHS.index(month), int(before or after or 0), hours, int(minute)


def _blackboard(
    attempts: dict[str, re.Match[str]], read: Callable[[str], bytes]
) -> dict[str, Sender]:
    """Return the sender of each of Blackboard's paths, with the help of its receipts.

    A stem is TITLE_USERNAME, and both may hold underscores. The receipt tells them apart. It also
    lists the attempt's files, whose names Blackboard sometimes replaces.
    """
    receipts = {
        path: read(path).decode("utf-8-sig", "replace")
        for path, match in attempts.items()
        if match["rest"] == ".txt"
    }
    people: dict[str, tuple[str, str]] = {}
    for path, text in receipts.items():
        if person := RECEIPT_NAME.match(text[:1000]):
            people[attempts[path]["stem"]] = person["id"], person["name"].strip()
    shared = os.path.commonprefix([match["stem"] for match in attempts.values()])  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    found = {}
    for path, match in attempts.items():
        stem, time = match["stem"], match["time"]
        username = stem.removeprefix(title) if title else stem.rpartition("_")[2]
        order = tuple(map(int, time.split("-")))
        found[path] = Sender(BLACKBOARD, *people.get(stem, (username, "")), False, order, time)
    for path, text in receipts.items():
        folder = path[: path.rfind("/") + 1]
        for file in RECEIPT_FILE.findall(text.rpartition("\nFiles:")[2]):
            found.setdefault(folder + file, found[path])
        found[path] = found[path]._replace(fault=RECEIPT)
    return found
