"""Works out the total of mines from the numbers that a game shows around its board.

A wrong total is far worse than none, so a number counts only if it can be nothing else, such as a clock.
"""

import re
from dataclasses import dataclass

from sweepwise.board import standard_mines
from sweepwise.rules import COVERED, FLAG, MINE
from sweepwise_autoplay.vision.consistency import mine_range
from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.reading import Labels, MineSource
from sweepwise_autoplay.vision.text import TextLine, read_lines

_SURE = 0.8
_DENSITIES = (0.06, 0.36)
_RATIO = re.compile(r"(?<![\d.])(\d{1,4}) ?/ ?(\d{1,4})(?![\d/.:])")
_NUMBER = re.compile(r"(?:[a-z#][a-z# ]*[:. ] ?|#)?(-?\d{1,4})(?: [a-z# ]+|#)?")
_ABOUT_MINES = re.compile(r"mine|bomb|flag|left")
_ABOUT_OTHERS = re.compile(r"tim|sec|scor|best|level|move|click")


@dataclass(frozen=True, slots=True)
class _Number:
    """A number on its own, taken as mines less flags."""

    total: int
    line: TextLine
    caption: str


def count_mines(image: Pixels, grid: Grid, labels: Labels) -> tuple[int | None, MineSource]:
    flags, shown = int((labels == FLAG).sum()), int((labels == MINE).sum())
    possible = mine_range(labels)
    lines = _lines_around(image, grid)
    if total := _from_ratio(lines, flags, possible, lost=shown > 0):
        return total, MineSource.COUNTER
    if len(possible) == 1:
        return possible[0], MineSource.BOARD
    usual = standard_mines(grid.width, grid.height)
    likely = range(
        max(possible.start, round(_DENSITIES[0] * labels.size)), round(_DENSITIES[1] * labels.size)
    )
    numbers = [
        number for number in _numbers(lines, flags) if number.total in possible and number.total in likely
    ]
    if any(number.total == usual for number in numbers):
        return usual, MineSource.COUNTER
    if shown > 1:
        return _after_loss(numbers, flags + shown, usual)
    numbers = [number for number in numbers if _is_placed_as_counter(number, grid)]
    if numbers:
        total = _only_counter(numbers, lines, labels)
        return total, MineSource.UNKNOWN if total is None else MineSource.COUNTER
    return (usual, MineSource.STANDARD) if usual in possible else (None, MineSource.UNKNOWN)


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
            if total in possible and line.confidence > _SURE and (lost or part in (flags, total - flags)):
                return total
    return None


def _numbers(lines: list[TextLine], flags: int) -> list[_Number]:
    numbers = []
    for line in lines:
        if match := _NUMBER.fullmatch(line.text):
            caption = " ".join([line.text, *(other.text for other in lines if _is_caption(other, line))])
            if _ABOUT_MINES.search(line.text) or not _ABOUT_OTHERS.search(caption):
                numbers.append(_Number(int(match[1]) + flags, line, caption))
    return numbers


def _is_caption(words: TextLine, number: TextLine) -> bool:
    if any(map(str.isdigit, words.text)):
        return False
    a, b = words.box, number.box
    before = a.top < b.bottom and b.top < a.bottom and 0 <= b.left - a.right < 4 * b.height
    above = a.left < b.right and b.left < a.right and 0 <= b.top - a.bottom < b.height / 2
    return before or above


def _is_placed_as_counter(number: _Number, grid: Grid) -> bool:
    """Close above or below the board. Further off, it may well belong to another window."""
    box, board, pitch = number.line.box, grid.box, max(grid.pitch)
    in_line = board.left - pitch <= box.left and box.right <= board.right + pitch
    return bool(_ABOUT_MINES.search(number.caption)) or (
        in_line and board.gap_to(box) < 2.5 * box.height + pitch
    )


def _only_counter(numbers: list[_Number], lines: list[TextLine], labels: Labels) -> int | None:
    captioned = [number for number in numbers if _ABOUT_MINES.search(number.caption)]
    numbers = captioned or numbers
    if len(numbers) == 2 and _are_classic_pair(
        *sorted((number.line for number in numbers), key=lambda l: l.box)
    ):
        numbers = [min(numbers, key=lambda number: number.line.box)]
    if len({number.total for number in numbers}) > 1 or numbers[0].line.confidence < _SURE:
        return None
    running = (labels < COVERED).any()
    if running and not captioned and any(_are_classic_pair(line, numbers[0].line) for line in lines):
        return None
    return numbers[0].total


def _are_classic_pair(left: TextLine, right: TextLine) -> bool:
    """Two displays side by side, with a clock of three digits on the right."""
    a, b = left.box, right.box
    level = abs(a.top - b.top) + abs(a.bottom - b.bottom) < b.height / 2
    return level and a.right < b.left and len(right.text) == 3 and right.text.isdigit()


def _after_loss(numbers: list[_Number], marked: int, usual: int | None) -> tuple[int | None, MineSource]:
    """Some games show their mines one by one, and some change the counter, so two sources must agree."""
    if any(number.total == marked for number in numbers):
        return marked, MineSource.COUNTER
    return (usual, MineSource.STANDARD) if usual == marked else (None, MineSource.UNKNOWN)
