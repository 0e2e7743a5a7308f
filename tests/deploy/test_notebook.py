"""The example notebook, in a real JupyterLab."""

import base64
import json
import os
import shutil
import subprocess
import sys

import pytest
from bokeh.document import Document
from playwright.sync_api import expect

from geoapp import LogicLesson
from geoapp.hosts.panel_page import PanelPage
from geoapp.model.storage.loading import read_run
from geoapp.shell.host import Host
from tests.support.servers import ROOT, free_port, running, wait_until
from tests.support.visitors import Visitor, unpack

EXAMPLE = ROOT / "examples/lesson.ipynb"
FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


class Notebook:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.cells = self.page.locator(".jp-CodeCell")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible(timeout=60_000)

    def run(self, index, code=None):
        """Run a code cell, as it is or with other code."""
        cell = self.cells.nth(index)
        prompt, editor = cell.locator(".jp-InputPrompt"), cell.get_by_role("textbox").first
        before = prompt.inner_text()
        editor.click()
        if code:
            editor.fill(code)
        editor.press("Control+Enter")
        wait_until(lambda: prompt.inner_text() not in (before, "[*]:", "[ ]:"), "the cell")
        expect(cell.locator("[data-mime-type$=stderr]")).to_have_count(0)


@pytest.fixture
def notebook(new_tab, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    port, token = free_port(), os.urandom(16).hex()
    variables = {name: str(tmp_path / f".{name}") for name in FOLDERS} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    with running([*command, *OFFLINE], port, cwd=tmp_path, env=os.environ | variables) as server:
        tab = new_tab(viewport={"width": 1600, "height": 2400})
        yield Notebook(tab.go(f"{server.url}/lab/tree/{EXAMPLE.name}?token={token}", lesson=False))
        tab.page.close()
        # On a busy machine, JupyterLab warns that its own plugins were slow to start.
        tab.faults[:] = [fault for fault in tab.faults if "ms to activate" not in fault]


def test_the_example_has_no_outputs():
    assert not any(cell.get("outputs") for cell in json.loads(EXAMPLE.read_bytes())["cells"])


@pytest.mark.locked
def test_the_example_trains_and_follows_its_cells(notebook):
    tab = notebook.tab
    notebook.run(0)
    tab.ready().train_past(5)
    before = tab.drawn("network", "values")

    notebook.run(1)  # Five hidden units fewer.
    expect(tab.shown("epoch")).to_have_text("0")
    after = tab.drawn("network", "values")
    assert len(before["x"]) - len(after["x"]) == 5

    notebook.run(2)
    expect(tab.shown("epoch")).to_have_text("200")
    assert tab.drawn("network", "values") != after
    with tab.page.expect_download() as download:
        tab.button("Save").click()
    assert read_run(download.value.path().read_bytes()).progress.epoch == 200


def test_a_long_table_arrives_and_a_lesson_shown_twice_is_one_lesson(notebook):
    """The table is too long for one of Jupyter's messages."""
    rows = (f"{k % 7},{k % 11},{'ab'[k % 2]},{k:x>8000}" for k in range(1100))
    table = "\n".join(["x,y,kind,remark", *rows]).encode()
    assert len(base64.b64encode(table)) > 10 * 2**20
    tab = notebook.tab
    notebook.run(0, "import geoapp; geoapp.show(geoapp.LabLesson())")
    tab.ready().page.locator("input[name=table]").set_input_files(
        {"name": "long.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(tab.shown("statement")).to_contain_text("880 rows for training", timeout=120_000)

    notebook.run(0, "import geoapp; lesson = geoapp.LogicLesson(); geoapp.show(lesson)")
    notebook.run(1, "geoapp.show(lesson)")
    expect(tab.shown("epoch")).to_have_text(["0", "0"])
    tab.button("Step").first.click()
    tab.button("Step").last.click()
    expect(tab.shown("epoch")).to_have_text(["2", "2"])

    # To JupyterLab, each of these letters is a command: a and b add cells.
    fields = tab.page.get_by_role("textbox", name="Expression")
    fields.first.clear()
    fields.first.press_sequentially("a and b")
    fields.first.press("Enter")
    expect(fields.last).to_have_value("a and b")
    expect(notebook.cells).to_have_count(3)


@pytest.mark.parametrize(
    "host", ["os.environ['VSCODE_PID'] = '1'", "sys.modules['google.colab'] = os"]
)
def test_vs_code_and_colab_are_told_what_to_install(host):
    """The words are Panel's. The manual must name the same package."""
    setup = f"import os, sys, IPython, geoapp; {host}; sys.modules['jupyter_bokeh'] = None"
    cell = f"{setup}; shown = geoapp.show(geoapp.LogicLesson())"
    command = [sys.executable, "-m", "IPython", "--HistoryManager.enabled=False", "-c", cell]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "pip install jupyter_bokeh" in done.stdout + done.stderr
    assert "pip install jupyter_bokeh" in (ROOT / "docs/panel.md").read_text("utf-8")


@pytest.mark.locked
def test_frames_follow_a_model_that_jupyter_bokeh_has_moved_to_its_own_document():
    page, widgets_own, frames = PanelPage(LogicLesson(), Host()), Document(), []
    widgets_own.add_root(page.component.get_root(Document()))
    widgets_own.on_change(lambda event: frames.append(unpack(event.msg_data.data)))
    page.receive('{"do": "hello"}')
    assert [frame["epoch"] for frame in frames if "epoch" in frame] == [0]


def test_a_lesson_shown_twice_trains_no_faster(clock):
    lesson = LogicLesson(speed=30)
    first, _ = Visitor(lesson), Visitor(lesson)
    first.do("toggle")
    clock.tick(64)  # Two seconds.
    assert lesson.epoch == pytest.approx(60, abs=1)
