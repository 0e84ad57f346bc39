"""C-like structs for kernels: one block of memory, passed as one pointer, with every field at a fixed offset.

    class Stack(Struct):
        size: int
        items = array(np.int32, 1000)

A kernel writes `stack.items[stack.size] = 7`, and Python sees the same bytes as numpy arrays. Arrays have
room for the largest board, and the system commits only the pages that are touched. Against numpy arrays
as arguments, this leaves out reference counts and negative indices, and compiles several times faster.
"""

import contextlib
import inspect
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE = 64

S = TypeVar("S", bound="Struct")


@dataclass
class Field:
    element: "np.dtype[Any] | type[Struct]"
    length: int | None = None
    volatile: bool = False
    offset: int = 0
    name: str = ""

    @property
    def element_size(self) -> int:
        return self.element.itemsize if isinstance(self.element, np.dtype) else self.element.byte_size

    def __get__(self, owner: "Struct | None", _: type) -> Any:
        if owner is None:
            return self
        start = owner.start + self.offset
        if self.length is None and isinstance(self.element, np.dtype):
            return (owner.floats if self.element.kind == "f" else owner.ints)[start >> 3]
        if self.name not in owner.views:
            owner.views[self.name] = self._view(owner.block, start)
        return owner.views[self.name]

    def _view(self, block: mmap.mmap, start: int) -> Any:
        if isinstance(self.element, np.dtype):
            return np.frombuffer(block, self.element, self.length or 1, start)
        if self.length is None:
            return self.element(block, start)
        raise TypeError(f"only kernels can read {self.name}")

    def __set__(self, owner: "Struct", value: Any) -> None:
        is_float = isinstance(self.element, np.dtype) and self.element.kind == "f"
        (owner.floats if is_float else owner.ints)[(owner.start + self.offset) >> 3] = value


def array(dtype: type[np.generic], length: int, *, volatile: bool = False) -> NDArray[Any]:
    """Integers of any width are read as 64-bit ones. A volatile array may be written by another thread."""
    return cast(NDArray[Any], Field(np.dtype(dtype), length, volatile))


def structs(element: type[S], length: int) -> Sequence[S]:
    return cast(Sequence[S], Field(element, length))


class Struct:
    """Fields are annotated `int`, `float` or a Struct, or made by `array` and `structs`. All start at 0."""

    fields: ClassVar[dict[str, Field]]
    byte_size: ClassVar[int]
    _numba_type_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        from sweepwise_server.jit.lowering import StructPointer  # Late, because it is built on this module.

        scalars: dict[type, Any] = {int: np.dtype(np.int64), float: np.dtype(np.float64)}
        cls.fields = {
            name: Field(cast(Any, scalars.get(kind, kind)))
            for name, kind in inspect.get_annotations(cls).items()
        }
        cls.fields |= {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        end = 0
        for name, field in cls.fields.items():
            size = field.element_size * (field.length or 1)
            field.offset = end + -end % (_CACHE_LINE if size >= _CACHE_LINE else 8)
            field.name = f"{cls.__name__}.{name}"
            # Large arrays are staggered, or their first elements would all compete for one set of the cache.
            end = field.offset + size + (5 * _CACHE_LINE if size > mmap.PAGESIZE else 0)
            setattr(cls, name, field)
        cls.byte_size = end + -end % (_CACHE_LINE if end > 4 * _CACHE_LINE else 8)
        cls._numba_type_ = StructPointer(cls)

    def __init__(self, block: mmap.mmap | None = None, start: int = 0) -> None:
        self.block = _reserve(self.byte_size) if block is None else block
        self.start = start
        self.address: int = np.frombuffer(self.block, np.uint8).ctypes.data + start
        self.ints: Any = memoryview(self.block).cast("q")
        self.floats: Any = memoryview(self.block).cast("d")
        self.views: dict[str, Any] = {}


def _reserve(size: int) -> mmap.mmap:
    if not hasattr(mmap, "MAP_PRIVATE"):
        return mmap.mmap(-1, size)
    block = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    if hasattr(mmap, "MADV_NOHUGEPAGE"):
        # With huge pages, touching the start of each array would commit 2 MB of it.
        with contextlib.suppress(OSError):
            block.madvise(mmap.MADV_NOHUGEPAGE)
    return block
