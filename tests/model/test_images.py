"""What the lessons on images share: one copy of the data, exact scores, and users' own images."""

import base64
import gzip
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from geoapp import DigitLesson, InputError, read_images
from geoapp.cli.train import train
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in
from geoapp.data.images import digits
from geoapp.grading.marking import Marker
from geoapp.hosts.serving.seats import Room, SeatedPage
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from tests.support.images import as_csv, as_idx, bars
from tests.support.visitors import Visitor, receiver

CSV = as_csv(*bars())
EXERCISE = """
version = 3
title = "Bars"
lesson = "digits"
prompt = "Learn them."
images = "bars.csv"
[[goals]]
measure = "test_accuracy"
at_least = 1
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "bars.csv").write_bytes(CSV)
    return tmp_path / "bars.csv"


def upload(content, name="mine.csv"):
    return {"name": name, "size": len(content), "content": base64.b64encode(content).decode()}


def accuracy_by_hand(lesson, pixels, labels):
    [(W, b)] = lesson.layers
    return np.mean((pixels.reshape(len(pixels), -1) / 255 @ W.T + b).argmax(axis=1) == labels)


def test_listing_the_lessons_reads_no_digits():
    code = (
        "from geoapp.model.folders import lessons; from geoapp.data.images import digits;"
        "import sys; lessons(); print(digits.cache_info().currsize, 'PIL' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"0", b"False"]


def test_all_visitors_share_the_digits_and_a_saved_run_holds_none():
    first, second = DigitLesson(hidden=()), DigitLesson(seed=2, examples=100, shift=1)
    assert np.shares_memory(first.data.X, second.data.X) and second.data.X.dtype == np.float32
    first.scramble = second.scramble = True
    assert np.shares_memory(first.data.test.X, second.data.test.X)
    assert "images" not in json.loads(write_run(first.run))


def test_scores_at_rest_are_exact_and_a_shift_moves_only_the_test_images():
    lesson, (pixels, labels) = DigitLesson(hidden=()), (digits().pixels, digits().labels)
    lesson.train(1)
    before, moved = lesson.run, np.pad(pixels[4500:], [(0, 0), (0, 0), (2, 0)])[..., :28]
    lesson.shift = 2
    assert lesson.estimated and lesson.network.theta is before.progress.network.theta
    lesson.train(0)
    assert (lesson.epoch, lesson.curve is before.curve, lesson.estimated) == (1, True, False)
    for name, X, y in (
        ("accuracy", pixels[:4000], labels[:4000]),
        ("validation_accuracy", pixels[4000:4500], labels[4000:4500]),
        ("test_accuracy", moved, labels[4500:]),
    ):
        assert lesson.scores[name] == pytest.approx(accuracy_by_hand(lesson, X, y), abs=1e-9)
    assert np.trace(lesson.confusion()) == round(500 * lesson.scores["test_accuracy"])


def test_the_command_trains_on_own_images_and_its_saved_run_needs_no_file(file, tmp_path):
    def run(*options):
        result = CliRunner().invoke(train, [*map(str, options), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    whole = run("digits", "--data", file, "--epochs=30")
    assert (whole["n_train"], whole["side"], whole["test_accuracy"]) == (48, 8, 1)
    for name, array in zip("xy", bars(), strict=True):
        (tmp_path / name).write_bytes(as_idx(array))
    both = ("--data", tmp_path / "x", "--data", tmp_path / "y")
    run("digits", *both, "--epochs=10", "--save", tmp_path / "run.json")
    assert run("--from", tmp_path / "run.json", "--epochs=20")["layers"] == whole["layers"]


def test_a_hand_in_is_marked_only_on_the_exercises_images(file):
    file.with_name("bars.toml").write_text(EXERCISE)
    exercise = read_exercise(file.with_name("bars.toml"))
    lesson = PackedCourse(pack_course({"bars": exercise}))["bars"].begin()
    lesson.train(30)
    fields = json.loads(write_hand_in(exercise, lesson.run, "A", "", None))
    assert Marker(exercise).mark("a", fields).values == (1,)
    file.write_bytes(as_csv(*bars(seed=1)))
    other = fields | {"images": read_images(file).to_fields()}
    assert "images is locked" in Marker(exercise).mark("b", other).fault


def test_a_page_reads_in_slices_keeps_the_images_and_loses_nothing_to_a_bad_file(clock):
    visitor = Visitor(DigitLesson(hidden=()))
    visitor.page.tasks.at_once, clock.cost = 0, 1
    visitor.do("open", **upload(CSV), share=0.25)
    visitor.do("select", value="1:0", number=7)
    assert (visitor.shown["handled"], visitor.lesson.images) == (7, None)
    while visitor.page.tasks.under_way:
        clock.tick()
        visitor.send("painted")
    assert (len(visitor.works), visitor.lesson.examples) == (2, 48)

    assert "25% of its lines" in visitor.shown["statement"]

    again = Visitor(DigitLesson(), kept=visitor.works[-1])
    again.do("own_file", **upload(as_csv(bars()[0], [1] * 60)))
    assert "It takes two classes" in again.shown["notice"]
    assert np.array_equal(again.lesson.images.pixels, visitor.lesson.images.pixels)
    again.do("drop_own")
    assert (again.lesson.sizes[0], again.lesson.examples) == (784, 4000)


def test_a_run_with_more_images_than_a_page_takes_opens_with_a_sample(clock, file, monkeypatch):
    monkeypatch.setattr("geoapp.data.images.images.PAGE_IMAGES", 30)
    lesson, visitor = DigitLesson(images=read_images(file)), Visitor(DigitLesson())
    lesson.train(2)
    visitor.do("open", **upload((text := write_run(lesson.run)).encode(), "run.json"))
    assert (len(visitor.lesson.images), len(read_run(text).own["images"])) == (30, 60)
    assert np.array_equal(visitor.lesson.network.theta, lesson.network.theta)
    assert "sample of 30 of the 60" in visitor.shown["statement"]


def test_a_server_counts_one_file_once_and_refuses_what_it_has_no_room_for(clock, monkeypatch):
    room = Room(3)

    def bring(seed):
        page, content = SeatedPage(DigitLesson(), Host(), room), as_csv(*bars(300, 28, seed=seed))
        page.component._send_msg, page.tasks.at_once = receiver(shown.update), math.inf
        for message in (
            {"do": "hello"},
            {"do": "painted"},
            {"do": "own_file", **upload(gzip.compress(content, mtime=0))},
        ):
            page.receive(json.dumps(message))
        return page.lesson.images

    shown = {}
    first, held = bring(0), room.table_bytes
    assert held > 300 * 784 * 5
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", 1.6 * held)
    assert (bring(0) is first, room.table_bytes) == (True, held)
    assert bring(1) is None and "no memory to spare" in shown["notice"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="csv: It cannot be read"):
        read_images(tmp_path / "none.csv")


def test_at_a_low_speed_the_loss_curve_follows_every_batch():
    lesson = DigitLesson()
    lesson.running = True
    for _ in range(4):
        lesson.train_batches(1, seconds=60)
    assert [point[0] for point in lesson.within_epochs] == pytest.approx(np.arange(1, 5) / 125)
