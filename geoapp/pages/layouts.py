"""What each lesson's page holds, and where."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from geoapp.analysis.arithmetic import stages
from geoapp.analysis.watch import Watch
from geoapp.lessons import (
    BackpropLesson,
    ColumnLesson,
    LabLesson,
    Lesson,
    LogicLesson,
    MixedLesson,
    RowLesson,
)
from geoapp.live.frames import Source
from geoapp.pages import exercises, lab_readouts, readouts, tabs
from geoapp.pages.tabs import USUAL, Tab
from geoapp.plots import lab, logic, mixed, rows, space, thumbnails, vector_sum
from geoapp.plots.curves import loss_curve
from geoapp.plots.marks import Key, Picture
from geoapp.plots.network import NETWORK, WITH_WEIGHTS, WITHOUT_BIASES


class Panel(NamedTuple):
    """A card that is markup, from the macro of this name in panels.html."""

    name: str


EDITOR, TABS = Panel("editor"), Panel("tabs")


@dataclass(frozen=True, eq=False)
class Layout:
    lesson: type[Lesson]
    title: str
    subtitle: str
    summary: str  # For the gallery.
    upper: tuple[Picture | Panel, ...]
    lower: tuple[Picture | Panel, ...]
    settings: tuple[str, ...]  # Those that the lesson is about. The rest are folded away.
    scores: Mapping[str, str]  # For the bar, with their labels.
    tabs: tuple[Tab, ...] = USUAL
    extras: tuple[Source, ...] = ()
    controls: tuple[Source, ...] = ()  # Extras that a snapshot has no use for.
    # Menus of settings, and of macros in sheets.html. Without any, one menu holds all the rest.
    menus: Mapping[str, tuple[str, ...]] | None = None
    buttons: tuple[tuple[str, str, str], ...] = ()  # More for the bar: label, action, explanation.
    # The actions besides selecting whose answers a snapshot records, as (action, value).
    recorded: Callable[[Any], list[tuple[str, int]]] = lambda lesson: []

    @property
    def pictures(self) -> list[Picture]:
        cards = (*self.upper, *self.lower, *(tab.picture for tab in self.tabs))
        return [card for card in cards if isinstance(card, Picture)]

    @property
    def folded(self) -> Mapping[str, tuple[str, ...]]:
        rest = tuple(n for n in self.lesson.declared() if n not in (*self.settings, "speed"))
        return {"More": rest} if self.menus is None else self.menus

    def sources(self, live: bool, watch: Watch | None = None) -> Iterator[Source]:
        yield from readouts.shared_sources(self.lesson, self.scores, live)
        yield from self.extras
        yield Source(exercises.controls, (*self.lesson.declared(), "exercise"))
        if live:
            yield from (*self.controls, exercises.card, exercises.goals)
            yield tabs.diagnosis(watch or Watch())
            yield Source(partial(tabs.strip, tabs=self.tabs), ("tab", "exercise"))
        for tab in self.tabs if live else self.tabs[:1]:
            yield from tab.sources(self.lesson)
        for picture in self.pictures:
            yield from picture.sources()


ROWS = Layout(
    RowLesson,
    "Rows",
    "A sum of soft half-planes",
    "Each row of a matrix draws a line and votes for one side. Enough votes outline any shape.",
    upper=(NETWORK, rows.LEARNED, rows.BEST, rows.RIDGES),
    lower=(
        EDITOR,
        TABS,
        loss_curve(
            r"Loss: mean of $½(f - t)^2$",
            Key("line", "ink", "training"),
            Key("dashed", "accent", "expected"),
            Key("dotted", "muted", "floor, at $f^*$"),
        ),
    ),
    settings=("dataset", "hidden", "learning_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "expected_loss": "Expected", "floor": "Floor", "accuracy": "Accuracy"},
)

COLUMNS = Layout(
    ColumnLesson,
    "Columns",
    "Vectors that add",
    "Each column is where one input goes. The output is their multiples, laid head to tail.",
    upper=(WITHOUT_BIASES, space.SPACE, vector_sum.COLUMN_SUM),
    lower=(EDITOR, TABS, Panel("inputs"), loss_curve("Loss: $L/n$")),
    settings=("learning_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy", "distance": "Gap to $TX^+$"},
    tabs=tuple(tab for tab in USUAL if tab is not tabs.HIDDEN_SPACE),
    extras=(readouts.rank,),
    buttons=(("Solve exactly", "solve", "Jump to W = TX⁺"),),
    recorded=lambda lesson: [("pick", k) for k in range(len(lesson.data.X))],
)

MIXED = Layout(
    MixedLesson,
    "Mixed",
    "Rows, then columns",
    "Rows decide which side of each line a point is on. Columns carry it to its class.",
    upper=(NETWORK, mixed.CELLS, vector_sum.MIXED_SUM),
    lower=(EDITOR, TABS, loss_curve(r"Loss: mean of $½\lVert f - t\rVert^2$")),
    settings=("dataset", "hidden", "learning_rate", "optimizer", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy"},
)

LOGIC = Layout(
    LogicLesson,
    "Logic",
    "Learning a boolean function",
    "Type an expression and watch a network learn it. AND takes one line; XOR takes two.",
    upper=(NETWORK, logic.SQUARE, logic.CUBE, Panel("truth")),
    lower=(EDITOR, TABS, loss_curve("Loss: mean of $(t - o)^2$")),
    settings=("expression", "hidden", "learning_rate", "seed"),
    scores={"loss": "Loss", "accuracy": "Accuracy"},
    tabs=(tabs.WEIGHTS, tabs.WHY, *USUAL[1:]),
    controls=(tabs.proof,),
    extras=(readouts.truth_table, readouts.verdicts),
    recorded=lambda lesson: [("test", row) for row in range(len(lesson.data.X))],
)

BACKPROP = Layout(
    BackpropLesson,
    "Backprop",
    "One step, digit by digit",
    "A network small enough to check by hand: every sum, δ and update of one training step.",
    upper=(WITH_WEIGHTS, TABS),
    lower=(EDITOR, Panel("matrices"), loss_curve(r"Error: $E = \sum ½(t - o)^2$")),
    settings=("learning_rate", "train_biases"),
    scores={"loss": "Error $E$"},
    tabs=(tabs.ARITHMETIC, tabs.CODE),
    menus={},
    recorded=lambda lesson: [("stage", k) for k in range(len(stages(lesson)))],
)

LAB = Layout(
    LabLesson,
    "Lab",
    "Build your own",
    "Deep networks, many classes and your own tables. Playground's links open here too.",
    upper=(thumbnails.DIAGRAM, lab.PLANE),
    lower=(
        EDITOR,
        TABS,
        loss_curve("Loss", Key("line", "ink", "training"), Key("dashed", "accent", "test")),
    ),
    settings=("dataset", "activation", "learning_rate", "seed"),
    scores={
        "loss": "Loss",
        "test_loss": "Test loss",
        "penalty": "Penalty",
        "accuracy": "Accuracy",
        "test_accuracy": "Test accuracy",
    },
    extras=(lab_readouts.captions, lab_readouts.confusion),
    controls=(lab_readouts.diagram_controls, lab_readouts.table_controls),
    menus={
        "Points": (
            "problem", "classes", "noise", "train_fraction", "standardize", "data_seed",
            "show_test", "discretize",
        ),
        "Training": (
            "batch_size", "regularization", "regularization_rate", "optimizer", "loss", "init",
            "shuffle", "stop_epoch",
        ),
        "Your table": ("table_sheet",),
        "Playground link": ("playground_sheet",),
    },
    buttons=(("Restart", "restart", "Back to the same starting weights"),),
)  # fmt: skip

LAYOUTS = {layout.lesson.slug: layout for layout in (ROWS, COLUMNS, MIXED, LOGIC, BACKPROP, LAB)}
