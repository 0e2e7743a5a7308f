"""The lab's settings. `lesson.py` makes the points and the network from them."""

from geoapp.data.features import FEATURES, PLAIN
from geoapp.data.paint import Paint
from geoapp.data.tables import MAX_ROWS, Table
from geoapp.model.declarations import MAX_SEED
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.sampled import SampledLesson
from geoapp.model.lesson import MAX_EPOCHS
from geoapp.model.parameters import state
from geoapp.model.settings import (
    Names,
    Number,
    Speed,
    Switch,
    Text,
    Whole,
    Widths,
    choice,
)
from geoapp.nn.activations import ACTIVATIONS
from geoapp.nn.losses import LOSSES
from geoapp.nn.penalties import PENALTIES
from geoapp.nn.schedules import SCHEDULES

from . import choices
from .choices import (
    FIRST_SETS,
    HIDABLE,
    MAX_LAYERS,
    STARTS,
    TABLE,
    Option,
)
from .sets import LAB_SETS
from .tables.file_line import FileLine


class LabSettings(SampledLesson):
    """The half of `LabLesson` that declares what a user can set."""

    dataset = choice(
        "circle", {**LAB_SETS, TABLE: Option("Your table")}, "Data", "The points to learn from."
    )
    problem = choice(
        "classification",
        {problem: Option(problem.title()) for problem in FIRST_SETS},
        "Problem",
        "Predict a class, or a number.",
    )
    classes = Whole(
        3, bounds=(3, 8), step=1, label="Classes", doc="For the blobs and the pinwheel."
    )
    noise = Number(0.0, bounds=(0, 80), step=5, label="Noise", doc="Blurs a built-in set.")
    train_fraction = Number(
        0.5,
        bounds=(0.01, 1),
        step=0.01,
        label="Training share",
        doc="The other points are the test set.",
    )
    validation_fraction = Number(
        0.0,
        bounds=(0, 0.9),
        step=0.05,
        label="Validation share",
        doc="The part of the training share that is held back, to choose settings by.",
        role="data",
    )
    data_seed = Whole(
        1, bounds=(0, MAX_SEED), label="Data seed", doc="Picks the points, and the split."
    )
    standardize = Switch(
        False,
        label="Standardise",
        doc="Give each input mean 0 and spread 1 on the training points. On for a new table.",
    )
    inputs = Names(label="Inputs", doc="The table's columns that go in.")
    target = Text("", label="Target", doc="The table's column to predict.")
    header = FileLine(
        "",
        label="Header",
        doc="The line of the table's file that names its columns, or none. Empty is automatic.",
    )
    first_row = FileLine(
        "", label="First row", doc="The line on which a table's data start. Empty is automatic."
    )
    gaps = choice(
        "fill",
        choices.GAPS,
        "Missing inputs",
        "Gaps among a table's numbers get the training rows' median. For words, see word_gaps.",
    )
    word_gaps = choice(
        "category",
        choices.WORD_GAPS,
        "Gaps among words",
        "An empty cell or NA among words is a category of its own, or gets the commonest one.",
    )
    target_gaps = choice(
        "drop",
        choices.TARGET_GAPS,
        "Missing target",
        "Rows with an empty cell or NA in a target of words are left out, or kept as a class.",
    )
    split = choice(
        "fair",
        choices.SPLITS,
        "Split",
        "A fair split of a table keeps each class's share, and copies of a row on one side.",
    )
    scale_target = choice(
        "always",
        choices.TARGET_SCALES,
        "Standardise target",
        "When a table's numeric target is standardised along with its inputs. Large is past ±10.",
    )
    plot = Names(
        label="Drawn inputs",
        doc="The two inputs of a table that the picture shows.",
        role="display",
    )
    features = Names(PLAIN, FEATURES, label="Features", doc="What is made of two inputs.")

    hidden = Widths(
        (4, 2),
        depths=(0, MAX_LAYERS),
        widths=(1, choices.MAX_UNITS),
        label="Units per layer",
        doc="The units in each layer.",
    )
    activation = choice(
        "tanh", ACTIVATIONS, "Activation", "What each hidden unit applies to its sum."
    )
    init = choice(
        "uniform", STARTS, "Start", "Xavier suits deep tanh networks, and He deep ReLU ones."
    )
    frozen = Names(
        label="Frozen layers", doc="Layers that do not learn, counted from 1.", role="steering"
    )
    off = Names(
        label="Units off",
        doc="Hidden units held at 0, as layer.unit, counted from 1.",
        role="steering",
    )

    learning_rate = Number(
        0.03, bounds=(1e-5, 10), label="Learning rate", doc="The size of each step downhill."
    )
    schedule = choice(
        "constant", SCHEDULES, "Schedule", "How the learning rate shrinks.", role="steering"
    )
    schedule_period = Whole(
        100,
        bounds=(1, MAX_EPOCHS),
        label="Period",
        doc="The epochs in which the schedule halves the rate, or after which it restarts.",
        role="steering",
    )
    batch_size = Whole(10, bounds=(1, MAX_ROWS), label="Batch", doc="The points in each update.")
    regularization = choice(
        "none",
        {"none": Option("None"), **PENALTIES},
        "Regularisation",
        "A penalty on large weights.",
        role="steering",
    )
    regularization_rate = Number(
        0.0,
        bounds=(0, 10),
        label="Penalty rate",
        doc="How much the penalty counts.",
        role="steering",
    )
    dropout = Number(
        0.0,
        bounds=(0, 0.9),
        step=0.05,
        label="Dropout",
        doc="The chance that training silences a hidden unit, for each point of each step.",
        role="steering",
    )
    optimizer = optimizer_choice("sgd")
    loss = choice(
        "auto",
        {"auto": Option("Automatic"), **LOSSES},
        "Loss",
        "Automatic is squared error for one output, and cross-entropy for several.",
    )
    shuffle = Switch(True, label="Shuffle", doc="Visit the points in a new order each epoch.")
    stop_epoch = Whole(
        0, bounds=(0, MAX_EPOCHS), label="Stop at epoch", doc="0 never stops.", role="display"
    )
    speed = Speed(60.0)

    show_test = Switch(
        False, label="Test points", doc="Draw the test points too, with an outline.", role="display"
    )
    discretize = Switch(False, label="Discretise", doc="Colour by the class alone.", role="display")
    hide = Names(
        known=HIDABLE,
        label="Hidden controls",
        doc="Controls that an exercise leaves out.",
        role="display",
    )

    table: Table | None = state(None, "The user's table, from `read_table`.")
    paint: Paint | None = state(None, "The points that were painted in and erased.")
