"""The instructions behind the bound on |A ∧ w|: vectors rounded to 8 bits, or packed as single bits."""

from typing import Any

from llvmlite import ir

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.machine import processor
from artsim.engines.compiled.machine.operations import (
    BYTE,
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


def as_levels(builder: Any, features: str, block: Any) -> Any:
    """A block of whole numbers from 0 to 255, as the bytes of four words, which the lanes repeat."""
    levels = builder.trunc(builder.fptosi(block, ir.VectorType(INT32, LANES)), ir.VectorType(BYTE, LANES))
    words = builder.bitcast(levels, ir.VectorType(INT, 4))
    return shuffle(builder, words, words, [lane % 4 for lane in range(LANES)])


def bits_apart(builder: Any, features: str, words: Any, bits: Any) -> Any:
    return intrinsic(builder, "ctpop", builder.xor(words, spread(builder, bits, width_of(words))))


def levels_apart(builder: Any, features: str, words: Any, levels: Any) -> Any:
    """For each lane, the sum of the differences between its eight levels and the given ones."""
    w, A = builder.bitcast(words, BYTES), builder.bitcast(spread(builder, levels, LANES), BYTES)
    # One instruction on x86, which LLVM does not find by itself; shifts and masks elsewhere.
    for feature, name, size in (("+avx512bw", "avx512.psad.bw.512", 64), ("+avx2", "avx2.psad.bw", 32)):
        if feature in features.split(","):
            result = ir.VectorType(INT, size // 8)
            pairs = zip(in_pieces(builder, A, size), in_pieces(builder, w, size), strict=True)
            return joined(builder, [call(builder, f"llvm.x86.{name}", result, *pair) for pair in pairs])
    total = builder.bitcast(builder.sub(*(intrinsic(builder, end, A, w) for end in ("umax", "umin"))), WORDS)
    return _sums_of_bytes(builder, total)


def _sums_of_bytes(builder: Any, total: Any) -> Any:
    """For each lane. Each step adds neighbouring pieces, into pieces of twice the size."""
    kind, bits = total.type, total.type.element.width
    for shift in (shift for shift in (8, 16, 32) if shift < bits):
        keep = constant(kind, ((1 << bits) - 1) // ((1 << shift) + 1))
        halves = (total, builder.lshr(total, constant(kind, shift)))
        total = builder.add(*(builder.and_(half, keep) for half in halves))
    return total


def sum_of_levels(builder: Any, features: str, word: Any) -> Any:
    levels = builder.zext(builder.bitcast(word, ir.VectorType(BYTE, 8)), ir.VectorType(INT32, 8))
    return builder.zext(call(builder, "llvm.vector.reduce.add.v8i32", INT32, levels), INT)


def pooled_levels(builder: Any, features: str, address: Any, raised_by: Any) -> Any:
    """The mean of each four of 32 levels, as the bytes of a word. Sums `raised_by` 3 round it up."""
    kind = ir.VectorType(INT32, 8)
    total = _sums_of_bytes(builder, builder.load(builder.inttoptr(address, POINTER), typ=kind, align=1))
    total = builder.add(total, spread(builder, builder.trunc(raised_by, INT32), 8))
    return builder.bitcast(builder.trunc(builder.lshr(total, constant(kind, 2)), ir.VectorType(BYTE, 8)), INT)


OPERATIONS = {f.__name__: f for f in (as_levels, bits_apart, levels_apart, sum_of_levels, pooled_levels)}
OPERATIONS |= processor.OPERATIONS
