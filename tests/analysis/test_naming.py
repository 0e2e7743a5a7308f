from itertools import product

import numpy as np
import pytest

from geoapp import LogicLesson
from geoapp.analysis.naming import name_of, unit_names
from geoapp.data.expressions import TruthTable, truth_table
from geoapp.model.editing.parts import Part


def read_back(name, variables):
    """The parser is the judge. Mentioning every variable makes it give the whole table."""
    return truth_table(f"({name}) || false && {' && '.join(variables)}").outputs


def test_the_units_of_a_network_built_by_hand_get_their_names():
    layers = [
        {"W": [[9, 9], [-9, -9], [0, 0], [9, 0]], "b": [-4, 13, 5, 0]},
        {"W": [[9, 9, 0, 0], [0, 0, -9, 0]], "b": [-13, 0]},
        {"W": [[1, 1]]},
    ]
    assert unit_names(LogicLesson(hidden=(4, 2), layers=layers)) == [
        (Part(1, 0), "A || B"),
        (Part(1, 1), "!(A && B)"),
        (Part(1, 2), "true"),
        (Part(1, 3), None),  # It gives ½ where A is false.
        (Part(2, 0), "A ^ B"),
        (Part(2, 1), "false"),
    ]


def test_untrained_units_are_undecided_and_no_hidden_layer_has_no_names():
    assert [name for _, name in unit_names(LogicLesson())] == [None] * 4
    assert unit_names(LogicLesson(hidden=())) == []


def test_every_function_of_three_inputs_gets_an_expression_that_means_it():
    for digits in product("01", repeat=8):
        outputs = "".join(digits)
        assert read_back(name_of(TruthTable("BDH", outputs)), "BDH") == outputs


@pytest.mark.parametrize("n", [4, 5, 8])
def test_whatever_is_said_of_a_larger_function_is_true(n):
    random, variables = np.random.default_rng(n), "ABCDEFGH"[:n]
    signs, n_expressions = np.array(list(product((-1, 1), repeat=n))), 0
    for _ in range(150):
        is_true = signs @ random.normal(size=n) ** 3 > random.normal()
        outputs = "".join(map(str, is_true.astype(int)))
        name = name_of(TruthTable(variables, outputs))
        if name.startswith("true on"):
            assert name == f"true on {is_true.sum()} of {2**n} rows"
        elif not name.startswith("at least"):
            assert read_back(name, variables) == outputs
            n_expressions += 1
    assert n_expressions > 50


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("!A && (B || !B)", "!A"),
        ("!A && !C", "!(A || C)"),
        ("A == B", "!(A ^ B)"),
        ("!(!A || B)", "A && !B"),
        ("A && B || A && C", "A && (B || C)"),
        ("(A || B) && (C || D)", "(A || B) && (C || D)"),
        ("A ^ B ^ C ^ D ^ E ^ F ^ G ^ H", "A ^ B ^ C ^ D ^ E ^ F ^ G ^ H"),
        ("A&!B | A&C | A&D | !B&C | !B&D | C&D", "at least 2 of A, !B, C, D"),
        ("A & (B | C & (D | E & (F | G & H)))", "true on 85 of 256 rows"),
        ("A&B | C&D | E&F", "true on 37 of 64 rows"),
    ],
)
def test_names_are_short(expression, name):
    assert name_of(truth_table(expression)) == name
