"""Stops running kernels from another thread, on cancellation or when time is up."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from sweepwise.errors import Cancelled

StopFlag = NDArray[Any]
"""An array whose first element the kernels poll."""


class Control:
    """One for each piece of work. `cancel` may be called from any thread."""

    def __init__(self) -> None:
        self.cancelled = False
        self._flags: dict[int, StopFlag] = {}
        self._lock = threading.Lock()

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            for flag in self._flags.values():
                flag[0] = 1

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled("the work was cancelled")

    def watch(self, flag: StopFlag) -> None:
        with self._lock:
            flag[0] = self.cancelled
            self._flags[id(flag)] = flag

    def unwatch(self, flag: StopFlag) -> None:
        with self._lock:
            del self._flags[id(flag)]

    @contextlib.contextmanager
    def until(self, deadline: float, flag: StopFlag) -> Iterator[None]:
        """Raises a watched flag at `deadline` (by `time.monotonic`), and lowers it again afterwards."""
        flag[0] |= deadline <= time.monotonic()
        timer = threading.Timer(max(deadline - time.monotonic(), 0), flag.fill, [1])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            self.watch(flag)
        self.check()
