"""Bit tricks on 64-bit words, as single instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from sweepwise_server.jit.kernel import inline


def _count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, words: builder.ctpop(words[0])


def _lowest_bit(_: Any, word: Any) -> Any:
    never_zero = ir.IntType(1)(1)
    return types.int64(types.int64), lambda _context, builder, _signature, words: builder.cttz(
        words[0], never_zero
    )


count_bits: Callable[[int], int] = intrinsic(_count_bits)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)


@inline
def mix(word: int) -> int:
    """A 64-bit hash, after the finaliser of SplitMix64."""
    word = (word ^ ((word >> 30) & 0x3FFFFFFFF) ^ 0x1E3779B97F4A7C15) * -0x40A7B892E31B1A47
    word = (word ^ ((word >> 27) & 0x1FFFFFFFFF)) * -0x6B2FB644ECCEEE15
    return word ^ ((word >> 31) & 0x1FFFFFFFF)
