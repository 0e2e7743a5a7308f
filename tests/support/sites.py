"""The browser edition, built by its command and put on the plainest of hosts."""

import gzip
import json
import subprocess
import sys
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.servers import GEOAPP, ROOT, free_port, running
from tests.support.tabs import Tab

SUB_PATH = "a course/geometry"
ADDRESS = f"/{quote(SUB_PATH)}/"

# As in tabs.py, for actions that go to a worker and not down a socket.
COUNT_ACTIONS = r"""{
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (data, ...rest) {
    const found = typeof data === "string" && data.slice(-400).match(/"number":(\d+)/);
    if (found) window.actionsSent = Number(found[1]);
    postMessage.call(this, data, ...rest);
  };
}"""


def export_site(folder, *options, **how):
    command = [*GEOAPP, "export", "site", "-o", folder, *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **how)


def build_below(root):
    """Unless it is there already."""
    if not (root / SUB_PATH / "index.html").exists():
        result = export_site(root / SUB_PATH)
        assert result.returncode == 0, result.stderr


def read_bundle(site, name):
    """The files in one of a built site's bundles."""
    [path] = site.glob(f"assets/{name}-*.bin")
    stream = BytesIO(gzip.decompress(path.read_bytes()))
    return {name: stream.read(size) for name, size in json.loads(stream.readline())}


@contextmanager
def hosting(folder, port=None):
    """Serve a folder with no compression and no special headers."""
    port = port or free_port()
    command = [sys.executable, "-m", "http.server", str(port), "-b", "127.0.0.1", "-d", folder]
    with running(command, port) as host:
        yield host


@contextmanager
def hosted_site(root):
    """Host the site some folders below a root. Yields its address, with the last slash."""
    build_below(root)
    with hosting(root) as host:
        yield host.url + ADDRESS


def kept_offline(page):
    """Wait until the browser has the whole site."""
    expect(page.locator("html")).to_have_attribute("data-offline", "kept", timeout=120_000)
    return page


class SiteTab(Tab):
    """A page of the site shows its pictures first, and is ready only when Python has answered."""

    def __init__(self, page):
        super().__init__(page)
        page.add_init_script(COUNT_ACTIONS)

    def ready(self):
        failure = self.page.locator("#loading[data-is=failed] .failure")
        live = self.page.locator("#pages > :last-child [aria-busy=false]")
        expect(live.or_(failure).first).to_be_visible(timeout=120_000)
        assert not failure.all_inner_texts()
        return super().ready()

    def switch(self, slug):
        """Go to a lesson by its link in the header, or in the gallery."""
        leaving = self.page.locator(".app").element_handle()
        if self.page.locator(".course-map").count():
            self.menu("Lessons")
        self.page.locator(f"a[href$='{slug}/']").click()
        leaving.wait_for_element_state("hidden")
        return self.ready()
