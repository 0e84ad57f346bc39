"""Windows under X11, over pyautogui's own connection, so that questions and input stay in order."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyautogui
from Xlib import X, Xatom
from Xlib.error import XError
from Xlib.protocol.event import ClientMessage

from sweepwise_autoplay.desktop.screen import Point
from sweepwise_autoplay.desktop.windows import WindowSystem, pointer
from sweepwise_autoplay.vision.grid import Box

_FROM_A_PAGER = 2


class X11(WindowSystem):
    """A window is a child of the root: the window manager's frame, or else the program's own."""

    def __init__(self) -> None:
        self._backend: Any = vars(pyautogui)["platformModule"]
        self._display = self._backend._display
        # A window can close between any two requests.
        self._display.set_error_handler(lambda *_: None)
        self._root = self._display.screen().root
        self._trail_end = (1, 0)
        # The server reports changes, which saves asking it before every click.
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._areas: dict[int, Box] = {}
        self._changed: set[int] = set()
        self._newcomer = False

    def window_at(self, point: Point) -> int | None:
        child = self._root.translate_coords(self._root, *point).child
        return int(child.id) if child else None

    def area(self, window: int) -> Box | None:
        self._take_news()
        if window not in self._areas:
            try:
                shape = self._window(window).get_geometry()
            except XError:
                return None
            border = 2 * shape.border_width
            self._areas[window] = Box(shape.x, shape.y, shape.width + border, shape.height + border)
        return self._areas[window]

    def relatives(self, window: int) -> dict[int, bool]:
        found = {}
        with suppress(XError):
            game = self._client(self._window(window))
            for other in self._root.query_tree().children:
                with suppress(XError):
                    if other.id != window and self._is_ordinary(other):
                        client = self._client(other)
                        declared = game.id in self._numbers(client, Xatom.WM_TRANSIENT_FOR)
                        if declared or self._program(client) == self._program(game):
                            found[other.id] = declared
        return found

    def focused(self) -> int | None:
        window = self._display.get_input_focus().focus
        if window == X.PointerRoot:
            return self.window_at(pointer())
        with suppress(XError):
            while window and window != self._root:
                parent = window.query_tree().parent
                if parent == self._root:
                    return int(window.id)
                window = parent
        return None

    def focus(self, window: int) -> None:
        with suppress(XError):
            client = self._client(self._window(window))
            request = self._message(client, "_NET_ACTIVE_WINDOW", _FROM_A_PAGER)
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
            self._display.sync()

    def close(self, window: int) -> None:
        # Not through the window manager, which ends a program that does not know this request.
        delete = self._display.get_atom("WM_DELETE_WINDOW")
        with suppress(XError):
            client = self._client(self._window(window))
            if delete in self._numbers(client, self._display.get_atom("WM_PROTOCOLS")):
                client.send_event(self._message(client, "WM_PROTOCOLS", delete))
                self._display.sync()

    def buttons_swapped(self) -> bool:
        return bool(self._display.get_pointer_mapping()[0] == 3)

    def button_down(self, point: Point, button: str) -> None:
        # A click-to-focus window manager freezes the pointer at each press, and replays the press later,
        # wherever the pointer is by then. This step of one pixel shows only once it has. It is upright,
        # since a sideways drag would select a digit on a web page.
        with self._one_packet():
            self._backend._mouseDown(*point, button)
            self._backend._moveTo(point.x, point.y + (-1 if point.y else 1))

    def button_up(self, point: Point, button: str) -> None:
        with self._one_packet():
            self._backend._mouseUp(*point, button)

    def pointer_after_press(self, point: Point) -> Point | None:
        now = pointer()
        return None if now == point else now

    def stirred(self, window: int) -> bool:
        self._take_news()
        stirred = self._newcomer or window in self._changed
        self._newcomer = False
        self._changed.clear()
        return stirred

    def pointer_trail(self) -> list[Point]:
        # Times are whole milliseconds, so the steps already seen in the last one are counted off.
        since, seen = self._trail_end
        steps = self._root.get_motion_events(since, X.CurrentTime)
        if steps:
            last = steps[-1].time
            self._trail_end = (last, sum(step.time == last for step in steps))
        # The server notes each press as a step to (0, 0).
        return [Point(step.x, step.y) for step in steps[seen:] if step.x or step.y]

    @contextmanager
    def _one_packet(self) -> Iterator[None]:
        """pyautogui waits for the server after each step, where a user's move could precede the press."""
        self._display.sync = lambda: None
        try:
            yield
        finally:
            del self._display.sync
            self._display.flush()

    def _take_news(self) -> None:
        for _ in range(self._display.pending_events()):
            event = self._display.next_event()
            self._newcomer |= event.type in (X.CreateNotify, X.ReparentNotify)
            if event.type in (X.ConfigureNotify, X.DestroyNotify, X.ReparentNotify):
                self._areas.pop(event.window.id, None)
                self._changed.add(event.window.id)

    def _window(self, window: int) -> Any:
        return self._display.create_resource_object("window", window)

    def _is_ordinary(self, window: Any) -> bool:
        """On screen, and no menu or tooltip."""
        attributes = window.get_attributes()
        return bool(attributes.map_state == X.IsViewable and not attributes.override_redirect)

    def _client(self, frame: Any) -> Any:
        """The program's own window inside a frame, which the window manager marks with WM_STATE."""
        level = [frame]
        for _ in range(3):
            for window in level:
                if self._numbers(window, self._display.get_atom("WM_STATE")):
                    return window
            level = [child for window in level for child in window.query_tree().children]
        return frame

    def _program(self, window: Any) -> int:
        return int(window.id & ~self._display.display.info.resource_id_mask)

    def _numbers(self, window: Any, atom: int) -> list[int]:
        found = window.get_full_property(atom, X.AnyPropertyType)
        return list(found.value) if found else []

    def _message(self, window: Any, kind: str, value: int) -> Any:
        data = (32, [value, X.CurrentTime, 0, 0, 0])
        return ClientMessage(window=window, client_type=self._display.get_atom(kind), data=data)
