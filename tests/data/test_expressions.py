import csv
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoapp import InputError
from geoapp.data.expressions import MAX_DEPTH, MAX_LENGTH, PRESETS, truth_table

# JavaScript's binary operators, loosest first: their spellings, and the same in Python.
LEVELS = [
    (["||", "or", "OR", "∨"], "or"),
    (["&&", "and", "∧"], "and"),
    (["|"], "or"),
    (["^", "xor", "⊕"], "!="),
    (["&"], "and"),
    (["==", "==="], "=="),
    (["!=", "!=="], "!="),
]
RANKS = [1, 2, 3, 4, 5, 6, 6]
CHOICE, UNARY = 0, 7


def test_truth_tables_match_those_that_node_gave():
    with Path(__file__).with_name("expressions.tsv").open(encoding="utf-8") as file:
        known = dict(list(csv.reader(file, delimiter="\t"))[1:])
    assert len(known) == 55
    assert {text: truth_table(text).outputs for text in known} == known


def bracketed(term, least):
    text, _, rank = term
    return text if rank >= least else f"({text})"


@st.composite
def terms(draw, depth=4):
    """An expression with only the parentheses that it needs, its Python twin, and its rank."""
    kind = draw(st.sampled_from(["binary", "binary", "not", "choice", "leaf"])) if depth else "leaf"
    if kind == "leaf":
        word = draw(st.sampled_from([*"ABCHbd01", "true", "false"]))
        return word, f"bool({word.capitalize()})", UNARY
    a = draw(terms(depth - 1))
    if kind == "not":
        sign = draw(st.sampled_from(["!", "¬", "not "]))
        return sign + bracketed(a, UNARY), f"(not {a[1]})", UNARY
    b = draw(terms(depth - 1))
    if kind == "choice":
        c = draw(terms(depth - 1))
        return f"{bracketed(a, 1)} ? {b[0]} : {c[0]}", f"({b[1]} if {a[1]} else {c[1]})", CHOICE
    rank, (spellings, python) = draw(st.sampled_from(list(zip(RANKS, LEVELS, strict=True))))
    text = f"{bracketed(a, rank)} {draw(st.sampled_from(spellings))} {bracketed(b, rank + 1)}"
    return text, f"({a[1]} {python} {b[1]})", rank


@settings(max_examples=200)
@given(terms())
def test_random_expressions_agree_with_pythons_own_evaluation(term):
    text, python, _ = term
    names = sorted({"A", *compile(python, "", "eval").co_names} - {"bool"})
    rows = [dict(zip(names, row, strict=True)) for row in product((0, 1), repeat=len(names))]
    table = truth_table(f"A && 0 ? 0 : {text}")  # So that there is always a variable.
    assert table.variables == "".join(names)
    assert table.outputs == "".join(str(int(eval(python, row))) for row in rows)


@pytest.mark.parametrize(
    ("text", "outputs"),
    [
        ("A nand B", "1110"), ("A NOR B", "1000"), ("A xnor B", "1001"), ("~A", "10"),
        ("A -> B", "1101"), ("A=>B", "1101"), ("A → B", "1101"), ("A -> B -> C", "11111101"),
        ("A <-> B", "1001"), ("A<=>B", "1001"), ("A ↔ B", "1001"), ("A'B + AB'", "0110"),
        ("A·B", "0001"), ("A * B", "0001"), ("pq", "0001"), ("ABC", "00000001"),
        ("p && !q", "0010"), ("q && !p", "0100"), ("A''", "01"), ("A″", "01"),
        *((f"A{prime}B", "0100") for prime in "'’‘′ʹʼ´`"),
    ],
)  # fmt: skip
def test_the_forms_that_courses_write(text, outputs):
    assert truth_table(text).outputs == outputs


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("A(B + C)", "A && (B || C)"),
        ("(A+B)(C+D)", "(A || B) && (C || D)"),
        ("(A+B) (C+D)'", "(A || B) && !(C || D)"),
        ("~AB + A~B", "A ^ B"),
        ("AB'", "A && !B"),
        ("AB ⊕ C + D", "(A && B) ^ C || D"),
        ("A·B ⊕ C", "(A && B) ^ C"),
        ("AB == C", "(A && B) == C"),
        ("A + B and C", "A || (B && C)"),
        ("ABD + AD' + CAB", "A && B && D || A && !D || C && A && B"),
        ("pr + qr + rqp'", "A && C || B && C"),
        ("uvw + zx", "A && B && C || D && E"),
        ("ABS + S'", "A && B || !C"),
        ("A or B nand C", "A || !(B && C)"),
        ("A nand B ^ C", "!(A && (B ^ C))"),
        ("A and B nand C and D", "!(A && B && C) && D"),
        ("A nor B and C", "!(A || B && C)"),
        ("A nand B nor C nand D", "A && B && C && D"),
        ("(A nand B) nand C", "A && B || !C"),
        ("A xnor B & C | D", "!(A ^ (B && C)) || D"),
        ("A or B -> C or D", "!(A || B) || C || D"),
        ("A <-> B -> C", "A == (!B || C)"),
        ("A -> B ? C : D", "(!A || B) ? C : D"),
    ],
)
def test_each_form_binds_as_the_syntax_table_says(text, plain):
    assert truth_table(text).outputs == truth_table(plain).outputs


@pytest.mark.parametrize(
    ("text", "variables"),
    [("b && a", "AB"), ("p && !q", "pq"), ("Z + y + z", "yZ"), ("x or a", "ax"),
     ("stuv + wxyz", "stuvwxyz")],
)  # fmt: skip
def test_case_decides_only_how_a_variable_is_shown(text, variables):
    assert truth_table(text).variables == variables


@pytest.mark.parametrize(
    ("text", "word", "advice"),
    [
        ("A adn B", "adn", "“and”?"), ("A ADN B", "ADN", "“and”?"), ("(A)ADN(B)", "ADN", "“and”?"),
        ("A ad B", "ad", "“and”?"), ("A ABD B", "ABD", "“and”?"), ("A nto B", "nto", "“not”?"),
        ("nto(A)", "nto", "“not”?"), ("notA", "notA", "“not”?"), ("A ro B", "ro", "“or”?"),
        ("A xro B", "xro", "“xor”?"), ("A nnad B", "nnad", "“nand”?"),
        ("A && ture", "ture", "“true”?"), ("FLASE + A", "FLASE", "“false”?"),
        ("rain && wet", "rain", "r*a*i*n"), ("A ^ B ^ Cin", "Cin", "C*i*n"),
        ("porq", "porq", "p*o*r*q"), ("A implies B", "implies", ""), ("A iff B", "iff", ""),
        ("p v q", "v", "∨"), ("pvq", "v", "∨"), ("(p)v~q", "v", "∨"), ("A B", "B", "no spaces"),
        ("A nand B nand C", "nand", "parentheses"), ("A nor B or C nor D", "nor", "parentheses"),
    ],
)  # fmt: skip
def test_what_could_be_misread_is_refused_by_name(text, word, advice):
    with pytest.raises(InputError) as refusal:
        truth_table(text)
    _, found, rest = str(refusal.value).partition(f"found “{word}”.")
    assert found and advice in rest.split("\n")[0]


def test_the_presets_are_the_functions_that_they_name():
    assert {name: truth_table(text).outputs for name, text in PRESETS.items()} == {
        "AND": "0001", "OR": "0111", "XOR": "0110", "NAND": "1110", "Three-way AND": "00000001",
        "Majority": "00010111", "Parity": "01101001", "Multiplexer": "01010011",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "place", "expected", "found"),
    [
        ("", 1, "a variable", "the end"),
        ("A &&", 5, "a variable", "the end"),
        ("A && && B", 6, "a variable", "“&&”"),
        ("(A || B", 8, "“)”", "the end"),
        ("A ? B", 6, "“:”", "the end"),
        ("A)", 2, "or the end", "“)”"),
        ("A = B", 3, "an operator", "“=”"),
        ("A && é", 6, "one letter", "“é”"),
        ("x1 + x2", 1, "one letter", "“x1”"),
        ("'A", 1, "a variable", "“'”"),
        ("A -> ", 6, "a variable", "the end"),
        ("A <- B", 3, "an operator", "“<”"),
        ("nand B", 1, "a variable", "“nand”"),
        ("(A)not B", 4, "an operator", "“not”"),
        ("A || 2", 6, "a constant", "“2”"),
    ],
)
def test_a_bad_expression_is_told_the_place_and_what_was_expected(text, place, expected, found):
    with pytest.raises(InputError) as refusal:
        truth_table(text)
    message, excerpt, caret = str(refusal.value).split("\n")
    assert message.startswith(f"At character {place}, expected")
    assert expected in message
    assert message.endswith(f"found {found}.")
    assert (excerpt, caret.index("^")) == (text, place - 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("true && 1", "at least one variable"), ("A" + "^A" * MAX_LENGTH, "too long"),
     ("(" * 101 + "A" + ")" * 101, "too deep"),
     ("ABCD + wxyz + p", r"9 variables \(A, B, C, D, p, w, x, y, z\): the limit is 8")],
    ids=["constant", "long", "deep", "wide"],
)  # fmt: skip
def test_an_expression_outside_the_limits_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        truth_table(text)


def test_the_longest_and_deepest_expressions_allowed_are_read():
    deepest = "(" * MAX_DEPTH + "A" + ")" * MAX_DEPTH
    for text in (deepest, "!" * 1998 + "A", "A" + "^A" * 998, "A?A:" * 499 + "A", "A" * 2000):
        assert truth_table(text).outputs == "01"


@settings(max_examples=300)
@given(st.text("AaBZ01!&|^=?:() \n\0¬notré'+*-><vſK″", max_size=12))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        table = truth_table(text)
    except InputError as error:
        assert "expected" in str(error) or "at least one variable" in str(error)
    else:
        assert len(table.outputs) == 2 ** len(table.variables)
