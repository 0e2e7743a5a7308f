"""A run can be taken out and put back, and its frames replay with no server."""

import pytest
from playwright.sync_api import expect

from tests.support.lessons import LESSONS


@pytest.mark.parametrize("slug", LESSONS)
def test_a_trained_run_survives_a_reload_and_replays_from_disk(slug, visit, new_tab, tmp_path):
    tab = visit(slug)
    start = tab.shown("loss").inner_text()
    tab.train_past(20)
    epoch, loss = str(tab.epoch), tab.shown("loss").inner_text()
    assert loss != start

    tab.page.reload()
    expect(tab.ready().shown("epoch")).to_have_text(epoch)
    expect(tab.shown("loss")).to_have_text(loss)

    with tab.page.expect_download() as download:
        tab.button("Export").click()
    download.value.save_as(tmp_path / "page.html")
    saved = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
    expect(saved.shown("loss")).to_have_text(loss)
    mark = ("plane", "heat") if slug == "lab" else ("network", "values")
    assert saved.drawn(*mark) == tab.drawn(*mark)
