"""Which window is where. It keeps input inside the game, and tells nothing about the board."""

from abc import ABC, abstractmethod

import pyautogui

from sweepwise_autoplay.desktop.errors import Stopped
from sweepwise_autoplay.desktop.screen import Point
from sweepwise_autoplay.vision.grid import Box


def pointer() -> Point:
    return Point(*pyautogui.position())


class WindowSystem(ABC):
    """A platform's top-level windows, each known by a number."""

    @abstractmethod
    def window_at(self, point: Point) -> int | None:
        """The window that a click there would reach."""

    @abstractmethod
    def area(self, window: int) -> Box | None:
        """With its frame. None once it is closed."""

    @abstractmethod
    def relatives(self, window: int) -> dict[int, bool]:
        """The other visible windows of its program, and whether each declares itself its dialog."""

    @abstractmethod
    def focused(self) -> int | None:
        """The window that a key would reach."""

    @abstractmethod
    def focus(self, window: int) -> None: ...

    @abstractmethod
    def close(self, window: int) -> None:
        """Asks it to close, as its close button does. It may refuse."""

    def buttons_swapped(self) -> bool:
        return False

    def button_down(self, point: Point, button: str) -> None:
        pyautogui.mouseDown(*point, button=button)

    def button_up(self, point: Point, button: str) -> None:
        pyautogui.mouseUp(*point, button=button)

    def pointer_after_press(self, point: Point) -> Point | None:
        """Where the pointer is, or None while the press at `point` is still on its way."""
        return pointer()

    def stirred(self, window: int) -> bool:
        """Whether this window has moved, or another is about to appear, since the last call."""
        return False

    def pointer_trail(self) -> list[Point]:
        """Where the pointer has been since the last call, where the platform remembers that."""
        return []


class GameWindow:
    """The window that shows the board, and its dialogs."""

    def __init__(self, system: WindowSystem, point: Point) -> None:
        window = system.window_at(point)
        if window is None:
            raise Stopped("the board belongs to no window: it seems to be a picture on the desktop")
        self.id = window
        self._system = system
        self._older = set(system.relatives(window))

    def area(self) -> Box:
        area = self._system.area(self.id)
        if area is None:
            raise Stopped("the board is gone: the game's window was closed")
        return area

    def shows(self, point: Point) -> bool:
        return self._system.window_at(point) == self.id

    def dialogs(self) -> dict[int, Box]:
        """Not every dialog declares itself, so a new and smaller window of the same program counts too."""
        game = self.area()
        found = {}
        for window, declared in self._system.relatives(self.id).items():
            area = self._system.area(window)
            if area is None:
                continue
            is_small = 2 * area.width * area.height < game.width * game.height
            if declared or (is_small and window not in self._older):
                found[window] = area
        return found
