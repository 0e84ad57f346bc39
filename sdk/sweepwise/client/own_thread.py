"""Lets the caller's thread read a stream itself, which spares a new thread and a hand-over on each call.

In that mode gRPC never frees a call that was left before its end, unless its last events are taken by a
private method. Should that method go, the mode stays off.
"""

from importlib import import_module
from typing import Any

_CHANNEL = import_module("grpc._channel")
_CALL_CLASS = getattr(_CHANNEL, "_SingleThreadedRendezvous", None)

CHANNEL_OPTIONS = (("SingleThreadedUnaryStream", 1),) if hasattr(_CALL_CLASS, "_consume_next_event") else ()


def release(call: Any) -> None:
    """For the thread that reads the call."""
    call.cancel()
    # A read that is still due was cut short by a signal, such as Ctrl-C. gRPC then frees the call and its
    # queue by itself, and to wait on that queue would never end.
    if not CHANNEL_OPTIONS or _CHANNEL.cygrpc.OperationType.receive_message in call._state.due:
        return
    while call._state.due:
        call._consume_next_event()
