"""One line for each event on standard error: JSON for machines, or plain text on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

from sweepwise.terminal import plain

_LOGGER = logging.getLogger("sweepwise")


def log(event: str, level: int = logging.INFO, error: BaseException | None = None, **fields: object) -> None:
    _LOGGER.log(level, event, exc_info=error, extra={"fields": fields})


def is_logged(level: int) -> bool:
    return _LOGGER.isEnabledFor(level)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, fields = record.levelname.lower(), getattr(record, "fields", {})
        trace = {"traceback": self.formatException(record.exc_info)} if record.exc_info else {}
        if self._as_json:
            line = {"time": time, "level": level, "event": record.getMessage(), **fields, **trace}
            return json.dumps(line, default=str)
        details = "".join(f" {key}={plain(value)}" for key, value in fields.items())
        return "\n".join([f"{time} {level:<7} {plain(record.getMessage())}{details}", *trace.values()])


def configure_logs(level: str, as_json: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    _LOGGER.setLevel(level.upper())
