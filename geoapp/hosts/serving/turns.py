"""Panel's periodic callback, made to wait its turn, so that taps and drags go first.

The ticks of all pages stand in one queue, and between any two the server does all else. So a tap
waits for one tick, however many visitors train. The more there are, or the slower the machine is,
the longer the queue takes to come round, and that is all that paces a class.
"""

import asyncio
from collections.abc import Callable
from weakref import WeakKeyDictionary

import panel as pn
from panel.io.callbacks import PeriodicCallback
from panel.io.state import set_curdoc
from param.parameterized import discard_events

MOST_ROUNDS = 200  # Of the event loop, between two ticks. Bokeh needs about twenty for one action.

_queues = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()


def add_periodic_callback(tick: Callable[[], None], period: int) -> PeriodicCallback:
    document = pn.state.curdoc
    session = document and document.session_context

    async def take_turn(*_: object) -> None:
        if callback.running:
            with set_curdoc(document):
                tick()

    async def wait_for_turn() -> None:
        async with _queues.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            await _until_idle()
        # A tick may stop its own callback, which must not cut off what it has begun to send.
        await asyncio.shield(session.with_locked_document(take_turn) if session else take_turn())

    callback = pn.state.add_periodic_callback(wait_for_turn, period, start=False)  # type: ignore[arg-type]
    callback.session_scoped = False  # Or it would keep its page's actions out while it waits.
    callback._background = True  # No page shows `pn.state.busy`, and keeping it is dear.
    callback.log = False
    with discard_events(callback):
        callback.running = True
    pn.state.execute(lambda: callback.start() if callback.running else None)  # On the event loop.
    return callback


async def _until_idle() -> None:
    """Let the event loop run until it has nothing ready. One that does not say gets every round."""
    loop = asyncio.get_running_loop()
    for done in range(MOST_ROUNDS):
        await asyncio.sleep(0)
        if done > 1 and not getattr(loop, "_ready", True):
            return
