"""What the user is looking at. These parameters are no part of a run, and no step to undo."""

from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError
from geoapp.lessons.blueprint import Blueprint, state
from geoapp.lessons.parts import Part, read_part
from geoapp.lessons.settings import read_number, read_whole
from geoapp.lessons.weights import read_array

FAR = 1e18  # Beyond any table's numbers.


class Viewed(Blueprint):
    running: bool = state(False, "Whether a page that shows this lesson trains it.")
    selection: Part | None = state(None, "The unit or weight that is selected.")
    probe: Array = state(None, "The input that the pictures follow through the network.")
    anchor: Array | None = state(None, "The point near which a line's normal is drawn.")
    camera: Array = state(frozen(np.array([0.42, 0.42])), "Turn and tilt of 3D views, in radians.")
    zoom: float = state(1.0, "How far the output plane is magnified.")
    brush: int | str = state("probe", "What a drag on the plane does: probe, erase, or a class.")
    trail: bool = state(False, "Whether the selected unit shows where it has been.")

    tab: str = state("weights", "Which of the page's tabs is open.")
    stage: int = state(0, "How far the arithmetic has walked through one step.")
    morph: float = state(0.5, "The hidden space's place between the input (0) and the output (1).")
    pinned: Any = state(None, "A lesson that holds the run to compare with.")
    exercise: Any = state(None, "The exercise that is being done, if any.")
    survey: Any = state(None, "What training many seeds has shown so far.")

    def read_view(self, name: str, value: object) -> object:
        match name:
            case "running" | "trail":
                return bool(value)
            case "selection":
                return None if value is None else read_part(value, self.sizes)
            case "probe":
                return read_array(value, "The probe", self.probe.shape, FAR)
            case "anchor" | "camera":
                return read_array(value, f"The {name}", (2,), FAR)
            case "zoom":
                return read_number(value, name, 1 / 64, 64)
            case "morph":
                return read_number(value, name, 0, 1)
            case "stage":
                return read_whole(value, name, 0, 100)
            case "brush" if value not in ("probe", "erase"):
                return read_whole(value, "The brush", 0, len(self.brushes()) - 1)
            case "brush" | "tab" | "pinned" | "aside" | "survey" | "exercise":
                return value
        raise InputError(f"{name} follows from the settings and weights, and cannot be set.")

    def has_trail(self, unit: Part) -> bool:
        """Whether a page draws this unit's line or its column."""
        has_line = unit.layer == 1 and self.project(self.probe[None]).shape[1] == 2
        has_column = unit.layer == len(self.sizes) - 2 and self.sizes[-1] == 2
        return self.draws_geometry and (has_column or (has_line and self.plane_map() is not None))
