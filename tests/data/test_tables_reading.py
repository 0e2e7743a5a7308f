import csv
import io
import json
import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoapp.data.tables import MAX_BYTES, MAX_ROWS, pack_table, read_table, unpack_table
from geoapp.errors import InputError
from geoapp.model.storage.versions import as_read_by

HEAD = "größe,mass,kind\n"
BODY = "1.5,1260.5,thé\n-0.25,72,café\n2.125,3,thé\n4,0.5,café\n"
CLEAN = HEAD + BODY
X = [[1.5, 1260.5], [-0.25, 72], [2.125, 3], [4, 0.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
RECORDS = [
    {"größe": a, "mass": b, "kind": k} for (a, b), k in zip(X, ["thé", "café"] * 2, strict=True)
]
ARFF = (
    "% Drinks, 1, 2\n@RELATION drinks\n\n@attribute 'größe' real\n@attribute\tmass\tnumeric\n"
    "@ATTRIBUTE kind{thé, café}\n@data\n"
)


def points(content):
    """The last column as classes, and the others as X. A column's fault is raised."""
    *inputs, target = columns = read_table(content).columns
    for column in columns:
        if column.fault:
            raise InputError(column.fault)
    X = np.array([column.values for column in inputs]).T
    return SimpleNamespace(X=X, y=target.values, classes=target.labels)


def numbered(text, name, start=1):
    firsts = [name, *range(start, start + 4)] if name is not None else range(start, start + 4)
    return "".join(f"{n},{line}\n" for n, line in zip(firsts, text.splitlines(), strict=True))


SAVED = {
    "clean": CLEAN,
    "utf-8": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "pasted byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN.encode("utf-8-sig"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "thousands commas": CLEAN.replace("1260.5", '"1,260.5"'),
    "thousands points": GERMAN.replace("1260", "1.260"),
    "thousands spaces": GERMAN.replace("1260", "1\u202f260"),
    "typographic minus": CLEAN.replace("-", "−").encode(),
    "exponent": CLEAN.replace("72", "7.2E+01"),
    "currency": HEAD + "".join(f"${line}\n" for line in BODY.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("thé", '"thé" '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data": HEAD + BODY.replace("\n", ",\n"),
    "trailing separators in the header": HEAD.replace("\n", ",,\n") + BODY,
    "empty column": HEAD.replace("\n", ",remarks\n") + BODY.replace("\n", ",\n"),
    "title": "Drinks\n" + CLEAN,
    "padded title": "Drinks,,\n,,\n" + CLEAN,
    "title with commas": "Tea, coffee, milk, and more\n" + CLEAN,
    "title as wide as the table": "Tea, coffee, milk\n" + CLEAN,
    "title over semicolons": "Drinks, 2024\n" + GERMAN,
    "details": "sep=,\n# Source: a café\nSamples,4,\n" + CLEAN,
    "groups": "Size,Size,Other\n" + CLEAN,
    "units": HEAD + "cm,kg,-\n" + BODY,
    "total": CLEAN + "Total,1336,\nSource: us\n",
    "code fence": f"```csv\n{CLEAN}```",
    "aligned": "".join("{:>8}{:>9}  {} \n".format(*line.split(",")) for line in CLEAN.split()),
    "single spaces": CLEAN.replace(",", " "),
    "no-break spaces": CLEAN.replace(",", "\xa0 "),
    "aligned with decimal commas": GERMAN.replace(";", "   "),
    "aligned with spaces and a tab": CLEAN.replace(",t", "\tt").replace(",", "  "),
    "numpy": "# " + CLEAN.replace(",", " "),
    "markdown": "".join(
        f"| {line} |\n" for line in [HEAD[:-1], "--:,--:,:--", *BODY.split()]
    ).replace(",", " | "),
    "json": json.dumps(RECORDS, indent=2),
    "json lines": "".join(json.dumps(record) + "\r\n" for record in RECORDS).encode("utf-8-sig"),
    "wrapped json": json.dumps({"count": 4, "data": RECORDS}),
    "arff": ARFF + BODY,
    "arff with quotes and comments": ARFF + BODY.replace("thé", " 'thé' % it's tea") + "%\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_reads_like_the_clean_one(content):
    assert read_table(content).names == ("größe", "mass", "kind")
    chosen = points(content)
    assert chosen.X.tolist() == X
    assert (chosen.classes, chosen.y.tolist()) == (("café", "thé"), [1, 0, 1, 0])


@pytest.mark.parametrize("content", [BODY, "Drinks, 2024\n" + BODY])
def test_without_a_header_names_are_invented_and_no_row_is_lost(content):
    assert read_table(content).names == ("column 1", "column 2", "column 3")
    assert points(content).X.tolist() == X


@pytest.mark.parametrize("header", ["0,1,2", "0,1,kind", "2019,2020,kind"])
def test_columns_can_be_named_by_numbers(header):
    table = read_table(f"{header}\n0.5,1.5,0\n2.5,0.1,1\n")
    assert (table.names, table.n_rows) == (tuple(header.split(",")), 2)


def test_a_named_target_shows_that_a_counting_row_is_a_header():
    assert read_table("0,1,label\n3,4,1\n5,1,0\n").names == ("0", "1", "label")


def test_a_first_row_that_happens_to_count_is_data():
    assert read_table("0,1,1\n0,0,0\n1,0,1\n1,1,0\n").n_rows == 4
    assert read_table("0,1,a\n0.5,1.5,b\n2.5,0.5,a\n").n_rows == 3


def test_what_was_set_aside_is_noted():
    assert read_table(CLEAN).notes == ()
    notes = read_table("Drinks\n" + numbered(CLEAN, "id") + "Total,7,1336,\n").notes
    assert notes == (
        "Set aside line 1, above the table: “Drinks”.",
        "Set aside line 7, below the table: “Total 7 1336”.",
    )


def test_a_class_called_average_is_no_summary():
    assert read_table("grade,x\naverage,1\ngood,2\naverage,3\n").n_rows == 3


def test_names_are_unique_and_never_empty():
    table = read_table('x,x,,x (2),"a\n b"\n1.5,2,3,4,5\n')
    assert table.names == ("x", "x (3)", "column 3", "x (2)", "a b")


@pytest.mark.parametrize("word", ["α", "€", "℃", "✅", "Лагу", "été"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lone_symbol_among_digits_survives(word, encoding):
    assert read_table(f"{word},y\n1,2\n".encode(encoding)).names == (word, "y")
    assert points(f"x,y\n1,{word}\n2,b\n".encode(encoding)).classes == ("b", word)


def test_an_accent_far_down_a_windows_file_survives():
    content = "x,y\n" + "1,a\n" * 5000 + "2,été\n"
    assert points(content.encode("cp1252")).classes == ("a", "été")


def test_other_cells_settle_what_a_comma_means():
    assert points("x\tz\ty\n1,234\t0,5\ta\n2,345\t1\tb\n").X[0, 0] == 1.234
    assert points("x\ty\n1,234\ta\n2,345.5\tb\n").X[0, 0] == 1234
    assert points("x;y\n1,234;a\n2,345;b\n").X[0, 0] == 1.234


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('x,y\n5,a\n"1,234",b\n', "Line 3, column “x”: “1,234” is ambiguous.*“1234” or “1.234”"),
        ("x;y\n0,5;a\n1.234;b\n2,5;a\n", "Line 3, column “x”: “1.234” is ambiguous"),
        ("x;y\n0,5;a\n1.5;b\n2,5;a\n", "Line 3, column “x”: “1.5” has a decimal point"),
        ("x;y\n1,234.5;a\n0,125;b\n", "Line 3, column “x”: “0,125” has a decimal comma"),
        ("T\n\nx,y\n1,a\n\n2o,b\n3,a\n", "Line 6, column “x”: “2o” is not"),
        ('x,y\n1,"a\nb"\n1_0,b\n3,a\n', "Line 4, column “x”"),
        ("x,y\n1.x,a\n2,b\n3,a\n", "Line 2, column “x”"),
        ("x,y\none,a\n2,b\n3,a\n", "Line 2, column “x”"),
        ("1.x,a\n2,b\n3,a\n4,b\n", "Line 1, column “column 1”"),
        ("x,y\n1,0\n2,1\n3,l\n", "Line 4, column “y”"),
        ("x,y\n(1),a\n(2),b\n3,a\n", "Line 2, column “x”"),
        ("x,y\n1,a\n-inf,b\n", "Line 3, column “x”"),
        ("x,y\n1,a\n1e999,b\n", "Line 3, column “x”.*too large"),
        ("x,y\n1,a\n-2e15,b\n", "Line 3, column “x”.*too large"),
        ("x,z,y\n1,2,a\n3,b\n4,5,a\n", "Line 3 ends before column “y”"),
        ("x,y\n1,5,a\n2,5,b\n7,5,a\n", "Line 2, column 3.*decimal comma"),
        ('x,y\n1,"a\n2,b\n3,a\n', "Line 2, column 2: a quotation mark"),
        pytest.param('x,y\n1,"' + "a" * 200_000, "Line 2.*too long", id="endless cell"),
        ("name,x,y\nA,1,2\nB,2,3\nC,4\n", "Line 4 ends before column “y”"),
        ("x,y\n$1,a\n$,b\n$3,a\n", "Line 3, column “x”"),
        ("x\n1\n2\n", "only one column"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "Line 3 ends before column “z”"),
        ('[{"x": 1},\n{"x": }]', "Line 2 is not JSON"),
        ('{"x": 1}\n\n{"x": 2}\n{"x"\n', "Line 4 is not JSON"),
        ('{"x": [1], "y": [2]}', "list of records"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('[{"x": 1, "y": 0}, {"x": "2o", "y": 1}]', "Record 2, column “x”"),
        (ARFF + "1,2\n", "Line 8 ends before column “kind”"),
        (ARFF + "{0 1, 2 thé}\n", "Line 8 is sparse"),
        (ARFF.replace("@data", "") + BODY, "then @data"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "If it is .xls"),
        (b"\x81\x98,y\n1,2\n", "known encoding"),
        ("x,y\n", "no rows of data"),
        (b"", "empty"),
    ],
)
def test_a_flaw_is_named_with_its_place(content, message):
    with pytest.raises(InputError, match=message):
        points(content)


def texts(content):
    table = read_table(content)
    return {c.name: [c.text(row) for row in range(table.n_rows)] for c in table.columns}


@pytest.mark.parametrize(
    ("content", "values", "note"),
    [
        ("a;x\n1;883\n2;1.544\n", [883, 1544], "separating thousands"),
        ("a;x\n0,5;883\n2;1.544\n", [883, 1544], "separating thousands"),
        ("a;x\n1;2.500 €\n2;1.544 €\n", [2500, 1544], "separating thousands"),
        ('a,x\n1,883\n2,"1,544"\n', [883, 1544], "separating thousands"),
        ('a,x\n0.5,"$53,700"\n2,"$9,000"\n', [53700, 9000], "separating thousands"),
        ("a;x\n1;$53,700\n2;$9,000\n", [53700, 9000], "separating thousands"),
        ("a;x\n1;2.125\n2;1.544\n", [2.125, 1.544], "a decimal mark"),
        ("a;x\n1;883\n2;1,544\n", [883, 1.544], "a decimal mark"),
        ("a;x\n1;1,459 €\n2;1,544 €\n", [1.459, 1.544], "a decimal mark"),
        ("a\tx\n1\t883\n2\t1.544\n", [883, 1.544], "a decimal mark"),
        ("a;x\n0.5;883\n2;1.544\n", [883, 1.544], None),
        ("a,x\n1,$3.459\n2,$1.544\n", [3.459, 1.544], None),
        ('[{"a": "0,5", "x": 883}, {"a": 2, "x": 1.544}]', [883, 1.544], None),
    ],
)
def test_a_mark_before_three_digits_is_settled_and_any_doubt_is_noted(content, values, note):
    table = read_table(content)
    assert table.column("x").values.tolist() == values
    said = [text.split("read as ")[1] for text in table.notes if text.startswith("In “x”")]
    assert said == ([f"{note}."] if note else [])


def test_version_1_goes_on_reading_a_point_as_a_decimal_mark():
    table = read_table("id;a;x\n7;1;883\n8;2;1.544\n")
    assert [c.values.tolist() for c in as_read_by(1, table).columns] == [[1, 2], [883, 1.544]]
    assert as_read_by(2, table).column("x").values.tolist() == [883, 1544]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (numbered(CLEAN, "", 0), ["0", "1", "2", "3"]),
        (HEAD + numbered(BODY, None), ["1", "2", "3", "4"]),
        ('"x" "y"\n"Fiat 128" 1 2\n"Valiant" 3 4\n', ["Fiat 128", "Valiant"]),
        ("   x  y\n0  1  2\n1  3  4\n", ["0", "1"]),
    ],
)
def test_the_names_that_pandas_and_r_give_to_rows_are_a_column(content, first):
    assert texts(content)["column 1"] == first


def test_aligned_names_may_hold_single_spaces():
    content = "sepal length  kind\n         5.1  sea holly\n         4.9  iris\n"
    assert texts(content) == {"sepal length": ["5.1", "4.9"], "kind": ["sea holly", "iris"]}


def test_spaces_within_the_cells_of_a_csv_separate_nothing():
    assert texts("12 High St,a\n7 Low Rd,b\n9 Old Way,a\n")["a"] == ["b", "a"]
    assert list(texts("my a\tmy b\n1 kg\t2 kg\n4 kg\t4 kg\n")) == ["my a", "my b"]


def test_records_may_differ_in_their_keys():
    content = '[{"x": 1, "ok": true}, {"y": "a", "x": null}, {"x": NaN, "ok": false}]'
    assert texts(content) == {
        "x": ["1", "", "nan"],
        "ok": ["True", "", "False"],
        "y": ["", "a", ""],
    }


def test_every_cell_is_kept_whatever_its_column_holds():
    rows = [(f"{k}" if k else "A/5 21", f"{k} " + "word " * 99 + "end") for k in range(40)]
    table = read_table("ticket,remark,n\n" + "".join(f"{a},{b},1\n" for a, b in rows))
    for each in (table, unpack_table(pack_table(table))):
        assert [tuple(c.text(k) for c in each.columns[:2]) for k in range(40)] == rows
        assert "Line 2" in each.column("ticket").fault


@pytest.mark.parametrize("n_rows", [1, 500])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Площадь", "cp1251"), ("Їжа і вага", "cp1251"), ("année", "cp1252"), ("µg/m³", "cp1252")],
)
def test_a_code_page_is_told_from_one_name_and_noted(name, encoding, n_rows):
    table = read_table((f"{name};y\n" + "1,5;2\n" * n_rows).encode(encoding))
    assert table.names == (name, "y")
    assert f"Windows-{encoding[2:]}" in table.notes[0]


def test_the_limit_on_rows_does_not_count_the_title_or_header():
    content = "Title\nx,y\n" + "1,2\n" * MAX_ROWS
    assert read_table(content).n_rows == MAX_ROWS
    with pytest.raises(InputError, match="100,000 rows"):
        read_table(content + "1,2\n")


@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [
        (b"1", MAX_BYTES + 1, "10 MB"),
        ("é", MAX_BYTES // 2 + 1, "10 MB"),
        ("1,2\n", 2 * MAX_ROWS, "100,000 rows"),
        ("1,", 2100, "limit is 2000"),
        ("\n", 500_000, "blank"),
    ],
)
def test_past_a_limit_comes_a_refusal(piece, times, message):
    with pytest.raises(InputError, match=message):
        read_table(piece * times)


numbers = st.floats(-1e15, 1e15)


@given(
    rows=st.lists(st.tuples(numbers, numbers, numbers), min_size=2, max_size=12),
    style=st.sampled_from([",.", ";.", ";,", "\t.", "|."]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.booleans(),
)
def test_numbers_come_back_exactly_in_any_dialect(rows, style, quoting, encoding, title):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=style[0], quoting=quoting)
    writer.writerows([["Résumé"]] * title + [["a", "b", "c"]])
    writer.writerows([repr(value).replace(".", style[1]) for value in row] for row in rows)
    chosen = points(file.getvalue().encode(encoding))
    assert np.array_equal(np.column_stack([chosen.X, chosen.y]), rows)


PIECES = [*'012,,,;\t\n\n\n\r". -e%ax\0\ud800−', "NA", "1.5", "1,234", "id", "Total", "1,2\n"]
PIECES += ["$", "883", "  ", '[{"x":', "}]", "@attribute a\n", "@data\n"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary())
def test_any_content_gives_a_table_that_can_be_saved_or_a_message(content):
    try:
        table = read_table(content)
    except InputError:
        return
    assert unpack_table(pack_table(table)).names == table.names
    for column in table.columns:
        assert len(column.values) == table.n_rows and not np.isinf(column.values).any()
