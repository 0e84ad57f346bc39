"""Reaching the desktop, with advice wherever that fails."""

import ctypes
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mss

from sweepwise_autoplay.desktop.errors import NoDesktop
from sweepwise_autoplay.desktop.screen import Screen

if TYPE_CHECKING:
    from sweepwise_autoplay.desktop.windows import WindowSystem

_START_X = "Run it from a terminal on the desktop that shows the game, or set DISPLAY to that desktop's"
_MACOS_SETTINGS = (
    "Allow your terminal under System Settings > Privacy & Security > {}, then restart the terminal"
)


def open_desktop(*, for_input: bool) -> "tuple[Screen, WindowSystem]":
    """Call it before importing any module that uses pyautogui."""
    if sys.platform == "darwin":
        _check_macos_permissions(for_input)
    elif sys.platform != "win32":
        _check_x11_session()
    # mss goes first: on Windows the first library to declare DPI awareness wins, and only
    # mss asks for real pixels on every monitor.
    screen = _open_screen()
    _load_pyautogui()
    return screen, _window_system()


def _check_x11_session() -> None:
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise NoDesktop(
            "this is a Wayland session, where programs may neither read the screen nor move the mouse",
            "Log in to an X11 (Xorg) session, or run the game under Xephyr or Xvfb and run this with "
            "that DISPLAY and with WAYLAND_DISPLAY and XDG_SESSION_TYPE unset",
        )
    if not os.environ.get("DISPLAY"):
        raise NoDesktop("there is no display: DISPLAY is not set", _START_X)


def _check_macos_permissions(for_input: bool) -> None:
    services = ctypes.CDLL("/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices")
    needed = {"CGPreflightScreenCaptureAccess": "Screen Recording"}
    if for_input:
        needed["AXIsProcessTrusted"] = "Accessibility"
    for function, permission in needed.items():
        is_granted = getattr(services, function)
        is_granted.restype = ctypes.c_bool
        if not is_granted():
            raise NoDesktop(f"the {permission} permission is missing", _MACOS_SETTINGS.format(permission))


def _open_screen() -> Screen:
    try:
        return Screen(mss.MSS())
    except (mss.ScreenShotError, OSError) as error:
        raise _refusal("the screen cannot be read", error) from error


def _load_pyautogui() -> None:
    # pyautogui does without mouseinfo, which would end the process where tkinter is missing.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("mouseinfo", None)
    try:
        # Xlib prints warnings on standard output, where they would spoil --json.
        with _optional_xauthority(), redirect_stdout(io.StringIO()):
            pyautogui: Any = importlib.import_module("pyautogui")
    except Exception as error:  # Each platform's backend has errors of its own.
        raise _refusal("the mouse cannot be reached", error) from error
    pyautogui.PAUSE = 0
    # Controls checks the corners of every monitor. pyautogui's own check would refuse to release a button.
    pyautogui.FAILSAFE = False


def _refusal(finding: str, error: Exception) -> NoDesktop:
    if sys.platform in ("darwin", "win32"):
        return NoDesktop(f"{finding} ({error})", "Run it from a terminal on an unlocked desktop")
    return NoDesktop(
        f"{finding} on the display {os.environ['DISPLAY']!r} ({error})",
        f"{_START_X}. If that desktop is another user's, set XAUTHORITY to a file that grants permission",
    )


@contextmanager
def _optional_xauthority() -> Iterator[None]:
    """python3-xlib insists on an authority file, even for a server that asks for none."""
    given = os.environ.get("XAUTHORITY")
    if not os.access(given or Path.home() / ".Xauthority", os.R_OK):
        os.environ["XAUTHORITY"] = os.devnull
    try:
        yield
    finally:
        os.environ.pop("XAUTHORITY", None)
        if given is not None:
            os.environ["XAUTHORITY"] = given


def _window_system() -> "WindowSystem":
    if sys.platform == "win32":
        from sweepwise_autoplay.desktop.win32 import Win32 as System
    elif sys.platform == "darwin":
        from sweepwise_autoplay.desktop.macos import MacOS as System
    else:
        from sweepwise_autoplay.desktop.x11 import X11 as System
    return System()
