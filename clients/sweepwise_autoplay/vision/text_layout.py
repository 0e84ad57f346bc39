"""Joins the boxes of connected marks into lines of text."""

from collections.abc import Callable, Iterable

from sweepwise_autoplay.vision.grid import Box
from sweepwise_autoplay.vision.masks import Mask

_MIN_HEIGHT = 7


def join_lines(marks: list[Box], walls: Mask, spacing: float) -> list[Box]:
    """No line crosses a wall, or a gap wider than `spacing` times its height."""

    def is_near(line: Box, mark: Box, reach: float) -> bool:
        between = slice(min(line.right, mark.right), max(line.left, mark.left))
        return line.gap_to(mark) < reach and not walls[mark.top + mark.height // 2, between].any()

    def continues(line: Box, mark: Box) -> bool:
        return _are_level(line, mark) and is_near(line, mark, spacing * max(line.height, mark.height))

    def completes(line: Box, mark: Box) -> bool:
        return _is_fragment(line, mark) and is_near(line, mark, min(spacing, 0.7) * line.height)

    whole = _merge(sorted(marks, key=lambda mark: mark.top), _is_other_half)
    letters = {mark for mark in whole if mark.height >= _MIN_HEIGHT and not _is_bar(mark)}
    pieces = [*_merge(sorted(letters), continues), *(set(whole) - letters)]
    completed = _merge(sorted(pieces, key=lambda box: (-box.height, box)), completes)
    lines = _merge(sorted(box for box in completed if box.height >= _MIN_HEIGHT), continues)
    return [line for line in lines if line.height / 8 < line.width < 40 * line.height]


def _merge(marks: Iterable[Box], belongs: Callable[[Box, Box], bool]) -> list[Box]:
    merged: list[Box] = []
    for mark in marks:
        index = next((i for i, box in enumerate(merged) if belongs(box, mark)), None)
        if index is None:
            merged.append(mark)
        else:
            merged[index] = merged[index].union(mark)
    return merged


def _is_bar(box: Box) -> bool:
    """A 1, or the upright side of a frame."""
    return box.height > 3 * box.width


def _is_other_half(upper: Box, lower: Box) -> bool:
    """A seven-segment 0, 1 or 7 has a gap at its waist."""
    slack = upper.height / 4
    if abs(lower.top - upper.bottom) > slack or upper.width > 1.6 * upper.height:
        return False
    return abs(upper.height - lower.height) <= slack and abs(upper.right - lower.right) <= slack


def _are_level(line: Box, mark: Box) -> bool:
    overlap = min(line.bottom, mark.bottom) - max(line.top, mark.top)
    short, tall = (line, mark) if line.height < mark.height else (mark, line)
    return overlap >= 0.7 * short.height and tall.height <= (1.15 if _is_bar(tall) else 1.6) * short.height


def _is_fragment(line: Box, mark: Box) -> bool:
    """Such as a thin 1, a loose segment or a minus sign. Leaving it out would change the number."""
    slack = line.height / 6
    if mark.top < line.top - slack or mark.bottom > line.bottom + slack or _is_bar(line):
        return False
    dash = (
        mark.height < min(_MIN_HEIGHT, mark.width) and line.top + slack < mark.top < line.bottom - 2 * slack
    )
    return mark.width < 1.2 * line.height and (dash or mark.height > line.height / 3)
