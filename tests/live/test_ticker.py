import pytest

from geoapp import ColumnLesson, LogicLesson
from geoapp.live.ticker import LONGEST_TURN, SMOOTH
from tests.support.lessons import state, trained
from tests.support.visitors import Visitor


def training(lesson):
    visitor = Visitor(lesson)
    visitor.do("toggle")
    return visitor


def test_the_callback_exists_only_while_there_is_work(clock):
    visitor = Visitor(ColumnLesson())
    counts = [len(clock.callbacks)]
    for running in (True, False, True):
        visitor.lesson.running = running
        counts.append(len(clock.callbacks))
    visitor.page.close()
    assert [*counts, len(clock.callbacks)] == [0, 1, 0, 1, 0]


def test_a_solved_lesson_stops_its_callback(clock):
    lesson = training(LogicLesson(expression="A", speed="max")).lesson
    clock.tick()
    assert (lesson.status, clock.callbacks) == ("solved", [])


@pytest.mark.parametrize("speed", [1, 30, 150])
def test_the_speed_is_epochs_a_second_and_does_not_change_the_weights(clock, speed):
    lesson = training(LogicLesson(speed=speed)).lesson
    clock.tick(64)
    assert lesson.epoch == pytest.approx(2 * speed, abs=1)
    assert state(lesson) == state(trained(LogicLesson(speed=speed), lesson.epoch))


def test_time_lost_to_a_stall_is_not_made_up_in_a_burst(clock):
    lesson = training(ColumnLesson(speed=30)).lesson
    clock.tick(seconds=600)
    assert 0 < lesson.epoch < 30


def test_on_a_slow_machine_a_tick_stops_mid_epoch_and_a_step_is_still_one_epoch(clock):
    clock.cost = 0.03
    visitor = training(LogicLesson())
    clock.tick()
    assert visitor.lesson.epoch == 0 < state(visitor.lesson)["position"]
    for _ in range(5):
        visitor.do("step")
    assert state(visitor.lesson) == state(trained(LogicLesson(), 5))


def epochs_in_a_tick(clock, crowd, drawing, monkeypatch):
    lessons = [training(ColumnLesson(speed="max")).lesson for _ in range(crowd)]
    monkeypatch.setattr("geoapp.live.ticker.thread_time", lambda: 0)
    monkeypatch.setattr("geoapp.live.ticker.Ticker._drawing", drawing)
    clock.cost = 1e-4
    clock.tick()
    epochs = [lesson.epoch for lesson in lessons]
    for lesson in lessons:
        lesson.running = False
    return epochs


def test_a_crowd_shares_time_equally_and_a_turn_never_shrinks_to_nothing(clock, monkeypatch):
    (alone,) = epochs_in_a_tick(clock, 1, 0, monkeypatch)
    assert epochs_in_a_tick(clock, 3, 0, monkeypatch) == pytest.approx([alone] * 3, abs=1)
    crowded = epochs_in_a_tick(clock, 25, 0, monkeypatch)
    assert crowded == pytest.approx([alone * SMOOTH / 25 / LONGEST_TURN] * 25, abs=2)
    # On a machine whose frames alone take longer than a round should, training keeps its part.
    assert min(epochs_in_a_tick(clock, 25, 0.02, monkeypatch)) > max(crowded)


def test_the_longer_a_tick_waits_the_fewer_frames_need_an_answer(clock):
    def unanswered(seconds):
        visitor = training(ColumnLesson())
        for _ in range(48):
            clock.tick(seconds=seconds)
            visitor.send("painted")
        visitor.page.close()
        return sum("needs_no_answer" in frame for frame in visitor.frames[-12:])

    assert (unanswered(0.02), unanswered(0.075), unanswered(5)) == (0, 8, 10)


def test_jobs_take_turns_and_a_new_one_cancels_its_namesake(clock):
    clock.cost, done = 1, []

    def job(name):
        try:
            for _ in range(2):
                done.append(name)
                yield
        finally:
            done.append(name.upper())

    ticker = Visitor(ColumnLesson()).page.ticker
    ticker.start("first", job("a"))
    ticker.start("second", job("b"))
    clock.tick(2)
    ticker.start("first", job("c"))
    clock.tick(5)
    assert ("".join(done), clock.callbacks) == ("abAbcBcC", [])
