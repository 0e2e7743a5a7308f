import datetime
import re
import tracemalloc
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from geoapp.cli.lesson_sources import start_lesson
from geoapp.course.files.reading import build_exercise
from geoapp.data.tables import MAX_ROWS, read_table
from geoapp.data.tables.formats.sheets import Book
from geoapp.data.tables.formats.workbook import MAX_UNPACKED, listing_sheets
from geoapp.errors import InputError
from geoapp.slices import finish
from tests.support.workbooks import workbook

SHEET = "xl/worksheets/sheet1.xml"
ROWS = [["x", "y"], *([k + 0.125, "ab"[k % 2]] for k in range(20))]
OTHER = [["u", "v"], *ROWS[1:]]
BOOK = workbook(_lists=OTHER, About=[["Read me"], ["first"]], First=ROWS, Second=OTHER)


def edited(content, change, declared_size=None):
    file = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
        if declared_size:
            new.getinfo(SHEET).file_size = declared_size
    return file.getvalue()


def with_size(size):
    return lambda xml: re.sub(rb'dimension ref="[^"]*"', b'dimension ref="%s"' % size, xml)


def test_the_first_visible_sheet_with_a_table_is_read_unless_one_is_named():
    assert finish(listing_sheets(BOOK)) == ("About", "First", "Second", "_lists")
    assert finish(listing_sheets(b"x,y\n1,2\n")) == ()
    assert read_table(BOOK).notes == ("Read sheet “First”, of 4.",)
    assert read_table(BOOK).column("x").values.tolist() == [row[0] for row in ROWS[1:]]
    assert read_table(BOOK, sheet="Second").names == ("u", "v")


def test_a_command_and_an_exercise_can_name_a_sheet(tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(BOOK)
    assert start_lesson("lab", [], None, [path], None, print, sheet="Second").target == "v"
    fields = {"lesson": "lab", "title": "T", "prompt": "P", "table": path.name, "sheet": "Second"}
    fields["goals"] = [{"measure": "accuracy", "at_least": 1.0}]
    assert build_exercise("e", fields, tmp_path).start.own["table"].names == ("u", "v")


def test_titles_gaps_dates_and_errors_read_as_they_do_in_text():
    day = datetime.datetime(2024, 3, 1)
    rows = [[], [None, "Survey"], [None, "day", "x", "ok"], [None, day, 1.544, True]]
    rows += [[None, day.replace(hour=9), 883], [None, None, "#DIV/0!", False]]
    table = read_table(workbook(data=rows))
    assert {c.name: [c.text(k) for k in range(table.n_rows)] for c in table.columns} == {
        "day": ["2024-03-01", "2024-03-01 09:00:00", ""],
        "x": ["1.544", "883", "#DIV/0!"],
        "ok": ["True", "", "False"],
    }


def test_a_formula_gives_its_stored_result_or_a_note():
    bare = workbook(data=[["x", "y"], [1, "=A2*2"], [3, 6]])
    assert "no stored result" in read_table(bare).notes[0]
    table = read_table(edited(bare, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", xml)))
    assert (table.column("y").values.tolist(), table.notes) == ([2, 6], ())


@pytest.mark.parametrize("size", [b"A1", b"A1:XFD1048576"])
def test_a_wrongly_stated_size_changes_nothing(size):
    table = read_table(edited(workbook(data=ROWS), with_size(size)))
    assert (table.names, table.n_rows) == (("x", "y"), 20)


@pytest.mark.parametrize("declared_size", [None, 500])
def test_a_workbook_that_unpacks_past_the_limit_is_refused(declared_size):
    content = edited(workbook(data=ROWS), lambda xml: xml + b" " * MAX_UNPACKED, declared_size)
    with pytest.raises(InputError, match="unpacks to over 40 MB"):
        read_table(content)


def test_a_long_sheet_is_refused_before_its_rows_are_parsed():
    broken = b"<sheetData>" + b"<row><c><v>1</v></c></row>" * 2 * MAX_ROWS + b"<<"
    content = edited(workbook(data=ROWS), lambda xml: xml.replace(b"<sheetData>", broken))
    with pytest.raises(InputError, match="100,000 rows"):
        read_table(content)


def with_rows(content, rows):
    return edited(content, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


def test_empty_styled_rows_do_not_count_towards_the_limit():
    styled = (b'<row r="%d"><c r="A%d" s="0"/></row>' % (k, k) for k in range(22, 5 * MAX_ROWS))
    content = edited(with_rows(workbook(data=ROWS), b"".join(styled)), with_size(b"A1:B500000"))
    assert read_table(content).n_rows == 20


def with_texts(content, texts):
    """Adds the list of texts that Excel writes, and that cells point into."""
    file, main = BytesIO(), "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/long.xml" ContentType="{kind}"/><Override'.encode()
    with ZipFile(BytesIO(content)) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<Override", listed, 1))
        strings = "".join(f"<si><t>{text}</t></si>" for text in texts)
        new.writestr("long.xml", f'<sst xmlns="{main}">{strings}</sst>')
    return file.getvalue()


def test_openpyxl_leaves_a_workbooks_texts_to_be_read_in_slices():
    texts = [f"name {k}" for k in range(2000)]
    book = Book(with_texts(workbook(data=ROWS), texts))
    assert book.shared_strings == []
    assert len(list(book.read_words())) >= 10
    assert book.shared_strings == texts


def test_rows_that_share_one_long_text_are_refused_in_little_memory():
    rows = b'<row><c><v>1</v></c><c t="s"><v>0</v></c></row>' * 50_000
    content = with_texts(with_rows(workbook(data=ROWS), rows), ["a" * 32_000] * 4)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over 40 MB of text"):
            read_table(content)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_a_merged_cell_holds_its_value_in_every_row_and_a_merged_title_stays_a_title():
    rows = [["Trial"], ["site", "x"], ["north", 1], [None, 2], [None, 3], ["south", 4], [None, 5]]
    ranges = b"".join(b'<mergeCell ref="%s"/>' % each for each in (b"A1:B1", b"A3:A5"))
    merged = b"</sheetData><mergeCells>%s</mergeCells>" % ranges
    table = read_table(edited(workbook(data=rows), lambda x: x.replace(b"</sheetData>", merged)))
    assert [*map(table.column("site").text, range(5))] == ["north", "north", "north", "south", ""]


def test_another_kind_of_zip_is_named():
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<office/>")
    with pytest.raises(InputError, match=r"\.ods or \.numbers"):
        read_table(file.getvalue())


@pytest.mark.parametrize(
    ("content", "sheet", "message"),
    [
        (BOOK, "second", "Did you mean “Second”"),
        (BOOK, "About", "no table on sheet “About”"),
        (BOOK[:-100], "", "damaged"),
        (edited(workbook(data=ROWS), lambda xml: xml[:-200]), "", "damaged"),
        (workbook(data=[range(2100)] * 2), "", "limit is 2000"),
        (b"x,y\n1,2\n", "First", "not an .xlsx workbook"),
    ],
    ids=["misspelled", "no table", "cut short", "broken sheet", "wide", "text"],
)
def test_a_refusal_names_its_cause(content, sheet, message):
    with pytest.raises(InputError, match=message):
        read_table(content, sheet)
