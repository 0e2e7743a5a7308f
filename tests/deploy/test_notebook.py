"""The example notebook, in a real JupyterLab."""

import base64
import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from bokeh.document import Document
from playwright.sync_api import expect

from geoapp import LogicLesson
from geoapp.hosts.panel_page import PanelPage
from geoapp.model.storage.loading import read_run
from geoapp.shell.host import Host
from tests.support.servers import ROOT, free_port, running, wait_until
from tests.support.visitors import Visitor, unpack

EXAMPLES = ROOT / "examples"
FOLDERS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
UNTIL_STOPPED = """
import os, time
while not os.path.exists("stop"):
    train_one_epoch(), lesson.record(model), time.sleep(0.1)
os.remove("stop")
"""


class Notebook:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.cells = self.page.locator(".jp-CodeCell")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible(timeout=60_000)

    def prompt(self, index):
        return self.cells.nth(index).locator(".jp-InputPrompt")

    def start(self, index, code=None):
        """Start a code cell, as it is or with other code."""
        editor = self.cells.nth(index).get_by_role("textbox").first
        editor.click()
        if code:
            editor.fill(code)
        editor.press("Control+Enter")

    def start_all(self):
        self.page.get_by_role("menuitem", name="Run", exact=True).click()
        self.page.locator(".lm-Menu [data-command='runmenu:run-all']").click()

    def run(self, index, code=None):
        prompt, cell = self.prompt(index), self.cells.nth(index)
        before = prompt.inner_text()
        self.start(index, code)
        wait_until(lambda: prompt.inner_text() not in (before, "[*]:", "[ ]:"), "the cell")
        expect(cell.locator("[data-mime-type$=stderr]")).to_have_count(0)


@contextmanager
def jupyterlab(new_tab, path):
    port, token, folder = free_port(), os.urandom(16).hex(), path.parent
    variables = {name: str(folder / f".{name}") for name in FOLDERS}
    variables |= {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"]
    with running([*command, *OFFLINE], port, cwd=folder, env=os.environ | variables) as server:
        tab = new_tab(viewport={"width": 1600, "height": 2400})
        yield Notebook(tab.go(f"{server.url}/lab/tree/{path.name}?token={token}", lesson=False))
        tab.page.close()
        # On a busy machine, JupyterLab warns that its own plugins were slow to start.
        tab.faults[:] = [fault for fault in tab.faults if "ms to activate" not in fault]


@pytest.fixture
def notebook(new_tab, tmp_path):
    (path := tmp_path / "lesson.ipynb").write_bytes((EXAMPLES / path.name).read_bytes())
    with jupyterlab(new_tab, path) as opened:
        yield opened


@pytest.mark.parametrize("name", ["lesson.ipynb", "model.ipynb"])
def test_the_examples_have_no_outputs(name):
    cells = json.loads((EXAMPLES / name).read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)


def test_the_pictures_of_a_recorded_model_move_while_its_cell_runs(new_tab, tmp_path):
    pytest.importorskip("torch")
    example = json.loads((EXAMPLES / "model.ipynb").read_bytes())
    example["cells"].append(example["cells"][-1] | {"id": "last", "source": UNTIL_STOPPED})
    (path := tmp_path / "model.ipynb").write_text(json.dumps(example))

    def moves_until_stopped(cell, past):
        wait_until(lambda: int(tab.shown("epoch").inner_text() or 0) > past, "a later epoch")
        before = tab.ready().drawn("network", "values")
        wait_until(lambda: tab.drawn("network", "values") != before, "the picture to move")
        expect(notebook.prompt(cell)).to_have_text("[*]:")
        (tmp_path / "stop").touch()
        expect(notebook.prompt(cell)).not_to_have_text("[*]:")

    with jupyterlab(new_tab, path) as notebook:
        tab = notebook.tab
        notebook.start_all()  # The kernel hears nothing from the page until the last cell ends.
        moves_until_stopped(3, past=200)
        assert read_run((tmp_path / "mine.json").read_bytes()).progress.epoch == 200

        last = tab.epoch
        tab.picture("loss").scroll_into_view_if_needed()
        tab.drag("loss", (100, 0.1), (64, 0.1))
        expect(tab.shown("epoch")).to_have_text("64")
        notebook.start(3)  # By itself, with the page from an earlier cell.
        moves_until_stopped(3, past=last + 5)

        notebook.start(
            1, f"lesson = geoapp.from_model(model, X, y)\ngeoapp.show(lesson){UNTIL_STOPPED}"
        )
        expect(notebook.prompt(1)).to_have_text("[*]:")
        moves_until_stopped(1, past=0)
        expect(tab.page.locator("[data-mime-type$=stderr]")).to_have_count(0)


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
