"""Tells words from cells. A row with a typing error or a remark must never pass for a title."""

import re

from sweepwise.formats.text.captions import parse_header
from sweepwise.formats.text.lines import FENCE, Line
from sweepwise.formats.text.symbols import Legend, meanings

_WORD = re.compile(r"[^\W\d_]{2,}")
_CAPTION = re.compile(
    r"\W{0,9}([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2,4})\b|\s*💣(:\s*[0-9]+| [0-9]{2,})\s*$"
)
_MINES = re.compile("mine|bomb", re.IGNORECASE)
_REMARK_MARK = re.compile(r"\s(<[-=]*|←|⬅|//|#|--)[\s(]{0,9}$")
_LETTERS_OF_ONE_BOARD = (set("hfmxu"), set("ebmx"), set("hfo"), set("xfo"))


def find_prose(lines: list[Line], legend: Legend) -> tuple[list[Line], set[int]]:
    """The lines without the remarks that follow rows, and the numbers of those that are only words."""
    wordy = {line.number: start for line in lines if (start := _first_word(line.text, legend)) is not None}
    rows = [line.symbols for line in lines if line.number not in wordy and line.symbols]
    in_use, widths = set("012345678").union(*rows), set(map(len, rows))
    kept, prose = [], set()
    for line in lines:
        if line.number in wordy and not _resembles_row(line, in_use, widths):
            if row := _before_remark(line, wordy[line.number], in_use, widths):
                line = row
            else:
                prose.add(line.number)
        kept.append(line)
    return kept, prose


def _first_word(text: str, legend: Legend) -> int | None:
    if text == FENCE or _CAPTION.match(text):
        return 0
    for word in _WORD.finditer(text):
        letters = set(word[0].lower())
        if len(letters) > 1 and not all(meanings(letter, legend) for letter in letters):
            return word.start()
        if len(letters) > 2 and not any(letters <= usual for usual in _LETTERS_OF_ONE_BOARD):
            return word.start()
    return None


def _resembles_row(line: Line, in_use: set[str], widths: set[int]) -> bool:
    symbols = line.symbols
    if _CAPTION.match(line.text) or parse_header(line) or _MINES.search(line.text):
        return False
    share = sum(symbol in in_use for symbol in symbols) / len(symbols)
    return share >= 0.5 if len(symbols) in widths else share >= 0.75 and not re.search(r"\s\S{2}", line.text)


def _before_remark(line: Line, word_start: int, in_use: set[str], widths: set[int]) -> Line | None:
    mark = _REMARK_MARK.search(line.text, 0, word_start)
    for end in (word_start, mark.start()) if mark else (word_start,):
        row = line.cut(0, len(line.text[:end].rstrip(" (")))
        is_figure = not mark and (row.symbols.isdigit() or parse_header(row))
        if len(row.symbols) in widths and in_use.issuperset(row.symbols) and not is_figure:
            return row
    return None
