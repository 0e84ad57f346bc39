"""Works out the total of mines from the numbers that a game shows around its board.

A wrong total is far worse than none, so a number counts only if it can be nothing else, such as a clock.
"""

import re
from dataclasses import dataclass

from sweepwise.board import standard_mines
from sweepwise.rules import COVERED, FLAG, MINE
from sweepwise_autoplay.vision.consistency import mine_range
from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.lattice import FAINTEST_LINE, steady_edges
from sweepwise_autoplay.vision.masks import Mask
from sweepwise_autoplay.vision.reading import Labels, MineSource
from sweepwise_autoplay.vision.text import TextLine, read_lines

_SURE = 0.8
_DIGIT = re.compile(r"\d")
_DENSITIES = (0.06, 0.36)
_RATIO = re.compile(r"(?<![\d.])(\d{1,4}) ?/ ?(\d{1,4})(?![\d/.:])")
_NUMBER = re.compile(r"[# ]*(?:[a-z][a-z# ]*[:. ] *)?(-?\d{1,4})(?: [a-z# ]+|#)? ?")
_CAPTIONED = re.compile(r"(?:mine|bomb|flag)[a-z ]*[:. ] *(-?\d{1,4})(?![\d/.:]| /)")
_ABOUT_MINES = re.compile(r"mine|bomb|flag|left")
_ABOUT_OTHERS = re.compile(r"tim|sec|scor|best|level|move|click")


@dataclass(frozen=True, slots=True)
class _Number:
    """A number on its own, taken as mines less flags."""

    total: int
    line: TextLine
    sure: bool
    about_mines: bool


def count_mines(image: Pixels, grid: Grid, labels: Labels) -> tuple[int | None, MineSource]:
    flags, shown = int((labels == FLAG).sum()), int((labels == MINE).sum())
    possible, usual = mine_range(labels), standard_mines(grid.width, grid.height)
    lines = _lines_around(image, grid)
    if total := _from_ratio(lines, flags, possible, lost=shown > 0):
        return total, MineSource.COUNTER
    numbers = [number for number in _numbers(lines, flags) if number.total in possible]
    if any(number.total == usual for number in numbers):
        return usual, MineSource.COUNTER
    if len(possible) == 1:
        return possible[0], MineSource.BOARD
    if shown > 1:
        return _after_loss(numbers, flags + shown, usual)
    numbers = [number for number in numbers if number.about_mines or _could_be_counter(number, grid, labels)]
    if numbers:
        total = _only_counter([n for n in numbers if _in_window(image, grid, n)], lines, labels)
        return total, MineSource.UNKNOWN if total is None else MineSource.COUNTER
    if usual is not None and usual in possible:
        return usual, MineSource.STANDARD
    return None, MineSource.UNKNOWN


def _lines_around(image: Pixels, grid: Grid) -> list[TextLine]:
    pitch = max(grid.pitch)
    reach, board = round(max(4 * pitch, 110)), grid.box
    area = Box(board.left - 2 * reach, board.top - reach, board.width + 4 * reach, board.height + 2 * reach)
    return read_lines(image, area, board, tallest=round(max(2.2 * pitch, 60)))


def _from_ratio(lines: list[TextLine], flags: int, possible: range, *, lost: bool) -> int | None:
    """The first number of `n / total` must agree with the flags on the board, which proves the reading."""
    for line in lines:
        for match in _RATIO.finditer(line.text):
            part, total = map(int, match.groups())
            agrees = part in (flags, total - flags) or (lost and part <= total)
            if agrees and total in possible and line.confidence(*match.span(2)) > _SURE:
                return total
    return None


def _numbers(lines: list[TextLine], flags: int) -> list[_Number]:
    numbers = []
    for line in lines:
        if match := _CAPTIONED.search(line.text) or _NUMBER.fullmatch(line.text):
            captions = [line.text, *(other.text for other in lines if _is_caption(other, line))]
            caption = next(
                (text for text in captions if _ABOUT_MINES.search(text) or _ABOUT_OTHERS.search(text)), ""
            )
            about_mines = _ABOUT_MINES.search(caption) is not None and "sweep" not in caption
            if about_mines or not _ABOUT_OTHERS.search(caption):
                sure = line.confidence(*match.span(1)) > _SURE
                numbers.append(_Number(int(match[1]) + flags, line, sure, about_mines))
    return numbers


def _is_caption(words: TextLine, number: TextLine) -> bool:
    if any(map(str.isdigit, words.text)):
        return False
    a, b = words.box, number.box
    before = a.top < b.bottom and b.top < a.bottom and 0 <= b.left - a.right < 4 * b.height
    above = a.left < b.right and b.left < a.right and 0 <= b.top - a.bottom < b.height / 2
    return before or above


def _could_be_counter(number: _Number, grid: Grid, labels: Labels) -> bool:
    """Close above or below the board, and giving a playable density."""
    box, board, pitch = number.line.box, grid.box, max(grid.pitch)
    in_line = board.left - 2 * pitch <= box.left and box.right <= board.right + 2 * pitch
    close = board.gap_to(box) < 2.5 * box.height + pitch
    return in_line and close and _DENSITIES[0] <= number.total / labels.size <= _DENSITIES[1]


def _in_window(image: Pixels, grid: Grid, number: _Number) -> bool:
    """Whether no border parts the number from the board, or one frame runs along both on either side."""
    box, board = number.line.box, grid.box
    if number.about_mines:
        return True
    start, end = (box.bottom, board.top - 1) if box.top < board.top else (board.bottom + 1, box.top)
    across = image[max(start - 1, 0) : max(end + 1, start + 3)].transpose(1, 0, 2)
    if not _unbroken_edges(across, board.left, board.right).any():
        return True
    both, reach = box.union(board), round(4 * max(grid.pitch))
    frames = _unbroken_edges(image, both.top, both.bottom)
    frames[[0, -1]] = True
    left, right = (
        frames[max(both.left - reach, 0) : both.left + 2],
        frames[both.right - 2 : both.right + reach],
    )
    return bool(left.any() and right.any())


def _unbroken_edges(image: Pixels, top: int, bottom: int) -> Mask:
    spans = [(start, start + 8) for start in range(top, bottom - 7, 8)]
    drawn = steady_edges(image, spans, 0) > FAINTEST_LINE
    unbroken: Mask = (drawn.mean(axis=0) > 0.85) & drawn[:3].any(axis=0) & drawn[-3:].any(axis=0)
    return unbroken


def _only_counter(numbers: list[_Number], lines: list[TextLine], labels: Labels) -> int | None:
    numbers = [number for number in numbers if number.about_mines] or [
        number
        for number in numbers
        if (labels >= COVERED).all() or not any(_is_classic_clock(number.line, line) for line in lines)
    ]
    if len({number.total for number in numbers}) != 1 or not numbers[0].sure:
        return None
    return numbers[0].total


def _is_classic_clock(line: TextLine, other: TextLine) -> bool:
    """Whether it is the right one of two displays side by side, and has three digits."""
    a, b = other.box, line.box
    level = abs(a.top - b.top) + abs(a.bottom - b.bottom) < b.height / 2 and a.right < b.left
    return (
        level
        and re.fullmatch(r"\d{3}", line.text.strip("# ")) is not None
        and _DIGIT.search(other.text) is not None
    )


def _after_loss(numbers: list[_Number], marked: int, usual: int | None) -> tuple[int | None, MineSource]:
    """Some games show their mines one by one, and some change the counter, so two sources must agree."""
    if any(number.total == marked for number in numbers):
        return marked, MineSource.COUNTER
    return (usual, MineSource.STANDARD) if usual == marked else (None, MineSource.UNKNOWN)
