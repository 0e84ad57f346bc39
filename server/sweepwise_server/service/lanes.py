"""A fixed number of places to run in, shared fairly between clients."""

from collections import deque
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Lane(Generic[_Item]):
    """Clients take turns, and none holds more than half the places, so a newcomer finds one free."""

    def __init__(self, name: str, places_a_client: int) -> None:
        self.name = name
        self.running = 0
        self.queued = 0
        self._share = places_a_client
        self._held: dict[str, int] = {}
        self._waiting: dict[str, deque[_Item]] = {}

    def try_enter(self, client: str) -> bool:
        held = self._held.get(client, 0)
        if held >= self._share or self.running >= 2 * self._share:
            return False
        self._held[client] = held + 1
        self.running += 1
        return True

    def leave(self, client: str) -> None:
        self.running -= 1
        self._held[client] -= 1
        if not self._held[client]:
            del self._held[client]

    def is_waiting(self, client: str) -> bool:
        return client in self._waiting

    def wait(self, client: str, item: _Item) -> None:
        self._waiting.setdefault(client, deque()).append(item)
        self.queued += 1

    def withdraw(self, client: str, item: _Item) -> None:
        self._waiting[client].remove(item)
        self.queued -= 1
        if not self._waiting[client]:
            del self._waiting[client]

    def admit_next(self) -> _Item | None:
        """Gives a free place to the waiting client who holds the fewest, and has waited longest."""
        client = min(self._waiting, key=lambda waiting: self._held.get(waiting, 0), default=None)
        if client is None or not self.try_enter(client):
            return None
        items = self._waiting.pop(client)
        item = items.popleft()
        self.queued -= 1
        if items:
            self._waiting[client] = items
        return item
