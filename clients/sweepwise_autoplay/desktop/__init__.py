"""The screen, the mouse and the windows. Places are in points, the mouse's units, unless named pixels."""
