"""An exercise that an instructor keeps editing, and a model of what a student has answered.

The model knows each step, question and choice by an id that the product never sees.
"""

import itertools
from copy import deepcopy
from dataclasses import dataclass, field

import tomli_w

# With both weights at 10, a unit that should compute AND gets this share right at each bias.
ACCURACY = {-15: 1.0, -25: 0.75, 1: 0.25}
WORDS = ["".join(letters) for letters in itertools.product("bdfgklmnprst", "aeiou", repeat=2)]


@dataclass
class Question:
    id: int
    ask: str
    kind: str  # "choice", "number", or "bias", which asks for its step's starting bias.
    choices: dict[int, str]  # The one with the id 0 is right.
    ending: str = "?"

    def fields(self):
        answer = {
            "choice": {"choices": list(self.choices.values()), "correct": self.choices[0]},
            "number": {"answer": self.id},
            "bias": {"quantity": "bias o", "tolerance": 1e-6},
        }
        return {"ask": self.ask + self.ending, "points": 1, **answer[self.kind]}


@dataclass
class Step:
    id: int
    text: str
    bias: float  # It starts with a quarter right, which meets no goal.
    at_least: float
    questions: list[Question]
    ending: str = "."

    def fields(self):
        return {
            "text": self.text + self.ending,
            "weights": [{"W": [[0, 0]], "b": [self.bias]}],
            "goals": [{"measure": "accuracy", "at_least": self.at_least, "points": 2}],
            "questions": [question.fields() for question in self.questions],
        }

    def slot_of(self, question):
        """A question about a bias is another question once that bias has changed."""
        return question.id, self.bias if question.kind == "bias" else None


@dataclass
class Version:
    name: str = "week"
    steps: list[Step] = field(default_factory=list)

    def toml(self):
        head = {"version": 3, "title": "Gates", "lesson": "logic", "training": False}
        settings = {"expression": "A && B", "hidden": []}
        steps = [step.fields() for step in self.steps]
        return tomli_w.dumps(head | {"settings": settings, "steps": steps})


@dataclass
class Answers:
    biases: dict[int, float] = field(default_factory=dict)  # By the step's id.
    replies: dict[tuple, float] = field(default_factory=dict)  # A choice's id, or a number.

    def points(self, version):
        points = 0
        for step in version.steps:
            points += 2 * (ACCURACY[round(self.biases.get(step.id, 1))] >= step.at_least)
            for question in step.questions:
                right = {"choice": 0, "number": question.id, "bias": step.bias}[question.kind]
                points += self.replies.get(step.slot_of(question)) == right
        return points


class Instructor:
    def __init__(self, random):
        self.random, self.ids = random, itertools.count(1)
        self.words = iter(random.sample(WORDS, len(WORDS)))
        self.version = Version(steps=[self.new_step() for _ in range(3)])
        self.removed = []  # Each with the step that it was in, if it is a question.

    def phrase(self, length):
        return " ".join(itertools.islice(self.words, length))

    def new_question(self):
        kind = self.random.choice(["choice", "choice", "number", "bias"])
        choices = {k: f"It {self.phrase(1)}" for k in self.random.sample(range(3), 3)}
        return Question(next(self.ids), f"What is {self.phrase(5)}", kind, choices)

    def new_step(self):
        """Every step asks one question in the same words, and that has its own right answer."""
        choices = dict(enumerate(self.random.sample(["Yes", "No"], 2)))
        usual = Question(next(self.ids), "Can one line do this", "choice", choices)
        id = next(self.ids)
        return Step(id, f"Now {self.phrase(6)}", 1 + id / 100, 1.0, [usual, self.new_question()])

    def edit(self):
        """Versions that tabs and hand-ins hold stay as they were."""
        self.version = deepcopy(self.version)
        edit = self.random.choice([name for name in dir(self) if name.startswith("edit_")])
        step = self.random.choice(self.version.steps)
        getattr(self, edit)(step, self.random.choice(step.questions))

    def insert(self, items, item):
        items.insert(self.random.randint(0, len(items)), item)

    def edit_name(self, step, question):
        self.version.name = self.phrase(1)

    def edit_wording(self, step, question):
        self.random.choice([step, question]).ending = f", {self.phrase(1)}?"

    def edit_choices(self, step, question):
        for k in self.random.sample(list(question.choices), self.random.randint(1, 2)):
            question.choices[k] += f" {self.phrase(1)}"

    def edit_order(self, step, question):
        self.random.shuffle(self.version.steps)
        self.random.shuffle(step.questions)
        question.choices = dict(reversed(question.choices.items()))

    def edit_in_question(self, step, question):
        self.insert(step.questions, self.new_question())

    def edit_in_step(self, step, question):
        self.insert(self.version.steps, self.new_step())

    def edit_goal(self, step, question):
        step.at_least = 0.7 if step.at_least == 1 else 1.0

    def edit_start(self, step, question):
        step.bias = 1 + next(self.ids) / 100

    def edit_out_step(self, step, question):
        if len(self.version.steps) > 1:
            self.version.steps.remove(step)
            self.removed.append((step, None))

    def edit_out_question(self, step, question):
        if len(step.questions) > 1:
            step.questions.remove(question)
            self.removed.append((question, step.id))

    def edit_back(self, step, question):
        homes = {None: self.version.steps} | {s.id: s.questions for s in self.version.steps}
        for item, home in [each for each in self.removed if each[1] in homes]:
            self.insert(homes[home], item)
            self.removed.remove((item, home))
