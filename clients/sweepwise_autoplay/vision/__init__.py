"""Reads a Minesweeper board of any skin from pixels."""

from sweepwise_autoplay.vision.errors import BoardLost, HiddenBoard, NoBoard
from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.reading import QUESTION, MineSource, Reading, State

__all__ = [
    "QUESTION",
    "BoardLost",
    "Box",
    "Grid",
    "HiddenBoard",
    "MineSource",
    "NoBoard",
    "Pixels",
    "Reading",
    "State",
]
