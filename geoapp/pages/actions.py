"""What each tap, drag and control does to a lesson. Every value here came from a browser."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.lessons import ColumnLesson, Lesson, LogicLesson, lines
from geoapp.lessons.painting import clear_canvas, paint_at
from geoapp.lessons.parts import read_part
from geoapp.lessons.settings import Names, read_whole
from geoapp.lessons.view import FAR
from geoapp.lessons.weights import read_array
from geoapp.pages.exercises import hidden_controls

Message = Mapping[str, Any]

ARCHITECTURE = ("hidden", "activation")  # Their controls draw a new seed, as Reset does.
# The controls that an action belongs to, if it does not have the name of one. Hiding any of them,
# or the setting that the action names, refuses it.
CONTROLS = {
    "toggle": ("train",),
    "width": ("hidden",),
    "add_layer": ("layers",),
    "remove_layer": ("layers",),
    "apply_weights": ("why",),
    "stage": ("arithmetic",),
    "example": ("arithmetic",),
    "take_update": ("arithmetic", "step"),
    "morph": ("hidden_space",),
    "open_seed": ("seeds",),
    "pin": ("compare",),
}
TURN = 3.5  # Radians for a drag across a whole picture.


class Actions:
    """A message {"do": "step"} calls the method `do_step`."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._turning: tuple[object, Array] = (None, lesson.camera)

    def perform(self, message: Message) -> None:
        action: Callable[[Message], None] | None = getattr(self, f"do_{message.get('do')}", None)
        if action is None:
            raise InputError(f"There is no action {quote(message.get('do'))}.")
        self._refuse_if_hidden(message)
        action(message)

    def _refuse_if_hidden(self, message: Message) -> None:
        lesson, do = self.lesson, message["do"]
        named = {"set": ["name"], "include": ["name", "value"], "tab": ["value"]}.get(do, [])
        controls = {*CONTROLS.get(do, [do]), *(str(message.get(key)) for key in named)}
        if controls & hidden_controls(lesson) and not (do == "toggle" and lesson.running):
            if controls & {"train", "step"}:
                lesson._check_training()
            hider = "This exercise" if lesson.exercise else "The link that opened this page"
            raise InputError(f"{hider} leaves that control out.")

    def do_toggle(self, message: Message) -> None:
        self.lesson.running = not self.lesson.running

    def do_step(self, message: Message) -> None:
        self.lesson.running = False
        self.lesson.train(1)

    def do_reset(self, message: Message) -> None:
        self.lesson.reset()

    def do_restart(self, message: Message) -> None:
        self.lesson.restart()

    def do_back(self, message: Message) -> None:
        self._rewind(self.lesson.timeline.runs[-2:][0].time, wanted=self.lesson.epoch - 1)

    def do_undo(self, message: Message) -> None:
        self.lesson.undo()

    def do_redo(self, message: Message) -> None:
        self.lesson.redo()

    def do_set(self, message: Message) -> None:
        setting = self.lesson.setting(str(message.get("name")))
        values = {setting.name: setting.read(message.get("value"))}
        is_new = values.items() - self.lesson.settings.items()
        if setting.name in ARCHITECTURE and is_new:
            self.lesson.reset(message.get("gesture"), **values)
        else:
            self.lesson.change(message.get("gesture"), **values)

    def do_include(self, message: Message) -> None:
        """Add a name to a setting that lists names, or take it out if it is there."""
        setting, item = self.lesson.setting(str(message.get("name"))), str(message.get("value"))
        if not isinstance(setting, Names):
            raise InputError(f"{setting.name} is not a list of names.")
        names = self.lesson.settings[setting.name]
        kept = [name for name in names if name != item]
        self.lesson.change(**{setting.name: kept if item in names else [*kept, item]})

    def do_plot(self, message: Message) -> None:
        """Put an input on one axis. If it is on the other, the two swap."""
        plot, name = list(self.lesson.settings.get("plot", ())), message.get("value")
        axis = read_whole(message.get("name"), "The axis", 0, len(plot) - 1)
        plot = [plot[axis] if drawn == name else drawn for drawn in plot]
        plot[axis] = name
        self.lesson.change(plot=plot)

    def do_brush(self, message: Message) -> None:
        self.lesson.change(brush=message.get("value"))

    def do_clear_canvas(self, message: Message) -> None:
        clear_canvas(self.lesson)

    def do_width(self, message: Message) -> None:
        """Set one hidden layer's width, or with "more" or "fewer" change it by one."""
        hidden: list[Any] = list(self._hidden())
        k = read_whole(message.get("name"), "The layer", 0, len(hidden) - 1)
        value = message.get("value")
        hidden[k] = (
            hidden[k] + 1 if value == "more" else hidden[k] - 1 if value == "fewer" else value
        )
        self.do_set({**message, "name": "hidden", "value": tuple(hidden)})

    def do_add_layer(self, message: Message) -> None:
        hidden = self._hidden()
        self.do_set({"name": "hidden", "value": (*hidden, hidden[-1] if hidden else 4)})

    def do_remove_layer(self, message: Message) -> None:
        self.do_set({"name": "hidden", "value": self._hidden()[:-1]})

    def do_select(self, message: Message) -> None:
        self.lesson.selection = message.get("value") or None

    def do_edit(self, message: Message) -> None:
        self.lesson.edit(message.get("name"), message.get("value"), message.get("gesture"))

    def do_pick(self, message: Message) -> None:
        if isinstance(self.lesson, ColumnLesson):
            X = self.lesson.data.X
            self.lesson.probe = X[read_whole(message.get("value"), "The point", 0, len(X) - 1)]

    def do_stage(self, message: Message) -> None:
        self.lesson.change(stage=message.get("value"))

    def do_zoom(self, message: Message) -> None:
        factor = 1.5 if message.get("value") == "in" else 1 / 1.5
        self.lesson.zoom = float(np.clip(self.lesson.zoom * factor, 1 / 16, 16))

    def do_test(self, message: Message) -> None:
        if isinstance(self.lesson, LogicLesson):
            self.lesson.test(message.get("value"))

    def do_solve(self, message: Message) -> None:
        if isinstance(self.lesson, ColumnLesson):
            self.lesson.solve()

    def do_drag(self, message: Message) -> None:
        lesson, handle, gesture = self.lesson, message.get("handle"), message.get("gesture")
        start, end = (read_array(message.get(k), "A drag", (2,), FAR) for k in ("from", "to"))
        on_plane = end.clip(lesson.grid.low, lesson.grid.high)
        has_plane = lesson.project(lesson.probe[None]).shape[1] == 2
        if handle == "turn":
            self._turn(end - start, gesture)
        elif handle == "rewind":
            self._rewind(end[0], wanted=end[0])
        elif handle == "column" and lesson.sizes[-1] == 2:
            lines.move_column(lesson, self._unit(message, len(lesson.sizes) - 2), end, gesture)
        elif handle == "probe" and has_plane:
            lesson.probe = lesson.lift(on_plane[None])[0]
            # The arithmetic works on training points, so the probe snaps to one.
            if lesson.tab == "arithmetic" and len(lesson.points):
                distances = np.hypot(*(lesson.project(lesson.points) - on_plane).T)
                lesson.probe = lesson.points[distances.argmin()]
        elif handle == "paint":
            paint_at(lesson, on_plane, gesture)
        elif handle in ("line", "normal") and has_plane:
            move = lines.move_line if handle == "line" else lines.move_normal
            move(lesson, self._unit(message, 1), on_plane, gesture)
        else:
            raise InputError(f"Nothing called {quote(handle)} can be dragged here.")

    def _rewind(self, epoch: float, wanted: float) -> None:
        self.lesson.rewind(epoch)
        first = self.lesson.timeline.runs[0].progress.epoch
        if first and wanted < first - 0.5:
            raise InputError(
                f"This run was opened at epoch {first:,}. Its file or link held no earlier weights."
            )

    def _turn(self, shift: Array, gesture: object) -> None:
        if gesture is None or gesture != self._turning[0]:
            self._turning = (gesture, self.lesson.camera)
        side = 5.3 if isinstance(self.lesson, ColumnLesson) else 2.1  # Of the picture.
        turn, tilt = self._turning[1] - TURN * shift / side
        self.lesson.camera = np.array([turn % (2 * np.pi), np.clip(tilt, -1.5, 1.5)])

    def _hidden(self) -> tuple[int, ...]:
        return tuple(getattr(self.lesson, self.lesson.setting("hidden").name))

    def _unit(self, message: Message, layer: int) -> int:
        part = read_part(message.get("part"), self.lesson.sizes)
        if part.layer != layer:
            raise InputError(f"{self.lesson.notation.name(part)} cannot be dragged like that.")
        return part.unit
