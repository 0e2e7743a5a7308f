"""Each student's answers to the marked questions, and the questions that a guess would pass."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from geoapp.course.exercise import Exercise
from geoapp.course.judging import judge
from geoapp.course.points import marked_questions
from geoapp.course.questions.question import Question
from geoapp.course.variants import variant
from geoapp.data.spreadsheets import as_csv, inert, inert_cell
from geoapp.errors import quote

EASY_SHARE = 0.25  # A guess that is right this often does as well as one among four choices.
FEWEST_LUCKY = 3
MOST_GUESSES = 20  # For each number of decimals.
NUMBER = re.compile(r"[-−]?\d+(\.\d+)?(e[-+]?\d+)?")


class AnswerKey:
    """The answers of one exercise for some identifiers."""

    def __init__(self, exercise: Exercise, identifiers: Iterable[str]) -> None:
        self.exercise = exercise
        self.questions = marked_questions(exercise)
        self._variants: list[Exercise] = []
        self.answers: dict[str, list[str]] = {}  # By identifier, in the order of the questions.
        for identifier in dict.fromkeys(identifiers) if self.questions else ():
            self._variants.append(own := variant(exercise, identifier))
            self.answers[identifier] = [judge(each, "", own).expected for each in self.questions]

    def warnings(self) -> list[str]:
        """Name each question whose answer should vary, and that one reply gets right for many."""
        said, n = [], len(self._variants)
        for k, question in enumerate(self.questions if self.exercise.vary else ()):
            if question.quantity:
                guess, lucky = self._best_guess(question, [row[k] for row in self.answers.values()])
                if lucky >= max(EASY_SHARE * n, FEWEST_LUCKY):
                    said.append(
                        f"In the exercise {quote(self.exercise.name)}, the guess {guess} answers "
                        f"{question.name} for {lucky} of {n}. Ask for another quantity or "
                        "input, or narrow the tolerance."
                    )
        return said

    def _best_guess(self, question: Question, answers: Sequence[str]) -> tuple[str, int]:
        """Return the rounded answer that is right for the most variants, and for how many.

        Of equally good guesses, the roundest wins.
        """
        guesses = dict.fromkeys(
            guess
            for decimals in (0, 1, 2, 3, 9)
            for guess, _ in Counter(_rounded(each, decimals) for each in answers).most_common(
                MOST_GUESSES
            )
        )
        right = Counter(dict.fromkeys(guesses, 0))
        for own in self._variants:
            right.update(guess for guess in guesses if judge(question, guess, own).is_right)
        return right.most_common(1)[0]


def _rounded(answer: str, decimals: int) -> str:
    return NUMBER.sub(lambda n: f"{round(float(n[0].replace('−', '-')), decimals):z.9g}", answer)


def write_key(keys: Sequence[AnswerKey], identifiers: Iterable[str]) -> bytes:
    """Return a CSV file with a row for each identifier, and a column for each marked question."""
    asked = (f"{key.exercise.name}: {each.name}" for key in keys for each in key.questions)
    rows = [["identifier", *map(inert, asked)]]
    for identifier in dict.fromkeys(identifiers):
        answers = (each for key in keys for each in key.answers.get(identifier, ()))
        answers = (each.replace("−", "-") for each in answers)  # So that they count as numbers.
        rows.append([inert(identifier), *map(inert_cell, answers)])
    return as_csv(rows).encode("utf-8-sig")  # Without the mark, Excel garbles accents.
