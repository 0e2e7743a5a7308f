"""A model from PyTorch, saved in Python and then used on its page."""

import numpy as np
import pytest
from playwright.sync_api import expect

import geoapp
from geoapp.model.reports import score_text
from tests.support.gestures import (
    downloaded,
    enter,
    field,
    kept_epoch,
    open_file,
    rows,
    selected,
    settled,
    tap,
)
from tests.support.handwriting import WRITTEN, draw, on_pad
from tests.support.servers import wait_until
from tests.support.tour_readings import spot_of_pixel

torch = pytest.importorskip("torch")
nn = torch.nn

from tests.support.own_models import handwriting, perceptron, recorded  # noqa: E402

LAPTOP = {"width": 1280, "height": 720}


def saved_model(tab):
    return geoapp.open_lesson(downloaded(tab, tab.button("Save")).path())


def test_a_model_opened_on_another_page_is_rewound_edited_and_kept(visit, new_tab, tmp_path):
    model, X = perceptron(2, 20, 2), torch.randn(200, 2)
    lesson = recorded(model, X, (X.prod(dim=1) > 0).long(), epochs=5)
    tab = visit("rows", viewport=LAPTOP)
    open_file(tab, lesson.as_file())
    expect(tab.shown("statement")).to_contain_text("102 weights in 2 layers")
    assert len(rows(tab.ready(), "plane", "samples")) == 180

    tab.page.keyboard.press("ArrowLeft")
    expect(tab.shown("epoch")).to_have_text("4")
    expect(tab.shown("loss")).to_have_text(score_text("loss", lesson.curve[4, 1]))
    tab.drag("loss", (4, 0.5), (5, 0.5))
    expect(tab.shown("epoch")).to_have_text("5")

    boundary = tab.drawn("plane", "boundary")
    tab.page.mouse.click(*spot_of_pixel(tab, "layers", "column1", 0, 0, 1))
    expect(selected(tab)).to_have_text("Unit h₂")
    enter(tab, "bias", 3)
    assert str(tab.drawn("plane", "boundary")) != str(boundary)
    tab.button("Undo").click()
    assert str(settled(tab).drawn("plane", "boundary")) == str(boundary)
    enter(tab, "bias", 2)
    wait_until(lambda: kept_epoch(tab) == 5, "the work to be kept")

    tab.page.reload()
    kept = saved_model(tab.ready())
    assert (kept.layers[0].b[1], len(kept.timeline.runs)) == (2, 6)

    downloaded(tab, tab.button("Export")).save_as(tmp_path / "page.html")
    replay = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
    field(replay, "Time").press("Home")
    expect(replay.shown("loss")).to_have_text(score_text("loss", lesson.curve[0, 1]))


def test_a_convolutional_model_reads_the_pad_and_a_kernel_is_edited(visit):
    torch.manual_seed(0)
    layers = nn.Conv2d(1, 12, 5), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten(), nn.Linear(432, 10)
    X, y = handwriting(2000)
    lesson = recorded(nn.Sequential(*layers), (X.reshape(-1, 1, 28, 28) - 0.1307) / 0.3081, y, 2)
    tab = visit("model", viewport=LAPTOP)
    expect(tab.shown("statement")).to_contain_text("geoapp.from_model(model, X, y)")
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Open your model").click()
    chooser.value.set_files({"name": "mine.json", "mimeType": "", "buffer": lesson.as_file()})
    expect(tab.page.get_by_text("28 × 28, paper −0.424, ink 2.82.")).to_be_visible()

    for digit, strokes in WRITTEN[4], WRITTEN[9]:
        tab.ready().button("Clear").click()
        draw(tab, on_pad(strokes))
        assert rows(tab, "pad", "verdict")[0]["text"] == str(digit)

    field(tab, "Rows on show").select_option(label="Layer 1, filters 9–12")
    expect(tab.page.get_by_role("heading", name="Layer 1: filters 9 to 12 of 12")).to_be_visible()
    tab.page.mouse.click(*spot_of_pixel(tab, "plane", "rows", 1, 2, 3))
    enter(tab, "W₁[10, 14]", 5)
    changed = saved_model(tab).layers[0].W != lesson.layers[0].W
    assert np.argwhere(changed).tolist() == [[9, 2 * 5 + 3]]


def test_a_tables_dead_units_are_shown_and_a_point_is_followed(visit):
    model, X = perceptron(5, 20, 3), torch.randn(60, 5)
    model[0].bias.data[4:] = -50
    tab = visit("model", viewport=LAPTOP)
    open_file(tab, geoapp.from_model(model, X, torch.arange(60) % 3).as_file())
    expect(tab.shown("diagnosis")).to_contain_text("16 of the 20 units in layer 1 are dead")
    tab.button("Show one").click()
    expect(selected(tab)).to_have_text("Unit h₅")
    tap(tab, "plane", "each_point", "7")
    said = [row["text"] for row in rows(tab, "layers", "names")][5:]
    assert said == [f"{k}: {p:.2f}" for k, p in enumerate(model(X[7]).softmax(0))]
