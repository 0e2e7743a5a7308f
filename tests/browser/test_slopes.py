"""The surface and the gradients, as a student meets them."""

import pytest
from playwright.sync_api import expect


def test_tapping_two_weights_names_the_axes_and_the_ring_sets_both(visit):
    tab = visit("mixed?hidden=2&cards=matrices,surface,editor,bar")
    for part in ("2:0:1", "1:1"):
        tab.page.locator(f"[data-card=matrices] [data-value='{part}']").first.click()
    card = tab.page.locator("[data-card=surface]")
    expect(card.locator(".axis")).to_have_text(["bias of h₂", "h₂ → y₁"])
    expect(tab.shown("surface-range")).to_contain_text("Blue is low")
    before, here = tab.shown("loss").inner_text(), tab.drawn("surface", "here")
    start = here["x"][0], here["y"][0]
    tab.drag("surface", start, (start[0] + 1, start[1] - 1))
    expect(tab.shown("loss")).not_to_have_text(before)
    tab.button("Step").click()
    expect(tab.shown("epoch")).to_have_text("1")
    bias = tab.shown("editor").get_by_label("bias", exact=True).input_value()
    assert float(bias) == pytest.approx(start[0] + 1, abs=0.1)


def test_the_gradient_is_seen_to_fade_and_to_grow(visit):
    tab = visit("lab?hidden=16,16,16,16,16,16,16,16&activation=sigmoid&init=large")
    tab.button("Gradients").click()
    tab.page.get_by_label("Activation").select_option("tanh")
    expect(tab.shown("gradient-verdict")).to_contain_text("It grows on its way back: W₁ gets")
    tab.page.get_by_text("Training", exact=True).click()
    tab.page.get_by_label("Start", exact=True).select_option("zero")
    expect(tab.shown("gradient-verdict")).to_contain_text("No gradient reaches W₁")
    expect(tab.picture("gradients")).to_have_attribute("data-painted", "")
