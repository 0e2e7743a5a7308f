"""A browser window that Playwright can let go of.

While Playwright is attached, Chromium copies every websocket message to it. On two cores that
takes a fifth of a page's speed, which no visitor pays.
"""

import os
import tempfile
import time
from contextlib import contextmanager

from tests.support import chromium
from tests.support.servers import free_port, running

SIZE = "1440,1043"  # It leaves 900 pixels for the page.
SETTLING = 0.5  # Seconds.


class Window:
    def __init__(self, playwright, port):
        self._connect = lambda: playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        self._attach()

    def alone(self, script, seconds):
        """What `script(seconds)` resolves to, with nothing attached. `page` is a new one after."""
        self.page.evaluate(
            f"""window.counted = new Promise((resolve) => setTimeout(resolve, {1000 * SETTLING}))
                  .then(() => ({script})({seconds})); null"""
        )
        self._browser.close()
        time.sleep(seconds + SETTLING + 0.2)
        self._attach()
        return self.page.evaluate("window.counted")

    def _attach(self):
        self._browser = self._connect()
        self.page = self._browser.contexts[0].pages[0]


@contextmanager
def new_window(playwright):
    port, is_root = free_port(), hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [
            chromium.on_path() or playwright.chromium.executable_path,
            *("--headless", "--no-first-run", "--disable-sync", *chromium.QUIET),
            *(["--no-sandbox"] if is_root else []),
            f"--remote-debugging-port={port}",
            f"--user-data-dir={profile}",
            f"--window-size={SIZE}",
            "about:blank",
        ]
        with running(command, port):
            yield Window(playwright, port)
