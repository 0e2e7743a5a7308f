"""Writing the saved-run format, which docs/formats.md describes. `loading` reads it back."""

import base64
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.editing.weights import write_layers
from geoapp.model.history import History, Run
from geoapp.model.storage.own_data import unpack_ahead, write_own
from geoapp.model.storage.versions import VERSION
from geoapp.nn.network import Architecture
from geoapp.slices import finish

FORMAT = "geoapp-run"
MAX_FILE_BYTES = 24_000_000  # The largest table, and the largest network with Adam's moments.
MOST_AS_TEXT = 50_000  # Weights that a file lists as decimal numbers.
EARLIER_BYTES = 12_000_000  # That a file spends on earlier epochs.


def write_progress(run: Run, most_as_text: int = MOST_AS_TEXT) -> dict[str, Any]:
    """Return the fields that training changes. A large network's weights are written as bytes."""
    progress = run.progress
    if progress.network.theta.size > most_as_text:
        return write_compact_progress(run)
    optimizer = {"steps": progress.steps, "moments": progress.moments.tolist()}
    return _write_place(run) | {"layers": write_layers(progress.network), "optimizer": optimizer}


def write_compact_progress(run: Run) -> dict[str, Any]:
    """Return those fields with the weights and moments as bytes, which is shorter and quicker."""
    progress = run.progress
    numbers = _as_text(np.vstack([progress.network.theta, progress.moments]), run)
    return _write_place(run) | {"steps": progress.steps, "numbers": numbers}


def _as_text(numbers: Array, run: Run) -> str:
    kind = stored_type(run.progress.network.architecture)
    return base64.b64encode(numbers.astype(kind, copy=False).tobytes()).decode()


def stored_type(architecture: Architecture) -> np.dtype:
    """Return the type of number in which a network's weights are written as bytes."""
    return np.dtype(architecture.dtype).newbyteorder("<")


def _write_place(run: Run) -> dict[str, Any]:
    """Return the fields that say how far a run has come, and how it got there."""
    progress = run.progress
    return {
        "epoch": progress.epoch,
        "position": progress.position,
        "status": run.status,
        **({} if progress.pruned is None else {"pruned": np.flatnonzero(progress.pruned).tolist()}),
        **({"trained_under": other} if (other := _other_settings(run)) else {}),
        **({"helped_by": sorted(run.helped_by)} if run.helped_by else {}),
    }


def _other_settings(run: Run) -> dict[str, tuple[Any, ...]]:
    """Return the `trained_under` entries that differ from the settings, which imply the rest."""
    return {n: values for n, values in run.trained_under.items() if values != (run.settings[n],)}


def write_heading(run: Run) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "lesson": run.lesson, "settings": run.settings}


def write_fields(run: Run) -> dict[str, Any]:
    curve = {"curve": run.curve.tolist()}
    return write_heading(run) | write_progress(run) | write_own(run.own) | curve


def write_run(run: Run) -> str:
    return dump(write_fields(run))


def write_file(history: History, tell: Callable[[str], object] = lambda note: None) -> bytes:
    """Return a file that can be opened again: the last run, and the earlier weights that fit."""
    *earlier, run = history.runs
    if (size := len(dump(fields := write_fields(run)))) > MAX_FILE_BYTES:
        finish(unpack_ahead(fields, lambda more: None))
        if (size := len(dump(fields))) > MAX_FILE_BYTES:
            moments = " Choose plain descent, which has no moments to save."
            raise InputError(
                f"This run would take {size / 10**6:.1f} MB, and a saved run may take "
                f"{MAX_FILE_BYTES // 10**6} MB.{moments * bool(run.progress.moments.size)}"
            )
        tell("The data are too large for a saved run, so it holds a sample of them.")
    each = 4 * run.progress.network.theta.nbytes // 3 + 100
    if earlier and (fitting := min(EARLIER_BYTES, MAX_FILE_BYTES - size) // each):
        fields["earlier"] = [
            {"epoch": old.progress.epoch, "weights": _as_text(old.progress.network.theta, old)}
            for old in history.spread(fitting + 1)[:-1]
        ]
    return dump(fields).encode()


def dump(fields: object) -> str:
    return json.dumps(fields, allow_nan=False, separators=(",", ":"))


def check_size(size: float, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"The file is too large: the limit is {limit // 10**6} MB.")


def load(content: str | bytes) -> Any:
    """Parse JSON in any encoding that it allows, or raise an InputError."""
    check_size(len(content))
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"The file is damaged or is not JSON ({error.msg}: {where}).") from None
    except (ValueError, RecursionError):
        raise InputError("The file is damaged or is not JSON.") from None
