import json
import os
import select
import signal
import subprocess
import sys
from typing import NamedTuple

import click
import pytest

from geoapp import LogicLesson, cli
from geoapp.cli.command import geoapp as group
from geoapp.model.editing.weights import write_layers
from geoapp.model.storage.links import write_link
from geoapp.model.storage.loading import read_run
from tests.support.lessons import LESSONS, state, trained
from tests.support.servers import GEOAPP


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def report(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def geoapp(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder. What would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more):
        monkeypatch.setattr(sys, "argv", ["geoapp", *words.split(), *more])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Result(ended.value.code, *capsys.readouterr())

    return run


def commands(command, path=""):
    yield path
    if isinstance(command, click.Group):
        for name, each in command.commands.items():
            yield from commands(each, f"{path} {name}")


@pytest.mark.parametrize("path", list(commands(group)))
def test_every_help_has_an_example_of_its_own_command(geoapp, path):
    result = geoapp(f"{path} --help")
    assert result.code == 0
    assert f"geoapp{path} " in result.out.partition("Example")[2]


@pytest.mark.parametrize("slug", LESSONS)
def test_train_reports_what_the_python_class_computes(geoapp, slug):
    result = geoapp(f"train {slug} --set seed=3 --epochs 7 --json")
    lesson = trained(LESSONS[slug](seed=3), 7)
    for name in ("lesson", "settings", "epoch", "status"):
        assert result.report[name] == state(lesson)[name]
    assert result.report["layers"] == write_layers(lesson.network)
    assert (result.report["loss"], result.err) == (lesson.scores["loss"], "")


def test_logic_trains_until_solved_and_reports_its_table(geoapp):
    report = geoapp("train logic --set expression=C&&!A --set hidden= --json").report
    assert (report["status"], report["accuracy"]) == ("solved", 1)
    assert (report["variables"], report["truth_table"]) == (["A", "C"], "0100")


def test_logic_reports_whether_its_function_is_separable(geoapp):
    words = "train logic --epochs 0 --json --set"
    assert geoapp(words, "expression=A && B").report["separable"] is True
    assert geoapp(words, "expression=A ^ B").report["separable"] is False


@pytest.mark.parametrize("slug", ["logic", "lab"])
def test_each_of_many_seeds_reports_what_it_would_alone(geoapp, slug):
    words = f"train {slug} --epochs 5 --json"
    runs = geoapp(f"{words} --set seed=4 --seeds 3").report["runs"]
    assert runs == [geoapp(f"{words} --set seed={seed}").report for seed in (4, 5, 6)]


@pytest.mark.parametrize(
    ("words", "name", "values"),
    [
        ("lab --set frozen=1", "hidden", ["1", "", "4,4"]),
        ("lab --set off=1.6", "hidden", ["6", "8,2"]),
        ("lab", "dataset", ["xor", "blobs", "reg-gauss"]),
        ("lab", "stop_epoch", ["2", "0"]),
        ("columns", "learning_rate", ["0.1", "10"]),
        ("logic", "expression", ["A", "A^B^C"]),
    ],
)
def test_each_run_of_a_sweep_reports_what_it_would_alone(geoapp, words, name, values):
    words = f"train {words} --epochs 8 --json"
    runs = geoapp(f"{words} --set seed=4 --seeds 2 --sweep {name}={';'.join(values)}").report[
        "runs"
    ]
    alone = [f"{words} --set {name}={value} --set seed={s}" for value in values for s in (4, 5)]
    assert runs == [geoapp(each).report for each in alone]


def test_a_sweep_prints_a_row_of_medians_for_each_value(geoapp):
    words = "train columns --epochs 20"
    alone = [geoapp(f"{words} --set seed={seed} --json").report["loss"] for seed in (1, 2, 3)]
    lines = geoapp(f"{words} --sweep learning_rate=0.2;10 --seeds 3").out.splitlines()
    assert lines[2].split() == ["learning_rate", "solved", "epochs", "loss", "accuracy"]
    assert lines[3].split()[:6] == ["0.2", "0", "of", "3", "20", f"{sorted(alone)[1]:.4f}"]
    assert lines[4].split()[-4:] == ["-", "-", "3", "diverged"]


def test_the_summary_of_many_seeds_names_those_that_failed(geoapp):
    lines = geoapp("train logic --set hidden=2 --seeds 3 --epochs 2000").out.splitlines()
    assert lines[0].startswith("logic, seeds 1 to 3: 2 of 3 solved")
    assert lines[-1] == "unsolved: 3"
    assert "diverged: 1, 2" in geoapp("train columns --set learning_rate=10 --seeds 2").out


def test_a_run_goes_on_from_a_file_or_a_link(geoapp):
    assert "epoch 50" in geoapp("train logic --epochs 50 --save run.json").out
    link = "http://localhost/course/logic" + write_link(trained(LogicLesson(), 50).run)
    whole = geoapp("train logic --epochs 100 --json").report
    for origin in ("run.json", link):
        assert geoapp("train --epochs 50 --json --from", origin).report == whole


def test_zero_epochs_evaluates_the_weights_given(geoapp, tmp_path):
    layers = [{"W": [[20, 20]], "b": [-30]}]
    (tmp_path / "and.json").write_text(json.dumps(layers))
    words = "train logic --set expression=A&B --set hidden= --weights and.json --epochs 0 --json"
    report = geoapp(words).report
    assert (report["epoch"], report["status"], report["layers"]) == (0, "solved", layers)


def test_a_diverged_run_prints_strict_json_and_says_why(geoapp):
    result = geoapp("train columns --set learning_rate=10 --json")
    assert result.report["status"] == "diverged"
    assert "Lower the learning rate" in result.err


def test_export_writes_a_snapshot(geoapp, tmp_path):
    assert geoapp("export snapshot columns --epochs 3 -o page.html").code == 0
    assert "<title>Columns" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train", "Name a lesson"),
        ("train row", "Did you mean rows?"),
        ("train rows --set hidden", "NAME=VALUE"),
        ("train rows --set hidden=0", "from 1 to 32"),
        ("train rows --set expression=A", "no setting “expression”"),
        ("train logic --set expression=A&&", "At character 4"),
        ("train rows --epochs -1", "--epochs"),
        ("train rows --seeds 101", "--seeds"),
        ("train rows --sweep hidden", "NAME=V1;V2;V3"),
        ("train rows --sweep hiden=1;2", "Did you mean hidden?"),
        ("train rows --sweep hidden=1;x", "not “x”"),
        ("train rows --sweep hidden=1 --sweep seed=2", "give --sweep once"),
        ("train rows --sweep hidden=1 --save notes.txt", "--sweep cannot go with --save"),
        ("train --from xor-needs-a-layer --sweep expression=A", "expression is locked"),
        ("train rows --seeds 2 --weights notes.txt", "cannot go with --weights"),
        ("train rows --seeds 2 --save notes.txt", "cannot go with --save"),
        ("train --from missing.json", "missing.json"),
        ("train --from .", "cannot be read"),
        ("train --from /rows?hidden=99", "hidden must be"),
        ("train logic --from /rows?seed=2", "belongs to the rows lesson"),
        ("train --from notes.txt --save notes.txt", "not JSON"),
        ("train rows --weights notes.txt", "notes.txt"),
        ("train rows --save nowhere/run.json", "no folder nowhere"),
        ("export snapshot rows -o nowhere/page.html", "no folder nowhere"),
    ],
)
def test_bad_input_exits_2_with_a_message_that_names_the_cause(geoapp, tmp_path, words, cause):
    (tmp_path / "notes.txt").write_text("notes")
    result = geoapp(words)
    assert (result.code, result.out, result.err.count("Error:")) == (2, "", 1)
    assert cause in result.err
    assert (tmp_path / "notes.txt").read_text() == "notes"


def test_importing_and_training_load_no_user_interface():
    command = [sys.executable, "-X", "importtime", "-m", "geoapp", "train", "rows", "--epochs", "1"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"panel", "bokeh", "holoviews", "pandas"}


def interrupted(sign, *options):
    """The report after a Ctrl+C, which comes once the progress bar shows this sign."""
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [*GEOAPP, "train", "columns", "--epochs", str(10**9), "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        try:
            shown = b""
            while sign not in shown:
                assert select.select([screen], [], [], 60)[0], shown
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate(timeout=60)[0])
            assert b"Interrupted at epoch" in os.read(screen, 65536)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert process.returncode == 0
    return report


def test_a_terminal_shows_progress_and_ctrl_c_gives_the_result_so_far(tmp_path):
    report = interrupted(b"loss=", "--save", tmp_path / "run.json")
    assert read_run((tmp_path / "run.json").read_bytes()).progress.epoch == report["epoch"] > 0


def test_many_seeds_show_progress_and_stop_at_ctrl_c_too():
    runs = interrupted(b"solved=", "--seeds", "3")["runs"]
    assert [run["epoch"] > 0 for run in runs] == [True] * 3


def test_ctrl_c_leaves_no_value_of_a_sweep_untrained():
    runs = interrupted(b"solved=", "--sweep", "optimizer=sgd;adam")["runs"]
    assert [run["epoch"] > 0 for run in runs] == [True] * 2
