"""Finds and reads the short lines of text around a board."""

import re
import string
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PIL import Image

from sweepwise_autoplay.vision.grid import Box, Pixels
from sweepwise_autoplay.vision.masks import Mask, part_boxes, runs
from sweepwise_autoplay.vision.network import log_chances
from sweepwise_autoplay.vision.text_layout import join_lines

LINE_HEIGHT = 20
LINE_WIDTH = 96
"""Shorter lines are padded to it."""
ICON = "#"
ALPHABET = "_" + string.digits + string.ascii_lowercase + " /:.-" + ICON
"""The network's classes. The first stands for the gap between two symbols."""

_INK_CONTRAST = 48
_MAX_LINES = 40
_MAX_MARKS = 600
_BUTTON_WIDTH = 44
_ZERO_AS_LETTER = re.compile(r"(?<=\d)o(?![a-z])|(?<![a-z])o(?=\d)")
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
    ink, walls = _without_frames(_ink(image), _BUTTON_WIDTH, _BUTTON_WIDTH)
    marks = [mark for mark in part_boxes(ink) if mark.height < min(_BUTTON_WIDTH, 5 * mark.width)]
    return [_read(image, box) for box in join_lines(marks[:_MAX_MARKS], walls, 0.55)[: 2 * _MAX_LINES]]


def read_lines(image: Pixels, area: Box, board: Box, tallest: int) -> list[TextLine]:
    """The lines in `area` but outside `board`, the nearest to the board first."""
    left, top = max(area.left, 0), max(area.top, 0)
    board = board.moved(-left, -top)
    ink, walls = _without_frames(_ink(area.crop(image)), 2 * tallest, tallest)
    hole = board.grown(2)
    ink[max(hole.top, 0) : hole.bottom, max(hole.left, 0) : hole.right] = False
    marks = sorted((mark for mark in part_boxes(ink) if mark.height <= tallest), key=board.gap_to)
    boxes = sorted(join_lines(marks[:_MAX_MARKS], walls, 0.9), key=board.gap_to)
    return [_read(image, box.moved(left, top)) for box in boxes[:_MAX_LINES]]


def _without_frames(ink: Mask, widest: int, tallest: int) -> tuple[Mask, Mask]:
    """The ink without long lines and the JPEG noise beside them, and the upright ones of those lines."""
    walls = _long_runs(ink.T, tallest).T
    frames = walls | _long_runs(ink, widest)
    frames[1:] |= frames[:-1]
    frames[:-1] |= frames[1:]
    return ink & ~frames, walls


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
    text = "".join(symbol for symbol, _ in symbols)
    return _ZERO_AS_LETTER.sub("0", text), [chance for _, chance in symbols]
