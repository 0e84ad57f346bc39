"""Tells text from binary data, in the encodings that editors save."""

import codecs
import re

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode_text(data: bytes) -> str | None:
    """None if the data is no text."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    for encoding in marked or _unmarked_encodings(data):
        try:
            text = data.decode(encoding, "replace" if marked or encoding == "cp1252" else "strict")
        except UnicodeDecodeError:
            continue
        if not _CONTROL.search(text):
            return text.lstrip("\ufeff")
    return None


def _unmarked_encodings(data: bytes) -> list[str]:
    """Mostly ASCII text in UTF-16 has a NUL in every other byte, and a line break."""
    if b"\0" not in data:
        return ["utf-8", "cp1252"]
    orders = sorted(("utf-16-le", "utf-16-be"), key=lambda order: -data[order.endswith("le") :: 2].count(0))
    wide = [order for order in orders if "\n".encode(order) in data or len(data) == 2 * data.count(0)]
    return [order for order in wide[:1] if 8 * data[order.endswith("le") :: 2].count(0) >= len(data)]


def decode_name(data: bytes) -> str:
    """A name from a replay. Old programs wrote it in the player's code page, which they did not record."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
