"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any

from geoapp.analysis.guide import Guide


class DescentGuide(Guide):
    lesson: Any
    patience = plateau_patience = 150

    def assurance(self) -> str | None:
        return {
            "line": "the loss is a bowl with a single minimum",
            "neuron": "the loss falls all the way, however gently",
            "perceptron": "a line parts the classes, so the rule makes only so many mistakes",
        }.get(self.lesson.problem)

    def is_large_enough(self) -> bool:
        return True

    def settled_on(self) -> str:
        return "the wave has the wrong frequency, and every small change fits worse"

    def usual_settings(self) -> dict[str, Any]:
        return dict(self.lesson.usual_steps(self.lesson.problem, self.lesson.placement))

    def sure_settings(self) -> dict[str, Any]:
        return self.usual_settings()
