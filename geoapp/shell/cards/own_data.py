"""The upload of a user's own data, for any lesson that takes a kind of `FileData`.

A layout places it in a menu, as in `menus={"Your images": OWN_DATA, ...}`, or among its tabs.
"""

from geoapp.data.own import FileData, NamedFile
from geoapp.errors import InputError, NoRoomError, quote
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_number
from geoapp.model.storage.own_data import file_kinds
from geoapp.model.storage.saved import check_size
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.page import Page
from geoapp.slices import Slices

MOST_FILES = 8
MAX_UPLOAD = 35_000_000  # In base64, it just fits in a message.
THINNED = "The file was too large to send whole, so {:.0%} of its lines were taken, evenly spread."


def _taken(lesson: Lesson) -> tuple[str, type[FileData]]:
    """Return the name of the parameter that holds the lesson's own data, and their kind."""
    return next(iter(file_kinds(type(lesson)).items()))


@readout("data")
def statement(lesson: Lesson, view: View) -> Frame:
    name, kind = _taken(lesson)
    return {
        "statement": " ".join(lesson.notes()),
        "own_formats": kind.formats,
        "has_own": bool(lesson.own[name]),
    }


@action(doing="Reading the file")
def own_file(page: Page, message: Message) -> Slices[None]:
    """Load the file in the message, with any `others` that were chosen along with it."""
    others, files = message.get("others", []), []
    if not isinstance(others, list) or len(others) >= MOST_FILES:
        raise InputError(f"Choose at most {MOST_FILES} files. Put pictures in a zip, by class.")
    name, kind = _taken(page.lesson)
    try:
        for each in (message, *(other for other in others if isinstance(other, dict))):
            files.append(
                NamedFile(str(each.get("name")), (yield from page.uploaded(each, MAX_UPLOAD)))
            )
        check_size(sum(len(file.content) for file in files), MAX_UPLOAD)
        share = read_number(message.get("share", 1), "The share that was sent", 0, 1)
        notes = (THINNED.format(share),) * (share < 1)
        _use(page, name, (yield from kind.read_for_page(files, notes, page.make_room)))
    except NoRoomError:
        raise
    except InputError as error:
        raise InputError(f"{quote(message.get('name'))} was not loaded. {error}") from None


@action()
def drop_own(page: Page, message: Message) -> None:
    _use(page, _taken(page.lesson)[0], None)


def _use(page: Page, name: str, own: FileData | None) -> None:
    """Start a new piece of work on these data, so that the browser still keeps the last."""
    if own is not page.lesson.own[name]:
        with page.work_sender.replacing():
            page.lesson.change(**{name: own})


OWN_DATA = Card(
    "own_data",
    "Your data",
    "cards/own_data",
    readouts=(statement,),
    actions=(own_file, drop_own),
    needs_python=True,
)
