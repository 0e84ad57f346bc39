"""Finds the face above a board, and buttons by what is written on them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sweepwise_autoplay.desktop.screen import Point, Shot
from sweepwise_autoplay.vision import read_text
from sweepwise_autoplay.vision.grid import Box

NEW_GAME_WORDS = ("new game", "play again", "new", "try again", "restart", "start over", "retry", "reset")
DISMISS_WORDS = ("ok", "close", "done", "continue")

_EDGE = 24
_FACE_SIDES = range(12, 129)


def find_labels(shot: Shot, words: Sequence[str], board: Box | None = None) -> dict[str, Point]:
    """Those of `words` that are written in the picture, outside the board, in order and with their places."""
    pixels = shot.rgb.copy()
    if board is not None:
        shot.placement.pixels(board).crop(pixels)[:] = 128
    found: dict[str, Point] = {}
    for word, line in product(words, read_text(pixels)):
        if (share := _place_in_line(word, line.text)) is not None:
            x, y = line.box.left + share * line.box.width, line.box.top + line.box.height / 2
            found.setdefault(word, shot.placement.point(x, y))
    return found


def find_label(shot: Shot, words: Sequence[str], board: Box | None = None) -> Point | None:
    return next(iter(find_labels(shot, words, board).values()), None)


def _place_in_line(word: str, text: str) -> float | None:
    """A row of buttons can be read as one line. One letter in five may be misread."""
    parts, length = text.split(), len(word.split())
    for first in range(len(parts) - length + 1):
        found = " ".join(parts[first : first + length])
        # A short word inside a sentence is no button, as in "a new record".
        if (len(word) > 4 or first == 0) and SequenceMatcher(None, word, found).ratio() >= 0.8:
            return (text.index(found) + len(found) / 2) / len(text)
    return None


def find_face(shot: Shot, board: Box) -> Point | None:
    """The nearest thing above the middle of the board that is about square and stands by itself."""
    box = shot.placement.pixels(board)
    above = shot.rgb[: max(box.top, 0)].astype(np.int16)
    # Only upright edges, so that the lines of a frame or a panel do not join everything up.
    edges = np.abs(np.diff(above, axis=1)).max(axis=2, initial=0) > _EDGE
    sizes = [side * shot.placement.scale for side in (_FACE_SIDES.start, _FACE_SIDES.stop)]
    for middle in (box.left + box.width // 2, shot.rgb.shape[1] // 2):
        band = edges[:, max(middle - round(sizes[0]), 0) : middle + round(sizes[0])]
        for top, bottom in reversed(_runs(band.any(axis=1), gap=1)):
            height = bottom - top
            if box.top - bottom > 3 * height or not sizes[0] <= height < sizes[1]:
                continue
            for left, right in _runs(edges[top:bottom].any(axis=0), gap=height // 3):
                if 0.7 < (right - left) / height < 1.5 and abs((left + right) / 2 - middle) < height / 2:
                    return shot.placement.point((left + right) / 2, (top + bottom) / 2)
    return None


def _runs(marked: NDArray[np.bool_], gap: int) -> list[tuple[int, int]]:
    """The start and end of each stretch of marks with no hole wider than `gap`."""
    places = np.flatnonzero(marked)
    stretches = np.split(places, np.flatnonzero(np.diff(places) > gap + 1) + 1)
    return [(int(stretch[0]), int(stretch[-1]) + 1) for stretch in stretches if stretch.size]
