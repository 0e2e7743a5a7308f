"""While a lesson trains, what is out of sight waits. It must never be seen out of date."""

from playwright.sync_api import expect

DEEP = "lab?hidden=8,8,8,8,8,8&dataset=spiral&learning_rate=0.1"
IS_CURRENT = """(cell) => {
  const { store } = cell.getRootNode().querySelector("[data-picture]").figure;
  const [key, index] = cell.dataset.number.split(":");
  return Math.abs(Number(cell.textContent.replace("−", "-")) - store.values[key][index]) < 0.0051;
}"""
IS_DRAWN = """(box) => {
  const source = [...box.figure.view.model.references()].find((model) => model.name === "now");
  return source.get("x")[0] === box.figure.rows("now").columns.x[0];
}"""


def train_on(tab, epochs):
    shown = tab.shown("epoch").element_handle()
    script = "([shown, epoch]) => Number(shown.textContent) > epoch"
    tab.page.wait_for_function(script, arg=[shown, tab.epoch + epochs])


def test_numbers_out_of_sight_catch_up_when_scrolled_to_and_when_training_stops(visit):
    tab = visit(DEEP)
    last, middle = (tab.page.locator(f".matrix [data-number='b{k}:0']") for k in (7, 4))
    before = last.text_content()
    tab.button("Train").click()
    train_on(tab, 40)
    expect(last).to_have_text(before)
    last.scroll_into_view_if_needed()
    tab.page.wait_for_function(IS_CURRENT, arg=last.element_handle())
    train_on(tab, 40)
    tab.button("Pause").click()
    expect(tab.button("Train")).to_be_visible()
    assert middle.evaluate(IS_CURRENT)


def test_a_picture_below_the_fold_catches_up_when_scrolled_to(visit):
    tab = visit("mixed", viewport={"width": 390, "height": 640})
    tab.button("Train").click()
    train_on(tab, 20)
    assert tab.drawn("loss", "now")["x"] == [0]
    tab.picture("loss").scroll_into_view_if_needed()
    tab.page.wait_for_function(IS_DRAWN, arg=tab.picture("loss").element_handle())
