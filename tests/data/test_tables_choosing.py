import pytest

from geoapp.data.tables import MAX_INPUTS, choose, read_table
from geoapp.errors import InputError

TABLE = read_table("name,a,b,kind\nAnn,1.5,10,dog\nBob,,20,cat\nCy,3,NA,dog\nDi,4,40,cat\n")


def with_target(labels, problem="auto"):
    return choose(read_table("x,y\n" + "".join(f"0.5,{y}\n" for y in labels)), (), "", problem)


def test_by_default_the_numeric_columns_predict_the_last():
    chosen = choose(TABLE, (), "", "auto")
    assert (chosen.inputs, chosen.target, chosen.problem) == (("a", "b"), "kind", "classification")
    assert chosen.X.tolist() == [[1.5, 10], [4, 40]]
    assert (chosen.classes, chosen.y.tolist()) == (("cat", "dog"), [1, 0])
    assert chosen.notes == (
        "Left out 2 rows of 4 for missing values in “a”, “b”.",
        "Passed over as text: “name”.",
    )


def test_only_gaps_in_the_chosen_columns_cost_rows():
    assert choose(TABLE, ("b",), "kind", "auto").X.tolist() == [[10], [20], [40]]


def test_inputs_come_in_the_order_asked():
    assert choose(TABLE, ("b", "a"), "", "auto").X[0].tolist() == [10, 1.5]


def test_default_inputs_precede_the_target_unless_it_comes_first():
    table = read_table("a,b,c\n1.5,2,3\n4,5,6\n")
    assert choose(table, (), "b", "auto").inputs == ("a",)
    assert choose(table, (), "a", "auto").inputs == ("b", "c")


def test_a_typo_stops_only_those_who_use_its_column():
    table = read_table("a,b,y\n1,2,p\n3,4x,q\n5,6,p\n")
    assert table.is_numeric("b") and not table.is_numeric("y")
    assert len(choose(table, ("a",), "", "auto").y) == 3
    with pytest.raises(InputError, match="Line 3, column “b”"):
        choose(table, (), "", "auto")


def test_a_counting_column_is_passed_over_but_can_be_chosen():
    table = read_table("day,x,y\n" + "".join(f"{i},{i % 3},{i / 7}\n" for i in range(12)))
    assert choose(table, (), "", "auto").inputs == ("x",)
    assert choose(table, ("day", "x"), "", "auto").inputs == ("day", "x")


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["+1", "-1"], ("-1", "1")),
        (["1.0", "-0.0", "0", "1"], ("0", "1")),
        ([3, 1, 2], ("1", "2", "3")),
        ([10, 2] * 3, ("2", "10")),
        (["+", "-"], ("+", "-")),
        (["none", "Na", "NA"], ("Na", "none")),
        ([0.5, 1.5] * 5, ()),
        ([120, 250, 310], ()),
        (list(range(9)) * 5, ()),
    ],
)
def test_the_problem_is_told_from_the_target(labels, classes):
    chosen = with_target(labels)
    assert chosen.classes == classes
    assert chosen.problem == ("classification" if classes else "regression")


def test_the_problem_can_be_overruled():
    assert with_target([1, 2, 1], "regression").y.tolist() == [1, 2, 1]
    assert with_target([1.5, 0.5], "classification").classes == ("0.5", "1.5")


def test_a_class_whose_rows_were_all_left_out_is_gone():
    chosen = choose(read_table("x,y\n1,a\n,b\n3,c\n"), (), "", "auto")
    assert (chosen.classes, chosen.y.tolist()) == (("a", "c"), [0, 1])


@pytest.mark.parametrize(
    ("labels", "problem", "message"),
    [
        ("abcdefghi", "auto", "Line 10, column “y”.*limit is 8"),
        (range(9), "classification", "9 different values"),
        ("aa", "auto", "nothing to tell apart"),
        ("ab", "regression", "Regression needs numbers"),
        (["a", ""], "auto", "at least 2 complete rows"),
        ("ab", "regresion", "Did you mean regression"),
    ],
)
def test_an_unusable_target_is_explained(labels, problem, message):
    with pytest.raises(InputError, match=message):
        with_target(labels, problem)


@pytest.mark.parametrize(
    ("inputs", "target", "message"),
    [
        ((), "kinds", "Did you mean “kind”"),
        (("name",), "", "holds text"),
        (("a", "a"), "", "twice"),
        (("a", "b"), "b", "is the target"),
    ],
)
def test_an_unusable_choice_is_explained(inputs, target, message):
    with pytest.raises(InputError, match=message):
        choose(TABLE, inputs, target, "auto")


def test_a_wide_table_needs_its_inputs_chosen():
    table = read_table(("0.5," * (MAX_INPUTS + 1) + "0.5\n") * 2)
    assert choose(table, table.names[:MAX_INPUTS], "", "auto").X.shape == (2, MAX_INPUTS)
    with pytest.raises(InputError, match="limit is 32"):
        choose(table, (), "", "auto")
