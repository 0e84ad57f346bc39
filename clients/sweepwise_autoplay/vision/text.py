"""Finds and reads the short lines of text around a board."""

import string
from dataclasses import dataclass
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
_MAX_LINES = 60


@dataclass(frozen=True, slots=True)
class TextLine:
    box: Box
    text: str
    confidence: float
    """Of the least certain digit, over slightly different crops."""


def shrink_line(line: Image.Image) -> Pixels:
    width = max(round(line.width * LINE_HEIGHT / line.height), 8)
    return np.asarray(line.resize((width, LINE_HEIGHT), Image.Resampling.BILINEAR))


def pad_line(line: Pixels) -> Pixels:
    return np.pad(line, ((0, 0), (0, max(LINE_WIDTH - line.shape[1], 0)), (0, 0)), "edge")


def read_lines(image: Pixels, area: Box, board: Box, tallest: int) -> list[TextLine]:
    """The lines in `area` but outside `board`, the nearest to the board first."""
    left, top = max(area.left, 0), max(area.top, 0)
    ink = _ink(area.crop(image))
    ink[
        max(board.top - top - 2, 0) : board.bottom - top + 2,
        max(board.left - left - 2, 0) : board.right - left + 2,
    ] = 0
    ink &= ~(_long_runs(ink, 2 * tallest) | _long_runs(ink.T, tallest).T)
    marks = [box for box in part_boxes(ink) if box.height <= tallest]
    boxes = [box._replace(left=box.left + left, top=box.top + top) for box in _join_lines(marks)]
    boxes.sort(key=board.gap_to)
    return [_read(image, box) for box in boxes[:_MAX_LINES]]


def _ink(image: Pixels) -> Mask:
    """The pixels between two of very different brightness or colour."""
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


def _union(a: Box, b: Box) -> Box:
    left, top = min(a.left, b.left), min(a.top, b.top)
    return Box(left, top, max(a.right, b.right) - left, max(a.bottom, b.bottom) - top)


def _is_same_line(line: Box, mark: Box) -> bool:
    overlap = min(line.bottom, mark.bottom) - max(line.top, mark.top)
    short, tall = sorted((line.height, mark.height))
    return overlap >= 0.7 * short and tall <= 1.7 * short and mark.left - line.right < 0.9 * tall


def _join_lines(marks: list[Box]) -> list[Box]:
    lines: list[Box] = []
    # The upright side of a frame is thinner than any letter.
    letters = [mark for mark in marks if _MIN_HEIGHT <= mark.height < 6 * mark.width]
    for mark in sorted(letters)[: 40 * _MAX_LINES]:
        index = next((i for i, line in enumerate(lines) if _is_same_line(line, mark)), None)
        if index is None:
            lines.append(mark)
        else:
            lines[index] = _union(lines[index], mark)
    return [line for line in lines if line.width < 40 * line.height]


def _read(image: Pixels, box: Box) -> TextLine:
    readings = [
        _read_crop(box.grown(margin).crop(image)) for margin in (box.height // 16, box.height // 8 + 1)
    ]
    text, confidence = max(readings, key=lambda reading: reading[1])
    digits = {"".join(filter(str.isdigit, text)) for text, _ in readings}
    return TextLine(box, text, confidence if len(digits) == 1 else confidence / 2)


def _read_crop(crop: Pixels) -> tuple[str, float]:
    chances = np.exp(log_chances("text", pad_line(shrink_line(Image.fromarray(crop)))[None])[0])
    steps = zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
    symbols = [
        (ALPHABET[index], max(chance for _, chance in run))
        for index, run in groupby(steps, key=lambda step: step[0])
        if index
    ]
    confidence = min((chance for symbol, chance in symbols if symbol.isdigit()), default=0.0)
    return "".join(symbol for symbol, _ in symbols).strip(), confidence
