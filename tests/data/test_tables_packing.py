import base64
import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoapp.data.tables import MAX_BYTES, pack_table, read_table, unpack_table
from geoapp.errors import InputError

TABLE = read_table("Title\nx;typo;größe\n0,1;1;<b>\n;2x;é\n-3e-300;3;\n4;4;é\n")
X = {"name": "x", "numeric": True, "labels": [], "fault": ""}
Y = {"name": "y", "numeric": False, "labels": ["a", "b"], "fault": ""}


def wrap(content):
    return "table1:" + base64.b64encode(zlib.compress(content)).decode()


def by_hand(cells="1.5,,2e3\n1,0,0", **changes):
    head = {"rows": 3, "notes": [], "columns": [X, Y]} | changes
    return wrap(f"{json.dumps(head)}\n{cells}".encode())


def contents(table):
    columns = [(c.name, c.numeric, c.labels, c.fault, c.values.tobytes()) for c in table.columns]
    return table.n_rows, table.notes, columns


def test_a_table_comes_back_exactly():
    text = pack_table(TABLE)
    assert text.isascii() and pack_table(TABLE) is text
    assert contents(unpack_table(text)) == contents(TABLE)


def test_the_documented_format_opens():
    """Saved runs hold this format, so it must open in every release."""
    x, y = unpack_table(by_hand()).columns
    assert np.array_equal(x.values, [1.5, np.nan, 2000], equal_nan=True)
    assert (y.labels, y.values.tolist()) == (("a", "b"), [1, 0, 0])


def test_a_column_that_version_1_kept_no_cells_of_opens():
    table = unpack_table(by_hand("1,2,3\n", columns=[X, Y | {"labels": [], "fault": "Too many."}]))
    assert (table.column("y").fault, table.column("y").text(2)) == ("Too many.", "")


def test_the_largest_table_of_random_digits_packs_under_nine_megabytes():
    digits = np.random.default_rng(0).integers(48, 58, (MAX_BYTES // 112, 7, 16), dtype=np.uint8)
    digits[:, :, -1] = ord(",")
    digits[:, -1, -1] = ord("\n")
    table = read_table(digits.tobytes())
    assert len(pack_table(table)) < 9_000_000
    assert contents(unpack_table(pack_table(table))) == contents(table)


DAMAGED = {
    "not text": None,
    "later format": by_hand().replace("table1", "table2"),
    "cut short": by_hand()[:-8],
    "not ascii": "table1:é",
    "bomb": wrap(b"0" * 5 * MAX_BYTES),
    "deep": wrap(b"[" * 100_000 + b"\n1"),
    "not an object": wrap(b"[]\n1"),
    "wrong count": by_hand(rows=4),
    "no columns": by_hand(columns=[]),
    "same name": by_hand(columns=[X, X]),
    "empty name": by_hand(columns=[X | {"name": ""}, Y]),
    "odd note": by_hand(notes=[1]),
    "infinite": by_hand("1e999,1,1\n0,1,0"),
    "not a number": by_hand("1-,1,1\n0,1,0"),
    "no such label": by_hand("1,1,1\n0,2,0"),
}


@pytest.mark.parametrize("text", DAMAGED.values(), ids=DAMAGED)
def test_damage_is_refused(text):
    with pytest.raises(InputError, match="damaged"):
        unpack_table(text)


@given(st.integers(0, len(pack_table(TABLE)) - 1), st.characters())
def test_a_changed_character_never_changes_the_table(place, character):
    text = pack_table(TABLE)
    try:
        table = unpack_table(text[:place] + character + text[place + 1 :])
    except InputError:
        return
    assert contents(table) == contents(TABLE)
