"""How fast the game takes clicks and repaints, learnt while playing."""

from collections import deque

_SLOWEST_HOLD = 0.128
_FIRST_HOLD = 0.002


class Pace:
    """Starts at full speed, slows down when clicks get lost, and tries a faster step now and then."""

    def __init__(self) -> None:
        self.hold = 0.0
        """Seconds before a press, until its release, and after that."""
        self._repaints: deque[float] = deque([0.25], maxlen=12)
        self._clean_batches = 0
        self._batches_before_faster = 2

    @property
    def patience(self) -> float:
        """How long still pixels must stay still before a click counts as dropped."""
        return min(max(4 * max(self._repaints), 0.25), 2.0)

    def repainted(self, seconds: float) -> None:
        self._repaints.append(seconds)

    def taken(self) -> None:
        self._clean_batches += 1
        if self.hold and self._clean_batches >= self._batches_before_faster:
            self.hold = self.hold / 2 if self.hold > _FIRST_HOLD else 0.0
            self._clean_batches = 0

    def dropped(self) -> None:
        self.hold = min(max(2 * self.hold, _FIRST_HOLD), _SLOWEST_HOLD)
        self._clean_batches = 0
        self._batches_before_faster = min(2 * self._batches_before_faster, 256)
