"""Where a game's time goes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

ACTIVITIES = ("capture", "reading", "solving", "input")


class Stopwatch:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._start = time.perf_counter()
        self._spent = dict.fromkeys(ACTIVITIES, 0.0)
        self.seconds = 0.0
        self.shares = dict.fromkeys((*ACTIVITIES, "waiting"), 0.0)

    @contextmanager
    def timing(self, activity: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self._spent[activity] += time.perf_counter() - max(start, self._start)

    def mark(self) -> None:
        """Takes `seconds` and `shares` up to now. What no activity took was spent waiting for the game."""
        self.seconds = time.perf_counter() - self._start
        self.shares = {activity: spent / self.seconds for activity, spent in self._spent.items()}
        self.shares["waiting"] = max(1 - sum(self.shares.values()), 0.0)
