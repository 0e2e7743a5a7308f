"""What the diagnoses know of this lesson: what a token cannot see, and what mends that."""

from typing import Any

from geoapp.analysis import remedies
from geoapp.analysis.diagnoses import BARELY_LEARNED, HIGH_RATE
from geoapp.analysis.guide import Guide
from geoapp.analysis.remedies import Remedy

from .tasks import TASKS

SOON = 20  # Epochs. At the usual rate, each task is solved sooner.
BUTTONS = {
    ("positions", True): "Switch positions on",
    ("causal", False): "Let each token see them all",
    ("causal", True): "Hide the future",
}


class AttentionGuide(Guide):
    patience = plateau_patience = 40
    examples = "sequences"

    def usual_settings(self) -> dict[str, Any]:
        return dict(TASKS[self.lesson.settings["task"]].usual)

    def _obstacle(self) -> tuple[str, str] | None:
        """Return a switch under which no weights can meet the goal, and the reason."""
        task, causal = self.lesson.settings["task"], self.lesson.settings["causal"]
        if task == "names" and not causal:
            return "causal", "each token can see the next letter, so it copies and never predicts"
        if task in ("reverse", "largest") and causal:
            return "causal", "the first token sees only itself, and its answer is in a later one"
        if task == "reverse" and not self.lesson.settings["positions"]:
            return "positions", "without positions, a digit gets the same answer in any order"
        return None

    def proof(self) -> str | None:
        return found[1] if (found := self._obstacle()) else None

    def fault(self) -> tuple[str, str] | None:
        """Diagnose a rate so high that the loss leaps about, with no trend to go by."""
        lesson, times = self.lesson, remedies.times_usual(self.lesson)
        if times < HIGH_RATE or lesson.epoch < SOON:
            return None
        if lesson.scores["loss"] < BARELY_LEARNED * lesson.curve[0, 1]:
            return None
        return "rate", (
            f"The steps are too long: at {times:.0f} times the usual rate, it has learned next to "
            f"nothing in {lesson.epoch:,} epochs."
        )

    def shortage(self) -> str | None:
        if self.lesson.settings["task"] == "names" and not self.lesson.settings["blocks"]:
            return "attention alone has no hidden layer to combine the letters that it gathers"
        return None

    def settled_on(self) -> str:
        return "the queries settled on the wrong keys"

    def is_large_enough(self) -> bool:
        settings, usual = self.lesson.settings, self.usual_settings()
        return all(settings[name] >= usual[name] for name in ("blocks", "heads", "dimensions"))

    def unseen_loss(self) -> tuple[str, Remedy]:
        return "test loss", self.sure_start()

    def sure_start(self) -> Remedy:
        usual = self.usual_settings()
        if found := self._obstacle():
            switch = found[0]
            return remedies.change(BUTTONS[switch, usual[switch]], **{switch: usual[switch]})
        usual |= {"scaled": True, "optimizer": "adam", "batch_size": 32}
        steering = usual.keys() - self.lesson.with_role("display")
        changed = {n: usual[n] for n in steering if usual[n] != self.lesson.settings[n]}
        if not changed:
            return remedies.NEW_SEED
        return Remedy("Start again with the usual settings", lambda each: each.reset(**changed))
