import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from geoapp import RowLesson
from tests.support.gestures import downloaded, open_file, place, saved, selected, settled
from tests.support.lessons import state


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
    settled(tab)


def tab_to(tab, name):
    tab.page.locator(f"[data-card={name}] [data-enlarge]").focus()
    press(tab, "Tab")
    expect(tab.picture(name)).to_be_focused()


@pytest.mark.locked
def test_the_keys_drag_paint_and_tap_and_leave_the_training_alone(visit):
    tab = visit("mixed")
    tab_to(tab, "plane")
    expect(tab.picture("plane")).to_have_role("application")
    expect(tab.page.get_by_text("Shift+arrows drag or paint")).to_be_visible()
    x, y = place(tab, "plane", "probe")
    press(tab, "n")
    expect(tab.page.locator("[data-card=plane] [aria-live]")).to_have_text("x = (−0.8, 1.2)")
    press(tab, "Shift+ArrowRight", "Shift+ArrowRight")
    assert place(tab, "plane", "probe") == pytest.approx((x + 0.33, y), abs=0.05)

    tab.page.locator("#brush-1").press("Enter")
    tab_to(tab, "plane")
    press(tab, "ArrowUp", "ArrowRight", "Enter")
    box = tab.page.locator(".cursor:visible").bounding_box()
    added = saved(tab).paint.added
    assert set(added[:, 2]) == {1}
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert tab.at("plane", *added[:, :2].mean(axis=0)) == pytest.approx(middle, abs=20)

    tab_to(tab, "network")
    press(tab, "n", "Enter")
    expect(selected(tab)).to_contain_text("h₁")
    assert tab.epoch == 0


def test_the_arrows_turn_a_view_that_was_reached_with_tab_but_not_one_that_was_dragged(visit):
    tab = visit("columns")
    before = place(tab, "space", "points", "0")
    tab_to(tab, "space")
    press(tab, "ArrowRight", "ArrowRight")
    assert place(tab, "space", "points", "0") != pytest.approx(before, abs=0.02)
    press(tab, "ArrowLeft", "ArrowLeft")
    assert place(tab, "space", "points", "0") == pytest.approx(before, abs=1e-3)
    assert tab.epoch == 0
    tab.drag("space", (-2, -2), (-1, -1.5))
    press(tab, "ArrowRight")
    expect(tab.shown("epoch")).to_have_text("1")


@pytest.mark.locked
def test_a_saved_picture_has_its_title_legend_and_axis_names_in_either_theme(visit):
    tab = visit("rows")
    card = tab.page.locator("[data-card=best]")

    def pixels():
        file = downloaded(tab, card.locator("[data-save-image]")).path().read_bytes()
        return np.array(Image.open(io.BytesIO(file)).convert("L"), int)

    for scheme, paper in (("dark", 26), ("light", 255)):
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator(".app")).to_have_attribute("data-theme", scheme)
        whole = pixels()
        assert whole[0, 0] == pytest.approx(paper, abs=2)
        assert np.abs(whole[:150] - paper).max() > 150  # The title.
        assert np.abs(whole[-140:] - paper).max() > 100  # The legend.
        assert np.abs(whole[500:1200, 500:1200] - paper).mean() > 10  # The marks.
    card.locator(".axis.x").evaluate("(name) => name.remove()")
    assert (np.abs(pixels() - whole) > 60).sum() > 200


@pytest.mark.locked
def test_nothing_is_painted_in_the_margin_above_a_framed_picture(visit):
    """The last path of one frame must not be stroked again with the next frame's outline."""
    tab = visit("rows?hidden=1")
    upright = RowLesson(hidden=1)
    upright.change(layers=[{"W": [[1, 0]]}, {"W": [[1]]}])
    open_file(tab, state(upright))
    for _ in range(2):
        press(tab, "ArrowRight", "Escape")
    shot = Image.open(io.BytesIO(tab.picture("plane").screenshot()))
    assert len(shot.crop((0, 1, shot.width, 3)).getcolors()) == 1


@pytest.mark.locked
def test_bokeh_still_has_each_private_part_that_a_figure_replaces(visit):
    """A part that Bokeh had renamed would be replaced in vain, and nothing else would fail."""
    replaced = (
        visit("mixed")
        .picture("plane")
        .evaluate(
            """({ figure: { view } }) => {
          const renderer = view.computed_renderer_views.find((each) => each.glyph);
          const owners = [
            [view._range_manager, "update_dataranges"],
            [renderer, "_paint", "_update_masked_indices", "update_position", "needs_clip"],
            [renderer.glyph, "index_data"],
            [view, "_invalidate_layout_if_needed", "repaint", "base_font_size"],
            [[...view.visuals][0], "_get_css_value"],
            [renderer.muted_glyph, "set_data", "set_visuals"],
            [renderer.muted_glyph, "after_visuals", "after_lazy_visuals"],
          ];
          return Object.fromEntries(owners.flatMap(([owner, ...names]) =>
            names.map((name) => [name, name in Object.getPrototypeOf(owner)])));
        }"""
        )
    )
    assert [name for name, is_there in replaced.items() if not is_there] == []
