"""Gets the game's own dialogs out of the way."""

import time

from sweepwise_autoplay.desktop.controls import Controls
from sweepwise_autoplay.desktop.screen import Screen
from sweepwise_autoplay.desktop.windows import WindowSystem
from sweepwise_autoplay.playing.buttons import DISMISS_WORDS, NEW_GAME_WORDS, find_label
from sweepwise_autoplay.playing.patience import DialogShown
from sweepwise_autoplay.playing.view import BoardView

_GLIMPSE = 0.3
"""Seconds that a dialog is left up, so that whoever watches sees what it said."""
_CLOSE_LIMIT = 2.0


class Dialogs:
    def __init__(self, view: BoardView, screen: Screen, system: WindowSystem, controls: Controls) -> None:
        self._view = view
        self._screen = screen
        self._system = system
        self._controls = controls

    def close_all(self) -> bool:
        """Returns whether there were any."""
        dialogs = list(self._view.window.dialogs())
        if dialogs:
            self._controls.pause(_GLIMPSE)
        for dialog in reversed(dialogs):
            # The gentlest first: Enter takes the default answer, which may be to replay the same layout.
            ways = (self._ask, self._escape, self._click_button, self._enter)
            if not any(way(dialog) and self._closes(dialog) for way in ways) and self._is_open(dialog):
                raise DialogShown("a dialog of the game does not close")
        return bool(dialogs)

    def _ask(self, dialog: int) -> bool:
        self._system.close(dialog)
        return True

    def _escape(self, dialog: int) -> bool:
        return self._controls.press(dialog, "escape")

    def _enter(self, dialog: int) -> bool:
        return self._controls.press(dialog, "enter")

    def _click_button(self, dialog: int) -> bool:
        area = self._system.area(dialog)
        shot = self._screen.grab(area) if area else None
        point = find_label(shot, (*DISMISS_WORDS, "no", *NEW_GAME_WORDS)) if shot else None
        return point is not None and self._controls.click_button(dialog, point)

    def _is_open(self, dialog: int) -> bool:
        return dialog in self._view.window.dialogs()

    def _closes(self, dialog: int) -> bool:
        deadline = time.monotonic() + _CLOSE_LIMIT
        while self._is_open(dialog):
            if time.monotonic() > deadline:
                return False
            self._controls.pause(0.02)
        return True
