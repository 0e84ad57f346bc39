"""Waiting for pixels: looks until the board can be trusted and shows what is expected."""

import time
from collections.abc import Callable

from sweepwise_autoplay.desktop.controls import Controls
from sweepwise_autoplay.desktop.errors import Stopped
from sweepwise_autoplay.playing.view import BoardView
from sweepwise_autoplay.vision.reading import Reading, State

TROUBLE_LIMIT = 4.0
"""Seconds for which a board may be covered or doubtful before play stops."""
_STEP_ASIDE_AFTER = 0.2
_SEARCH_AFTER = 0.6
_RESTLESS_LIMIT = 5.0


class DialogShown(Stopped):
    """The game has opened a dialog."""


class Unreadable(Stopped):
    """The game itself shows something other than a clear board. That may pass, or be its verdict."""


def is_clear(reading: Reading) -> bool:
    """A lost game is drawn in many odd ways, and nothing is clicked on it."""
    return not reading.doubtful or reading.state is State.LOST


class Lookout:
    def __init__(self, view: BoardView, controls: Controls) -> None:
        self._view = view
        self._controls = controls

    def wait(self, expected: Callable[[Reading], bool] = lambda _: True, patience: float = 0.0) -> Reading:
        """The first clear reading that is as expected, or the one that has stood for `patience` seconds."""
        start = time.monotonic()
        while True:
            now = time.monotonic()
            reading = self._view.look()
            if reading is None or not is_clear(reading):
                reading = self._outlast_trouble()
            still = now - max(self._view.changed_at, start)
            if expected(reading) or still >= patience or now - start > patience + _RESTLESS_LIMIT:
                return reading
            self._rest(start)

    def check_dialogs(self) -> None:
        if self._view.window.dialogs():
            raise DialogShown("a dialog of the game does not close")

    def step_aside(self) -> None:
        """Takes the pointer off the board, with its highlight and its tooltip."""
        self._controls.move(self._view.resting_place())

    def _outlast_trouble(self) -> Reading:
        start = time.monotonic()
        next_remedy, searched = _STEP_ASIDE_AFTER, False
        while True:
            self._rest(start)
            waited = time.monotonic() - start
            reading = self._view.look()
            if reading is not None and is_clear(reading):
                return reading
            if waited < next_remedy:
                continue
            self.check_dialogs()
            covered = self._view.is_covered()
            if waited > TROUBLE_LIMIT if covered else searched:
                raise _complaint(reading, covered)
            self.step_aside()
            if waited > _SEARCH_AFTER and not covered:
                self._view.search_window()
                searched = True
            next_remedy = time.monotonic() - start + _STEP_ASIDE_AFTER

    def _rest(self, start: float) -> None:
        # Short at first, for a quick game, and then longer, to leave the processor to a slow one.
        self._controls.pause(min(max((time.monotonic() - start) / 8, 0.0005), 0.02))


def _complaint(reading: Reading | None, covered: bool) -> Stopped:
    if covered:
        return Stopped("the board is covered by another window, or its own is out of sight")
    if reading is None:
        return Unreadable("the board is gone from the game's window")
    return Unreadable(reading.doubt_note)
