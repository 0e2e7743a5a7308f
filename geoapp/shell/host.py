"""What a page may ask of the place where it runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from geoapp.course.exercise import Exercise
from geoapp.model.folders import lessons
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View
from geoapp.slices import Slices


@dataclass(frozen=True)
class Host:
    live: bool = True  # Python answers the page's actions. If not, a recording does.
    owns_page: bool = True  # The address, the keyboard and the browser's storage are the lesson's.
    export: Callable[[Lesson, View], Slices[bytes]] | None = None  # Makes a snapshot.
    course: Callable[[], Mapping[str, Exercise]] = dict  # The exercises that links can name.
    # What is wrong with the file of the exercise of this name, which has changed since the start.
    mistake_in: Callable[[str], str] = lambda name: ""
    root: str = ""  # The way from this page to the gallery, if they are not in one folder.
    ending: str = ""  # What follows a lesson's name in its address.

    @property
    def links(self) -> dict[str, str]:
        """The other pages' addresses by slug. They are relative, so that any path prefix works."""
        if not (self.live and self.owns_page):
            return {}
        return {"": self.root or "./"} | {s: self.root + s + self.ending for s in lessons()}
