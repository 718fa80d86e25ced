"""Uses a block of truth values one vector register at a time, on a processor with no registers for masks.

Given the whole block, LLVM packs it into bytes and unpacks it again, which takes longer than the comparing.
"""

from functools import cache, reduce
from typing import Any

from llvmlite import ir

from artsim.engines.compiled.ir.nodes import LANES, Node, walk
from artsim.engines.compiled.machine.operations import INT, in_pieces, joined, operate, width_of

LOGIC = ("and", "or", "not", "lt", "le", "eq")


def gains_from_pieces(node: Node) -> bool:
    """LLVM does well by itself with a choice that rests on one comparison."""
    test = node.args[0] if node.op in ("select", "lane_bits") else None
    return bool(test and _is_logic(test) and (node.op == "lane_bits" or test.args[0].type == "bool"))


def piece_by_piece(builder: Any, node: Node, known: dict[Any, Any]) -> Any:
    """A "select" or a "lane_bits", whose operands are `known`, and theirs."""
    types = {n.type for n in walk(node.args[0], enter=_is_logic) if n.wide}
    width = 8 if types <= {"bool", "single", "word"} else 4

    @cache
    def pieces(n: Node) -> list[Any]:
        if n is node or _is_logic(n):
            return [operate(builder, n, list(values)) for values in zip(*map(pieces, n.args), strict=True)]
        return in_pieces(builder, known[n], width) if width_of(known[n]) else [known[n]] * (LANES // width)

    if node.op == "select":
        return joined(builder, pieces(node))
    bits = (builder.zext(builder.bitcast(piece, ir.IntType(width)), INT) for piece in pieces(node.args[0]))
    return reduce(builder.or_, (builder.shl(some, INT(at * width)) for at, some in enumerate(bits)))


def _is_logic(node: Node) -> bool:
    return node.wide and node.type == "bool" and node.op in LOGIC
