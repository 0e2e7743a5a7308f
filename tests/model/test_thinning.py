import gc
import weakref
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from geoapp import ColumnLesson
from geoapp.lessons.model.lesson import ModelLesson
from geoapp.model.history import CURVE_POINTS, History, extend_curve, stride


@given(st.lists(st.integers(-40, 90), min_size=1, max_size=60))
def test_a_record_that_grows_step_by_step_is_thinned_as_if_afresh_each_time(jumps):
    start = ColumnLesson().run
    history, curve, epoch = History((start,)), start.curve, 0
    for jump in jumps:
        epoch = max(epoch + jump, 1)
        run = replace(start, progress=replace(start.progress, epoch=epoch))
        afresh, history = History(history.runs).extend(run), history.extend(run)
        assert history.runs == afresh.runs
        step = stride(epoch, CURVE_POINTS)
        wanted = [e for e in curve[:, 0].tolist() if e < epoch and e % step == 0]
        curve = extend_curve(curve, epoch, [1.0])
        assert curve[:, 0].tolist() == [*wanted, epoch]


def test_a_long_record_of_a_large_model_holds_a_bounded_number_of_weights():
    lesson = ModelLesson(model="float32, inputs 2, dense 700, relu, dense 700, relu, dense 2")
    taken = []
    for _ in range(70):
        lesson.take_epoch(network := lesson.network.copy())
        taken.append(weakref.ref(network.theta))
    gc.collect()
    assert sum(each() is not None for each in taken) <= 9
    lesson.rewind(32)
    assert lesson.network.theta is taken[31]()
