"""The two decorators of compiled code. Signatures come from the annotations.

Numba copies every function into each of its callers and optimises it again there, so a deep call tree
takes minutes to compile. Only `@inline` functions are treated so. A `@kernel` is compiled and cached once,
and called through a pointer, which also lets kernels call each other in a circle.
"""

import contextlib
import ctypes
import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from llvmlite import ir
from numba.core import caching, cgutils, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from sweepwise_server.jit import cache

F = TypeVar("F", bound=Callable[..., Any])

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_unloaded: list["_Kernel"] = []
_loading = threading.Lock()


class Locator(caching._CacheLocator):
    """Points Numba's cache at the folder that `cache` names after the source."""

    def __init__(self, source: str) -> None:
        self._py_file = source

    @classmethod
    def from_function(cls, _: Any, source: str) -> "Locator":
        return cls(source)

    def get_cache_path(self) -> str:
        return str(cache.folder_for(Path(self._py_file)))

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "kernel"


numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"


def _declared(annotation: Any) -> Any:
    """The Numba type of an annotation; None for an array or a tuple, whose type is inferred."""
    if annotation in (int, float, bool, None):
        return _SCALARS[annotation]
    return getattr(annotation, "_numba_type_", None)


def _register(key: Any, resolve: Callable[[tuple[Any, ...]], Any], lower: Callable[..., Any]) -> None:
    """Makes `key` callable from compiled code."""

    class Call(AbstractTemplate):
        def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
            return resolve(arguments)

    infer_global(key, types.Function(type(key.__name__, (Call,), {"key": key})))
    lower_builtin(key, types.VarArg(types.Any))(lower)


def inline(function: F) -> F:
    """A small function that is copied into the kernels that call it. From Python it stays plain Python."""
    dispatcher = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    annotations = inspect.get_annotations(function)
    returns = _declared(annotations.pop("return"))

    def resolve(given: tuple[Any, ...]) -> Any:
        arguments = tuple(
            _declared(annotation) or actual
            for annotation, actual in zip(annotations.values(), given, strict=True)
        )
        dispatcher.compile(returns(*arguments) if returns else arguments)
        return dispatcher.overloads[arguments].signature

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        compiled = dispatcher.overloads[signature.args]
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, signature, arguments)

    _register(function, resolve, lower)
    return function


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.__name__ = f"{function.__module__}.{function.__name__}"
        *arguments, returns = map(_declared, inspect.get_annotations(function).values())
        self._signature = returns(*arguments)
        self._function, self._is_ready = function, False
        self._slot = ctypes.c_void_p()
        llvmlite.binding.add_symbol(self.__name__, ctypes.addressof(self._slot))
        _register(self, lambda _: self._signature, self._lower_call)
        _unloaded.append(self)

    def _lower_call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer_type = context.call_conv.get_function_type(signature.return_type, signature.args).as_pointer()
        slot = builder.module.globals.get(self.__name__) or ir.GlobalVariable(
            builder.module, pointer_type, self.__name__
        )
        status, result = context.call_conv.call_function(
            builder, builder.load(slot), signature.return_type, signature.args, arguments
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    def load(self) -> None:
        self._dispatcher = numba.njit(self._function, nogil=True, cache=True, **_OPTIONS)
        with contextlib.suppress(OSError):  # A full or read-only cache only costs the next start its speed.
            self._dispatcher.compile(self._signature)
        compiled = self._dispatcher.overloads[self._signature.args]
        self._slot.value = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        self._entry = compiled.entry_point

    def __call__(self, *arguments: Any) -> Any:
        if not self._is_ready:
            # Those that it calls were defined with it, so it need not wait for modules imported later.
            load_kernels()
            self._is_ready = True
        return self._entry(*arguments)


def kernel(function: F) -> F:
    """A function of structs and scalars that Python and other kernels call. It releases the GIL."""
    return cast(F, _Kernel(function))


def load_kernels(*, backwards: bool = False) -> None:
    """Loads every kernel of the modules imported so far, and compiles those that are not in the cache."""
    with _loading:
        while _unloaded:
            waiting = _unloaded[-1 if backwards else 0]
            waiting.load()
            _unloaded.remove(waiting)
