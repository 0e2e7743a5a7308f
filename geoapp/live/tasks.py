"""Actions that may take long. The page shows how far each has come, and can cancel it."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import ClassVar
from weakref import WeakSet

from geoapp.errors import InputError
from geoapp.live.channel import Channel
from geoapp.live.ticker import Job, Ticker
from geoapp.slices import Slices

REPORT_EVERY = 0.25  # Seconds. A report also tells the browser that its connection is alive.


@dataclass(eq=False)
class Task:
    """A long action. It changes the lesson only in its last slice, so cancelling loses nothing."""

    name: str
    label: str
    slices: Slices[None]
    holds: bool = False  # The visitor's later actions wait for it.
    share: float = 0


class Tasks:
    """The long actions that one page has under way.

    `ended` is called for each task that outlasted its action, with its error if it had one.
    """

    # Seconds that a task may take before its action is answered. Most need no more.
    at_once = 0.02
    _all: ClassVar[WeakSet[Task]] = WeakSet()

    def __init__(
        self, ticker: Ticker, channel: Channel, ended: Callable[[InputError | None], None]
    ) -> None:
        self.under_way: dict[str, Task] = {}
        self._ticker, self._channel, self._ended = ticker, channel, ended
        self._reported = 0.0

    @property
    def hold(self) -> bool:
        return any(task.holds for task in self.under_way.values())

    def start(self, task: Task) -> None:
        """Start a task, in place of any other of the same name."""
        self.cancel(task.name)
        deadline = monotonic() + self.at_once / (1 + len(self._all))
        for _ in task.slices:
            if monotonic() >= deadline:
                self.under_way[task.name] = task
                self._all.add(task)
                self._report()
                self._ticker.start(f"task {task.name}", self._job(task))
                return

    def cancel(self, name: str) -> None:
        if task := self.under_way.get(name):
            self._ticker.cancel(f"task {name}")
            task.slices.close()
            self._forget(task)

    def close(self) -> None:
        while self.under_way:
            self.under_way.popitem()[1].slices.close()

    def _job(self, task: Task) -> Job:
        mistake = None
        try:
            for share in task.slices:
                task.share = max(task.share, share or 0)
                if monotonic() > self._reported + REPORT_EVERY:
                    self._report()
                yield
        except InputError as error:
            mistake = error
        except Exception:  # The page reports a fault, and must not go on waiting.
            self._forget(task)
            self._ended(None)
            raise
        self._forget(task)
        self._ended(mistake)

    def _forget(self, task: Task) -> None:
        del self.under_way[task.name]
        self._all.discard(task)
        self._report()

    def _report(self) -> None:
        """Tell the browser how far the latest task has come.

        The report goes outside the frames, since a new page has had none yet.
        """
        self._reported, self._ticker.is_awaited = monotonic(), bool(self.under_way)
        task = next(reversed(self.under_way.values()), None)
        said = task and {"name": task.name, "label": task.label, "share": round(task.share, 3)}
        self._channel.send_now(task=said)
