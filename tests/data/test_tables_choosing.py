import pytest

from geoapp.data.tables import MAX_INPUTS, choose, read_table
from geoapp.data.tables.kinds import kind_of
from geoapp.errors import InputError

TABLE = read_table("name,a,b,kind\nAnn,1.5,10,dog\nBob,,20,cat\nCy,3,NA,dog\nDi,4,40,cat\n")


def with_target(labels, problem="auto"):
    return choose(read_table("x,y\n" + "".join(f"0.5,{y}\n" for y in labels)), (), "", problem)


def test_by_default_every_usable_column_predicts_the_last():
    chosen = choose(TABLE, (), "", "auto")
    assert (chosen.inputs, chosen.target, chosen.problem) == (("a", "b"), "kind", "classification")
    assert (chosen.classes, chosen.y.tolist()) == (("cat", "dog"), [1, 0, 1, 0])
    assert chosen.left_out == {"name": "it names the rows"}


def test_if_gaps_are_not_filled_only_those_in_the_chosen_columns_cost_rows():
    chosen = choose(TABLE, ("b",), "kind", "auto", fills=False)
    assert chosen.rows.tolist() == [0, 1, 3]
    assert chosen.notes == ("Left out 1 row of 4 for missing values: “NA” in “b”.",)


def test_inputs_come_in_the_order_asked():
    assert choose(TABLE, ("b", "a"), "", "auto").inputs == ("b", "a")


def test_inputs_stand_on_either_side_of_the_target():
    assert choose(read_table("a,b,c\n1.5,2,3\n4,5,6\n"), (), "b", "auto").inputs == ("a", "c")


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("Species,b,year", "Species"),
        ("a,class_label,c", "class_label"),
        ("survived,class,c", "survived"),
        ("Pclass,class size,c", "c"),
        ("a,b,user_id", "b"),
    ],
)
def test_a_column_named_like_a_target_is_preferred_to_the_last(header, target):
    assert choose(read_table(f"{header}\n1,2,3\n4,5,6\n"), (), "", "auto").target == target


def test_a_typo_sets_its_column_aside_and_stops_only_those_who_ask_for_it():
    table = read_table("a,b,y\n1,2,p\n3,4x,q\n5,6,p\n")
    assert "Line 3, column “b”" in choose(table, (), "", "auto").left_out["b"]
    with pytest.raises(InputError, match="Line 3, column “b”"):
        choose(table, ("a", "b"), "", "auto")


def cycling(cells, n=40):
    return [str(cells[k % len(cells)]) for k in range(n)]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("price", range(500, 900, 7), "number"),
        ("NO", range(500, 900, 7), "number"),
        ("StoreID", [1, 2, 7], "number"),
        ("CustomerId", range(500, 900, 7), "identifier"),
        ("Sample code number", range(500, 900, 7), "identifier"),
        ("day", range(40), "identifier"),
        ("who", [f"P{k}" for k in range(40)], "identifier"),
        ("side", ["north", "south", ""], "category"),
        ("children", ["1", "2", "3+"], "category"),
        ("review", [f"it was {k} times as good" for k in range(40)], "text"),
        ("when", ["2021-03-04", "2021-03-05 10:00"], "date"),
        ("when", ["4/3/2021", "5 Mar 2021", "March 6 2021"], "date"),
        ("start_date", [20210304, 20210305], "date"),
        ("ages", ["10-19", "20-29"], "category"),
        ("planet", ["Earth"], "constant"),
        ("remark", ["NA"], "empty"),
        ("ticket", [*range(100, 130), "A/5 21171"], "unusable"),
    ],
)
def test_a_column_is_known_by_its_name_and_cells_and_never_gets_the_table_refused(
    name, cells, kind
):
    rows = zip(cycling([0.5, 1.5, 4]), cycling(cells), cycling("ab"), strict=True)
    table = read_table(f"x,{name},y\n" + "\n".join(map(",".join, rows)))
    assert kind_of(table.column(name)).name == kind
    assert (name in choose(table, (), "", "auto").inputs) == (kind in ("number", "category"))


def test_categories_that_pass_the_limit_are_set_aside_widest_first():
    others = tuple(f"size {j}" for j in range(MAX_INPUTS // 50))
    rows = (f"a{k % 60},{f'b{k % 50},' * len(others)}{k % 2}\n" for k in range(300))
    chosen = choose(read_table(f"a,{','.join(others)},y\n" + "".join(rows)), (), "", "auto")
    assert chosen.inputs == others and "60 categories" in chosen.left_out["a"]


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
        (list(range(10)) * 5, tuple("0123456789")),
        ([*range(10), *[3, 4] * 9], ()),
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
    chosen = choose(read_table("x,y\n1,a\n,b\n3,c\n"), (), "", "auto", fills=False)
    assert (chosen.classes, chosen.y.tolist()) == (("a", "c"), [0, 1])


@pytest.mark.parametrize(
    ("labels", "problem", "message"),
    [
        ([f"c{k}" for k in range(65)], "auto", "limit is 64 classes. Merge some"),
        (range(17), "classification", "17 different values"),
        ("aa", "auto", "nothing to tell apart"),
        ("ab", "regression", "Regression needs numbers"),
        (["a", ""], "auto", "at least 2 complete rows"),
    ],
)
def test_an_unusable_target_is_explained(labels, problem, message):
    with pytest.raises(InputError, match=message):
        with_target(labels, problem)


@pytest.mark.parametrize(
    ("inputs", "target", "message"),
    [
        ((), "kinds", "Did you mean “kind”"),
        (("a", "a"), "", "twice"),
        (("a", "b"), "b", "is the target"),
    ],
)
def test_an_unusable_choice_is_explained(inputs, target, message):
    with pytest.raises(InputError, match=message):
        choose(TABLE, inputs, target, "auto")


def test_a_wide_table_needs_its_inputs_chosen():
    table = read_table("\n".join(",".join([x] * (MAX_INPUTS + 2)) for x in ("0.5", "1.5")))
    assert len(choose(table, table.names[:MAX_INPUTS], "", "auto").inputs) == MAX_INPUTS
    with pytest.raises(InputError, match="limit is 1,024"):
        choose(table, (), "", "auto")
