"""The instructions behind the bound on |A ∧ w|: vectors rounded to 8 bits, or packed as single bits."""

from typing import Any

from llvmlite import ir

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.machine import processor
from artsim.engines.compiled.machine.operations import (
    BYTE,
    FLOAT,
    INT,
    INT32,
    POINTER,
    call,
    constant,
    in_pieces,
    intrinsic,
    joined,
    shuffle,
    spread,
    width_of,
)

WORDS, BYTES = ir.VectorType(INT, LANES), ir.VectorType(BYTE, 8 * LANES)


def masked_load(builder: Any, pointer: Any, left: Any, item: Any, width: int) -> Any:
    """Up to `width` values, of the `left` that there are, and then zeros."""
    wide = ir.VectorType(item, width)
    places = ir.VectorType(INT, width)(list(range(width)))
    present = builder.icmp_signed("<", places, spread(builder, left, width))
    name = f"llvm.masked.load.v{width}{item.intrinsic_name}.p0"
    return call(builder, name, wide, pointer, INT32(1), present, wide(None))


def _eight_levels(rounding: str) -> Any:
    def emit(builder: Any, features: str, address: Any, left: Any, top: Any) -> Any:
        """Values in [0, 1], times `top` and rounded, as the bytes of a word."""
        values = masked_load(builder, builder.inttoptr(address, POINTER), left, FLOAT, 8)
        scaled = intrinsic(builder, rounding, builder.fmul(values, spread(builder, top, 8)))
        whole = builder.fptosi(scaled, ir.VectorType(INT32, 8))
        return builder.bitcast(builder.trunc(whole, ir.VectorType(BYTE, 8)), INT)

    return emit


def bits_apart(builder: Any, features: str, words: Any, bits: Any) -> Any:
    return intrinsic(builder, "ctpop", builder.xor(words, spread(builder, bits, width_of(words))))


def levels_apart(builder: Any, features: str, words: Any, levels: Any) -> Any:
    """For each lane, the sum of the differences between its eight levels and the given ones."""
    w, A = builder.bitcast(words, BYTES), builder.bitcast(spread(builder, levels, LANES), BYTES)
    # One instruction on x86, which LLVM does not find by itself; shifts and masks elsewhere.
    for feature, name, size in (("+avx512bw", "avx512.psad.bw.512", 64), ("+avx2", "avx2.psad.bw", 32)):
        if feature in features.split(","):
            result, A = ir.VectorType(INT, size // 8), shuffle(builder, A, A, range(size))
            pieces = in_pieces(builder, w, size)
            return joined(builder, [call(builder, f"llvm.x86.{name}", result, A, piece) for piece in pieces])
    total = builder.bitcast(builder.sub(*(intrinsic(builder, end, A, w) for end in ("umax", "umin"))), WORDS)
    for shift, keep in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0x00000000FFFFFFFF)):
        halves = (total, builder.lshr(total, constant(WORDS, shift)))
        total = builder.add(*(builder.and_(half, constant(WORDS, keep)) for half in halves))
    return total


def sum_of_levels(builder: Any, features: str, word: Any) -> Any:
    levels = builder.zext(builder.bitcast(word, ir.VectorType(BYTE, 8)), ir.VectorType(INT32, 8))
    return builder.zext(call(builder, "llvm.vector.reduce.add.v8i32", INT32, levels), INT)


OPERATIONS = {f.__name__: f for f in (bits_apart, levels_apart, sum_of_levels)} | processor.OPERATIONS
OPERATIONS |= {"levels_below": _eight_levels("floor"), "levels_above": _eight_levels("ceil")}
