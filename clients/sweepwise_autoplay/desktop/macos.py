"""Windows under macOS, through the PyObjC packages that pyautogui brings."""

from importlib import import_module
from typing import Any

from sweepwise_autoplay.desktop.screen import Point, contains
from sweepwise_autoplay.desktop.windows import WindowSystem
from sweepwise_autoplay.vision.grid import Box

# Ordinary windows lie on layer 0 and modal panels on 8. The Dock, on 20, has an unseen window
# over the whole screen.
_DOCK_LAYER = 20


class MacOS(WindowSystem):
    def __init__(self) -> None:
        self._quartz: Any = import_module("Quartz")
        self._appkit: Any = import_module("AppKit")

    def window_at(self, point: Point) -> int | None:
        return next(
            (number for number, info in self._windows().items() if contains(_area(info), point)), None
        )

    def area(self, window: int) -> Box | None:
        info = self._windows().get(window)
        return _area(info) if info else None

    def relatives(self, window: int) -> dict[int, bool]:
        owners = {number: info["kCGWindowOwnerPID"] for number, info in self._windows().items()}
        return {other: False for other in owners if other != window and owners[other] == owners.get(window)}

    def focused(self) -> int | None:
        active = self._appkit.NSWorkspace.sharedWorkspace().activeApplication()
        process = active["NSApplicationProcessIdentifier"] if active else None
        return next((n for n, info in self._windows().items() if info["kCGWindowOwnerPID"] == process), None)

    def focus(self, window: int) -> None:
        if info := self._windows().get(window):
            programs = self._appkit.NSRunningApplication
            program = programs.runningApplicationWithProcessIdentifier_(info["kCGWindowOwnerPID"])
            program.activateWithOptions_(self._appkit.NSApplicationActivateIgnoringOtherApps)

    def close(self, window: int) -> None:
        """macOS has no such request, so a dialog is left to the keys and buttons that are tried next."""

    def _windows(self) -> dict[int, Any]:
        """Front to back."""
        quartz = self._quartz
        wanted = quartz.kCGWindowListOptionOnScreenOnly | quartz.kCGWindowListExcludeDesktopElements
        return {
            int(info["kCGWindowNumber"]): info
            for info in quartz.CGWindowListCopyWindowInfo(wanted, quartz.kCGNullWindowID)
            if info["kCGWindowLayer"] < _DOCK_LAYER and info["kCGWindowAlpha"] > 0
        }


def _area(info: Any) -> Box:
    return Box(*(round(info["kCGWindowBounds"][key]) for key in ("X", "Y", "Width", "Height")))
