"""Teaches Numba the structs of `memory`: a field is an offset, and an index is one load or store."""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import NativeValue, models, register_model, unbox

from sweepwise_server.jit.cache import BOUNDS_CHECKS
from sweepwise_server.jit.memory import Field, Struct

_BYTE, _INT = ir.IntType(8), ir.IntType(64)


class StructPointer(types.Type):
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__}.{struct.__name__}")


class ArrayPointer(types.Type):
    def __init__(self, field: Field) -> None:
        self.field = field
        super().__init__(field.name)


register_model(StructPointer)(models.OpaqueModel)
register_model(ArrayPointer)(models.OpaqueModel)


def _element_type(field: Field) -> Any:
    if not isinstance(field.element, np.dtype):
        return field.element._numba_type_
    return numba.from_dtype(field.element) if field.element.kind == "f" else types.int64


def _access(context: Any, builder: Any, field: Field, address: Any, value: Any = None) -> Any:
    """Loads an element, or stores `value`."""
    if not isinstance(field.element, np.dtype):
        return address
    stored = numba.from_dtype(field.element)
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    if field.volatile and value is None:
        instruction = builder.load_atomic(pointer, "monotonic", field.element_size)
    elif value is None:
        instruction = builder.load(pointer)
    else:
        instruction = builder.store(context.cast(builder, value, _element_type(field), stored), pointer)
    # Type-based alias information: a write to one field never changes another.
    module = builder.module
    kind = module.add_metadata([field.name, module.add_metadata(["sweepwise"]), _INT(0)])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, _INT(0)]))
    return context.cast(builder, instruction, stored, _element_type(field)) if value is None else None


def element_address(context: Any, builder: Any, field: Field, start: Any, index: Any) -> Any:
    if BOUNDS_CHECKS:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, _INT(field.length))):
            context.call_conv.return_user_exc(builder, IndexError, (f"{field.name}: out of bounds",))
    elements = builder.bitcast(start, ir.ArrayType(_BYTE, field.element_size).as_pointer())
    return builder.bitcast(builder.gep(elements, [index], inbounds=True), start.type)


@infer_getattr
class _Fields(AttributeTemplate):
    key = StructPointer

    def generic_resolve(self, owner: StructPointer, name: str) -> Any:
        field = owner.struct.fields.get(name)
        return field and (_element_type(field) if field.length is None else ArrayPointer(field))


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Items(AbstractTemplate):
    def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
        items, index, *value = arguments
        if not (isinstance(items, ArrayPointer) and isinstance(index, types.Integer)):
            return None
        element = _element_type(items.field)
        return types.none(items, types.int64, element) if value else element(items, types.int64)


@lower_getattr_generic(StructPointer)
def _get_field(context: Any, builder: Any, owner: StructPointer, start: Any, name: str) -> Any:
    field = owner.struct.fields[name]
    address = builder.gep(start, [_INT(field.offset)], inbounds=True)
    return _access(context, builder, field, address) if field.length is None else address


@lower_setattr_generic(StructPointer)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].struct.fields[name]
    value = context.cast(builder, arguments[1], signature.args[1], _element_type(field))
    _access(context, builder, field, builder.gep(arguments[0], [_INT(field.offset)], inbounds=True), value)


@lower_builtin(operator.getitem, ArrayPointer, types.Integer)
@lower_builtin(operator.setitem, ArrayPointer, types.Integer, types.Any)
def _access_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    field = signature.args[0].field
    start, index, *value = arguments
    result = _access(context, builder, field, element_address(context, builder, field, start, index), *value)
    return context.get_dummy_value() if value else result


@unbox(StructPointer)
def _unbox_struct(_: StructPointer, instance: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.object_getattr_string(instance, "address")
    pointer = unboxer.pyapi.long_as_voidptr(address)
    unboxer.pyapi.decref(address)
    return NativeValue(pointer)
