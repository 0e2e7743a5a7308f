"""The kind of setting that names a line of a table's file."""

from geoapp.data.tables.formats.outline import NO_HEADER
from geoapp.errors import InputError
from geoapp.model.settings import Text, read_whole

LAST_LINE = 10**7


class FileLine(Text):
    """A setting that holds a line's number as text, or "" to leave it to the reader.

    A header may also be "none".
    """

    def read(self, value: object) -> str:
        word = str(value).strip().lower()
        if word in ("", "auto") or (self.name, word) == ("header", NO_HEADER):
            return word.removeprefix("auto")
        try:
            return str(read_whole(value, self.name, 1, LAST_LINE))
        except InputError:
            raise self.refusal(value) from None

    def allowed(self) -> str:
        words = "none or auto" if self.name == "header" else "or auto"
        return f"a line's number from 1, {words}"
