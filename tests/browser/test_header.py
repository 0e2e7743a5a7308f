"""The header's menus, and the tabs that wait under Cards."""

from playwright.sync_api import expect

from tests.support.gestures import downloaded

PHONE = {"width": 390, "height": 844}
PARTS = {
    "Geometry": ["Matrix", "Columns", "Curves", "Rows", "Mixed"],
    "Learning": ["Descent", "Logic", "Backprop", "Lab", "Depth"],
    "Images": ["Digits", "Autoencoder", "Filters"],
    "Language": ["Letters", "Attention"],
    "Your own": ["Your model"],
}


def test_the_menus_fit_every_screen_and_list_the_lessons_by_part(visit):
    tab = visit("descent")
    groups = tab.menu("Lessons").get_by_role("group")
    expect(groups).to_have_count(len(PARTS))
    for group, (part, titles) in zip(groups.all(), PARTS.items(), strict=True):
        expect(group).to_have_accessible_name(part)
        expect(group.get_by_role("link")).to_have_text(titles)
    for width in (1280, 830, 700, 390, 320):
        tab.page.set_viewport_size({"width": width, "height": 720})
        for name in ("Cards", "Share", "File", "Lessons"):
            expect(tab.menu(name).locator(".sheet")).to_be_in_viewport(ratio=0.99)


def test_a_run_is_saved_by_keyboard_and_space_still_trains_after_a_click(visit):
    tab = visit("matrix")
    keys, file = tab.page.keyboard, tab.page.locator("summary", has_text="File")
    file.press("Enter")
    keys.press("Tab")
    with tab.page.expect_download():
        keys.press("Enter")
    expect(file).to_be_focused()
    expect(tab.page.locator("[data-do=save]:visible")).to_have_count(0)
    downloaded(tab, tab.button("Save"))
    keys.press("Space")
    expect(tab.shown("epoch")).not_to_have_text("0")
    expect(tab.page.locator(".menu[open]")).to_have_count(0)


def test_a_spare_tab_is_opened_under_cards_and_then_stays(visit):
    tab = visit("matrix", viewport=PHONE)
    tabs = tab.page.locator(".strip button:visible")
    expect(tabs).to_have_text(["Weights", "Arithmetic"])
    tab.menu("Cards").get_by_role("button", name="Many runs").click()
    expect(tab.button("Run them all")).to_be_in_viewport()
    tab.button("Weights").click()
    expect(tabs).to_have_text(["Weights", "Arithmetic", "Many runs"])
