from urllib.request import urlopen

import pytest

from tests.engines.window import Window
from tests.support.engines import ENGINES, resize
from tests.support.lessons import LESSONS


@pytest.fixture(scope="session", params=ENGINES)
def driver(request):
    with ENGINES[request.param]() as started:
        resize(started)
        yield started


@pytest.fixture
def window(driver):
    """The test fails on an error that the page did not catch."""
    yield (window := Window(driver))
    errors = window.errors
    driver.get("about:blank")
    assert not errors, errors


@pytest.fixture(scope="session")
def warm_server(server):
    """On a busy machine, a server that is still building its scenes could pass for a lost one."""
    for slug in LESSONS:
        urlopen(f"{server.url}/{slug}").close()
    return server


@pytest.fixture
def visit(window, warm_server):
    """A browser keeps its work from test to test, so no two tests open the same page."""
    return lambda path: window.go(f"{warm_server.url}/{path}")
