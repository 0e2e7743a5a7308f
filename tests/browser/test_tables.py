import numpy as np
from playwright.sync_api import expect

from tests.support.gestures import field, open_menu, saved, settled, step
from tests.support.lessons import weights

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def table(names, rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in (names, *rows))


def upload(tab, text):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload a CSV…").click()
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()})


def test_a_pasted_table_keeps_its_names_as_text_and_leaves_only_in_a_link_that_says_so(
    visit, new_tab
):
    tab = visit("lab", permissions=CLIPBOARD)
    rows = [(k % 7, k * k % 11, k % 5, ("<i>a</i>", "b", "c")[k % 3]) for k in range(30)]
    open_menu(tab, "Your table")
    field(tab, "Pasted table").fill(table(["<b>x</b>", "pay, net", "age", "illness"], rows, "\t"))
    tab.button("Use pasted text").click()
    expect(tab.shown("notice")).to_contain_text("“illness” (one of 3 classes)")
    tab.page.locator("#plot-Up").select_option("age")
    plane = tab.page.locator(".card.plane")
    for text in ("<b>x</b>", "<i>a</i>", "Held at pay, net ="):
        expect(plane).to_contain_text(text)
    step(tab, 2)
    assert "illness" not in tab.page.url

    before = saved(tab)
    tab.page.reload()
    assert weights(saved(tab.ready())) == weights(before)
    tab.button("Copy link").click()
    expect(tab.shown("notice")).to_contain_text("your whole table")
    other = saved(new_tab().go(tab.page.evaluate("navigator.clipboard.readText()")))
    assert (other.settings, weights(other)) == (before.settings, weights(before))
    expect(new_tab().go(tab.page.url).shown("notice")).to_contain_text("needs a table")


def test_a_table_with_an_unusable_last_column_waits_for_another_target(visit):
    tab = visit("lab")
    open_menu(tab, "Your table")
    rows = [(1950 + k / 2, 1e5 + 30.5 * k * k, f"house {k}") for k in range(40)]
    upload(tab, table(["year", "price", "name"], rows))
    expect(tab.shown("notice")).to_contain_text("Line 10, column “name”")
    tab.page.locator("#offered-target").select_option("price")
    tab.button("Use these columns").click()
    expect(tab.shown("notice")).to_contain_text("“price” (a number) from 1 of")
    expect(tab.page.locator(".plane .axis")).to_have_text(["year", "price"])
    expect(tab.page.locator(".plane .legend")).not_to_contain_text("e+")


def test_the_widest_and_the_longest_tables_load_and_the_longest_survives_a_reload(visit):
    tab, random = visit("lab"), np.random.default_rng(0)
    open_menu(tab, "Your table")
    upload(tab, table([f"m{k}" for k in range(33)], random.normal(size=(40, 33)).round(2)))
    expect(tab.shown("notice")).to_contain_text("from 32 of")
    tab.page.get_by_role("checkbox", name="m0", exact=True).uncheck()
    tab.button("Use these columns").click()
    expect(tab.shown("notice")).to_contain_text("from 31 of")

    points = random.normal(size=(100_000, 2)).round(2).tolist()
    upload(tab, table("abc", ((a, b, int(a > b)) for a, b in points)))
    sample = tab.page.get_by_text("A sample: 1,200 of 50,000 training points.")
    expect(sample).to_be_visible()
    settled(tab).button("Copy link").click()
    expect(tab.button("Download the file")).to_be_visible()
    tab.page.reload()
    expect(sample).to_be_visible()
