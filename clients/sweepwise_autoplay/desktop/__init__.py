"""The screen, the mouse and the windows. Places are in points, the units of the mouse, unless named pixels."""
