import csv
import io

import pytest

from sweepwise_batch.spreadsheet import CsvWriter


def read_back(*row):
    stream = io.StringIO(newline="")
    CsvWriter(stream, ["header"]).write(row)
    return list(csv.reader(io.StringIO(stream.getvalue(), newline="")))[1:]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "  =1", "\t1", "\r1", "＝1"])
def test_text_that_would_be_a_formula_is_marked_as_text(text):
    assert read_back(text) == [["'" + text]]


def test_numbers_and_plain_text_are_kept():
    row = (-1, 0.25, True, None, 'a,"b"\nc', "d\r=1")
    assert read_back(*row) == [["-1", "0.25", "1", "", 'a,"b"\nc', "d\r=1"]]
