import re

import pytest
from playwright.sync_api import expect

from geoapp import MixedLesson
from geoapp.model.reports import score_text
from geoapp.plots.palette import THEMES
from tests.support.gestures import enter, field, open_menu, saved, settled, step
from tests.support.lessons import LAYOUTS, LESSONS, as_it_opens, trained, weights


def test_the_gallery_describes_each_lesson_in_order_and_leads_to_it(new_tab, server):
    tab = new_tab().go(server.url, lesson=False)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("A layer is a matrix.")
    cards = tab.page.get_by_role("listitem")
    expect(cards).to_contain_text([layout.summary for layout in LAYOUTS.values()])
    widths = cards.locator("img:visible").evaluate_all("(all) => all.map((i) => i.naturalWidth)")
    assert widths == [480] * len(LAYOUTS)
    cards.nth(1).click()
    expect(tab.ready().button("Solve exactly")).to_be_visible()


@pytest.mark.parametrize("slug", ["rows", "logic"])
def test_a_lesson_fits_the_screen_and_steps_trains_and_resets_as_in_python(visit, slug):
    tab = visit(slug, viewport={"width": 1280, "height": 720})
    for picture in tab.page.locator(".upper [data-picture]:visible").all():
        expect(picture).to_be_in_viewport(ratio=0.99)
    expect(tab.page.get_by_text("Train or pause")).to_be_hidden()
    open_menu(tab, "Keys")
    expect(tab.page.get_by_text("Train or pause")).to_be_in_viewport()
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_text("Tap an edge, a unit or an input to edit it.")).to_be_visible()
    assert tab.page.get_by_role("article").locator("math").count() > 10

    step(tab, 2)
    assert tab.epoch == 2
    tab.train_past(10)
    twin = trained(as_it_opens(slug), tab.epoch)
    expect(tab.shown("loss")).to_have_text(score_text("loss", twin.scores["loss"]))
    assert tab.drawn("loss", "loss")["ys"][0][:10] == pytest.approx(twin.curve[:10, 1], rel=0.2)

    tab.button("Reset").click()
    expect(tab.shown("epoch")).to_have_text("0")
    seed = field(tab, "Seed").input_value()
    assert weights(saved(tab)) == weights(as_it_opens(slug, seed=seed)) != weights(LESSONS[slug]())


def test_steering_keeps_the_weights_and_a_new_architecture_draws_a_new_seed(visit):
    tab = visit("mixed")
    step(tab, 2)
    enter(tab, "Learning rate", 0.5)
    field(tab, "Speed").select_option("max")
    field(tab, "Optimiser").select_option(label="Plain descent")
    lesson = saved(tab)
    assert weights(lesson) == weights(trained(MixedLesson(), 2))
    assert (lesson.learning_rate, lesson.speed, lesson.optimizer) == (0.5, "max", "sgd")
    expect(tab.page).to_have_url(re.compile("learning_rate=0.5&.*speed=max"))

    field(tab, "Learning rate slider").press("End")
    expect(field(tab, "Learning rate")).to_have_value("10")
    tab.button("Train").click()
    expect(tab.shown("status")).to_contain_text("Training diverged")
    expect(tab.button("Train")).to_be_visible()
    assert not re.search("NaN|Infinity", tab.page.get_by_role("main").inner_text())

    tab.button("Hidden units: more").click()
    expect(field(tab, "Hidden units")).to_have_value("9")
    expect(field(tab, "Seed")).not_to_have_value("1")
    enter(tab, "Hidden units", 33)
    expect(tab.shown("notice")).to_contain_text("from 1 to 32")
    expect(field(tab, "Hidden units")).to_have_value("9")
    enter(tab, "Seed", 42)
    field(tab, "Data").select_option(label="Spirals")
    twin = MixedLesson(seed=42, hidden=9, dataset="spirals")
    assert weights(saved(tab)) == weights(twin)
    assert sorted(tab.drawn("plane", "samples")["x"]) == pytest.approx(sorted(twin.data.X[:, 0]))


def test_space_trains_and_pauses_and_the_arrow_steps_except_while_typing(visit):
    tab = visit("logic?speed=1")
    keys = tab.page.keyboard
    keys.press("ArrowRight")
    assert settled(tab).epoch == 1
    tab.button("Reset").click()  # A button that was clicked must not take Space for itself.
    seed = field(settled(tab), "Seed").input_value()
    keys.press("Space")
    expect(tab.button("Pause")).to_be_visible()
    keys.press("Space")
    expect(tab.button("Train")).to_be_visible()
    expect(field(tab, "Seed")).to_have_value(seed)

    epoch = tab.epoch
    field(tab, "Expression").click()
    for key in ("End", "ArrowRight", "Space"):
        keys.press(key)
    assert settled(tab).epoch == epoch
    expect(tab.button("Train")).to_be_visible()
    expect(field(tab, "Expression")).to_have_value("A ^ B ")


def test_the_theme_recolours_the_pictures_and_is_remembered(visit):
    tab = visit("lab", color_scheme="light")
    light = tab.picture("loss").screenshot()
    tab.button("Light or dark").click()
    assert settled(tab).picture("loss").screenshot() != light
    # Here each row has a colour of its own.
    assert set(tab.drawn("plane", "samples")["line_color"]) == {THEMES["dark"]["card"]}
    tab.page.reload()
    expect(tab.ready().page.locator("html")).to_have_attribute("data-theme", "dark")
