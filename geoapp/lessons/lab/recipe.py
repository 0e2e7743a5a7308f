"""A way of training that suits a table. benchmarks/tables.py measures it."""

from typing import Any

from geoapp.data.tables import Table

TRAIN_FRACTION = 0.8
ROW_VISITS = 4_000_000  # In a run of the usual length on a large table.
FEWEST_EPOCHS = 40


def table_recipe(table: Table) -> dict[str, Any]:
    """The penalty weighs as much as a fixed number of rows, so it fades as a table grows."""
    n = TRAIN_FRACTION * table.n_rows
    return {
        "hidden": (32,),
        "init": "xavier",
        "optimizer": "momentum",
        "learning_rate": 0.01,
        "batch_size": 32 if n < 2000 else 128,
        "regularization": "l2",
        "regularization_rate": float(f"{min(20 / n, 0.3):.1g}"),
        "train_fraction": TRAIN_FRACTION,
    }


def table_epochs(n_train: int, usual: int) -> int:
    return min(usual, max(FEWEST_EPOCHS, round(ROW_VISITS / n_train)))
