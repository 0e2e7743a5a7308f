"""The tutorial's lesson in a real browser, on every host."""

import csv
import math
import os
import sys

import pytest
from playwright.sync_api import expect

from tests.support.folders import NAME, copy_example, geoapp
from tests.support.gestures import downloaded, field, place, rows, settled, step, tap
from tests.support.sample_questions import QUIZ, SECRETS
from tests.support.servers import free_port, geoapp_server, running
from tests.support.sites import SiteTab, export_site, hosting, read_bundle

APPS = {
    NAME: f"from geoapp.hosts.server import serve_lesson\nserve_lesson({NAME!r})",
    "shown": "import geoapp\nfrom geoapp.model.folders import lesson_named\n"
    f"geoapp.show(lesson_named({NAME!r})(students=20)).servable()",
}


@pytest.fixture(scope="module")
def served(folder):
    with geoapp_server("--lessons", str(folder), "--workers", "2") as server:
        yield server.url
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


def fit(tab, midpoint=5, w=0.8):
    """Drag both handles, and see that the curve follows."""
    later = 1 / (1 + math.exp(-w))
    tab.drag("fit", place(tab, "fit", "middle"), (midpoint, 0.5))
    tab.drag("fit", place(tab, "fit", "later"), (midpoint + 1, later))
    assert place(tab, "fit", "later") == pytest.approx((midpoint + 1, later), abs=0.02)
    curve = tab.drawn("fit", "curve")
    for x, y in zip(curve["xs"][0], curve["ys"][0], strict=True):
        assert y == pytest.approx(1 / (1 + math.exp(w * (midpoint - x))), abs=0.02)


def test_it_is_in_the_gallery_and_a_drag_is_kept_and_undone(new_tab, served):
    tab = new_tab().go(served, lesson=False)
    tab.page.get_by_role("link", name="One unit, one curve").click()
    expect(tab.ready().page.get_by_role("heading", name="From hours to a chance")).to_be_attached()
    start = place(tab, "fit", "middle")
    fit(tab, 7, 2)
    tab.button("Undo").click()
    assert place(tab, "fit", "middle") == pytest.approx((7, 0.5), abs=0.02)
    tab.button("Undo").click()
    assert place(tab, "fit", "middle") == start
    fit(tab, 3, -1)
    step(tab, 2)
    before = place(tab, "fit", "later")
    tab.page.reload()
    expect(tab.ready().shown("epoch")).to_have_text("2")
    assert place(tab, "fit", "later") == before


def test_every_usual_card_works(new_tab, served):
    tab = new_tab().go(f"{served}/{NAME}?students=25")
    assert len(rows(tab, "fit", "students")) == 25
    tap(tab, "network", "edges")
    expect(tab.shown("editor")).to_contain_text("x₁ → y₁")
    tab.train_past(3)
    for name in ("arithmetic", "matrices", "hidden_space"):
        tab.page.locator(f"#tab-{name}").click()
        expect(tab.page.locator(f".tab.{name}")).to_be_visible()
    assert len(rows(tab, "hidden_space", "samples")) == 25
    tab.button("Many runs").click()
    field(tab, "Seeds").fill("3")
    tab.button("Run them all").click()
    expect(tab.shown("survey")).to_have_text("3 of 3 solved (the loss is at its lowest).")
    tab.button("Compare").click()
    tab.page.locator("[data-do=pin]").click()
    expect(tab.picture("compare")).to_be_visible()
    tab.button("Code").click()
    script = downloaded(tab, tab.page.locator("[data-do=code][data-value=numpy]"))
    assert "def predict" in script.path().read_text(encoding="utf-8")


def test_its_exercise_is_done_by_dragging_and_is_marked(new_tab, served, folder, tmp_path):
    tab = new_tab().go(served, lesson=False)
    tab.page.get_by_role("link", name="Fit the curve by hand").click()
    expect(tab.ready().shown("passed")).to_be_hidden()
    fit(tab)
    expect(tab.shown("passed")).to_be_visible()
    field(tab, "Your name").fill("Student 1")
    downloaded(tab, tab.button("Hand in")).save_as(work := tmp_path / "work.json")
    geoapp("grade", "fit-by-hand", work, "-o", tmp_path / "marks.csv", "--lessons", folder)
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["student"], row["passed"]) == ("Student 1", "true")


def test_its_snapshot_replays_from_disk(new_tab, folder, tmp_path):
    result = geoapp("export", "snapshot", NAME, "--lessons", folder, "-o", tmp_path / "page.html")
    assert result.returncode == 0, result.stderr
    tab = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
    assert tab.epoch == 500
    assert tab.drawn("fit", "middle")["x"] == pytest.approx([4.95], abs=0.01)
    tab.page.get_by_label("Time").fill("0")
    expect(tab.shown("epoch")).to_have_text("0")
    assert tab.drawn("fit", "middle")["x"][0] < 3


def test_panel_serves_its_page_and_shows_it_in_an_app(new_tab, folder, tmp_path):
    for name, source in APPS.items():
        (tmp_path / f"{name}.py").write_text(source)
    port, apps = free_port(), map(str, tmp_path.glob("*.py"))
    command = [sys.executable, "-m", "panel", "serve", "--address=localhost", f"--port={port}"]
    env = os.environ | {"GEOAPP_LESSONS": str(folder), "PYTHONPATH": "."}
    with running([*command, *apps], port, env=env) as server:
        for name, students in ((NAME, 40), ("shown", 20)):
            tab = new_tab().go(f"{server.url}/{name}")
            assert len(rows(tab, "fit", "students")) == students
            fit(tab)
            tab.page.close()


def test_the_browser_edition_runs_it_and_exports_it(browser, new_tab, tmp_path):
    week = copy_example(tmp_path / "lessons") / NAME / "week1"
    week.mkdir()
    for name in ("quiz.toml", "solutions.txt"):
        (week / name).write_text(QUIZ)
    result = export_site(tmp_path / "site", "--lessons", tmp_path / "lessons", "--exercises", week)
    assert result.returncode == 0, result.stderr
    published = b"".join(read_bundle(tmp_path / "site", "geoapp").values())
    assert b"One step by hand" in published
    assert [secret for secret in SECRETS if secret.encode() in published] == []
    with hosting(tmp_path / "site") as host, browser.new_context() as context:
        tab = SiteTab(context.new_page()).go(host.url, lesson=False)
        expect(tab.page.get_by_role("link", name="Fit the curve by hand")).to_be_visible()
        fit(tab.switch(NAME))
        step(tab, 3)
        downloaded(tab, settled(tab).button("Export")).save_as(tmp_path / "page.html")
        replay = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
        assert replay.epoch == 3
        assert replay.drawn("fit", "curve") == tab.drawn("fit", "curve")
        assert not tab.faults
