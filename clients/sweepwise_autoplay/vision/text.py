"""Finds and reads the short lines of text around a board."""

import re
import string
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
from PIL import Image

from sweepwise_autoplay.vision.grid import Box, Pixels
from sweepwise_autoplay.vision.masks import Mask, part_boxes, runs
from sweepwise_autoplay.vision.network import log_chances

LINE_HEIGHT = 20
LINE_WIDTH = 96
"""Shorter lines are padded to it."""
ICON = "#"
ALPHABET = "_" + string.digits + string.ascii_lowercase + " /:.-" + ICON
"""The network's classes. The first stands for the gap between two symbols."""

_INK_CONTRAST = 48
_MIN_HEIGHT = 7
_MAX_LINES = 40
_MAX_MARKS = 600
_BUTTON_WIDTH = 44
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class TextLine:
    box: Box
    text: str
    chances: tuple[float, ...]
    """Of each symbol. It is halved for a number that a slightly different crop does not confirm."""

    def confidence(self, start: int, end: int) -> float:
        """That of the least certain digit in this part of the text."""
        return min(self.chances[i] for i in range(start, end) if self.text[i].isdigit())


def shrink_line(line: Image.Image) -> Pixels:
    width = max(round(line.width * LINE_HEIGHT / line.height), 8)
    return np.asarray(line.resize((width, LINE_HEIGHT), Image.Resampling.BILINEAR))


def pad_line(line: Pixels) -> Pixels:
    return np.pad(line, ((0, 0), (0, max(LINE_WIDTH - line.shape[1], 0)), (0, 0)), "edge")


def read_text(image: Pixels) -> list[TextLine]:
    """The lines of a whole window, in lower case. The captions of neighbouring buttons stay apart."""
    ink = _ink(image)
    ink &= ~(_long_runs(ink, _BUTTON_WIDTH) | _long_runs(ink.T, _BUTTON_WIDTH).T)
    marks = [mark for mark in part_boxes(ink) if mark.height < min(_BUTTON_WIDTH, 5 * mark.width)]
    return [_read(image, box) for box in _join_lines(marks[:_MAX_MARKS], spacing=0.55)[: 2 * _MAX_LINES]]


def read_lines(image: Pixels, area: Box, board: Box, tallest: int) -> list[TextLine]:
    """The lines in `area` but outside `board`, the nearest to the board first."""
    left, top = max(area.left, 0), max(area.top, 0)
    ink = _ink(area.crop(image))
    ink &= ~(_long_runs(ink, 2 * tallest) | _long_runs(ink.T, tallest).T)
    hole = board.grown(2)
    ink[max(hole.top - top, 0) : hole.bottom - top, max(hole.left - left, 0) : hole.right - left] = False
    marks = [box._replace(left=box.left + left, top=box.top + top) for box in part_boxes(ink)]
    marks = sorted((mark for mark in marks if mark.height <= tallest), key=board.gap_to)
    boxes = sorted(_join_lines(marks[:_MAX_MARKS], spacing=0.9), key=board.gap_to)
    return [_read(image, box) for box in boxes[:_MAX_LINES]]


def _ink(image: Pixels) -> Mask:
    """The pixels between two of different brightness or colour."""
    values = image.astype(np.int16)
    change = np.zeros(values.shape, np.int16)
    change[:, 1:-1] = np.abs(values[:, 2:] - values[:, :-2])
    change[1:-1] = np.maximum(change[1:-1], np.abs(values[2:] - values[:-2]))
    ink: Mask = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]) > _INK_CONTRAST
    return ink


def _long_runs(mask: Mask, longest: int) -> Mask:
    """The horizontal lines of frames and panels."""
    _, starts, ends = runs(mask)
    long = np.zeros(mask.shape, np.bool_)
    long[mask] = np.repeat(ends - starts > longest, ends - starts)
    return long


def _is_bar(box: Box) -> bool:
    """A 1, or the upright side of a frame."""
    return box.height > 3 * box.width


def _is_same_line(spacing: float, line: Box, mark: Box) -> bool:
    overlap = min(line.bottom, mark.bottom) - max(line.top, mark.top)
    short, tall = sorted((line, mark), key=lambda box: box.height)
    fits = overlap >= 0.7 * short.height and tall.height <= (1.15 if _is_bar(tall) else 1.6) * short.height
    return fits and line.gap_to(mark) < spacing * tall.height


def _is_fragment(line: Box, mark: Box) -> bool:
    """Such as a thin 1, a loose segment or a minus sign. Leaving it out would change the number."""
    slack = line.height / 6
    within = line.top - slack <= mark.top and mark.bottom <= line.bottom + slack
    dash = mark.height < _MIN_HEIGHT and mark.width < line.height and mark.bottom < line.bottom - slack
    belongs = dash or mark.height > line.height / 3
    return within and belongs and not _is_bar(line) and line.gap_to(mark) < 0.7 * line.height


def _is_other_half(upper: Box, lower: Box) -> bool:
    """A seven-segment 0, 1 or 7 has a gap at its waist."""
    slack = upper.height / 4
    alike = abs(upper.height - lower.height) <= slack and abs(upper.right - lower.right) <= slack
    return alike and abs(lower.top - upper.bottom) <= slack and upper.width < 1.6 * upper.height


def _merge(lines: list[Box], marks: list[Box], belongs: Callable[[Box, Box], bool]) -> None:
    for mark in marks:
        index = next((i for i, line in enumerate(lines) if belongs(line, mark)), None)
        if index is None:
            lines.append(mark)
        else:
            lines[index] = lines[index].union(mark)


def _join_lines(marks: list[Box], spacing: float) -> list[Box]:
    is_same_line = partial(_is_same_line, spacing)
    halves, marks = sorted(marks, key=lambda mark: mark.top), []
    _merge(marks, halves, _is_other_half)
    letters = {mark for mark in marks if mark.height >= _MIN_HEIGHT and not _is_bar(mark)}
    lines: list[Box] = []
    _merge(lines, sorted(letters), is_same_line)
    pieces = sorted([*lines, *(set(marks) - letters)], key=lambda box: -box.height)
    completed: list[Box] = []
    _merge(completed, pieces, _is_fragment)
    joined: list[Box] = []
    _merge(joined, sorted(box for box in completed if box.height >= _MIN_HEIGHT), is_same_line)
    return [line for line in joined if line.height / 8 < line.width < 40 * line.height]


def _read(image: Pixels, box: Box) -> TextLine:
    crops = (box.grown(margin).crop(image) for margin in (box.height // 16, box.height // 8 + 1))
    (other, _), (text, chances) = sorted(
        map(_read_crop, crops), key=lambda reading: min(reading[1], default=0)
    )
    for number in _DIGITS.finditer(text):
        if number[0] not in _DIGITS.findall(other):
            chances[number.start()] /= 2
    return TextLine(box, text, tuple(chances))


def _read_crop(crop: Pixels) -> tuple[str, list[float]]:
    chances = np.exp(log_chances("text", pad_line(shrink_line(Image.fromarray(crop)))[None])[0])
    steps = zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
    symbols = [
        (ALPHABET[index], max(chance for _, chance in run))
        for index, run in groupby(steps, key=lambda step: step[0])
        if index
    ]
    return "".join(symbol for symbol, _ in symbols), [chance for _, chance in symbols]
