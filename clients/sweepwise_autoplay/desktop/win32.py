"""Windows under Microsoft Windows, through user32."""

import ctypes
from ctypes import wintypes
from typing import Any

from sweepwise_autoplay.desktop.screen import Point
from sweepwise_autoplay.desktop.windows import WindowSystem
from sweepwise_autoplay.vision.grid import Box

_GA_ROOT = 2
_GW_HWNDNEXT, _GW_OWNER = 2, 4
_GWL_STYLE, _WS_CAPTION = -16, 0x00C00000
_SM_SWAPBUTTON = 23
_WM_CLOSE = 0x0010

_HWND = wintypes.HWND
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "WindowFromPoint": (_HWND, wintypes.POINT),
    "GetAncestor": (_HWND, _HWND, wintypes.UINT),
    "GetTopWindow": (_HWND, _HWND),
    "GetWindow": (_HWND, _HWND, wintypes.UINT),
    "GetWindowLongW": (wintypes.LONG, _HWND, ctypes.c_int),
    "GetWindowRect": (wintypes.BOOL, _HWND, wintypes.LPRECT),
    "GetWindowThreadProcessId": (wintypes.DWORD, _HWND, wintypes.LPDWORD),
    "IsWindowVisible": (wintypes.BOOL, _HWND),
    "GetForegroundWindow": (_HWND,),
    "SetForegroundWindow": (wintypes.BOOL, _HWND),
    "PostMessageW": (wintypes.BOOL, _HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM),
}


class Win32(WindowSystem):
    def __init__(self) -> None:
        # A handle of our own, because these signatures must not change those of mss and pyautogui.
        loader: Any = ctypes
        self._user32 = loader.WinDLL("user32")
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self._user32, name)
            function.restype, function.argtypes = result, arguments

    def window_at(self, point: Point) -> int | None:
        control = self._user32.WindowFromPoint(wintypes.POINT(*point))
        window: int | None = self._user32.GetAncestor(control, _GA_ROOT)
        return window

    def area(self, window: int) -> Box | None:
        edges = wintypes.RECT()
        if not self._user32.GetWindowRect(window, ctypes.byref(edges)):
            return None
        return Box(edges.left, edges.top, edges.right - edges.left, edges.bottom - edges.top)

    def relatives(self, window: int) -> dict[int, bool]:
        found = {}
        other = self._user32.GetTopWindow(None)
        while other:
            if other != window and self._is_ordinary(other) and self._process(other) == self._process(window):
                found[other] = self._user32.GetWindow(other, _GW_OWNER) == window
            other = self._user32.GetWindow(other, _GW_HWNDNEXT)
        return found

    def focused(self) -> int | None:
        window: int | None = self._user32.GetForegroundWindow()
        return window

    def focus(self, window: int) -> None:
        self._user32.SetForegroundWindow(window)

    def close(self, window: int) -> None:
        self._user32.PostMessageW(window, _WM_CLOSE, 0, 0)

    def buttons_swapped(self) -> bool:
        return bool(self._user32.GetSystemMetrics(_SM_SWAPBUTTON))

    def _is_ordinary(self, window: int) -> bool:
        """On screen, and no menu or tooltip."""
        style = self._user32.GetWindowLongW(window, _GWL_STYLE)
        return bool(self._user32.IsWindowVisible(window) and style & _WS_CAPTION == _WS_CAPTION)

    def _process(self, window: int) -> int:
        process = wintypes.DWORD()
        self._user32.GetWindowThreadProcessId(window, ctypes.byref(process))
        return process.value
