"""A student gets the mark that their page showed, or they and the instructor are told why not."""

import base64
import json
import random
from copy import deepcopy

import pytest

from geoapp.course.catalogue import load_course
from geoapp.grading.assignment import Assignment
from geoapp.grading.submissions.search import Found
from geoapp.grading.submissions.students import Student
from geoapp.model.folders import lesson_named
from geoapp.shell.host import Host
from tests.support.histories import ACCURACY, Answers, Instructor
from tests.support.visitors import Visitor


class Tab:
    """A page, with the version of the exercise that it opened and the model of its work."""

    def __init__(self, folder, version, kept, answers):
        course = load_course(folder, only_own=True)
        address, host = f"/?exercise={version.name}", Host(course=lambda: course)
        self.visitor = Visitor(lesson_named("logic")(), host, address=address, kept=kept)
        self.version, self.answers = version, answers

    def go(self, step):
        self.visitor.do("go", value=str(self.version.steps.index(step) + 1))

    def work(self, random):
        self.go(step := random.choice(self.version.steps))
        if random.random() < 0.7:
            bias = random.choice([-15, *ACCURACY]) + random.random() / 10
            self.visitor.lesson.layers = [{"W": [[10, 10]], "b": [bias]}]
            self.answers.biases[step.id] = bias
        for key, question in self.questions(step):
            right = {"choice": 0, "number": question.id, "bias": step.bias}[question.kind]
            if (reply := random.choice([right, right, right + 1, None])) is not None:
                self.visitor.do("reply", name=key, value=self.text(question, reply))
                self.answers.replies[step.slot_of(question)] = reply
        self.visitor.do("keep")

    def questions(self, step):
        number = self.version.steps.index(step) + 1
        return [(f"step {number}.{k}", each) for k, each in enumerate(step.questions, 1)]

    def text(self, question, reply):
        if reply is None:
            return ""
        return question.choices[reply] if question.kind == "choice" else f"{reply:.4f}"

    def check_page(self, random):
        for step in random.sample(self.version.steps, len(self.version.steps)):
            self.go(step)
            [(_, bias)] = self.visitor.lesson.layers
            assert bias == [self.answers.biases.get(step.id, step.bias)]
            assert self.visitor.shown["replies"] == {
                key: self.text(each, self.answers.replies.get(step.slot_of(each)))
                for key, each in self.questions(step)
            }

    def hand_in(self):
        self.visitor.do("go", value="end")
        self.visitor.do("hand_in", value="Student A", sure=True)
        return self.visitor.shown["download"].tobytes()

    def hand_in_from_gallery(self):
        """Build the file from the kept parts, as work.js does."""
        parts = self.visitor.works[-1]
        steps = {n.split("/")[1]: run for n, run in parts.items() if n.startswith("handing/")}
        fields = {key: parts.get(key) for key in ("replies", "asked")} | {"steps": steps}
        cover = {"exercise": self.version.name, "student": "Student A"}
        return json.dumps(cover | parts.get("handing", parts["run"]) | fields).encode()

    def open(self, file):
        content = base64.b64encode(file).decode()
        self.visitor.do("open", name="hand-in.json", size=len(file), content=content)


def publish(folder, version):
    for old in folder.iterdir():
        old.unlink()
    (folder / f"{version.name}.toml").write_text(version.toml())


def check_marks(folder, present, hand_ins):
    assignment = Assignment(folder)
    for file, seen, answers in hand_ins:
        [marks] = assignment.mark_class([Student("A", "A", files=[Found("a.json", file)])])
        assert marks.total == pytest.approx(answers.points(present))
        told = [assignment.feedback(marks), " ".join(assignment.notes(marks))]
        if answers.points(present) != answers.points(seen):
            assert all("older version" in text for text in told)
        if seen.steps == present.steps:
            assert not assignment.notes(marks)


@pytest.mark.parametrize("seed", range(6))
def test_marks_follow_what_was_answered_through_any_history(seed, tmp_path, clock):
    dice = random.Random(seed)
    instructor, hand_ins = Instructor(dice), []
    publish(tmp_path, instructor.version)
    tabs = [Tab(tmp_path, instructor.version, None, Answers())]
    events = {
        "work": 8,
        "edit": 8,
        "reload": 4,
        "new tab": 1,
        "start over": 1,
        "hand in": 3,
        "open": 1,
    }
    for event in dice.choices(list(events), list(events.values()), k=45):
        tab = dice.choice(tabs)
        match event:
            case "work":
                tab.work(dice)
            case "edit":
                instructor.edit()
                publish(tmp_path, instructor.version)
            case "reload" | "new tab" if tab.answers != Answers():
                kept = json.loads(json.dumps(tab.visitor.works[-1]))
                tabs.append(Tab(tmp_path, instructor.version, kept, deepcopy(tab.answers)))
                if dice.random() < 0.7:  # Or the student only looks, and leaves.
                    tabs[-1].check_page(dice)
                if event == "reload":
                    tabs.remove(tab)
            case "start over":
                tab.visitor.do("start_over")
                tab.answers.biases.clear()
            case "hand in":
                file = dice.choice([tab.hand_in, tab.hand_in_from_gallery])()
                hand_ins.append((file, tab.version, deepcopy(tab.answers)))
                check_marks(tmp_path, instructor.version, hand_ins[-2:])
            case "open" if hand_ins:
                file, seen, answers = dice.choice(hand_ins)
                held = {step.id: step.bias for step in seen.steps} | answers.biases
                tabs.append(
                    Tab(tmp_path, instructor.version, None, Answers(held, {**answers.replies}))
                )
                tabs[-1].open(file)
                tabs[-1].check_page(dice)
    hand_ins += [(tab.hand_in(), tab.version, tab.answers) for tab in tabs]
    check_marks(tmp_path, instructor.version, hand_ins)
