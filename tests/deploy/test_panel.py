"""The pages under `panel serve`, and a lesson inside a user's own Panel app."""

import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.deploy.helpers import get, train_from_the_gallery
from tests.support.lessons import LAYOUTS
from tests.support.servers import ROOT, free_port, running

OWN_APP = """
import socket

import panel as pn

import geoapp

lesson = geoapp.MixedLesson()
train, inspect = pn.widgets.Button(label="Seven more"), pn.widgets.Button(label="Inspect")
report = pn.pane.Str()

def read_socket(event):
    (connection,) = pn.state.curdoc.session_context.session._subscribed_connections
    link = connection._socket.ws_connection.stream.socket
    report.object = f"no delay: {bool(link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))}"

train.on_click(lambda event: lesson.train(7))
inspect.on_click(read_socket)
pn.Column(train, inspect, report, geoapp.show(lesson), sizing_mode="stretch_width").servable()
"""


@contextmanager
def panel_serve(*arguments):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "panel",
        "serve",
        "--address",
        "localhost",
        "--port",
        str(port),
    ]
    with running([*command, *arguments], port) as server:
        yield server
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture(scope="module")
def apps():
    with panel_serve(*(ROOT / "apps").glob("*.py"), "--index", "index") as server:
        yield server


@pytest.fixture(scope="module")
def own_app(tmp_path_factory):
    script = tmp_path_factory.mktemp("app") / "own.py"
    script.write_text(OWN_APP)
    with panel_serve(script) as server:
        yield f"{server.url}/own"


@pytest.mark.locked
def test_the_gallery_is_the_front_page(apps, new_tab):
    train_from_the_gallery(new_tab(), apps.url)


@pytest.mark.parametrize("slug", LAYOUTS)
def test_every_lesson_is_served(apps, slug):
    status, page = get(apps.port, f"/{slug}")
    assert status == 200
    assert f"<title>{LAYOUTS[slug].title}" in page
    assert "data-root-id" in page


@pytest.mark.locked
def test_a_users_app_and_its_lesson_both_train_and_frames_are_sent_without_delay(own_app, new_tab):
    tab = new_tab().go(own_app)
    tab.button("Seven more").click()
    expect(tab.shown("epoch")).to_have_text("7")
    tab.train_past(10)
    assert tab.page.url == own_app

    tab.button("Inspect").click()
    expect(tab.page.get_by_text("no delay: True")).to_be_visible()
