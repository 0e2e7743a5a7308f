"""What the diagnoses ask about a lesson. A lesson's `guide` has its own answers."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from geoapp.analysis import remedies, symptoms
from geoapp.analysis.limits import most_right_by_lines
from geoapp.analysis.remedies import Remedy
from geoapp.errors import counted
from geoapp.model.lesson import Lesson
from geoapp.nn.network import Trace

NOISE_MARGIN = 0.05  # By which a network must trail the nearest neighbours, on noisy data.


class Need(NamedTuple):
    """The hidden units that a built-in set needs, by `benchmarks/diagnoses.py --sizes`."""

    too_few: int  # With no more than this in all, no seed solves it.
    enough: int  # With this many in the first layer, some do.
    ample: int  # And with this many, nearly all.
    encloses: bool = False  # One class surrounds the other.


class Guide:
    """A lesson's answers to what the diagnoses ask. A new guide is made for each diagnosis."""

    patience = 400  # Epochs, by which a healthy run has left its plateaus.
    plateau_patience = 400  # The same, if it has learned nothing or still moves.
    rough_start = 0  # Epochs in which a healthy loss may jump about, unless the rate is high.
    examples: ClassVar[str] = "points"

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson

    def knows_recipe(self) -> bool:
        """Return whether the lesson's settings trained this run. If not, only `fault` is asked."""
        return True

    def need(self) -> Need | None:
        return None

    def usual_settings(self) -> dict[str, Any]:
        """Return the values to count as usual in place of the defaults, for the data at hand."""
        return {}

    # What is wrong. Each text is a clause, or None if there is no ground for it. ----------------

    def proof(self) -> str | None:
        """Return a clause on why no weights at all can meet the goal, or None."""
        return None

    def fault(self) -> tuple[str, str] | None:
        """Return the kind and the whole sentence for a fault that only this lesson knows of."""
        return None

    def dead_units(self, trace: Trace) -> symptoms.Units | None:
        return symptoms.dead_units(self.lesson.network, trace)

    def saturated_units(self, trace: Trace) -> symptoms.Units | None:
        return symptoms.saturated_units(self.lesson.network, trace)

    def shortage(self) -> str | None:
        """Return a clause on why the network seems too small, or None."""
        need, widths = self.need(), symptoms.widths(self.lesson.network)
        if need and need.encloses and max(widths, default=0) < 3:
            return "it takes 3 lines to enclose a region, and no layer has 3 units"
        if need and sum(widths) <= need.too_few:
            return f"no seed that was tried learns these data with only {units(sum(widths))}"
        return None

    def assurance(self) -> str | None:
        """Return a clause on why the run only needs more time or longer steps, or None."""
        return None

    def is_large_enough(self) -> bool:
        """Return whether other weights for this very network are known to meet the goal."""
        need, widths = self.need(), symptoms.widths(self.lesson.network)
        return bool(need and widths and widths[0] >= need.enough)

    def settled_on(self) -> str:
        """Return a clause on the cuts that the first hidden layer's units have settled on."""
        n = symptoms.widths(self.lesson.network)[0]
        different = symptoms.different_units(symptoms.sampled_trace(self.lesson))
        if different == n:
            return f"the {units(n)} of layer 1 settled on cuts that miss the shape of the data"
        cuts = "a single cut" if different == 1 else f"only {different} different cuts"
        return f"the {units(n)} of layer 1 settled on {cuts} through the data"

    def rests_on_the_way(self) -> bool:
        """Return whether healthy runs of this network pause on later plateaus too."""
        return False

    def could_do_better(self) -> bool:
        """Return whether the run could do better, which it cannot if only noise holds it back."""
        return True

    def unseen_loss(self) -> tuple[str, Remedy] | None:
        """Return the name of the curve that shows overfitting and its remedy, or None."""
        return None

    # What mends it ------------------------------------------------------------------------------

    def is_roomy(self) -> bool:
        """Return whether this network has enough units to succeed from nearly any seed."""
        need, widths = self.need(), symptoms.widths(self.lesson.network)
        return need is None or sum(widths[:1]) >= need.ample

    def sure_settings(self) -> dict[str, Any]:
        """Return settings under which nearly every seed meets the goal."""
        lesson, need = self.lesson, self.need()
        names = [name for name in ("optimizer", "learning_rate") if name in lesson.settings]
        size = {"hidden": (need.ample,)} if need and not self.is_roomy() else {}
        return size | {name: remedies.usual(lesson, name) for name in names}

    def sure_start(self) -> Remedy:
        return remedies.start_with(self.lesson, self.sure_settings())

    def rescale(self) -> Remedy | None:
        """Return a remedy if the inputs are far larger than the starting weights expect."""
        return None


def guide_of(lesson: Lesson) -> Guide:
    return (lesson.guide or Guide)(lesson)


def units(n: int) -> str:
    return counted(n, "unit")


def within_reach(neighbours: float, goal: float) -> float:
    """Return the score that a good network should get, given that of the nearest neighbours."""
    return goal if neighbours >= goal else neighbours - NOISE_MARGIN


def line_proof(lesson: Lesson, reachable: Callable[[], float]) -> str | None:
    """Return a clause that proves the network's straight boundaries too weak, or None."""
    why = symptoms.why_straight(lesson.network)
    if why is None or lesson.data.X.shape[1] > 2:
        return None
    ceiling = most_right_by_lines(lesson.data)
    if ceiling >= reachable():
        return None
    return (
        f"{why} the inputs are parted by straight lines, and trying every line shows that "
        f"at most {rounded_up(ceiling)} of the training points can be right"
    )


def rounded_up(share: float) -> str:
    return f"{-(-round(1e6 * share) // 1000) / 10:g}%"
