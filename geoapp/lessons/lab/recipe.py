"""A way of training that suits a table. benchmarks/tables.py measures it."""

from typing import Any

from geoapp.data.tables import Table

TRAIN_FRACTION = 0.8
STRONGEST_PENALTY = 0.4
ROW_VISITS = 4_000_000  # In a run of the usual length on a large table.
FEWEST_EPOCHS = 40


def table_recipe(table: Table, n_classes: int = 0, plain: bool = False) -> dict[str, Any]:
    """With momentum and an L2 penalty the weights settle, so training on does no harm.

    The penalty weighs as much as a fixed number of rows, and so fades as a table grows. Many
    classes need less of it: each has only its share of the rows to hold its own weights up.
    Momentum makes the gradient's steps ten times as long, but not the penalty's. For `plain`
    descent, both rates are set to come to the same.
    """
    n = TRAIN_FRACTION * table.n_rows
    penalty = min((15 if n_classes > 2 else 60) / n, STRONGEST_PENALTY)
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


def table_epochs(n_train: int, usual: int) -> int:
    return min(usual, max(FEWEST_EPOCHS, round(ROW_VISITS / n_train)))
