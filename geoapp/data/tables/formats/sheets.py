"""openpyxl's `load_workbook`, without the two steps that can take seconds in one go."""

from io import BytesIO
from typing import Any

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from geoapp.slices import Slices

STRINGS_AT_ONCE = 200


class LeanSheet(ReadOnlyWorksheet):  # type: ignore[misc]
    @property
    def file_name(self) -> str:
        return str(self._worksheet_path)

    def _get_size(self) -> None:
        """Do nothing: a stated size may be false, and finding one parses the whole sheet."""


class Book(ExcelReader):  # type: ignore[misc]
    """A workbook whose sheets can be listed at once, and read after `read_words`."""

    def __init__(self, content: bytes) -> None:
        super().__init__(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        self.sheets: dict[str, Any] = {}  # By name, the hidden ones last.
        self.read()

    def read_strings(self) -> None:
        """Do nothing, since `read_words` reads the strings in slices."""

    def read_worksheets(self) -> None:
        for sheet, link in sorted(self.parser.find_sheets(), key=lambda s: s[0].state != "visible"):
            if link.target in self.valid_files and "chartsheet" not in link.Type:
                self.sheets[sheet.name] = LeanSheet(
                    self.wb, sheet.name, link.target, self.shared_strings
                )
        self.parser.assign_names = lambda: None  # Named ranges, which look for the usual sheets.

    def read_words(self) -> Slices[None]:
        """Read, in slices, the workbook's shared list of texts, into which its cells point."""
        if part := self.package.find(SHARED_STRINGS):
            for _, node in iterparse(self.archive.open(part.PartName[1:])):
                if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                    self.shared_strings.append(Text.from_tree(node).content.replace("x005F_", ""))
                    node.clear()
                    if len(self.shared_strings) % STRINGS_AT_ONCE == 0:
                        yield None
