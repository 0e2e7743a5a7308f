"""Servers for tests and benchmarks, each on a free port of this machine."""

import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
GEOAPP = [sys.executable, "-m", "geoapp"]
HASTY = [sys.executable, "-m", "tests.support.hasty"]
# A server spends seconds at its start on the shipped exercises. These options leave them out.
FEW_EXERCISES = ("--exercises", str(ROOT / "examples/assignment"), "--only-exercises")


class Server(NamedTuple):
    port: int
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return f"http://localhost:{self.port}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, port, cwd=ROOT, env=None):
    """Run a command until the block ends. The block starts once the port answers."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as out:
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=out, stderr=out)
        try:
            wait_until(lambda: is_listening(port) or process.poll() is not None, f"port {port}")
            assert process.poll() is None, log.read_text()
            yield Server(port, process, log)
        finally:
            process.terminate()
            process.wait(30)


def geoapp_server(*options, port=None, checkout=ROOT, program=GEOAPP):
    port = port or free_port()
    command = [*program, "serve", "--no-browser", "--port", str(port), *options]
    return running(command, port, checkout)


@contextmanager
def slow_line(port, bytes_a_second):
    """A port that leads to another, with websockets at a limited speed each way."""

    def carry(source, destination, is_slow):
        with suppress(OSError):
            while chunk := source.recv(16_384):
                is_slow[0] |= b"Upgrade: websocket" in chunk
                time.sleep(is_slow[0] * len(chunk) / bytes_a_second)
                destination.sendall(chunk)
            destination.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as far:
                is_slow = [False]
                threading.Thread(
                    target=carry, args=(far, self.request, is_slow), daemon=True
                ).start()
                carry(self.request, far, is_slow)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay.server_address[1]
        relay.shutdown()
