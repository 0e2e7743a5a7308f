"""The page of Letters, used as a student uses it."""

from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, open_menu, place, rows, saved, selected, settled, step
from tests.support.tour_readings import move

LAPTOP = {"width": 1280, "height": 720}


def beginning(tab):
    return tab.page.get_by_placeholder("Begin with")


def begin(tab, text):
    beginning(tab).fill(text)
    beginning(tab).press("Enter")
    settled(tab)


def percents(tab):
    return {row["name"]: row["percent"] for row in rows(tab, "chances", "tops")}


def test_a_cell_is_a_weight_a_letter_is_a_point_and_the_words_follow(visit):
    tab = visit("letters", viewport=LAPTOP)
    words = tab.shown("written").locator("bdi")
    tab.page.mouse.click(*tab.at("plane", 17.5 / 27, 1 - 21.5 / 27))
    expect(selected(tab)).to_have_text("Weight q → next u")
    enter(tab, "q → next u", 20)
    assert percents(tab)["u"] == approx(100)
    begin(tab, "JaQ")
    assert {word[:4] for word in words.all_inner_texts()} == {"jaqu"}
    expect(tab.shown("choices").get_by_role("button").nth(3)).to_contain_text("u 100")
    tab.shown("choices").get_by_role("button").nth(1).click()
    assert rows(tab, "chances", "after")[0]["text"] == "after “j”"

    before = words.all_inner_texts()
    tab.button("Write more").click()
    expect(words).not_to_have_text(before)
    begin(tab, "j<")
    expect(tab.page.get_by_text("No word in the list has “<” in it.")).to_be_visible()
    begin(tab, "")

    tab.button("A plane").click()
    tab.open_tab("matrices")
    expect(tab.page.get_by_role("table", name="E₁").get_by_role("columnheader").last).to_have_text(
        "z"
    )
    tab.open_tab("chances")
    step(tab, 2)
    tab.page.mouse.click(*tab.at("plane", *place(tab, "plane", "letters", "17")))
    after_q = percents(tab)
    move(tab, "plane", "letters", (1.2, 1.2), part="17")
    assert percents(tab) != approx(after_q, abs=1)
    assert saved(tab).layers[0].E[:, 17] == approx((1.2, 1.2), abs=0.02)
    tab.button("Undo").click()
    assert percents(tab) == approx(after_q)


def test_a_users_list_is_learned_as_text_and_survives_a_reload(visit):
    tab = visit("letters?train_fraction=1&learning_rate=1&speed=max", viewport=LAPTOP)
    begin(tab, "z")
    open_menu(tab, "Your words")
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": "<I>\r\nЯд\r\n".encode("utf-16")}
    tab.page.locator("input[name=own_file]").set_input_files(file)
    expect(beginning(tab)).to_have_value("")
    settled(tab).train_past(20)
    for _ in range(2):
        assert set(tab.shown("written").locator("bdi").all_inner_texts()) == {"<i>", "яд"}
        expect(tab.shown("written").locator("small:visible")).to_have_count(12)
        tab.page.reload()
        expect(tab.ready().shown("epoch")).not_to_have_text("0")
