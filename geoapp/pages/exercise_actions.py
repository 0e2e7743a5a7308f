"""Beginning an exercise, handing it in, and making one."""

from geoapp.course import write_exercise, write_hand_in
from geoapp.errors import InputError, quote
from geoapp.pages.actions import Message
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.replies import Replies


class ExerciseActions(Replies):
    def do_hand_in(self, message: Message) -> None:
        if (exercise := self.lesson.exercise) is None:
            raise InputError("There is no exercise to hand in.")
        student, answers = str(message.get("value") or ""), message.get("inputs")
        if not student.strip():
            raise InputError("Type your name first, so that the hand-in can be told from others.")
        answer = str(answers[0]) if isinstance(answers, list) and answers else ""
        text = write_hand_in(exercise, self.lesson.run, student, answer)
        if (unmet := self._unmet_goals()) and not message.get("sure"):
            self.tell(f"Not met yet: {'; '.join(unmet)}.\nHand it in as it is?", "hand_in")
            return
        advice = "Give that file to your instructor."
        self._download(f"{exercise.name}-hand-in.json", text.encode(), advice)

    def do_start_over(self, message: Message) -> None:
        exercise = self.lesson.exercise
        with self.keeper.replacing(answer="", started_over=True):
            self.lesson.restore(exercise.start if exercise else type(self.lesson)().run)
            self.lesson.change(pinned=None, aside={}, selection=None)

    def do_make_exercise(self, message: Message) -> None:
        name, text = f"{self.lesson.slug}-exercise.toml", write_exercise(self.lesson)
        advice = "Open the file in a text editor, and write its prompt and goals."
        self._download(name, text.encode(), advice)

    def _unmet_goals(self) -> list[str]:
        self.lesson.train(0)  # Makes the scores on a large table exact, as marking does.
        return self.lesson.exercise.unmet_goals(self.lesson)

    def _begin_exercise(self, name: str | None) -> list[str]:
        """Returns what is wrong with the name."""
        slug = self.lesson.slug
        known = (
            {n: each for n, each in self.host.course().items() if each.lesson == slug}
            if name
            else {}
        )
        if name in known:
            exercise = known[name]
            exercise.begin(self.lesson)
            tabs = [tab.name for tab in LAYOUTS[slug].tabs if tab.name not in exercise.hide]
            self.lesson.tab = tabs[0] if tabs else ""
        elif name:
            return [f"The {slug} lesson has no exercise {quote(name)}. The gallery lists them."]
        return []
