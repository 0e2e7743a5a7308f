"""Beginning an exercise, handing it in, and making one."""

from geoapp.course import write_exercise, write_hand_in
from geoapp.errors import InputError, quote
from geoapp.pages.actions import Message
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
        self._download(f"{exercise.name}-hand-in.json", text.encode())
        self.tell("Your hand-in is downloaded. Give that file to your instructor.", "news")

    def do_make_exercise(self, message: Message) -> None:
        self._download(f"{self.lesson.slug}-exercise.toml", write_exercise(self.lesson).encode())
        self.tell("Open the file in a text editor, and write its prompt and goals.", "news")

    def _begin_exercise(self, name: str | None) -> list[str]:
        """Returns what is wrong with the name."""
        slug = self.lesson.slug
        known = (
            {n: each for n, each in self.host.course().items() if each.lesson == slug}
            if name
            else {}
        )
        if name in known:
            known[name].begin(self.lesson)
        elif name:
            return [f"The {slug} lesson has no exercise {quote(name)}. The gallery lists them."]
        return []
