from playwright.sync_api import expect

from tests.support.gestures import field, saved, settled, tap


def type_in(tab, label, text):
    """Key by key, since that is how a browser's own number box loses characters."""
    field(tab, label).select_text()
    tab.page.keyboard.type(text)
    tab.page.keyboard.press("Enter")
    settled(tab)


def test_what_is_typed_in_a_box_is_what_is_meant_and_the_arrows_count_within_its_limits(visit):
    tab = visit("rows?seed=1")
    tap(tab, "network", "neurons", "1:0")
    for text, meant in {"1/2": "0.5", "1,5": "1.5", "２５%": "0.25", "−3": "-3"}.items():
        type_in(tab, "bias", text)
        expect(field(tab, "bias")).to_have_value(meant)
    for text, said in {"sqrt(2)": "not “sqrt(2)”", "7,850": "mean 7850 or 7.85?"}.items():
        type_in(tab, "bias", text)
        expect(tab.shown("notice")).to_contain_text(said)
        expect(field(tab, "bias")).to_have_value("-3")
    type_in(tab, "Learning rate", "2.5*10^-1")
    lesson = saved(tab)
    assert (lesson.layers[0].b[0], lesson.learning_rate) == (-3, 0.25)

    for key, seed in [("ArrowDown", 0), ("ArrowDown", 0), ("ArrowUp", 1), ("ArrowUp", 2)]:
        field(tab, "Seed").press(key)
        expect(field(settled(tab), "Seed")).to_have_value(str(seed))
    assert saved(tab).seed == 2
