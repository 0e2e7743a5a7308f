"""A mistake in an instructor's lesson ends the command at once, and names its file and line."""

import itertools
import sys

import pytest

from geoapp.cli.command import run
from geoapp.model.folders import VARIABLE
from tests.support.folders import NAME, copy_example, geoapp

NUMBERS = itertools.count()  # Python keeps a module, so each copy needs a name of its own.
CARD = 'from geoapp.shell.card import Card\nLAYOUT = Layout("A", upper=(Card("a", "A", "./a"),))\n#'

# The file, a text in it, what takes its place, a text on the line to blame, and the cause.
MISTAKES = {
    "syntax": ("lesson.py", "def make_data(self):", "def make_data(self)", "def make_data", "':'"),
    "import": ("page.py", "import numpy as np", "import nunpy as np", "nunpy", "No module named"),
    "exception": ("lesson.py", "(0, 10)\n", "(0, 1 / 0)\n", "1 / 0", "ZeroDivisionError"),
    "method": ("lesson.py", "make_recipe", "make_recipy", "class Study", "method make_recipe"),
    "in a method": ("lesson.py", '["adam"]', '["adan"]', "adan", "KeyError: 'adan'"),
    "bounds": ("lesson.py", "bounds=(10, 200), ", "", "students =", "needs bounds"),
    "shape": ("lesson.py", "astype(float))", "repeat(2, 1))", "def make_data", "and (40, 2)"),
    "seed": ("lesson.py", '3, "luck"', 'self.seed, "luck"', "def make_data", "the same finite"),
    "taken": ("lesson.py", "students = W", "sizes = W", "sizes = W", "sizes is taken"),
    "score": ("lesson.py", 'Bound("slope"', 'Bound("slop"', "class Study", "no score “slop”"),
    "parameter": ("page.py", '"network", "d', '"netwrok", "d', "@drawing", "mean network?"),
    "setting": ("page.py", '=("students"', '=("studnets"', "studnets", "mean students?"),
    "comma": ("page.py", '("students", "learning_rate")', '("students")', '("students")', "comma"),
    "column": ("page.py", ', "y": [0.5]', "", "@drawing", "“middle” needs the columns y"),
    "rows": ("page.py", "[0.5]", "[0.5, 0.5]", "@drawing", "have 1 and 2 rows"),
    "mark": ("page.py", '"curve":', '"curv":', "@drawing", "mean curve?"),
    "style": ("page.py", "INK, line_width", "INK, line_widht", "@drawing", "line_widht"),
    "style's value": ("page.py", "line_color=INK", 'line_color="inky"', "@drawing", "inky"),
    "in a drawing": ("page.py", "X[:, 0]", "X[:, 1]", "X[:, 1]", "IndexError"),
    "no template": ("page.py", "LAYOUT = Layout(", CARD, "LAYOUT =", "a.html"),
}


@pytest.fixture
def home(tmp_path):
    name = f"slip-{next(NUMBERS)}"
    return copy_example(tmp_path / "lessons", name) / name


@pytest.fixture
def complaint(monkeypatch, capsys, tmp_path):
    def export(folder):
        output = tmp_path / "page.html"
        monkeypatch.setenv(VARIABLE, str(folder))
        monkeypatch.setattr(
            sys, "argv", ["geoapp", "export", "snapshot", "rows", "-o", str(output)]
        )
        with pytest.raises(SystemExit, match="2"):
            run()
        (message,) = capsys.readouterr().err.splitlines()
        assert not output.exists()
        return message

    return export


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    text = text.replace(old, new)
    path.write_text(text.partition("\n#")[0] if new == CARD else text, encoding="utf-8")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_in_the_python(mistake, home, complaint):
    name, old, new, blamed, cause = MISTAKES[mistake]
    change(home / name, old, new)
    lines = (home / name).read_text(encoding="utf-8").splitlines()
    line = next(k for k, text in enumerate(lines, start=1) if blamed in text)
    message = complaint(home.parent)
    assert message.startswith(f"Error: {home / name}, line {line}: ")
    assert cause in message


@pytest.mark.parametrize("slip", ["{% if %}", "{{ nobody.knows }}"])
def test_a_broken_template(slip, home, complaint):
    change(home / "page.py", "LAYOUT = Layout(", CARD)
    (home / "templates").mkdir()
    (home / "templates/a.html").write_text(f"<p>\n{slip}\n</p>")
    assert complaint(home.parent).startswith(f"Error: {home / 'templates/a.html'}, line 2: ")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("text.md", "# Odds\nCafé".encode("cp1252"), ", line 2: Save it again in UTF-8"),
        ("unused.py", b"\n\nif", ", line 3: SyntaxError"),
        ("exercises/task.toml", b"\ntitle = Task", "at line 2"),
    ],
)
def test_a_mistake_in_another_file(name, content, words, home, complaint):
    (home / name).write_bytes(content)
    message = complaint(home.parent)
    assert message.startswith(f"Error: {home / name}")
    assert words in message


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("page.py", "LAYOUT =", "PAGE =", "It must define LAYOUT"),
        ("lesson.py", "(Lesson):", ":", "It must define one subclass of Lesson"),
    ],
)
def test_what_is_missing_has_no_line(name, old, new, words, home, complaint):
    change(home / name, old, new)
    assert complaint(home.parent).startswith(f"Error: {home / name}: {words}")


def test_an_exercise_does_not_push_out_another_lessons(home, complaint):
    (home / "exercises/fit-by-hand.toml").rename(home / "exercises/half-plane.toml")
    assert "The rows lesson has an exercise of that name" in complaint(home.parent)


@pytest.mark.parametrize("name", ["My lesson", "v1.2", "1st", "rows", "assets"])
def test_a_bad_name(name, tmp_path, complaint):
    message = complaint(copy_example(tmp_path / "lessons", name))
    assert message.startswith(f"Error: {tmp_path / 'lessons' / name}: ")
    assert "address" in message


def test_the_wrong_folder(home, complaint):
    assert "Name the folder that holds it" in complaint(home)
    assert "There is no lesson in" in complaint(home / "exercises")
    assert "Cannot read the lessons" in complaint(home / "absent")
    (home / "lesson.py").rename(home / "Lessons.py")
    assert "has no lesson.py" in complaint(home.parent)


@pytest.mark.parametrize(
    "command",
    ["serve --no-browser --port 0", "train rows", "grade half-plane . -o {}", "export site -o {}"],
)
def test_every_command_stops_at_its_start(command, tmp_path):
    path = copy_example(tmp_path / "lessons") / NAME / "page.py"
    change(path, "import numpy as np", "raise RuntimeError('Not yet')")
    arguments = [word.format(tmp_path / "output") for word in command.split()]
    result = geoapp(*arguments, "--lessons", tmp_path / "lessons")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == f"Error: {path}, line 1: RuntimeError: Not yet\n"
