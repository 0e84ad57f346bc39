"""Worker threads with less overhead for each task than `concurrent.futures`, and a priority of their own."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

Task = Callable[[], Callable[[], object]]
"""Does the work, and returns what to call once its thread is free again."""


class Threads:
    """Grows to the most tasks that ever run at once, which the scheduler bounds."""

    def __init__(self, name: str, niceness: int = 0) -> None:
        self._name = name
        self._niceness = niceness
        self._idle: list[SimpleQueue[Task]] = []

    def run(self, task: Task) -> None:
        if self._idle:
            inbox = self._idle.pop()  # The last one used, whose memory is still in the caches.
        else:
            inbox = SimpleQueue()
            threading.Thread(target=self._work, args=(inbox,), name=self._name, daemon=True).start()
        inbox.put(task)

    def _work(self, inbox: SimpleQueue[Task]) -> None:
        # Only on Linux does each thread have a priority of its own.
        if self._niceness and sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.nice(self._niceness)
        while True:
            report = inbox.get()()
            self._idle.append(inbox)
            with contextlib.suppress(RuntimeError):  # The event loop has closed.
                report()
            del report
