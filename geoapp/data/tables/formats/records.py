"""Formats that name their columns outright: JSON and Weka's ARFF."""

import json
import re
from typing import Any

from geoapp.data.tables.formats.rows import RawTable, collect
from geoapp.errors import InputError
from geoapp.slices import Slices, finish

JSON = re.compile(r'\s*(\[\s*[\[{]|\{\s*")')
ARFF = re.compile(r"(?im)^[ \t]*+@(relation|attribute)\s")
_TOKEN = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|%.*|(\{|[^\s,{]+)""")


def read_json(text: str) -> Slices[RawTable]:
    is_lines, line = re.match(r"\s*+\{.*\}[ \t]*+\n\s*+\{", text), 0
    found: Any = []
    try:
        for piece in text.split("\n") if is_lines else [text]:
            found += [json.loads(piece, parse_float=str)] if piece.strip() else []
            line += 1
            yield None
    except json.JSONDecodeError as error:
        raise InputError(f"Line {line + error.lineno} is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise InputError("The JSON is nested too deeply, or has an endless number.") from None
    found = found if is_lines else found[0]
    if isinstance(found, dict) and _is_records(list(found.values())):
        found = _from_pandas(found)
    elif isinstance(found, dict):  # As web services wrap their records.
        found = max(filter(_is_records, found.values()), key=len, default=None)
    if not _is_records(found):
        raise InputError('JSON must be a list of records, such as [{"x": 1.5, "y": "a"}, …].')
    names = list(dict.fromkeys(name for record in found for name in record))
    finish(collect([(0, names)], 1))  # The limit on columns.
    rows = (["" if each.get(n) is None else str(each[n]) for n in names] for each in found)
    return RawTable((yield from collect(enumerate(rows, 1), len(found))), "Record", header=names)


def _is_records(found: object) -> bool:
    return isinstance(found, list) and {type(record) for record in found} == {dict}


def _from_pandas(found: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Turn pandas' JSON, an object of columns or (with orient="index") rows, into records."""
    inner = dict.fromkeys(key for each in found.values() for key in each)
    if all(map(str.isdecimal, found)) and not all(map(str.isdecimal, inner)):
        return list(found.values())
    finish(collect([(0, list(found))], 1))  # The limit on columns.
    records: dict[str, dict[str, Any]] = {key: {} for key in inner}
    for name, column in found.items():
        for key, value in column.items():
            records[key][name] = value
    return list(records.values())


def read_arff(text: str) -> Slices[RawTable]:
    lines, names = enumerate(map(_tokens, text.split("\n")), 1), []
    for _, words in lines:
        if words and words[0].lower() == "@data":
            break
        if len(words) > 1 and words[0].lower() == "@attribute":
            names.append(words[1])
    rows = yield from collect(lines, text.count("\n"))
    if not (names and rows):
        raise InputError("An ARFF file needs @attribute lines, then @data, and then its rows.")
    if sparse := next((line for line, cells in rows if cells[0] == "{"), 0):
        raise InputError(f"Line {sparse} is sparse ARFF. Save it in full, or as CSV.")
    return RawTable(rows, header=names)


def _tokens(line: str) -> list[str]:
    words = ["".join(groups) for groups in _TOKEN.findall(line + " %")[:-1]]
    return [re.sub(r"\\(.)", r"\1", word) for word in words] if "\\" in line else words
