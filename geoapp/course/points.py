"""What an exercise is worth, and the parts that its points are shared among."""

from dataclasses import dataclass, replace

from geoapp.course.exercise import Exercise
from geoapp.course.questions.question import Question
from geoapp.course.tour import Tour


@dataclass(frozen=True)
class ScoredPart:
    """A share of an exercise's points, which is earned whole or not at all."""

    label: str
    points: float
    goals: tuple[int, ...] = ()  # Places in `Tour.goals`.
    question: Question | None = None


def worth_of(exercise: Exercise) -> float:
    """Add up all that an exercise can earn: its parts, and its written answer."""
    return sum(part.points for part in parts_of(exercise)) + exercise.question_points


def parts_of(exercise: Exercise) -> tuple[ScoredPart, ...]:
    """List the parts that mark themselves. They share the points that the written answer leaves.

    A tour with no goals or questions has no parts, unless it gives points for handing it in.
    """
    left = None if exercise.points is None else exercise.points - exercise.question_points
    given = _with_given_points(exercise) or (
        [(None, ScoredPart("Handing it in", 0))] if left else []
    )
    weights = [1.0 if points is None else points for points, _ in given]
    worth = sum(weights) if any(points is not None for points, _ in given) else 1.0
    worth = worth if left is None else left
    weights = weights if any(weights) else [1.0] * len(weights)
    return tuple(
        replace(part, points=worth * weight / sum(weights))
        for weight, (_, part) in zip(weights, given, strict=True)
    )


def _with_given_points(exercise: Exercise) -> list[tuple[float | None, ScoredPart]]:
    """List each part with the points that the file gives it, or None if it gives none.

    A step's goals without points make one part, so that "few units" earns nothing without
    "accurate".
    """
    tour, first = Tour(exercise), 0
    goals = tour.goals()
    given: list[tuple[float | None, ScoredPart]] = []
    for step in map(tour.step_at, range(tour.end + 1)):
        places = range(first, first := first + len(step.goals))
        if together := tuple(k for k in places if goals[k].points is None):
            label = "; ".join(goals[k].label for k in together)
            given.append((step.points, ScoredPart(label, 0, together)))
        given += [
            (goals[k].points, ScoredPart(goals[k].label, 0, (k,)))
            for k in places
            if k not in together
        ]
    return given + [
        (question.points, ScoredPart(name_of(question), 0, question=question))
        for question in marked_questions(exercise)
    ]


def marked_questions(exercise: Exercise) -> list[Question]:
    return [question for question in exercise.all_questions if question.is_marked]


def name_of(question: Question) -> str:
    return question.name.capitalize()


def has_points(exercise: Exercise) -> bool:
    """Return whether the exercise's mark says more than passed or failed."""
    parts = parts_of(exercise)
    is_graded = len(parts) > 1 or any(part.points != 1 or part.question for part in parts)
    return is_graded or bool(exercise.question_points)


def as_mark(points: float) -> str:
    return f"{points:.4f}".rstrip("0").rstrip(".")
