"""Reads and writes the files that players exchange. The format is told from the content."""

import json
import os
import re
from pathlib import Path

from sweepwise.errors import InvalidInput
from sweepwise.formats import native
from sweepwise.formats.document import Document
from sweepwise.formats.plugins import plugin_for
from sweepwise.position import Position

__all__ = ["Document", "read", "read_file", "write"]


def read(data: str | bytes, *, dialect: str | None = None) -> Document:
    raw = data.encode() if isinstance(data, str) else data
    text = raw.decode("utf-8-sig", "replace").strip()
    if text.startswith("{"):
        try:
            return native.read(json.loads(text))
        except json.JSONDecodeError as error:
            raise InvalidInput(f"the JSON is damaged: {error}") from None
    if header := re.match(r"(\d+)x(\d+)(?:x(\d+))?\s", text):
        rows = text.split()[1 : 1 + int(header[2])]
        return Document(Position.from_rows(rows, int(header[3]) if header[3] else None), format="mine")
    if plugin := plugin_for(raw):
        return plugin.read(raw)
    raise InvalidInput("this is no format that Sweepwise knows")


def read_file(path: str | os.PathLike[str], *, dialect: str | None = None) -> Document:
    try:
        return read(Path(path).read_bytes(), dialect=dialect)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from None


def write(document: Document, format_name: str) -> bytes:
    if format_name == "game":
        return native.write(document)
    if format_name == "mine":
        return str(document.position).encode()
    raise InvalidInput(f"{format_name!r} is no format that can be written")
