"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from geoapp.analysis.guide import Guide


class ColumnGuide(Guide):
    patience = plateau_patience = 500  # The loss is flat long before the weights have arrived.

    def assurance(self) -> str:
        return (
            "the loss is a bowl with a single minimum, and a weight is still "
            f"{self.lesson.scores['distance']:.2g} away from it"
        )
