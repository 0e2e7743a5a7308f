import pytest
from playwright.sync_api import expect

from tests.support.gestures import tap

LAPTOP = {"width": 1280, "height": 720}


def test_a_stuck_seed_is_told_what_its_units_settled_on(visit):
    tab = visit("logic?hidden=2&seed=3&speed=max")
    tab.train_past(3000)
    expect(tab.shown("diagnosis")).to_contain_text("h₂ settled on “A && !B”")
    tab.button("Start again with 4 units").click()
    expect(tab.shown("diagnosis")).to_be_hidden()
    tab.button("Train").click()
    expect(tab.shown("status")).to_contain_text("Solved")


@pytest.mark.parametrize(
    "address",
    [
        "logic?hidden=&expression=A^B^C^D^E^F^G^H",
        "lab?dataset=spiral&activation=linear&init=zero&batch_size=30&frozen=1&off=1.1",
    ],
)
def test_the_longest_sentences_fit_a_laptop_s_screen(visit, address):
    tab = visit(address, viewport=LAPTOP)
    expect(tab.page.locator(".diagnosis")).to_be_in_viewport(ratio=1)
    for picture in tab.page.locator("[data-picture]:visible").all():
        expect(picture).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_editor_leaves_the_diagnosis_in_sight(visit):
    tab = visit("logic?hidden=", viewport={"width": 390, "height": 844})
    expect(tab.shown("diagnosis")).to_contain_text("(0,1) + (1,0) add up to")  # With no training.
    tap(tab, "network", "neurons", "1:0")
    sheets = [tab.page.locator(each) for each in (".remarks", "[data-card=editor]")]
    for sheet in sheets:
        expect(sheet).to_be_in_viewport(ratio=1)
    above, below = (sheet.bounding_box() for sheet in sheets)
    assert above["y"] + above["height"] <= below["y"]
