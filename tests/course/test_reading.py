import pytest

from geoapp.course.catalogue import find_exercise, load_course
from geoapp.course.files.writing import exercise_fields
from geoapp.errors import InputError
from tests.support.sample_exercises import XOR, cells, toml


def test_a_few_lines_make_an_exercise(read):
    exercise = read(XOR)
    assert (exercise.name, exercise.title) == ("week1", "XOR with two units")
    assert exercise.hints == ("Try another seed.",)
    assert exercise.locked == {"expression", "hidden"}
    assert (exercise.question, exercise.hide, exercise.training) == ("", set(), True)
    assert [goal.label for goal in exercise.goals] == ["Accuracy at least 100%"]
    assert exercise.begin().sizes == (2, 2, 1)


def test_a_file_from_notepad_reads_the_same(read):
    text = XOR.replace('"Try another seed."', "'''Größer.\nOr not.'''")
    windows = read(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert exercise_fields(windows) == exercise_fields(read(text))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hints", "hint", "no key “hint”. Did you mean hints?"),
        ('"logic"', '"logics"', "lesson: .* Did you mean logic?"),
        ('"hidden"]', '"hiden"]', "locked: .*“hiden”.* Did you mean hidden?"),
        ("hints = [", 'hide = ["trian"]\nhints = [', "hide: .* Did you mean train?"),
        ("hints = [", 'hide = ["sinX"]\nhints = [', "hide: .*“sinX”"),
        ("hidden = [2]", "hiden = [2]", r"\[settings\]: .* Did you mean hidden?"),
        ("hidden = [2]", "hidden = [99]", r"\[settings\]: hidden must be"),
        ("hidden = [2]", "training = false", "Move training above the first"),
        ("at_least = 1.0", 'at_least = 1.0\nhints = ["x"]', "Move hints above the first"),
        ('"accuracy"', '"acuracy"', "number 1: measure: .* Did you mean accuracy?"),
        ('"accuracy"', '"test_loss"', "the logic lesson has no “test_loss”"),
        ("at_least", "atleast", "Did you mean at_least?"),
        ("at_least = 1.0", "", "Give it at_least or at_most"),
        ("at_least = 1.0", "at_least = 95", "at_least must be a number from 0 to 1"),
        ("at_least = 1.0", "at_least = nan", "at_least must be a number"),
        ("at_least = 1.0", "at_least = 1\nat_most = 0.5", "Nothing can meet it"),
        ("at_least = 1.0", "at_least = 1\nlayer = 1", "no key “layer”"),
        ('"accuracy"', '"rank_ratio"\nlayer = 3', "layer must be a whole number from 1 to 2"),
        ('"accuracy"', '"miss"\ninput = [1]\noutput = [1]', "input must be 2 numbers"),
        ("[[goals]]", "[goals]", r"each under the heading \[\[goals\]\]"),
        ("[[goals]]", "[[goal]]", "Did you mean goals?"),
        ('title = "XOR with two units"', "", "needs a line title"),
        ('lesson = "logic"', "", "needs a line such as lesson"),
        ('"XOR with two units"', "3", "title: It must be text"),
        ("hints = [", 'training = "no"\nhints = [', "training: It must be true or false"),
        ("hints = [", 'table = "a.csv"\nhints = [', "table: The logic lesson takes none"),
        ("[[goals]]", "[[weights]]\nW = [[1]]\n[[goals]]", r"\[\[weights\]\]: .* 2 layers"),
        ("[[goals]]", "[[weights]]\nw = [[1]]\n" * 2 + "[[goals]]", 'must hold "W" and "b"'),
        ('"logic"', "“logic”", "line 2.*curly quotes"),
        ('lesson = "', 'lesson\xa0= "', "non-breaking space"),
        ('"logic"', "logic", "Put text between quotes"),
        ("hints = [", "training = False\nhints = [", "small letters"),
        ("1.0", "0,95", "Write a number as 0.95"),
        ("1.0", "95%", "Write a number as 0.95"),
        ("Make all", r"$\sigma$", "single quotes"),
        ("Make all", r"$\frac12$", "prompt: The backslash before “rac12.*single quotes"),
        ("Try another", r"$2 \times 2$", "hints: The backslash before “imes"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_key(read, old, new, message):
    with pytest.raises(InputError, match=f"week1.toml: .*{message}"):
        read(XOR.replace(old, new))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, ending):
    text = XOR.replace("another seed", "“Größe”").replace("\n", ending)
    assert read(text.encode(encoding)).hints == ("Try “Größe”.",)


@pytest.mark.parametrize("line", ["\xa0", "\xa0x = 1", "x\xa0= 1", "x = 1\xa0", "\u200bx = 1"])
def test_an_unseen_space_is_named_wherever_it_stands(read, line):
    with pytest.raises(InputError, match="non-breaking space, or an invisible one"):
        read(f"{XOR}\n{line}\n")


def test_rich_text_is_named_as_the_cause(read):
    with pytest.raises(InputError, match="as plain text"):
        read(r"{\rtf1\ansi " + XOR + "}")


def test_curly_quotes_and_line_breaks_within_a_text_are_kept(read):
    assert read(XOR.replace("Try another seed.", r"“A”\nthen B")).hints == ("“A”\nthen B",)


@pytest.mark.parametrize("table", ["'data/t.csv'", r"'data\t.csv'", f"'''\n{cells()}'''"])
def test_a_table_lies_beside_the_file_or_in_it(read, tmp_path, table):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/t.csv").write_text(cells(), encoding="utf-8")
    lesson = read(toml("lab", f"table = {table}", 'inputs = ["größe"]')).begin()
    assert (lesson.table.n_rows, lesson.inputs, lesson.target) == (40, ("größe",), "kind")


def test_a_missing_table_is_named(read):
    with pytest.raises(InputError, match=r"table: .*gone\.csv: It cannot be read"):
        read(toml("lab", 'table = "gone.csv"'))


def test_forbidding_training_hides_whatever_trains(read):
    exercise = read(toml("columns", 'training = false\nhide = "code"'))
    assert exercise.hide == {"code", "train", "step", "solve", "seeds", "why"}


def test_a_folder_adds_to_the_course_and_may_replace_a_shipped_exercise(course, tmp_path):
    for name in ("b.toml", "a.TOML", "half-plane.toml"):
        (tmp_path / name).write_text(XOR)
    for name in ("._b.toml", "notes.txt"):
        (tmp_path / name).write_text("no exercise")
    extended = load_course(tmp_path)
    assert list(extended) == [*(n for n in course if n != "half-plane"), "a", "b", "half-plane"]
    assert extended["half-plane"].lesson == "logic"


def test_every_faulty_file_in_a_folder_is_reported_at_once(tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text(XOR.replace("hints", "hnts"))
    with pytest.raises(InputError, match=r"a\.toml: .*\n.*b\.toml: "):
        load_course(tmp_path)


def test_a_missing_folder_and_a_hidden_extension_are_reported(tmp_path):
    with pytest.raises(InputError, match="Cannot read the exercises"):
        load_course(tmp_path / "gone")
    (tmp_path / "a.toml.txt").write_text(XOR)
    with pytest.raises(InputError, match=r"Take \.txt off"):
        load_course(tmp_path)


def test_a_misspelt_shipped_exercise_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean half-plane"):
        find_exercise("halfplane")
