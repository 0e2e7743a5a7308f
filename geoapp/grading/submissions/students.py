"""Grouping a class's files by student, with each student's oldest file first."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from geoapp.course.catalogue import natural_order
from geoapp.course.hand_ins import read_cover
from geoapp.course.variants import plain
from geoapp.errors import InputError, quote
from geoapp.grading.gradebook.names import agree, words
from geoapp.grading.submissions.platforms import CANVAS, MOODLE
from geoapp.grading.submissions.uploads import LABELS, Found
from geoapp.model.storage import saved

LABEL = re.compile(rf'"({"|".join(LABELS)})":\s*("(?:[^"\\]|\\.){{0,2000}}")')
UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass
class Student:
    name: str
    key: str  # No two students have the same.
    platform: str = ""
    id: str = ""
    is_late: bool = False
    notes: list[str] = field(default_factory=list)
    files: list[Found] = field(default_factory=list)  # Oldest first.
    squashed_name: str = ""  # As Canvas puts it in a path, such as "doejane".


class Paper(NamedTuple):
    """An uploaded file, with the name, identifier, exercise and time that are written in it."""

    found: Found
    typed: str
    identifier: str
    exercise: str
    made: datetime
    order: tuple[int, ...]  # The platform's.

    @property
    def time(self) -> tuple[tuple[int, ...], datetime]:
        return self.order, self.made


def by_student(found: Iterable[Found]) -> list[Student]:
    groups: dict[str, list[Paper]] = defaultdict(list)
    loose: list[Paper] = []
    for paper in map(_read, found):
        (groups[paper.found.sender.key] if paper.found.sender else loose).append(paper)
    for key in _mistaken_for_canvas(groups):
        loose += [
            p._replace(found=p.found._replace(sender=None), order=()) for p in groups.pop(key)
        ]
    students = [_student(key, papers) for key, papers in (groups | _by_typed_name(loose)).items()]
    count = Counter(words(student.name) for student in students)
    for student in students:
        if count[words(student.name)] > 1:
            which = student.id or student.files[-1].name
            student.notes.append(f"Another student has this name. This one is {which}.")
    return sorted(students, key=lambda student: (natural_order(student.name), student.key))


def _read(found: Found) -> Paper:
    cover = read_cover(found.labels or _labels(found.content))
    time = UNDATED
    with suppress(ValueError):
        time = datetime.fromisoformat(cover.made)
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    order = found.sender.order if found.sender else ()
    return Paper(found, cover.student, plain(cover.identifier), cover.exercise, time, order)


def _labels(content: bytes) -> dict[str, Any]:
    """Return a file's fields or, if it was cut short, the labels that stand near its start."""
    with suppress(InputError):
        return fields if isinstance(fields := saved.load(content), dict) else {}
    labels: dict[str, Any] = {}
    for key, text in LABEL.findall(content[:5000].replace(b"\0", b"").decode(errors="replace")):
        with suppress(ValueError):
            labels.setdefault(key, json.loads(text))
    return labels


def _mistaken_for_canvas(groups: dict[str, list[Paper]]) -> list[str]:
    """Return the keys of the groups whose file names only look like Canvas's.

    A class may name its files week_1_NUMBER_NAME.json, which reads as Canvas's student 1.
    """
    names = {
        key: {s.name for p in papers if (s := p.found.sender) and s.platform == CANVAS}
        for key, papers in groups.items()
    }
    is_only_one = len(set().union(*names.values())) == 1
    mistaken = []
    for key, given in names.items():
        typed = {" ".join(words(paper.typed)) for paper in groups[key]} - {""}
        if given and len(typed) > 1:  # Two alone may be a student's own and a friend's.
            is_nobody = not any(agree(name, min(given)) for name in typed)
            if len(given) > 1 or (is_nobody and (is_only_one or len(typed) > 2)):
                mistaken.append(key)
    return mistaken


def _by_typed_name(papers: Sequence[Paper]) -> dict[str, list[Paper]]:
    """Group files by the typed name, unless folders or identifiers show two students with it."""
    homes = _own_folders(papers)
    namesakes: dict[str, list[Paper]] = defaultdict(list)
    for paper in papers:
        home = next((folder for folder in paper.found.folders if folder in homes), "")
        name = homes.get(home) or " ".join(words(paper.typed))
        if not name:
            namesakes[f"file {home or paper.found.name}"].append(paper)
        else:  # A second zip is far more often a second try than a second student.
            place = "" if home.lower().endswith(".zip") else home
            namesakes[f"name {name} /{place}"].append(paper)
    groups: dict[str, list[Paper]] = defaultdict(list)
    for key, own in _join_strays(namesakes).items():
        identifiers = {p.found.name: p.identifier for p in own if p.identifier}
        are_several = len(set(identifiers.values())) > 1
        for paper in own:
            which = identifiers.get(paper.found.name, "") if are_several else ""
            groups[f"{key} #{which}"].append(paper)
    return groups


def _join_strays(groups: dict[str, list[Paper]]) -> dict[str, list[Paper]]:
    """Add loose files to the folder of the student with their name, if there is only one."""
    housed = defaultdict(list)
    for key in groups:
        name, _, place = key.partition(" /")
        if place:
            housed[f"{name} /"].append(key)
    for outside, keys in housed.items():
        if len(keys) == 1:
            groups[keys[0]] += groups.pop(outside, [])
    return groups


def _own_folders(papers: Sequence[Paper]) -> dict[str, str]:
    """Map each student's own folder to the name typed in it, if most students have a folder."""
    names: dict[str, set[str]] = defaultdict(set)
    sizes: Counter[str] = Counter()
    for paper in papers:
        sizes.update(folders := paper.found.folders)
        for folder in folders:
            names[folder] |= {" ".join(words(paper.typed))} - {""}
    own = {
        folder: min(inside, default="")
        for folder, inside in names.items()
        if len(inside) <= 1 and sizes[folder] < len(papers)
    }
    housed, everyone = set(own.values()) - {""}, set().union(*names.values())
    return own if len(housed) > max(1, len(everyone) / 2) else {}


def _student(key: str, papers: list[Paper]) -> Student:
    if not all(paper.order for paper in papers):  # As where only some months' names are English.
        papers = [paper._replace(order=()) for paper in papers]
    papers.sort(key=lambda paper: (paper.time, natural_order(PurePosixPath(paper.found.name).stem)))
    last = papers[-1].found
    typed = next((paper.typed for paper in reversed(papers) if paper.typed), "")
    student = Student(typed or last.name, key, files=[paper.found for paper in papers])
    if sender := last.sender:
        student.platform, student.id, student.is_late = sender.platform, sender.id, sender.is_late
        student.name = sender.name or typed or sender.id
        if sender.platform == CANVAS:
            student.squashed_name = sender.name
            full = [p.typed for p in papers if len(words(p.typed)) > 1]
            student.name = next((n for n in reversed(full) if agree(n, sender.name)), student.name)
        # Blind marking calls everyone "Participant", and a note must not undo it.
        is_blind = sender.platform == MOODLE and len(words(sender.name)) == 1
        if not is_blind:
            student.notes += other_names((p.typed for p in papers), [sender.name or student.name])
    student.notes += _doubts(papers)
    return student


def other_names(typed: Iterable[str], senders: Sequence[str]) -> list[str]:
    """Write a note for each name that was typed into a hand-in, and is none of its senders'."""
    others = {name for name in typed if not any(agree(name, sender) for sender in senders)}
    return [f"The name typed is {quote(name)}." for name in sorted(others)[:3]]


def _doubts(papers: Sequence[Paper]) -> list[str]:
    """Return notes on any doubt about which of two files for an exercise should count."""
    tries = defaultdict(list)
    for paper in papers:
        tries[paper.exercise].append(paper)
    pairs = [each[-2:] for name, each in tries.items() if name and len(each) > 1]
    pairs = [[a, b] for a, b in pairs if a.found.content != b.found.content]
    notes = [
        f"Nothing shows which file for {quote(a.exercise)} is the latest: the last by name counts."
        for a, b in pairs
        if a.time == b.time
    ]
    notes += [
        f"The last upload for {quote(a.exercise)} counts, but was made before the one it replaces."
        for a, b in pairs
        if UNDATED < b.made < a.made
    ]
    if pairs and not papers[0].found.sender:
        earlier, later = (paper.found.name for paper in pairs[0])
        notes.append(f"{earlier} and {later} have one name, and are taken as one student's tries.")
    return notes
