"""A made-up class of any size, as each platform would deliver it, with the marks that it deserves.

The marks follow from how each network is built, and owe nothing to geoapp's marking.
"""

import csv
import io
import json
import random
import tarfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in

PLATFORMS = ("Canvas", "Moodle", "Blackboard", "Brightspace")
# Layers whose last sum is 1 or more away from 0, on the right side, in every row.
GATES = {
    "and": ("A && B", [([[2, 2]], [-3])]),
    "or": ("A || B", [([[2, 2]], [-1])]),
    "nand": ("!(A && B)", [([[-2, -2]], [3])]),
    "nor": ("!(A || B)", [([[-2, -2]], [1])]),
    "xor": ("A ^ B", [([[40, 40], [40, 40]], [-20, -60]), ([[2, -2]], [-1])]),
}
# By the points that it earns: what the last layer is multiplied by. Wrong, unsure, and sure.
SCALES = {0: (-9, -6), 1: (0.5, 1), 2: (6, 9)}
EXERCISE = """\
version = 2
title = "{name}"
lesson = "logic"
prompt = "Get every row right, and be sure of it."
[settings]
expression = "{expression}"
hidden = {hidden}
[[goals]]
measure = "accuracy"
at_least = 1.0
points = 1
[[goals]]
measure = "loss"
at_most = 0.01
points = 1
"""
WORTH = 2 * len(GATES)
ODD_NAMES = {3: "Étudiante Ñ", 5: "=1+1", 7: "<b>Student", 9: "@Студент", 11: "Student-O'"}
NO_FIRST_NAME = 13
NAMESAKES = (20, 40)  # Both hand in a bundle.
UNMARKABLE = ("tar", "empty zip", "typed", "picture")
HABITS = (
    *("bundle", "singles", "zip", "late", "repeated", "damaged", "misnamed", "partial"),
    *("absent", *UNMARKABLE, *["bundle"] * 7),
)
DUE = datetime(2026, 3, 4, 12, 30)


@dataclass
class Member:
    number: int
    name: str
    habit: str
    points: dict = field(default_factory=dict)  # By exercise.
    attempts: list = field(default_factory=list)  # Each holds contents by the file's name.

    @property
    def total(self):
        return sum(self.points.values())

    def id(self, platform):
        return f"s_{self.number}" if platform == "Blackboard" else str(5000 + self.number)


def zipped(contents, method=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def bundle(student, hand_ins, **more):
    heading = {"format": "geoapp-assignment", "version": 1, "student": student}
    return json.dumps(heading | more | {"hand_ins": list(hand_ins)})


def time_of(attempt):
    """11:55 AM, and then 1:05 PM, which comes first in the alphabet."""
    return DUE + timedelta(minutes=70 * attempt - 35)


class MadeUpClass:
    def __init__(self, folder, size):
        """Writes the assignment's exercises into `folder`."""
        folder.mkdir()
        self._blank, self._random = {}, random.Random(size)
        for name, (expression, layers) in GATES.items():
            hidden = [len(b) for _, b in layers[:-1]]
            path = folder / f"{name}.toml"
            path.write_text(EXERCISE.format(name=name, expression=expression, hidden=hidden))
            exercise = read_exercise(path)
            self._blank[name] = json.loads(write_hand_in(exercise, exercise.start, "Nobody", ""))
        self.members = [self._member(number) for number in range(size)]
        self.present = [member for member in self.members if member.attempts]

    def _hand_in(self, name, points, student, attempt):
        *hidden, (W, b) = GATES[name][1]
        scale = self._random.uniform(*SCALES[points])
        last = [[scale * w for w in W[0]]], [scale * b[0]]
        layers = [{"W": W, "b": b} for W, b in (*hidden, last)]
        made = f"{time_of(attempt).isoformat()}Z"
        return self._blank[name] | {"student": student, "layers": layers, "made": made}

    def _member(self, number):
        name = f"{ODD_NAMES.get(number % 37, 'Student')} {number}"
        name = "Student Twin" if number in NAMESAKES else name
        name = f". Student{number}" if number == NO_FIRST_NAME else name
        member = Member(number, name, HABITS[number % len(HABITS)])
        for attempt in range(2 if member.habit == "repeated" else int(member.habit != "absent")):
            member.points = {gate: self._random.randrange(3) for gate in GATES}
            work = {g: self._hand_in(g, p, name, attempt) for g, p in member.points.items()}
            member.attempts.append(_uploads(member, work, attempt))
        return member

    def download(self, platform):
        """The zip of all submissions."""
        contents = {"index.html": "<html></html>"} if platform == "Brightspace" else {}
        for member in self.present:
            for attempt, files in enumerate(member.attempts):
                contents |= PATHS[platform](member, attempt, files)
        return zipped(contents)

    def roster(self, platform, title):
        """The gradebook's export, and how to read it: the encoding and the separator."""
        header, row, encoding, dialect = ROSTERS[platform]
        text = io.StringIO()
        writer = csv.writer(text, **dialect)
        writer.writerows([cell.format(title) for cell in line] for line in header)
        writer.writerows(row(m, *m.name.rsplit(" ", 1), m.id(platform)) for m in self.members)
        return text.getvalue().encode(encoding), encoding, dialect.get("delimiter", ",")


def _uploads(member, work, attempt):
    """What the member's habit makes of their work. What it loses earns nothing."""
    if member.habit == "partial":
        del work["or"], work["xor"]
        member.points |= {"or": 0, "xor": 0}
    singles = {f"{name}.json": json.dumps(fields) for name, fields in work.items()}
    whole = bundle(member.name, work.values())
    if member.habit in UNMARKABLE:
        member.points = dict.fromkeys(GATES, 0)
    match member.habit:
        case "singles":
            return singles | {"screenshot.png": b"\x89PNG"}
        case "zip":
            return {"work.zip": zipped(singles | {"__MACOSX/._and.json": "x"})}
        case "repeated":
            return {("week1.json", "again.json")[attempt]: whole}
        case "damaged":
            member.points["nand"] = 0
            return singles | {"nand.json": singles["nand.json"][:150]}
        case "misnamed":
            names = ("or.json", "and.json.txt", "final", "nor.zip")
            *four, last = singles.values()
            return dict(zip(names, four, strict=True)) | {"z.json": zipped({"a.json": last})}
        case "tar":
            return {"work.tar.gz": _tarred(whole.encode())}
        case "empty zip":
            return {"work.zip": zipped({})}
        case "picture":
            return {"screenshot.png": b"\x89PNG"}
        case "typed":
            return {}
    return {"week1.json": whole}


def _tarred(content):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("week1.json")
    entry.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def _in_a_path(name):
    return "".join(c for c in name if c not in "<>'")


def _canvas(member, attempt, files):
    slug = "".join(filter(str.isalnum, "".join(reversed(member.name.lower().split()))))
    start = f"{slug}_{'LATE_' * (member.habit == 'late')}{member.id('Canvas')}"
    first = 99_990 + 100 * member.number + 10 * attempt
    paths = {f"{start}_{first + k}_{name}": files[name] for k, name in enumerate(files)}
    return paths or {f"{start}_text.html": "<p>It would not upload.</p>"}


def _moodle(member, _, files):
    start = f"{_in_a_path(member.name)}_{member.id('Moodle')}_assignsubmission"
    paths = {f"{start}_file/{name}": content for name, content in files.items()}
    return paths or {f"{start}_onlinetext/onlinetext.html": "<p>It would not upload.</p>"}


def _blackboard(member, attempt, files):
    username = member.id("Blackboard")
    start = f"Week_1_{username}_attempt_{time_of(attempt):%Y-%m-%d-%H-%M-%S}"
    listed = "".join(f"\tOriginal filename: {n}\n\tFilename: {start}_{n}\n\n" for n in files)
    receipt = f"Name: {member.name} ({username})\nAssignment: Week 1\n\nFiles:\n{listed}"
    return {f"{start}.txt": receipt} | {f"{start}_{name}": files[name] for name in files}


def _brightspace(member, attempt, files):
    time = f"{time_of(attempt):%I%M %p}".lstrip("0")
    start = f"{member.id('Brightspace')}-88121 - {_in_a_path(member.name)} - Mar 4, 2026 {time}"
    return {f"{start}/{name}": content for name, content in (files or {"": ""}).items()}


PATHS = dict(zip(PLATFORMS, (_canvas, _moodle, _blackboard, _brightspace), strict=True))
ROSTERS = {
    "Canvas": (
        [
            ["Student", "ID", "SIS Login ID", "Section", "Quiz (70)", "{} (71)", "Current Score"],
            ["    Points Possible", "", "", "", "5.00", f"{WORTH}.00", "(read only)"],
        ],
        lambda m, first, last, id_: [
            f"{last}, {first}",
            id_,
            f"s{m.number}",
            "A",
            "4.50",
            "",
            "90",
        ],
        "utf-8",
        {"lineterminator": "\n"},
    ),
    "Moodle": (
        [
            [
                *("Identifier", "Full name", "Status", "Grade", "Maximum Grade"),
                *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
            ]
        ],
        lambda m, _, __, id_: [f"Participant {id_}", m.name, "", "", f"{WORTH}.00", "-", "-", ""],
        "utf-8-sig",
        {"lineterminator": "\n"},
    ),
    "Blackboard": (
        [
            [
                *("Last Name", "First Name", "Username", "Total [Total Pts: up to 15 Score] |69"),
                *("Quiz [Total Pts: 5 Score] |70", f"{{}} [Total Pts: {WORTH} Score] |71"),
            ]
        ],
        lambda _, first, last, id_: [last, first, id_, "4.50", "4.50", "Needs Grading"],
        "utf-16",
        {"delimiter": "\t", "quoting": csv.QUOTE_ALL},
    ),
    "Brightspace": (
        [
            [
                *("OrgDefinedId", "Last Name", "First Name", "Quiz Points Grade <Numeric>"),
                *(f"{{}} Points Grade <Numeric MaxPoints:{WORTH}>", "End-of-Line Indicator"),
            ]
        ],
        lambda m, first, last, _: [f"#00{m.number}", last, first, "4.5", "", "#"],
        "utf-8-sig",
        {},
    ),
}
