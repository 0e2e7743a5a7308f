import csv

import numpy as np
from playwright.sync_api import expect

from tests.support.gestures import downloaded, field, open_menu, rows, saved, settled, step, tap
from tests.support.lessons import weights

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def table(names, rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in (names, *rows))


def upload(tab, text):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Upload a file…").click()
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()})


def role(tab, column, name):
    return field(tab, f"Role of {column}").get_by_role("button", name=name)


def listed(tab):
    lines = settled(tab).page.locator(".behind tbody tr").all()
    return [line.locator("th, td").all_inner_texts() for line in lines]


def test_a_pasted_table_keeps_its_names_as_text_and_leaves_only_in_a_link_that_says_so(
    visit, new_tab
):
    tab = visit("lab", permissions=CLIPBOARD)
    cells = [(k % 7, k * k % 11, k % 5, ("<i>a</i>", "b", "c")[k % 3]) for k in range(30)]
    open_menu(tab, "Your table")
    field(tab, "Pasted table").fill(table(["<b>x</b>", "pay, net", "age", "illness"], cells, "\t"))
    tab.button("Use pasted text").click()
    for text in ("<b>x</b>", "<i>a</i>"):
        expect(tab.shown("preview")).to_contain_text(text)
    tab.button("Done").click()
    expect(tab.shown("preview")).to_be_hidden()
    for text in ("“illness”", "<b>x</b>"):
        expect(tab.shown("statement")).to_contain_text(text)
    field(tab, "Across").select_option("<b>x</b>")
    field(settled(tab), "Up").select_option("age")
    plane = tab.page.locator(".card.plane")
    for text in ("<b>x</b>", "<i>a</i>", "holds pay, net at its mean"):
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


def test_roles_change_with_one_click_and_a_point_leads_to_its_row_and_the_download(visit):
    tab = visit("lab")
    expect(tab.button("Results")).to_be_hidden()
    open_menu(tab, "Your table")
    cells = [(k * 7 % 40 - 20.5, 1e5 + 30.5 * k * k, f"=house{k}") for k in range(40)]
    upload(tab, table(["depth", "price", "name"], cells))
    expect(role(tab, "name", "Left out")).to_have_attribute("aria-pressed", "true")
    role(tab, "name", "Target").click()
    expect(tab.shown("trouble")).to_contain_text("40 different values")
    expect(tab.shown("statement")).to_contain_text("Predicting “price”")
    role(tab, "depth", "Target").click()
    expect(tab.shown("statement")).to_contain_text("Predicting “depth”")
    tab.button("Undo").click()
    expect(tab.page.locator(".plane .axis")).to_have_text(["depth", "price"])

    tab.button("Results").click()
    step(tab)
    lesson = saved(tab)
    predicted, tests = lesson.predict_table(), lesson.data.source.test_rows
    error = np.sqrt(np.mean([(predicted[k] - cells[k][1]) ** 2 for k in tests]))
    expect(tab.shown("test_error")).to_have_text(f"{error:,.0f}")
    expect(tab.shown("baseline_error")).to_be_visible()
    assert len(rows(tab, "results", "pairs")) == len(tests)
    last = tests[-1]
    tap(tab, "results", "pairs", str(len(tests) - 1))
    assert listed(tab)[0][:2] == [str(last + 1), f"{predicted[last]:,.0f}"]
    assert listed(tab)[0][-1] == f"=house{last}"

    file = downloaded(tab, tab.button("Download predictions")).path()
    names, *lines = csv.reader(file.read_text(encoding="utf-8-sig").splitlines())
    assert names == ["depth", "price", "name", "predicted price", "used for"]
    assert [(float(a), float(b), c) for a, b, c, *_ in lines] == [
        (depth, price, "'" + name) for depth, price, name in cells
    ]
    assert np.allclose([float(line[3]) for line in lines], predicted)
    assert [k for k, line in enumerate(lines) if line[4] == "test"] == list(tests)


def test_a_table_too_wide_for_its_defaults_waits_and_sixteen_classes_list_their_rows(visit):
    tab, random = visit("lab"), np.random.default_rng(0)
    open_menu(tab, "Your table")
    cells = [(*random.normal(size=1025).round(2), f"kind {k % 16:02}") for k in range(160)]
    upload(tab, table([*(f"m{k}" for k in range(1025)), "label"], cells))
    expect(tab.shown("trouble")).to_contain_text("the limit is 1,024")
    role(tab, "m100", "Left out").click()
    expect(tab.shown("trouble")).to_be_hidden()
    expect(role(tab, "m100", "Input")).to_be_in_viewport()
    expect(tab.shown("preview")).to_have_count(1)
    tab.button("Done").click()
    dots = rows(tab, "plane", "samples")
    assert len({dot["marker"] for dot in dots}) == len({dot["fill_color"] for dot in dots}) == 16

    lesson = saved(tab)
    assert lesson.sizes[0] == 1024
    predicted, tests = lesson.predict_table(), lesson.data.source.test_rows
    true, said = tests[0] % 16, predicted[tests[0]]
    cell = tab.page.get_by_title(f"kind {true:02}, predicted as kind {said:02}")
    tab.button("Results").click()
    expect(cell).to_be_visible()
    cell.press("Enter")
    behind = [str(k + 1) for k in tests if (k % 16, predicted[k]) == (true, said)]
    assert [line[0] for line in listed(tab)] == behind
    expect(cell).to_have_text(str(len(behind)))
    tab.button("Close the rows").click()
    tab.button("See the hidden space").click()
    expect(tab.picture("hidden_space")).to_be_visible()
    field(tab, "Data").select_option("xor")
    for gone in (tab.shown("statement"), tab.button("Results"), field(tab, "Across")):
        expect(gone).to_be_hidden()


def test_the_longest_table_loads_and_survives_a_reload(visit):
    tab, random = visit("lab"), np.random.default_rng(0)
    open_menu(tab, "Your table")
    points = random.normal(size=(100_000, 2)).round(2).tolist()
    upload(tab, table("abc", ((a, b, int(a > b)) for a, b in points)))
    sample = tab.page.get_by_text("A sample: 1,200 of")
    expect(sample).to_be_visible()
    settled(tab).button("Copy link").click()
    expect(tab.button("Download the file")).to_be_visible()
    tab.page.reload()
    expect(sample).to_be_visible()


def test_the_preview_names_a_suspect_row_and_moves_the_header_even_after_a_reload(visit):
    tab = visit("lab")
    cells = [(k * 7 % 13, k * k % 11, ("NA", "EU", "AS")[k % 3], "ab"[k % 2]) for k in range(30)]
    open_menu(tab, "Your table")
    upload(tab, table(["x", "z", "region", "kind"], [("", "", "", "class"), *cells]))
    expect(tab.shown("suspicion")).to_contain_text("“class” has only one row")
    field(tab, "First row").select_option("3")
    expect(tab.shown("preview")).to_contain_text("30 rows")
    expect(tab.shown("suspicion")).to_have_count(0)
    tab.button("commonest").click()
    expect(tab.shown("preview")).to_contain_text("10 missing, filled in")
    settled(tab).page.reload()
    open_menu(tab.ready(), "Your table")
    field(tab, "Header").select_option("none")
    expect(tab.shown("preview")).to_contain_text("32 rows")
