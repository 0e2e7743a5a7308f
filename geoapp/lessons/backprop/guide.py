"""What the diagnoses know of this lesson: its proofs, and what mends a stuck run."""

from typing import Any

from geoapp.analysis.guide import (
    Guide,
)


class BackpropGuide(Guide):
    def assurance(self) -> str:
        return "the output weights alone can fit a single example"

    def sure_settings(self) -> dict[str, Any]:
        return {"learning_rate": 5.0}
