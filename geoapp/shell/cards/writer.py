"""The card in which a `Writer` writes words, and shows the chances at each choice in one."""

from typing import NamedTuple, cast

from geoapp.errors import InputError
from geoapp.live.frames import Frame, readout
from geoapp.model.large.writing import Writer, Written
from geoapp.model.settings import read_whole
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.markup import render
from geoapp.shell.page import Page

WORDS = 12  # On show at once. `view.picked` counts on through one such batch after another.
BATCHES = 10_000
RIVALS = 3  # The likeliest letters that are shown for each choice.
READING = 0.4  # Seconds for which the words hold still while the lesson trains.


class DrawnLetter(NamedTuple):
    letter: str
    chance: float
    rivals: list[tuple[str, float]]


def _picked(lesson: Writer, view: View) -> int:
    return view.picked[1] if view.picked and view.picked[0] is lesson.data else 0


def words_on_show(lesson: Writer, view: View) -> list[Written]:
    """Return the words in their places. Each epoch puts a new one in the place of the oldest."""
    first = lesson.epoch + _picked(lesson, view) // WORDS * WORDS
    written = lesson.write(WORDS, first)
    return [written[(place - first) % WORDS] for place in range(WORDS)]


def _choices(word: Written, labels: tuple[str, ...]) -> list[DrawnLetter]:
    likeliest = (-word.chances).argsort(kind="stable")[:, :RIVALS].tolist()
    return [
        DrawnLetter(labels[letter], chances[letter], [(labels[k], chances[k]) for k in rivals])
        for letter, chances, rivals in zip(
            word.letters, word.chances.tolist(), likeliest, strict=True
        )
    ]


@readout("network", "data", "epoch", "beginning", "temperature", "picked", rest=READING)
def writing(lesson: Writer, view: View) -> Frame:
    try:
        words = words_on_show(lesson, view)
    except InputError as error:
        return {"unwritten": str(error), "choices": ""}
    place, alphabet = _picked(lesson, view) % WORDS, lesson.word_data.words
    choices = _choices(words[place], alphabet.labels)
    return {
        "unwritten": "",
        "written": [word.text or alphabet.labels[0] for word in words],
        "copied": [word.is_copy for word in words],
        "spelt": [k == place for k in range(WORDS)],
        "choices": render("readouts/choices", choices=choices, live=view.live),
    }


@action()
def spell(page: Page, message: Message) -> None:
    """Show the choices in one of the words."""
    first = _picked(cast(Writer, page.lesson), page.view) // WORDS * WORDS
    place = read_whole(message.get("value"), "The word", 0, WORDS - 1)
    page.view.picked = page.lesson.data, first + place


@action()
def write_more(page: Page, message: Message) -> None:
    batch = _picked(cast(Writer, page.lesson), page.view) // WORDS + 1
    page.view.picked = page.lesson.data, batch % BATCHES * WORDS


@action()
def look_at_choice(page: Page, message: Message) -> None:
    lesson = cast(Writer, page.lesson)
    word = words_on_show(lesson, page.view)[_picked(lesson, page.view) % WORDS]
    place = read_whole(message.get("value"), "The letter", 0, lesson.most_letters)
    lesson.look_after([k for k in word.letters[:place] if k])


WRITER = Card(
    "writer",
    "It writes, letter by letter",
    "cards/writer",
    readouts=(writing,),
    settings=("beginning", "temperature"),
    actions=(spell, write_more, look_at_choice),
)
