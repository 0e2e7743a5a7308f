import asyncio
from concurrent.futures import ThreadPoolExecutor

import panel as pn
import pytest
from bokeh.document import Document
from panel.models.esm import DataEvent

from geoapp.hosts.component import PageComponent
from geoapp.hosts.serving.turns import add_periodic_callback

pytestmark = pytest.mark.locked


def in_a_loop(work):
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop.
        return thread.submit(asyncio.run, work()).result()


def test_an_action_of_many_rounds_waits_for_one_tick_and_all_pages_get_equal_turns():
    ticks, waited = [], []

    async def action():
        before = len(ticks)
        for _ in range(30):
            await asyncio.sleep(0)
        waited.append(len(ticks) - before)

    async def lecture():
        over, actions = asyncio.Event(), []

        def tick(page):
            ticks.append(page)
            if len(ticks) % 50 == 0:
                actions.append(asyncio.create_task(action()))
            if len(ticks) == 420:
                over.set()

        callbacks = [add_periodic_callback(lambda k=k: tick(k), 0) for k in range(40)]
        await over.wait()
        for callback in callbacks:
            callback.stop()

    in_a_loop(lecture)
    assert ticks[:400] == [*range(40)] * 10
    assert len(waited) == 8 and max(waited) <= 1


def test_a_callback_that_stops_itself_or_is_stopped_in_the_queue_ticks_no_more():
    ticks = []

    async def lecture():
        over = asyncio.Event()

        def stop_two():
            ticks.append("first")
            first.stop()
            second.stop()

        def go_on():
            ticks.append("third")
            if len(ticks) == 4:
                third.stop()
                over.set()

        first = add_periodic_callback(stop_two, 0)
        second = add_periodic_callback(lambda: ticks.append("second"), 0)
        third = add_periodic_callback(go_on, 0)
        await over.wait()

    in_a_loop(lecture)
    assert ticks == ["first", "third", "third", "third"]


def test_neither_a_tick_nor_an_action_marks_panel_as_busy():
    busy, document = [], Document()

    async def lecture():
        over = asyncio.Event()

        def tick():
            busy.append(pn.state.busy)
            callback.stop()
            over.set()

        callback = add_periodic_callback(tick, 0)
        await over.wait()

    in_a_loop(lecture)
    component = PageComponent(lambda action: busy.append(pn.state.busy))
    component._server_event(document, DataEvent(component.get_root(document), data="{}"))
    assert busy == [False, False]
