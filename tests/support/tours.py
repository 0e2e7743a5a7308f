"""Walking a tour as a student does."""

from playwright.sync_api import expect

from tests.support.gestures import settled


def on_step(tab, number):
    expect(tab.shown("step")).to_contain_text(f"{number} / ")
    return at_rest(tab)


def at_rest(tab):
    """Wait until the cards have glided to their places."""
    tab.page.wait_for_function(
        "(app) => !app.getAnimations({ subtree: true }).length",
        arg=tab.page.locator(".app").element_handle(),
    )
    return settled(tab).ready()


def next_step(tab):
    """From the last step, this leads to the full page."""
    here, total = map(int, tab.shown("step").inner_text().split(" / "))
    tab.page.get_by_role("button", name="Next").last.click()
    if here < total:
        return on_step(tab, here + 1)
    expect(tab.page.get_by_text("That was the tour.")).to_be_visible()
    return settled(tab).ready()


def expect_goals(tab, met=True):
    """All of the step's goals are met, or else at least one is not."""
    settled(tab)
    expect(tab.page.locator(".tour .goals li").first).to_be_visible()
    unmet = tab.page.locator(".tour .goals li:not([data-is=true])")
    expect(unmet).to_have_count(0) if met else expect(unmet.first).to_be_visible()


def predict(tab, choice):
    """Choose, wait for what that sets off, and return the explanation."""
    tab.page.get_by_role("group", name="Predict").get_by_role("button", name=choice).click()
    settled(tab).page.wait_for_function(
        "(box) => !box.figure.store.values.running",
        arg=tab.page.locator("[data-picture]").first.element_handle(),
    )
    return tab.shown("explanation")
