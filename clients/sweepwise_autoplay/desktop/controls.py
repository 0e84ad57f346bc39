"""The mouse and the keyboard: aimed at one window at a time, and given up the moment the user wants them."""

import signal
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

import pyautogui

from sweepwise_autoplay.desktop.errors import Stopped, UserTookOver
from sweepwise_autoplay.desktop.screen import Point, Screen
from sweepwise_autoplay.desktop.windows import WindowSystem, pointer

_NUDGE = 3
"""Points that the pointer may drift, as when the desk is bumped."""
_FRESH = 0.002
"""Seconds for which the check of the pointer after one click also serves the next."""
_TRAIL_INTERVAL = 0.01
_GLANCE = 0.0001
_DELIVERY_LIMIT = 10.0
_FOCUS_LIMIT = 2.0
_SETTLING = 0.05
_BUTTON_HOLD = 0.02


class Button(StrEnum):
    LEFT = "left"
    MIDDLE = "middle"
    RIGHT = "right"


_MIRRORED = {Button.LEFT: Button.RIGHT, Button.MIDDLE: Button.MIDDLE, Button.RIGHT: Button.LEFT}


class Controls:
    """Until its first move, the pointer is the user's, and may go anywhere but into a corner."""

    def __init__(self, screen: Screen, system: WindowSystem) -> None:
        self._screen = screen
        self._system = system
        self._swapped = system.buttons_swapped()
        self._visited: deque[Point] = deque(maxlen=256)
        self._started_at = pointer()
        self._checked_at = self._trail_read_at = 0.0
        self._trail_is_ours = False
        self._interrupted = False
        self._pressing = False

    @contextmanager
    def stopped_by_signals(self) -> Iterator[None]:
        """Makes a request to end act like Ctrl-C, and holds both back while a button or key is down."""

        def interrupt(*_: object) -> None:
            self._interrupted = True
            if not self._pressing:
                raise KeyboardInterrupt

        numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        earlier = {number: signal.signal(number, interrupt) for number in numbers}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def check_user(self) -> None:
        self._check_pointer(pointer())

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)
        self.check_user()

    def move(self, point: Point) -> None:
        self.check_user()
        pyautogui.moveTo(*point)
        self._visited.append(point)

    def click(self, window: int, point: Point, button: Button = Button.LEFT, hold: float = 0.0) -> bool:
        """Returns False, having done nothing, where the click might reach another window or another place."""
        if hold and self._system.window_at(point) == window:
            self.move(point)
            time.sleep(hold)
        if time.monotonic() - self._checked_at > _FRESH:
            self.check_user()
        if self._system.window_at(point) != window:
            return False
        if self._system.stirred(window):
            self.pause(_SETTLING)
            return False
        self._visited.append(point)
        with self._uninterrupted():
            self._press_and_release(window, point, _MIRRORED[button] if self._swapped else button, hold)
        return True

    def click_button(self, window: int, point: Point) -> bool:
        """A click at a person's pace. It gets a second try, since a dialog has often just come or gone."""
        return any(self.click(window, point, hold=_BUTTON_HOLD) for _ in range(2))

    def press(self, window: int, keys: str) -> bool:
        """Presses keys such as `ctrl+n`. Returns False, having done nothing, if the window takes no focus."""
        deadline = time.monotonic() + _FOCUS_LIMIT
        self.check_user()
        if self._system.focused() != window:
            self._system.focus(window)
        while self._system.focused() != window:
            if time.monotonic() > deadline:
                return False
            self.pause(0.01)
        with self._uninterrupted():
            pyautogui.hotkey(*keys.split("+"))
        return True

    def _press_and_release(self, window: int, point: Point, button: Button, hold: float) -> None:
        """Most games act on the release, so a press that a moving window has spoilt can still be saved."""
        before, place = self._system.area(window), None
        self._system.button_down(point, button.value)
        try:
            now = self._await_delivery(point, hold)
            self._check_pointer(now)
            place, after = now, self._system.area(window)
            if before and after and after != before:
                place = Point(now.x + after.left - before.left, now.y + after.top - before.top)
                self._visited.append(place)
        finally:
            # Where the user has taken the pointer, it is not pulled back.
            self._system.button_up(place or pointer(), button.value)

    def _await_delivery(self, point: Point, hold: float) -> Point:
        start = time.monotonic()
        time.sleep(max(hold, _GLANCE))
        while (now := self._system.pointer_after_press(point)) is None:
            waited = time.monotonic() - start
            if waited > _DELIVERY_LIMIT:
                raise Stopped("a click was not delivered: the desktop hangs, or a program holds the mouse")
            time.sleep(min(waited / 4, 0.01))
        return now

    def _check_pointer(self, now: Point) -> None:
        self._checked_at = time.monotonic()
        if self._screen.is_corner(now) and (self._visited or now != self._started_at):
            raise UserTookOver("the mouse was moved into a corner of the screen")
        if self._visited and (_apart(now, self._visited[-1]) or self._strayed()):
            raise UserTookOver("the mouse was moved")

    def _strayed(self) -> bool:
        """Finds a move of the user's that our next move wiped out before we looked."""
        if self._checked_at - self._trail_read_at < _TRAIL_INTERVAL:
            return False
        self._trail_read_at = self._checked_at
        for step in self._system.pointer_trail():
            if not self._trail_is_ours:
                # The trail begins with the user's own moves, and counts from the first of ours.
                self._trail_is_ours = step in self._visited
            elif all(_apart(step, ours) for ours in reversed(self._visited)):
                return True
        return False

    @contextmanager
    def _uninterrupted(self) -> Iterator[None]:
        self._pressing = True
        try:
            yield
        finally:
            self._pressing = False
        if self._interrupted:
            raise KeyboardInterrupt


def _apart(one: Point, other: Point) -> bool:
    return max(abs(one.x - other.x), abs(one.y - other.y)) > _NUDGE
