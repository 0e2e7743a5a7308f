"""The browser edition, built by its command and put on the plainest of hosts."""

import subprocess
import sys
from contextlib import contextmanager

from tests.support.servers import GEOAPP, ROOT, free_port, running

SUB_PATH = "a course/geometry"


def export_site(folder, *options, **how):
    command = [*GEOAPP, "export", "site", "-o", folder, *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **how)


@contextmanager
def hosting(folder):
    """Serve a folder with no compression and no special headers."""
    port = free_port()
    command = [sys.executable, "-m", "http.server", str(port), "-b", "127.0.0.1", "-d", folder]
    with running(command, port) as host:
        yield host


@contextmanager
def hosted_site(root):
    """Build the site some folders below a host's root. Yields its address, with the last slash."""
    result = export_site(root / SUB_PATH)
    assert result.returncode == 0, result.stderr
    with hosting(root) as host:
        yield f"{host.url}/{SUB_PATH.replace(' ', '%20')}/"
