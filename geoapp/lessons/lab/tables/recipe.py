"""A way of training that suits a table. benchmarks/tables.py measures it."""

from typing import Any, NamedTuple

from geoapp.data.tables import Chosen
from geoapp.data.tables.encoding import unit_names

TRAIN_FRACTION = 0.8
STRONGEST_PENALTY = 0.4
ROW_VISITS = 4_000_000  # In a run of the usual length on a large table.
FEWEST_EPOCHS = 40


class Size(NamedTuple):
    """All that the recipe needs to know of a table."""

    rows: int
    inputs: int
    classes: int

    @classmethod
    def of(cls, chosen: Chosen) -> "Size":
        return cls(len(chosen.rows), len(unit_names(chosen.columns)), len(chosen.classes))


def table_recipe(size: Size, plain: bool = False) -> dict[str, Any]:
    """Return the settings with which to train on a table of this size.

    With momentum and an L2 penalty the weights settle, so training on does little harm.

    The penalty grows with the inputs, which are chances to fit noise, and fades as rows are added.
    Many classes need less of it: each has only its share of the rows to hold its own weights up.
    Momentum makes the gradient's steps ten times as long, but not the penalty's. For `plain`
    descent, both rates are set to come to the same.
    """
    n, strength = TRAIN_FRACTION * size.rows, 1.5 if size.classes > 2 else 6
    penalty = min(strength * min(size.inputs, 10) / n, STRONGEST_PENALTY)
    boost = 10 if plain else 1
    return {
        "hidden": (32,),
        "activation": "leaky_relu",  # A narrow layer of plain ReLUs often dies.
        "init": "xavier",
        "optimizer": "momentum",
        "learning_rate": 0.01 * boost,
        "batch_size": 32 if n < 2000 else 128,
        "regularization": "l2",
        "regularization_rate": float(f"{penalty / boost:.2g}"),
        "train_fraction": TRAIN_FRACTION,
    }


TABLE_RECIPE = tuple(table_recipe(Size(1, 1, 0)))  # The names of its settings.


def table_epochs(n_train: int, usual: int) -> int:
    return min(usual, max(FEWEST_EPOCHS, round(ROW_VISITS / n_train)))
