"""What the tests of several ways to deploy have in common."""

import os
import re
import shutil
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.servers import wait_until


def program(name):
    """A program's path. Without it the test is skipped, except in CI."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            f"{name} is not installed."
        )
    return path


def announced(server):
    """The address that a server prints once it is up."""
    return wait_until(lambda: re.search(r"is at (\S+)", server.log.read_text()), "the address")[1]


def get(port, path, headers=None):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def opens_a_session(port, origin, host, page="/logic"):
    """Whether a page from `origin` gets a WebSocket when it knows the server as `host`."""
    token = re.search(r'"token":\s*"([^"]+)"', get(port, page)[1])[1]
    handshake = {
        "Host": host,
        "Origin": origin,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Protocol": f"bokeh, {token}",
    }
    return {101: True, 403: False}[get(port, f"{page}/ws", handshake)[0]]


def train_from_the_gallery(tab, url):
    """Follow the gallery's link to a lesson, and see it learn."""
    tab.go(url, lesson=False).page.locator("a[href=rows]").click()
    start = tab.ready().shown("loss").inner_text()
    tab.train_past(10)
    assert float(tab.shown("loss").inner_text()) < float(start)
