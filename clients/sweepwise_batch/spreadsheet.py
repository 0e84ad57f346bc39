"""CSV that a spreadsheet opens as data: text never turns into a formula."""

import csv
from collections.abc import Iterable
from typing import TextIO

Value = str | int | float | bool | None

# The full-width signs start a formula in East Asian editions.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _as_field(value: Value) -> str | int | float | None:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value[:1] in ("\t", "\r")):
        return "'" + value
    return value


class CsvWriter:
    """Writes the header at once. None is an empty field, and a truth value is 0 or 1."""

    def __init__(self, stream: TextIO, header: Iterable[str]) -> None:
        self._writer = csv.writer(stream)
        self.write(header)

    def write(self, row: Iterable[Value]) -> None:
        self._writer.writerow(map(_as_field, row))
