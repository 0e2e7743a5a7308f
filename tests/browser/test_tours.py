import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.gestures import downloaded, enter, field, lit, open_menu, settled, tap
from tests.support.sample_tour import SAMPLE, sample_tour
from tests.support.servers import GEOAPP, ROOT, geoapp_server
from tests.support.tours import expect_goals, next_step, on_step, predict

PHONE = {"width": 390, "height": 760}
LAPTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sample_tour(folder := tmp_path_factory.mktemp("course"))
    return folder


@pytest.fixture(scope="module")
def course(folder):
    with geoapp_server("--exercises", str(folder)) as started:
        yield started


@pytest.fixture
def start(new_tab, course):
    def open_tour(more="", **options):
        tab = new_tab(**{"viewport": LAPTOP} | options)
        return tab.go(f"{course.url}/rows?exercise=fence{more}")

    return open_tour


def words(tab):
    return tab.page.locator(".tour .words")


def cards(tab):
    shown = tab.page.locator(".card[data-card]:visible")
    return sorted(shown.evaluate_all("(cards) => cards.map((card) => card.dataset.card)"))


def test_a_student_walks_a_tour_goes_back_reloads_and_ends_on_the_full_page(start):
    tab = start()
    assert cards(tab) == ["editor", "plane"]
    expect_goals(tab, met=False)
    enter(tab, "bias", 1.25)
    expect_goals(tab)
    expect(words(tab)).to_contain_text("bias 1.25")
    tab.page.keyboard.press("PageDown")
    assert cards(on_step(tab, 2)) == ["network", "plane"]
    expect(tab.button("Reset")).to_be_hidden()
    next_step(tab)
    expect(tab.page.locator(".tour .field")).to_contain_text("Hidden units")
    expect(tab.shown("explanation")).to_be_hidden()
    expect(predict(tab, "No")).to_contain_text("Not quite.")
    expect(words(tab)).to_contain_text("epoch 120")
    tab.page.reload()
    expect(on_step(tab, 3).shown("explanation")).to_contain_text("Not quite.")
    for number in (2, 1):
        tab.page.keyboard.press("PageUp")
        on_step(tab, number)
    expect(field(tab, "bias")).to_have_value("1.25")
    assert tab.page.url.endswith("?exercise=fence&step=1")
    tab.button("Go to 4 of 4").click()
    next_step(on_step(tab, 4))
    expect(tab.shown("epoch")).to_have_text("120")
    expect(field(tab, "Density")).to_be_enabled()
    expect(tab.page.locator(".settings")).to_contain_text("Hidden units")


def test_a_word_lights_what_it_points_at(start):
    tab = start("&step=1")
    tab.page.keyboard.press("Escape")
    plane = settled(tab).picture("plane")
    plain = plane.screenshot()
    for word, reach in (("The unit", "hover"), ("points", "hover"), ("w", "focus")):
        pointer = words(tab).get_by_text(word, exact=True)
        getattr(pointer, reach)()
        assert settled(tab).picture("plane").screenshot() != plain, word
        pointer.blur()
        tab.page.mouse.move(5, 700)
        assert settled(tab).picture("plane").screenshot() == plain, word
    assert not lit(tab)
    expect(words(tab).get_by_text("w", exact=True)).to_have_css("border-bottom-style", "dashed")


def test_cards_glide_unless_the_user_prefers_reduced_motion(start):
    tab = start(reduced_motion="reduce")
    tab.page.evaluate("""() => {
      const { animate } = Element.prototype;
      window.glided = [];
      Element.prototype.animate = function (...given) {
        glided.push(this.dataset.card);
        return animate.apply(this, given);
      };
    }""")
    next_step(tab)
    assert not tab.page.evaluate("glided")
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.page.keyboard.press("PageUp")
    assert "plane" in on_step(tab, 1).page.evaluate("glided")


def test_on_a_phone_the_picture_the_text_and_next_are_on_screen_together(start):
    tab = start(viewport=PHONE)
    for part in (tab.picture("plane"), words(tab), tab.button("Next")):
        expect(part).to_be_in_viewport(ratio=1)
    assert tab.page.evaluate("document.documentElement.scrollHeight") == 760


@pytest.mark.parametrize(
    ("slug", "step", "picture"),
    [("matrix", 3, "before"), ("descent", 1, "model"), ("lab", 5, "network"), ("rows", 9, "loss")],
)
def test_on_a_phone_what_a_step_asks_for_is_in_view(visit, slug, step, picture):
    tab = on_step(visit(f"{slug}?exercise={slug}-tour&step={step}", viewport=PHONE), step)
    expect(tab.picture(picture)).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_coloured_word_brings_its_picture(visit):
    tab = visit("columns?exercise=columns-tour", viewport=PHONE, has_touch=True)
    expect(tab.picture("space")).to_be_in_viewport(ratio=1)
    for word, picture in (("their shadows", "plane"), ("two clouds", "space")):
        words(tab).get_by_text(word).tap()
        expect(tab.picture(picture)).to_be_in_viewport(ratio=1)


def test_a_tap_on_an_edge_opens_the_editor_at_a_step_that_lists_none(start):
    tab = start("&step=2")
    for _ in ("at first", "after closing it"):
        expect(tab.page.locator("[data-card=editor]")).to_be_hidden()
        tap(tab, "network", "edges", "1:0:0")
        expect(tab.page.locator("[data-card=editor] input[type=range]")).to_be_in_viewport()
        tab.button("Close the editor").click()


def test_the_focus_stays_in_the_step(start):
    tab = start()
    enter(tab, "bias", 1.25)
    tab.button("Redo step").press("Enter")
    expect(tab.page.get_by_role("heading", name="One line")).to_be_focused()
    for number in (2, 3):
        tab.page.keyboard.press("PageDown")
        expect(words(on_step(tab, number))).to_be_focused()
    tab.page.keyboard.press("Tab")
    expect(tab.button("No")).to_be_focused()
    tab.button("Next").press("Enter")
    expect(on_step(tab, 4).page.get_by_role("button", name="Next")).to_be_focused()


def present(tab):
    """From step 2 of the sample, with nothing but F and a clicker."""
    tab.page.keyboard.press("f")
    tab.page.keyboard.press("PageDown")
    expect(on_step(tab, 3).page.get_by_text("Will more training help?")).to_be_in_viewport()
    assert cards(tab) == ["plane"]
    tab.page.keyboard.press("PageDown")
    expect(tab.page.get_by_text("Watch what happens")).to_be_visible()
    expect(tab.shown("explanation")).to_be_hidden()
    expect(tab.shown("explanation")).to_be_in_viewport()
    expect(words(tab)).to_contain_text("epoch 120")
    tab.page.keyboard.press("PageDown")
    assert cards(on_step(tab, 4)) == ["loss"]


def test_a_clicker_shows_each_question_and_then_its_result_on_an_enlarged_card(start):
    present(start("&step=2"))


def test_the_gallery_leads_into_the_first_tour_and_on_to_the_next(new_tab, server):
    tab = new_tab(viewport=LAPTOP).go(server.url, lesson=False)
    expect(tab.page.get_by_role("link", name="Start the course")).to_be_in_viewport()
    tab.page.get_by_role("link", name="Start the course").click()
    next_step(on_step(tab, 1))
    tab.page.wait_for_function("history.state?.work")
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.locator("[data-tour=matrix-tour]")).to_contain_text("Step 2 of")
    tab.page.get_by_role("link", name="Go on").click()
    on_step(tab, 2).page.locator(".marks button").last.click()
    expect(tab.page.get_by_role("button", name="Next: the full page")).to_be_visible()
    next_step(tab).page.get_by_role("link", name="Next tour").click()
    assert "exercise=columns-tour" in on_step(tab, 1).page.url
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.locator("[data-course]")).to_have_text("1 of 15 tours done")


def test_the_last_tour_leads_on_to_the_page_for_your_own_model(new_tab, server):
    tab = new_tab(viewport=LAPTOP).go(f"{server.url}/attention?exercise=attention-tour&step=end")
    onward = tab.page.get_by_role("complementary", name="Tour")
    expect(onward.get_by_role("link", name="On to the exercises")).to_be_in_viewport()
    onward.get_by_role("link", name="Your model").click()
    expect(tab.page).to_have_url(re.compile(r"/model\b"))


def test_a_full_page_has_a_way_into_its_tour_and_its_text(visit):
    tab = visit("rows", viewport=LAPTOP)
    tab.button("Read the text").click()
    expect(tab.page.locator(".prose h2").first).to_be_in_viewport()
    tab.page.get_by_role("link", name="Take the tour").click()
    on_step(tab, 1)


def test_an_instructor_adds_steps_serves_the_file_and_mends_a_mistake(new_tab, course, folder):
    tab = new_tab().go(f"{course.url}/logic")
    for number, card in enumerate(("Network", "Code"), start=1):
        tab.button("Step").click()
        open_menu(tab, "Cards")
        tab.page.locator(".picker").get_by_label(card).check()
        tab.page.get_by_placeholder("What the step says").fill(f"Look at the {card}.")
        tab.button("Add as a step").click()
        expect(tab.page.get_by_text(f"Your tour has {number} step")).to_be_visible()
    downloaded(tab, tab.button("Download the tour")).save_as(file := folder / "mine.toml")
    tab.go(f"{course.url}/logic?exercise=mine&step=2")
    expect(words(tab)).to_have_text("Look at the Code.")
    expect(tab.shown("epoch")).to_have_text("2")
    assert cards(tab) == ["code", "network", "plane"]
    file.write_text(file.read_text().replace('"code"', '"cod"'))
    tab.page.reload()
    expect(tab.shown("notice")).to_contain_text("mine.toml: [[steps]] number 2: cards: There is no")
    expect(words(tab)).to_have_text("Look at the Code.")


def test_an_exported_tour_steps_predicts_and_replays_with_no_server(new_tab, tmp_path):
    (tmp_path / "fence.toml").write_text(SAMPLE)
    file, source = tmp_path / "tour.html", tmp_path / "fence.toml"
    subprocess.run(
        [*GEOAPP, "export", "snapshot", "--from", source, "-o", file], cwd=ROOT, check=True
    )
    tab = new_tab(viewport=LAPTOP, offline=True).go(file.as_uri())
    expect_goals(tab, met=False)
    tab.button("Show me").click()
    expect_goals(tab)
    expect(words(next_step(tab))).to_contain_text("epoch 0")
    tab.button("Play").click()
    expect(words(tab)).not_to_contain_text("epoch 0")
    next_step(tab).button("Yes").click()
    expect(tab.shown("explanation")).to_contain_text("Right.")
    expect(words(tab)).to_contain_text("epoch 120")
    assert cards(next_step(tab)) == ["loss"]
    tab.page.keyboard.press("PageUp")
    expect(on_step(tab, 3).shown("explanation")).to_contain_text("Right.")
    assert len(cards(next_step(next_step(tab)))) > 4
    tab.page.reload()
    present(next_step(tab.ready()))
