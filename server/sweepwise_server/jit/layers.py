"""A network layer as vector code, which keeps its sums in registers where a compiled loop would not."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from sweepwise_server.jit.lowering import element_address

_FLOAT, _INT = ir.FloatType(), ir.IntType(64)
_LANES = 32


def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    layer_field, source_field, _, target_field = (getattr(kind, "field", None) for kind in signature.args)
    layer, source, first, target = arguments
    outputs = signature.args[3].field.length
    inputs = signature.args[0].field.length // outputs - 1
    vector = ir.VectorType(_FLOAT, _LANES)
    zeros = ir.Constant(vector, [0.0] * _LANES)
    starts = range(0, outputs, _LANES)

    def address(field: Any, start: Any, index: Any, kind: Any) -> Any:
        return builder.bitcast(element_address(context, builder, field, start, index), kind.as_pointer())

    def weights(row: Any, start: int) -> Any:
        index = builder.add(builder.mul(row, _INT(outputs)), _INT(start))
        return builder.load(address(layer_field, layer, index, vector), align=4)

    sums = [cgutils.alloca_once_value(builder, weights(_INT(inputs), start)) for start in starts]
    with cgutils.for_range(builder, _INT(inputs)) as loop:
        value = builder.load(address(source_field, source, builder.add(first, loop.index), _FLOAT))
        everywhere = ir.Constant(ir.VectorType(ir.IntType(32), _LANES), None)
        value = builder.shuffle_vector(builder.insert_element(zeros, value, _INT(0)), zeros, everywhere)
        for start, total in zip(starts, sums, strict=True):
            builder.store(
                builder.fadd(builder.load(total), builder.fmul(value, weights(loop.index, start))), total
            )
    for start, total in zip(starts, sums, strict=True):
        result = builder.load(total)
        result = builder.select(builder.fcmp_ordered(">", result, zeros), result, zeros)
        builder.store(result, address(target_field, target, _INT(start), vector), align=4)
    return context.get_dummy_value()


def _apply_layer(_: Any, layer: Any, source: Any, first: Any, target: Any) -> Any:
    if target.field.length % _LANES or layer.field.length % target.field.length:
        raise TypeError(f"{layer.field.name} does not fit {target.field.name}")
    return types.none(layer, source, types.int64, target), _lower


apply_layer: Callable[[NDArray[Any], NDArray[Any], int, NDArray[Any]], None] = intrinsic(_apply_layer)
"""Sets `target` to the ReLU of `source[first:]` times `layer`: a row for each input, then a row of biases.

All are float32 arrays of a struct. It adds in one fixed order, so that every machine gets the same bits.
"""
