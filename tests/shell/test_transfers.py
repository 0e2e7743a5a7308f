import base64
import json

import pytest

from geoapp import ColumnLesson, DepthLesson, DigitLesson, LogicLesson, MixedLesson
from geoapp.data.images import ImageSet
from geoapp.live.pieces import MAX_MESSAGE
from geoapp.model.storage.links import write_link, write_query
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from geoapp.slices import finish
from tests.support.images import bars
from tests.support.lessons import state, trained, weights
from tests.support.visitors import Visitor, kept

KEPT = trained(MixedLesson(seed=5), 9)


def upload(visitor, text):
    content = base64.b64encode(text.encode()).decode()
    visitor.do("open", name="run.json", size=len(text), content=content)


@pytest.mark.parametrize("address", ["/mixed", write_query(KEPT.settings)])
def test_the_kept_run_wins_over_an_address_that_agrees(clock, address):
    visitor = Visitor(MixedLesson(), address=address, kept=kept(KEPT))
    assert state(visitor.lesson) == state(KEPT)
    assert not visitor.shown["can_undo"]


@pytest.mark.parametrize(
    "address", ["?seed=6", write_link(MixedLesson(seed=5).run)], ids=["settings", "weights"]
)
def test_an_address_that_asks_for_another_run_wins_and_undo_leads_back(clock, address):
    visitor = Visitor(MixedLesson(), address=address, kept=kept(KEPT))
    assert visitor.lesson.epoch == 0
    assert [note["begins"] != "continued" for note in visitor.notes] == [True]
    visitor.do("undo")
    assert state(visitor.lesson) == state(KEPT)


@pytest.mark.parametrize("parts", ["{", kept(ColumnLesson())], ids=["damaged", "foreign"])
def test_unusable_kept_work_is_reported_and_left_alone_and_the_address_applies(clock, parts):
    visitor = Visitor(MixedLesson(), address="?seed=6", kept=parts)
    [note] = visitor.notes
    assert (visitor.lesson.seed, note["begins"], bool(note["refusal"])) == (6, "untouched", True)


def test_a_page_inside_another_leaves_the_lesson_and_the_address_alone(clock):
    visitor = Visitor(trained(MixedLesson(), 2), Host(owns_page=False), address="?seed=6")
    assert (visitor.lesson.seed, visitor.shown["epoch"]) == (1, 2)
    assert not visitor.shown.keys() & {"address", "keep"}


def test_a_run_opened_while_training_wins(clock):
    visitor = Visitor(MixedLesson())
    visitor.do("toggle")
    clock.tick(3)
    upload(visitor, write_run(KEPT.run))
    clock.tick(3)
    assert state(visitor.lesson) == state(KEPT)


def test_the_browser_is_sent_what_is_new_once_a_second_and_after_each_edit(clock):
    visitor = Visitor(LogicLesson(hidden=()))
    assert visitor.notes[0]["put"] == {}  # It had all of that.
    visitor.do("toggle")
    visitor.notes.clear()
    for _ in range(80):
        clock.tick()
        visitor.send("painted")
    first, second = (note["put"].keys() for note in visitor.notes)
    assert first & second == {"run"}
    visitor.do("toggle")
    visitor.do("edit", name="1:0:0", value=3)
    assert visitor.notes[-1]["put"].keys() == {"run", f"curve/{visitor.lesson.epoch}"}
    assert visitor.works == [kept(visitor.lesson)]


def test_a_fast_history_is_sent_a_little_at_a_time_and_the_rest_at_the_pause(clock):
    visitor = Visitor(DepthLesson(depth=8, speed=30))
    visitor.do("toggle")
    visitor.notes.clear()
    for _ in range(70):
        clock.tick()
        visitor.send("painted")
    assert visitor.lesson.epoch > 50
    assert 50_000 < max(len(json.dumps(note)) for note in visitor.notes) < 250_000
    visitor.do("toggle")
    assert visitor.works == [kept(visitor.lesson)]


def test_a_hidden_tab_that_gets_no_frames_can_still_ask_for_its_work(clock):
    visitor = Visitor(MixedLesson())
    visitor.send("toggle")
    clock.tick(80)
    assert visitor.shown["epoch"] < 5
    visitor.send("keep")
    assert visitor.works[-1]["run"]["epoch"] == visitor.lesson.epoch > 50


def test_work_that_a_file_replaces_is_brought_up_to_date_first(clock):
    visitor = Visitor(MixedLesson())
    visitor.do("toggle")
    clock.tick(5)
    before = kept(visitor.lesson)
    upload(visitor, write_run(KEPT.run))
    assert [work["run"] for work in visitor.works] == [before["run"], kept(KEPT)["run"]]


@pytest.mark.parametrize("action", ["keep", "start_over"])
def test_a_fast_history_is_kept_whole_when_its_tab_is_hidden_or_starts_over(clock, action):
    visitor = Visitor(DepthLesson(depth=8, speed=30))
    visitor.do("toggle")
    for _ in range(70):
        clock.tick()
        visitor.send("painted")
    before = kept(visitor.lesson)
    assert before.keys() > visitor.works[0].keys()
    visitor.send(action)
    assert visitor.works[0] == before


def test_a_long_action_arrives_in_pieces_and_one_with_a_gap_is_refused(clock):
    text = json.dumps({"do": "set", "name": "seed", "value": 77})
    visitor = Visitor(MixedLesson())
    visitor.do("piece", text=text[:9], at=0, of=len(text), number=1)
    visitor.do("piece", text=text[10:], at=10, of=len(text), number=2)
    assert "lost on its way" in visitor.shown["notice"]
    visitor.do("piece", text="", at=0, of=MAX_MESSAGE + 1, number=3)
    assert "too large" in visitor.shown["notice"]
    visitor.do("piece", text=text[:9], at=0, of=len(text), number=4)
    assert (visitor.shown["handled"], visitor.lesson.seed) == (4, 1)
    visitor.do("piece", text=text[9:], at=9, of=len(text), number=5)
    assert (visitor.shown["handled"], visitor.lesson.seed) == (5, 77)


def test_a_run_that_does_not_fit_in_a_link_is_offered_as_a_file(clock):
    visitor = Visitor(LogicLesson(expression="∧".join("AB" * 450)))
    before = weights(visitor.lesson)
    visitor.do("copy_link")
    assert (visitor.shown["mood"], weights(visitor.lesson)) == ("save", before)
    assert "copy" not in visitor.shown


def test_a_large_network_is_linked_at_its_start_and_embedded_even_after_training(clock):
    author = Visitor(DigitLesson(hidden=20, seed=7))
    author.do("select", value="1:17")
    author.do("copy_link")
    reader = Visitor(DigitLesson(), address=author.shown["copy"])
    start = weights(author.lesson)
    assert (weights(reader.lesson), reader.lesson.selection) == (start, author.lesson.selection)
    assert reader.lesson.selection and not reader.shown["notice"]

    author.do("edit", name="1:17", value=0.5)
    author.do("copy_link")
    assert author.shown["mood"] == "save"
    author.do("embed", inputs=["plane"])
    reader = Visitor(DigitLesson(), address=author.shown["copy"])
    assert "starts untrained" in author.shown["carried"]
    assert (weights(reader.lesson), reader.view.cards) == (start, ("plane",))

    author = Visitor(DigitLesson(images=finish(ImageSet.splitting(*bars(), "abc"))))
    author.do("copy_link")
    reader = Visitor(DigitLesson(examples=48), address=author.shown["copy"])
    assert state(reader.lesson) == state(author.lesson) and "your images" in author.shown["carried"]
