import csv
import json
import tomllib
from urllib.parse import urlsplit

import numpy as np
import pytest

from geoapp import LabLesson, RowLesson
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.tour import Tour
from geoapp.errors import InputError
from geoapp.grading.grade import grade
from geoapp.hosts.courses import ServedCourse
from geoapp.shell.host import Host
from tests.support.sample_tour import SAMPLE, sample_tour
from tests.support.visitors import Visitor

BLOB = {"dataset": "blob", "optimizer": "adam", "learning_rate": 0.06}


@pytest.fixture
def arrive(clock, tmp_path):
    exercise = sample_tour(tmp_path)

    def visitor(more="", kept=None, exercise=exercise):
        host = Host(course=lambda: {"fence": exercise})
        return Visitor(RowLesson(), host, address=f"/rows?exercise=fence{more}", kept=kept)

    return visitor


def three_lines(epochs):
    lesson = RowLesson(hidden=3, **BLOB)
    lesson.train(epochs)
    return lesson.network.theta


def bias(visitor):
    return visitor.lesson.layers[0].b[0]


def finish_training(visitor, clock):
    for _ in range(200):
        clock.tick()
        visitor.send("painted")
    assert not visitor.lesson.running


def test_a_step_opens_the_same_by_its_address_and_by_walking_there(arrive):
    walker = arrive()
    walker.do("edit", name="1:0", value=0.7)
    walker.do("go", value="next")
    walker.do("go", value="next")
    for visitor in (walker, arrive("&step=3")):
        assert visitor.shown["step_count"] == "3 / 4"
        assert np.array_equal(visitor.lesson.network.theta, three_lines(20))
        assert visitor.view.cards == ("network", "plane")


def test_a_step_without_a_state_carries_on_from_the_students_work_or_else_the_solution(arrive):
    assert bias(arrive("&step=2")) == 1.5
    visitor = arrive()
    for value in (0.7, 0.9):  # The second time, step 2 has been seen but not changed.
        visitor.do("edit", name="1:0", value=value)
        visitor.do("go", value="next")
        assert bias(visitor) == value
        visitor.do("go", value="back")


def test_each_step_is_as_it_was_left_also_after_a_reload(arrive):
    visitor = arrive()
    visitor.do("edit", name="1:0", value=0.7)
    visitor.do("go", value="2")
    visitor.do("step")
    trained = visitor.lesson.network.theta
    visitor.do("go", value="3")
    again = arrive("&step=1", visitor.works[-1])
    for each in (again, arrive("", again.works[-1])):
        assert (each.shown["step"], bias(each), each.lesson.epoch) == ("1", 0.7, 0)
    for each in (visitor, again):
        each.do("go", value="2")
        assert np.array_equal(each.lesson.network.theta, trained)
    again.do("redo_step")
    assert (bias(again), again.lesson.epoch) == (0.7, 0)
    again.do("undo")
    assert again.lesson.epoch == 1


def test_a_prediction_trains_in_view_to_the_files_epoch_and_the_first_answer_stands(arrive, clock):
    visitor = arrive("&step=3")
    visitor.do("predict", value=0)
    clock.tick(16)
    assert 20 < visitor.lesson.epoch < 120
    visitor.do("go", value="back")  # A change of mind, halfway.
    visitor.do("go", value="next")
    visitor.do("predict", value=1)
    finish_training(visitor, clock)
    assert np.array_equal(visitor.lesson.network.theta, three_lines(120))
    assert visitor.shown["predicted"] == arrive("", visitor.works[-1]).shown["predicted"] == 0
    assert arrive("&step=4").lesson.epoch == 120


def test_a_step_refuses_the_controls_that_it_leaves_out_and_the_full_page_has_all(arrive):
    visitor = arrive()
    for action, fields in (("toggle", {}), ("set", {"name": "hidden", "value": 4})):
        visitor.do(action, **fields)
        assert visitor.shown["notice"] == "This step leaves that control out."
    visitor.do("go", value="end")
    visitor.do("set", name="dataset", value="ring")
    assert (visitor.view.cards, visitor.lesson.dataset) == (None, "ring")
    assert visitor.shown["finished"] == "fence"


def test_more_units_in_a_step_start_from_the_same_seed_for_everyone(arrive):
    visitor = arrive("&step=3")
    visitor.do("width", name=0, value="more")
    assert np.array_equal(visitor.lesson.network.theta, RowLesson(hidden=4, **BLOB).network.theta)


@pytest.mark.parametrize("step", ["0", "5", "two", "-1"])
def test_a_step_that_is_not_there_is_named_and_the_tour_opens(arrive, step):
    shown = arrive(f"&step={step}").shown
    assert (shown["step"], f"no step “{step}”: this tour has 4" in shown["notice"]) == ("1", True)


def test_a_copied_link_leads_to_the_step_with_the_students_weights(arrive):
    visitor = arrive("&step=2")
    visitor.do("copy_link")
    assert visitor.shown["copy"] == "?exercise=fence&step=2"
    visitor.do("edit", name="1:0", value=0.25)
    visitor.do("copy_link")
    other = arrive(visitor.shown["copy"].removeprefix("?exercise=fence"))
    assert (other.shown["step"], bias(other), other.shown["notice"]) == ("2", 0.25, "")


def test_kept_work_that_breaks_a_changed_file_gives_way_to_the_step(arrive, tmp_path):
    visitor = arrive()
    visitor.do("edit", name="1:0", value=0.7)
    changed = sample_tour(tmp_path, SAMPLE.replace('"blob"', '"ring"'))
    again = arrive("", visitor.works[-1], changed)
    assert (again.lesson.dataset, bias(again)) == ("ring", -2)


def test_a_hand_in_is_marked_on_each_steps_goals(arrive, tmp_path):
    for name, value in (("a", 1.5), ("b", -1), ("c", None)):
        visitor = arrive()
        if value:
            visitor.do("edit", name="1:0", value=value)
        visitor.do("go", value="3")
        visitor.do("predict", value=int(name == "a"))
        visitor.do("go", value="end")
        visitor.do("hand_in", value=name)
        assert ("Not met yet: Step 1: Accuracy" in visitor.shown["notice"]) == (name != "a")
        visitor.do("hand_in", value=name, sure=True)
        (tmp_path / f"{name}.json").write_bytes(visitor.shown["download"].tobytes())
    forged = json.loads((tmp_path / "a.json").read_text())
    forged["steps"]["1"]["settings"]["dataset"] = "ring"
    (tmp_path / "d.json").write_text(json.dumps(forged))
    grade(str(tmp_path / "fence.toml"), sorted(tmp_path.glob("*.json")), tmp_path / "m.csv", print)
    a, b, c, d = csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    assert [row["passed"] for row in (a, b, c, d)] == ["true", "false", "false", "false"]
    X, T = (getattr(RowLesson(**BLOB).data, name) for name in "XT")
    right = np.mean((X[:, 0] < 1.5) == T[:, 0])
    assert float(a["Step 1: Accuracy at least 55%"]) == pytest.approx(right)
    assert "1 of 1 predictions" in a["notes"]
    assert "0 of 1 predictions" in b["notes"]
    assert d["reason"].startswith("Step 1: In this exercise, dataset is locked")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('["loss"]', '["los"]', "number 4: cards: There is no card “los”. Did you mean loss?"),
        ("epochs = 20", "epoch = 20", "number 3: There is no key “epoch”. Did you mean epochs?"),
        ('["loss"]', '["loss"]\nlead = "plane"', "number 4: lead: There is no “plane”"),
        ("epochs = 20", "epochs = -1", "number 3: epochs"),
        ("hidden = 3", "hiden = 3", "number 3: settings: There is no key “hiden”"),
        ("hidden = 3", "hidden = 300", "number 3: settings: "),
        ('["hidden"]', '["hiden"]', "number 3: controls: There is no “hiden”"),
        ("unit:h1", "unit:h2", "number 1: text: There is no “h2”"),
        ("plane/samples", "loss/samples", "number 1: text: There is no “loss/samples”"),
        ("{{accuracy}}", "{{acuracy}}", "number 3: prediction: explain: There is no “acuracy”"),
        ('correct = "Yes"', 'correct = "yes"', "number 3: prediction: correct: "),
        ('selection = "h1"', 'selection = "h7"', "number 1: selection: "),
        ("b = [-2]", "b = [-2, 1]", "number 1: weights: "),
        ("at_least = 0.55", "at_least = 60", "number 1: goals number 1: at_least"),
        ('text = "The loss', 'hint = "The loss', "number 4: It needs a line text"),
        ('lesson = "rows"', 'lesson = "rows"\ntraining = false', "number 3: epochs: "),
    ],
)
def test_a_mistake_names_its_step_and_key(tmp_path, right, wrong, message):
    with pytest.raises(InputError) as error:
        sample_tour(tmp_path, SAMPLE.replace(right, wrong))
    assert f"fence.toml: [[steps]] {message}" in str(error.value)


def test_a_steps_text_stays_text(arrive, tmp_path):
    text = SAMPLE.replace("[The unit]", "<img src=x onerror=a()> [<b>](javascript:a) [<i>]")
    markup = arrive(exercise=sample_tour(tmp_path, text)).shown["step_text"]
    assert not any(danger in markup for danger in ("<img", "<i>", 'href="javascript'))


def test_a_served_folder_is_read_again_and_a_mistake_leaves_the_last_good_version(tmp_path):
    sample_tour(tmp_path)
    served, file = ServedCourse(tmp_path), tmp_path / "fence.toml"
    before = served.exercises()
    assert served.exercises() is before
    file.write_text(SAMPLE.replace("Fence it in", "Another title"))
    assert served.exercises()["fence"].title == "Another title"
    assert served.exercises()["half-plane"] is before["half-plane"]
    file.write_text(SAMPLE.replace('["loss"]', '["los"]'))
    assert served.exercises()["fence"].title == "Another title"
    assert served.mistake_in("fence").startswith("fence.toml: [[steps]] number 4: cards")
    file.rename(tmp_path / "other.toml")
    assert not {"fence", "other"} & served.exercises().keys()
    assert (served.mistake_in("fence"), bool(served.mistake_in("other"))) == ("", True)


def test_the_browser_edition_gets_the_same_steps(tmp_path):
    tour = Tour(PackedCourse(pack_course({"fence": sample_tour(tmp_path)}))["fence"])
    assert np.array_equal(tour.opening(3).run.progress.network.theta, three_lines(120))


def test_added_steps_make_a_file_that_opens_each_as_it_was_added(clock, tmp_path):
    author, states = Visitor(LabLesson(), address="/lab"), []
    lesson = author.lesson
    changes = (
        lambda: None,
        lambda: lesson.train(3),
        lambda: lesson.change(selection="1:2", probe=[1, 2]),
        lambda: lesson.change(learning_rate=0.1) or lesson.train(2),
        lambda: lesson.edit("1:0:1", 0.5),
        lambda: lesson.change(hidden=(3,), dataset="xor", selection=None),
        lambda: lesson.edit("1:0", 1) or lesson.train(2),
        lambda: lesson.restart(),
    )
    for k, change in enumerate(changes):
        change()
        author.do("add_step", inputs=["plane", "loss"][: 1 + k % 2], value=f'[a]\n[b] "\\frac {k}')
        states.append((lesson.settings, lesson.network.theta, lesson.selection, lesson.probe))
    author = Visitor(LabLesson(), address="/lab", kept=author.works[-1])  # After a reload.
    author.do("download_tour")
    text = author.shown["download"].tobytes().decode()
    assert tomllib.loads(text)["steps"][1]["epochs"] == 3
    tour = Tour(sample_tour(tmp_path, text))
    for k, (settings, theta, selection, probe) in enumerate(states):
        tour.opening(k).put_into(opened := LabLesson())
        assert (opened.settings, opened.selection) == (settings, selection), k
        assert np.array_equal(opened.network.theta, theta), k
        assert np.array_equal(opened.probe, probe), k
        assert tour.step_at(k).cards == ("plane", "loss")[: 1 + k % 2]
        assert tour.step_at(k).text == f'[a]\n[b] "\\frac {k}'


def test_chosen_cards_stay_in_the_address_and_the_link_and_a_wrong_one_is_named(clock):
    visitor = Visitor(RowLesson(), address="/rows?cards=plane,lose,bar&hidden=2")
    assert visitor.view.shown == {"plane", "bar", "remarks"}
    assert "There is no card “lose”. Did you mean loss?" in visitor.shown["notice"]
    visitor.do("copy_link")
    for address in (visitor.notes[-1]["about"]["address"], visitor.shown["copy"]):
        assert urlsplit(address).query.startswith("cards=plane,bar&")
