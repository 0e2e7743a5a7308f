"""`geoapp serve`: its settings, who can reach it, and how it starts and stops."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address

import psutil
import pytest
from playwright.sync_api import expect

from geoapp.errors import InputError
from geoapp.hosts.serving import addresses, launch
from tests.deploy.helpers import announced, get, opens_a_session, train_from_the_gallery
from tests.support.servers import (
    FEW_EXERCISES,
    GEOAPP,
    ROOT,
    free_port,
    geoapp_server,
    running,
    wait_until,
)

HAS_WORKERS = hasattr(os, "fork")
posix = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals and scripts.")
several = pytest.param(2, marks=pytest.mark.skipif(not HAS_WORKERS, reason="Needs fork."))


def refusal(*options, **variables):
    command = [*GEOAPP, "serve", "--no-browser", *FEW_EXERCISES, *options]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("GEOAPP_PORT", "http", "GEOAPP_PORT"),
        ("PORT", "http", "'PORT'"),
        ("GEOAPP_WORKERS", "0", "GEOAPP_WORKERS"),
        ("GEOAPP_ADDRESS", "localhost:80", "not a host name"),
        ("GEOAPP_PREFIX", "https://example.edu/a", "not a plain path"),
        ("GEOAPP_ALLOW_ORIGIN", "a.example,*", "wildcard"),
    ],
)
def test_a_wrong_setting_is_named(name, value, cause):
    assert cause in refusal(**{name: value})


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        message = refusal("--port", port)
    assert f"port {port}" in message and "--port" in message


def test_a_hosting_services_port_gives_way_to_geoapps_own():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}" in refusal(PORT="http", GEOAPP_PORT=port)


def test_the_image_serves_and_checks_its_health_on_a_hosting_services_port():
    recipe, port = (ROOT / "Dockerfile").read_text("utf-8"), free_port()
    _, *check = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", recipe, re.MULTILINE)[1])
    env = os.environ | dict(re.findall(r"\b(\w*PORT)=(\d+)", recipe)) | {"PORT": str(port)}
    with running([*GEOAPP, "serve", "--no-browser", *FEW_EXERCISES], port, env=env):
        assert subprocess.run([sys.executable, *check], env=env).returncode == 0


def test_workers_are_refused_without_fork(monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    with pytest.raises(InputError, match="Windows"):
        launch.launch(0, "localhost", 2, "", [], no_browser=True, exercises=None, seats=None)


@pytest.mark.parametrize("text", ["a/b-1", "/a/b-1", "a/b-1/", "/a/b-1/"])
def test_a_prefix_needs_no_outer_slashes(text):
    assert addresses.read_prefix(text) == "/a/b-1"


@pytest.mark.parametrize("text", ["a b", "/a//b", "/..", "/a(", "/a?b", "/é", "C:/Git/a"])
def test_a_prefix_is_a_plain_path(text):
    with pytest.raises(InputError, match="prefix"):
        addresses.read_prefix(text)


@pytest.mark.parametrize(
    "text", ["*.edu", "a.edu/page", "a.edu:0", "a.edu:99999", "ftp://a", ":80"]
)
def test_an_origin_is_one_site(text):
    with pytest.raises(InputError, match="origin"):
        addresses.read_origins([text])


def test_an_empty_address_does_not_let_everyone_in():
    assert "address" in refusal("--address", "")


@pytest.mark.parametrize(
    ("address", "host"), [("0.0.0.0", "localhost"), ("::1", "[::1]"), ("127.0.0.1", "127.0.0.1")]
)
def test_the_printed_address_is_one_that_a_browser_takes(address, host):
    assert addresses.home_url(address, 81, "/a") == f"http://{host}:81/a/"


def test_only_this_machine_is_let_in_by_default(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    listening = [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN]
    assert listening and all(ip_address(ip).is_loopback for ip in listening)


@pytest.fixture(scope="module")
def configured():
    port = free_port()
    variables = {
        "GEOAPP_PORT": str(port),
        "GEOAPP_PREFIX": "cs101/geometry/",
        "GEOAPP_ALLOW_ORIGIN": "https://Course.example:443/, notes.example:8443",
        "GEOAPP_NO_BROWSER": "1",
    }
    with running([*GEOAPP, "serve"], port, env=os.environ | variables) as started:
        yield started


def test_the_prefix_leads_to_the_lessons(configured, new_tab):
    assert announced(configured) == f"{configured.url}/cs101/geometry/"
    train_from_the_gallery(new_tab(), f"{configured.url}/cs101/geometry")
    assert get(configured.port, "/cs101/geometry/")[0] == 200


def test_liveness_is_under_the_prefix(configured):
    assert get(configured.port, "/cs101/geometry/liveness")[0] == 200


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("http://own.example:8080", True),
        ("https://course.example", True),
        ("https://notes.example:8443", True),
        ("https://notes.example", False),
        ("http://own.example:8081", False),
        ("https://foreign.example", False),
        ("null", False),
    ],
)
def test_only_its_own_and_allowed_origins_open_sessions(configured, origin, allowed):
    page = "/cs101/geometry/logic"
    assert opens_a_session(configured.port, origin, "own.example:8080", page) is allowed


@pytest.mark.locked
def test_by_default_any_own_name_works_and_no_foreign_one(server, new_tab):
    train_from_the_gallery(new_tab(), f"http://class.localhost:{server.port}/")
    assert not opens_a_session(server.port, "http://foreign.example", f"localhost:{server.port}")


def test_a_slash_after_a_lesson_is_dropped(server, new_tab):
    tab = new_tab().go(f"{server.url}/logic/?seed=77")
    assert tab.page.url.startswith(f"{server.url}/logic?") and "seed=77" in tab.page.url
    tab.faults[:] = [f for f in tab.faults if "404" not in f]  # Panel 1.9's scripts, at /logic/.


@pytest.mark.locked
def test_a_page_loads_nothing_that_it_does_not_use(server, new_tab):
    tab, asked = new_tab(), []
    tab.page.on("request", lambda request: asked.append(request.url))
    tab.go(f"{server.url}/rows")
    files = " ".join(url for url in asked if url.startswith("http"))
    assert "bokeh.min.js" in files
    assert not [unused for unused in ("bokeh-gl", "mathjax", ".css") if unused in files]


def test_a_page_that_cannot_connect_says_so(server, new_tab):
    tab = new_tab()
    tab.page.route_web_socket("**/ws", lambda socket: socket.close())
    tab.go(f"{server.url}/rows", lesson=False)
    tab.page.evaluate("for (const wait of document.getAnimations()) wait.finish()")
    expect(tab.page.get_by_role("alert")).to_contain_text("no live connection")
    tab.faults.clear()  # Bokeh reports it on the console too.


@posix
@pytest.mark.parametrize("workers", [1, several])
@pytest.mark.parametrize("stop", ["SIGTERM", "Ctrl+C"])
def test_it_stops_cleanly_while_a_visitor_trains(workers, stop, new_tab):
    with geoapp_server("--workers", str(workers), *FEW_EXERCISES) as server:
        tab = new_tab().go(f"{announced(server)}logic?cards=bar&hidden=")
        tab.button("Train").click()
        expect(tab.shown("epoch")).not_to_have_text("0")
        parent = psutil.Process(server.process.pid)
        children = parent.children()
        assert len(children) == (workers if workers > 1 else 0)

        for process in [parent] if stop == "SIGTERM" else [parent, *children]:
            with suppress(psutil.NoSuchProcess):  # A worker may have followed its parent already.
                process.send_signal(signal.SIGTERM if stop == "SIGTERM" else signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not any(child.is_running() for child in children)
        assert len(server.log.read_text().splitlines()) == 1, server.log.read_text()
        tab.page.close()
        tab.faults.clear()  # The lost connection.


def fake_browser(folder, name):
    """A program that writes down the address that it is asked to open."""
    (folder / name).write_text(f'#!/bin/sh\necho "$1" >> {folder}/opened\n')
    (folder / name).chmod(0o755)
    return folder / "opened"


@posix
@pytest.mark.parametrize("workers", [1, several])
def test_it_opens_a_browser_at_its_address(workers, tmp_path):
    opened, port = fake_browser(tmp_path, "browser"), free_port()
    command = [*GEOAPP, "serve", "--port", str(port), "--workers", str(workers), *FEW_EXERCISES]
    with running(command, port, env=os.environ | {"BROWSER": str(tmp_path / "browser")}) as server:
        wait_until(lambda: opened.exists() and opened.read_text(), "the browser")
    assert opened.read_text() == f"{server.url}/\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a screen.")
@pytest.mark.parametrize(("name", "opens"), [("lynx", False), ("x-www-browser", True)])
def test_a_text_browser_is_left_alone(name, opens, tmp_path):
    opened = fake_browser(tmp_path, name)
    script = (
        "import contextlib, os, geoapp.hosts.serving.launch\n"
        "geoapp.hosts.serving.launch.open_browser('address')\n"
        "with contextlib.suppress(ChildProcessError): os.wait()"
    )
    variables = {"PATH": str(tmp_path), "TERM": "xterm", "DISPLAY": ":99", "BROWSER": ""}
    subprocess.run([sys.executable, "-c", script], env=os.environ | variables, check=True)
    assert opened.exists() is opens


FAULTY = """
from geoapp.cli import main
from geoapp.hosts.serving.seats import SeatedPage
SeatedPage.__init__ = lambda *_: {}["private detail"]
main()
"""


@pytest.mark.locked
def test_a_page_that_cannot_be_built_keeps_its_traceback_in_the_log(new_tab):
    with geoapp_server(*FEW_EXERCISES, program=[sys.executable, "-c", FAULTY]) as server:
        tab, frames = new_tab(), []
        tab.page.on("websocket", lambda ws: ws.on("framereceived", lambda f: frames.append(f)))
        tab.go(f"{server.url}/rows", lesson=False)
        expect(tab.page.get_by_role("alert")).to_contain_text("the server’s log")
        assert '"doc"' in str(frames)
        assert "private detail" not in str(frames) + tab.page.content()
        assert "private detail" in server.log.read_text()
