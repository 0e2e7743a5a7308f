"""The image, built and run. `make test-container` runs these, and `make test` does not."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.deploy import engines
from tests.deploy.helpers import announced, opens_a_session, train_from_the_gallery
from tests.support.servers import free_port, running

pytestmark = pytest.mark.container


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    built = engines.build(tmp_path_factory.mktemp("image"))
    yield built
    built.remove()


@contextmanager
def serving(image, variables):
    """Run the image until the block ends. It must then stop cleanly."""
    port = free_port()
    with running(image.serve(port, variables), port) as server:
        try:
            announced(server)
            yield server
        finally:
            image.stop(server)
        assert server.process.wait(60) == 0
        assert "Traceback" not in server.log.read_text()


def test_it_listens_to_everyone_on_port_5006(image):
    assert {"GEOAPP_ADDRESS=0.0.0.0", "PORT=5006"} <= set(image.config["Env"])


@pytest.mark.parametrize(
    "variables", [{}, {"GEOAPP_WORKERS": "2", "GEOAPP_PREFIX": "/geometry"}], ids=["plain", "set"]
)
def test_it_trains_exports_and_is_healthy(image, variables, new_tab):
    prefix = variables.get("GEOAPP_PREFIX", "")
    with serving(image, variables) as server:
        train_from_the_gallery(tab := new_tab(), f"http://class.localhost:{server.port}{prefix}/")
        with tab.page.expect_download() as download:
            tab.button("Export").click()
        assert download.value.suggested_filename.endswith(".html")
        tab.page.close()

        def status(*command, **changed):
            return subprocess.run([*image.beside(server.port, changed), *command]).returncode

        _, *check = image.config["Healthcheck"]["Test"]
        assert status(*check) == 0
        assert status(*check, GEOAPP_PORT=free_port()) == 1
        assert status("python", "-c", "import os; assert os.getuid() != 0") == 0


def test_a_foreign_origin_needs_to_be_allowed(image):
    with serving(image, {"GEOAPP_ALLOW_ORIGIN": "https://course.example"}) as server:
        assert opens_a_session(server.port, "https://course.example", "own.example")
        assert not opens_a_session(server.port, "https://foreign.example", "own.example")


def test_a_wrong_setting_stops_it_with_a_message(image):
    command = image.serve(free_port(), {"GEOAPP_ALLOW_ORIGIN": "*"})
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "wildcard" in done.stderr
