"""An allowance of working time, which keeps one visitor from taking the others' time."""

from time import perf_counter


class Allowance:
    """Seconds of work, earned as time passes and saved up to a limit. It can run into debt."""

    def __init__(self, most: float) -> None:
        self._most = self._left = most
        self._counted = perf_counter()

    def remains(self, rate: float) -> bool:
        """Earn `rate` seconds per second since the last call, and return whether any remain."""
        now = perf_counter()
        self._left = min(self._left + rate * (now - self._counted), self._most)
        self._counted = now
        return self._left > 0

    def spend(self, seconds: float) -> None:
        self._left -= seconds
