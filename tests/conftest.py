import compileall
import gc
import os

# Before numpy loads, here and in every command: idle threads would spin on the other test's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # PyTorch's.

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.support import chromium
from tests.support.servers import HASTY, ROOT, geoapp_server
from tests.support.tabs import Tab
from tests.support.visitors import Clock

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Where Python may not keep bytecode, each command in a test would compile the package anew."""
    compileall.compile_dir(ROOT / "geoapp", quiet=2)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Put the slow files first, so that the workers end together.

    The very first builds the site, so that no other worker has to wait for it.
    """
    users = {
        name: {item.path for item in items if name in item.fixturenames}
        for name in ("built", "browser")
    }
    items.sort(key=lambda item: [item.path not in files for files in users.values()])


def pytest_collection_finish():
    """Spares every later collection of garbage a walk through the libraries."""
    gc.freeze()


@pytest.fixture
def clock(monkeypatch, caplog):
    """Drives pages that have no browser. The test fails if a page logged a fault."""
    clock = Clock()
    monkeypatch.setattr("geoapp.hosts.panel_page.add_periodic_callback", clock.add)
    monkeypatch.setattr("geoapp.live.ticker.Ticker._drawing", 0.0)
    monkeypatch.setattr("geoapp.live.ticker.Ticker._busy", set())
    for module in (
        "geoapp.live.ticker",
        "geoapp.model.lesson",
        "geoapp.model.training",
        "geoapp.nn.descent",
    ):
        monkeypatch.setattr(f"{module}.perf_counter", clock.read)
    for module in ("geoapp.shell.work.autosave", "geoapp.analysis.watch"):
        monkeypatch.setattr(f"{module}.monotonic", clock.read)
    yield clock
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch_for_tests(playwright.chromium)


@pytest.fixture(scope="session")
def server():
    with geoapp_server(program=HASTY) as started:
        yield started
        assert "Traceback" not in started.log.read_text(), started.log.read_text()


@pytest.fixture
def new_tab(browser):
    """Opens tabs. The test fails if one logged an error or asked another origin for anything."""
    tabs = []

    def open_tab(context=None, **options):
        options.setdefault("viewport", {"width": 1440, "height": 900})
        tabs.append(Tab((context or browser.new_context(**options)).new_page()))
        return tabs[-1]

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.faults]
    for tab in tabs:
        tab.page.context.close()
    assert not faults


@pytest.fixture
def visit(new_tab, server):
    return lambda path, **options: new_tab(**options).go(f"{server.url}/{path}")
