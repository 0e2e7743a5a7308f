"""`record` scores only a sample, to spare the student's loop. Whoever asks gets the whole."""

from typing import Any

from geoapp.model.parameters import State


class ExactWhenRead(State):
    """A parameter that has all the points scored before it is first read after a `record`."""

    def __get__(self, lesson: Any, kind: Any = None) -> Any:
        if lesson is not None and (recorded := lesson.just_recorded):
            lesson.just_recorded = None
            if recorded is lesson.network:
                lesson.train(0)
        return super().__get__(lesson, kind)
