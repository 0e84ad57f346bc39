"""Lets the caller's thread read a stream itself, which spares a new thread and a hand-over on each call.

In that mode gRPC never frees a call that was left before its end, unless its last events are taken by a
private method. Should that method go, the mode stays off.
"""

from importlib import import_module
from typing import Any

_CALL_CLASS = getattr(import_module("grpc._channel"), "_SingleThreadedRendezvous", None)

CHANNEL_OPTIONS = (("SingleThreadedUnaryStream", 1),) if hasattr(_CALL_CLASS, "_consume_next_event") else ()


def release(call: Any) -> None:
    """For the thread that reads the call."""
    call.cancel()
    while CHANNEL_OPTIONS and call._state.due:
        call._consume_next_event()
