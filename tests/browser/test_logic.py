import re

from playwright.sync_api import expect

from geoapp import LogicLesson
from tests.support.gestures import enter, field, place, saved, settled, step, tap
from tests.support.lessons import state


def switch(tab, name):
    return tab.page.get_by_role("switch", name=name, exact=True)


def table_rows(tab):
    return tab.page.locator("button[data-do=test]")


def test_an_expression_sets_the_inputs_and_a_bad_one_keeps_the_network(visit):
    tab = visit("logic")
    expect(tab.picture("plane")).to_be_visible()
    enter(tab, "Expression", "c and a")
    assert tab.drawn("network", "names")["text"] == ["A", "C", "o"]
    enter(tab, "Expression", "A && B && C")
    assert tab.ready().drawn("network", "names")["text"] == ["A", "B", "C", "o"]
    expect(switch(tab, "B")).to_be_visible()
    expect(tab.page.get_by_role("table").first.get_by_role("columnheader")).to_contain_text(
        [*"ABC"]
    )
    expect(tab.picture("plane")).to_be_hidden()

    corner = place(tab, "cube", "corners", "7")
    tab.drag("cube", (-0.95, -0.95), (-0.8, -0.9))
    assert place(tab, "cube", "corners", "7") != corner
    tap(tab, "cube", "corners", "7")
    expect(tab.shown("answer")).to_have_text("1")

    step(tab)
    before, problem = state(saved(tab)), tab.page.get_by_role("alert")
    for text, message in (
        ("A && <b>", "At character 6, expected a variable"),
        ("(" * 500, "too deep"),
    ):
        enter(tab, "Expression", text)
        expect(problem).to_contain_text(message)
        expect(field(tab, "Expression")).to_have_value(text)
    assert state(saved(tab)) == before

    field(tab, "Presets").select_option(label="NAND")
    expect(field(tab, "Expression")).to_have_value("!(A && B)")
    expect(problem).to_have_count(0)
    enter(tab, "Expression", "A ^ B ^ C ^ D ^ E ^ F ^ G ^ H")
    expect(table_rows(tab)).to_have_count(256)
    expect(tab.picture("cube")).to_be_hidden()


def test_any_letters_name_the_inputs_and_a_preset_replaces_a_misspelt_expression(visit):
    tab = visit("logic")
    enter(tab, "Expression", "p’q + pq’")
    expect(switch(tab, "q")).to_be_visible()
    assert tab.ready().drawn("network", "names")["text"] == ["p", "q", "o"]
    enter(tab, "Expression", "p adn q")
    expect(tab.page.get_by_role("alert")).to_contain_text("found “adn”. Did you mean “and”?")

    field(tab, "Presets").select_option(label="XOR")
    expect(field(tab, "Expression")).to_have_value("A ^ B")
    enter(tab, "Expression", "A ^")  # The preset in force can now be chosen again.
    expect(field(tab, "Presets")).to_have_value("")
    field(tab, "Presets").select_option(label="XOR")
    expect(field(tab, "Expression")).to_have_value("A ^ B")


def test_toggles_rows_and_corners_test_the_network_which_stops_when_solved(visit):
    tab, twin = visit("logic?speed=max"), LogicLesson()
    wrong = (twin.network(twin.data.X).round() != twin.data.T).ravel().tolist()
    marks = table_rows(tab).locator("[data-state^=wrong]")
    assert marks.evaluate_all("(all) => all.map((mark) => mark.dataset.is === '1')") == wrong

    tab.button("Train").click()
    expect(tab.shown("status")).to_contain_text("Solved")
    twin.train()
    assert tab.epoch == twin.epoch
    expect(tab.page.get_by_text("all right", exact=True)).to_be_visible()

    switch(tab, "A").check()
    expect(tab.shown("prediction")).to_have_text(re.compile("→ 1"))
    expect(tab.shown("answer")).to_have_text("1")
    table_rows(tab).nth(3).click()
    expect(switch(tab, "B")).to_be_checked()
    expect(tab.shown("prediction")).to_have_text(re.compile("→ 0"))
    tap(tab, "plane", "corners", "1")
    expect(switch(tab, "A")).not_to_be_checked()

    tap(tab, "network", "inputs", "0:0")
    tab.shown("editor").get_by_role("spinbutton").fill("0.3")
    tab.page.keyboard.press("Enter")
    expect(tab.shown("answer")).to_have_text("none")
    assert tab.drawn("network", "values")["text"][:2] == ["0.30", "1.00"]
    switch(tab, "B").uncheck()
    assert settled(tab).drawn("network", "values")["text"][:2] == ["0.00", "0.00"]

    tab.train_past(twin.epoch + 5)
    expect(tab.shown("accuracy")).to_have_text("100%")


def test_layers_are_added_sized_and_removed_and_the_options_apply(visit):
    tab = visit("logic")
    for _ in range(2):
        tab.button("Add a layer").click()
        settled(tab)
    expect(tab.button("Add a layer")).to_be_disabled()
    enter(tab, "Units in layer 2", 12)
    tab.button("Units in layer 3: fewer").click()
    tab.page.get_by_text("More", exact=True).click()
    field(tab, "Descend").select_option(label="Cross-entropy")
    field(tab, "Starting scale").select_option("glorot")
    switch(tab, "Shuffle").uncheck()
    enter(tab, "Stop at accuracy", 0.95)
    lesson = saved(tab)
    assert (lesson.sizes, lesson.loss, lesson.init) == ((2, 4, 12, 3, 1), "cross_entropy", "glorot")
    assert (lesson.shuffle, lesson.stop_accuracy) == (False, 0.95)

    for _ in range(3):
        tab.button("Remove a layer").click()
        settled(tab)
    assert len(tab.drawn("network", "values")["text"]) == 3
    expect(tab.button("Remove a layer")).to_be_disabled()
