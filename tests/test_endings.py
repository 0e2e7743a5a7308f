"""However a command is cut off, it says one line and shows no traceback."""

import os
import signal
import subprocess
import sys

import pytest

import geoapp
from tests.support.servers import GEOAPP

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs /dev/full and signals.")

# Presses Ctrl+C as a module is looked for, in a library that swallows every exception.
PRESS = """
import runpy, signal, sys

class Press:
    def find_spec(name, *_, wanted=sys.argv.pop(1)):
        if name == wanted:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException:
                pass

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Press)
runpy.run_module("geoapp", run_name="__main__")
"""
PRINTING = ["train logic --epochs 1 --json", "train logic --epochs 1 --seeds 2", "--help",
            "grade --help", "serve --no-browser --port 0"]  # fmt: skip


def ending(command, **streams):
    done = subprocess.run(command, **{"stderr": subprocess.PIPE} | streams, text=True, timeout=120)
    return done.returncode, done.stderr


@pytest.mark.parametrize("words", PRINTING)
def test_a_full_disk(words):
    with open("/dev/full", "w") as full:
        result = ending([*GEOAPP, *words.split()], stdout=full)
    assert result == (2, "Error: Cannot write the output: No space left on device.\n")


def test_a_full_disk_that_takes_the_message_too():
    with open("/dev/full", "w") as full:
        assert ending([*GEOAPP, *PRINTING[0].split()], stdout=full, stderr=full)[0] == 2


@pytest.mark.parametrize("words", PRINTING[:3])
def test_a_closed_pipe(words):
    outlet, inlet = os.pipe()
    os.close(outlet)
    with open(inlet, "w") as pipe:
        result = ending([*GEOAPP, *words.split()], stdout=pipe)
    assert result == (2, "Error: Cannot write the output: Broken pipe.\n")


def test_a_path_that_the_system_refuses():
    code, err = ending([*GEOAPP, "train", "logic", "--save", "x" * 300 + "/run.json"])
    assert (code, err.count("\n"), err.startswith("Error: Cannot")) == (2, 1, True)


@pytest.mark.parametrize(
    ("module", "words", "expected"),
    [
        ("click", "--help", (130, "Interrupted.\n")),
        ("numpy", "train logic", (130, "Interrupted.\n")),
        ("geoapp.course", "grade and-by-hand . -o marks.csv", (130, "Interrupted.\n")),
        ("geoapp.hosts.site.build", "export site -o public", (130, "Interrupted.\n")),
        ("numpy", "serve --no-browser --port 0", (0, "")),
        ("panel", "serve --no-browser --port 0", (0, "")),
    ],
)
def test_ctrl_c_while_the_libraries_load(module, words, expected):
    assert ending([sys.executable, "-c", PRESS, module, *words.split()]) == expected


def test_ctrl_c_while_a_command_waits_for_its_input(tmp_path):
    os.mkfifo(path := tmp_path / "run.json")
    command = [sys.executable, "-c", PRESS, "nothing", "train", "--from", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, path.open("w"):
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == ("Interrupted.\n", 130)


def test_the_packages_names_are_there_when_asked_for():
    for name in geoapp.__all__:
        assert getattr(geoapp, name).__name__ == name
        assert name in dir(geoapp)
    assert not hasattr(geoapp, "LogicLeson")
