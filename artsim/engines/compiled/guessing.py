"""Finds how a network makes its pattern from a row, so that the patterns of later rows can be guessed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from artsim.engines.compiled.ir.blocks import Statement, Write
from artsim.engines.compiled.ir.nodes import (
    LANES,
    ONE,
    I,
    Node,
    at_version,
    const,
    make,
    regions_of,
    regions_read,
    rewritten,
    walk,
)
from artsim.engines.compiled.runtime.primitives import ENGINE, buffer_at, primitive
from artsim.engines.compiled.translate.attributes import Record
from artsim.engines.compiled.translate.flow import tick
from artsim.engines.compiled.translate.values import NOTHING, Scalar, Tensor

FIXED = ("const", "field", "size", "index")


def coding(statements: Sequence[Statement], region: str, seen: tuple[str, ...] = ()) -> list[Write]:
    """The writes that make a vector from the row alone, through any copies; none if it takes more."""
    writes: list[Any] = [s for s in statements if region in s.writes]
    if region in seen or not all(isinstance(w, Write) and w.base.op == "field" for w in writes):
        return []
    if len(writes) == 1 and (value := writes[0].value).op == "load" and value.args[1] is I:
        return coding(statements, value.args[0].data, (*seen, region))
    return writes if all(map(_takes_only_the_row, writes)) else []


def _takes_only_the_row(write: Write) -> bool:
    """Its guards are left behind, so no place in memory may depend on the values."""
    nodes = list(walk(*write.nodes))
    reads = (region for n in nodes for region in regions_of(n))
    return (
        all(n.args or n.op in (*FIXED, "get") for n in nodes)
        and all(region == "row" or region.startswith("feed ") for region in reads)
        and not regions_read(write.index, *write.shape)
        and all(n.op != "call" and regions_read(*n.args) <= {"row"} for n in nodes if regions_of(n))
    )


def ahead_record(name: str, writes: list[Write], length: Node, capacity: Node) -> Record:
    kinds = {"A": "float", "table": "word", "column": "word"}
    kinds |= dict.fromkeys(("plain", "patterns", "state"), "int")
    buffers = {what: buffer_at(f"{name} ahead {what}", type) for what, type in kinds.items()}
    A = buffers["A"] = Tensor(buffers["A"].buffer, (length,))

    @primitive
    def encode(reader: Any, row: Any) -> Any:
        version = tick()

        def moved(formula: Node) -> Node:
            return rewritten(formula, lambda n: row.node if n.op == "get" else at_version(n, version))

        for write in writes:
            reader.flow.emit(replace(write, base=A.buffer.base, value=moved(write.value), regions=(ENGINE,)))
        return NOTHING

    # An odd number of blocks keeps the table's rows from falling into the same sets of the cache.
    blocks = make("or", make("rshift", make("add", capacity, const(LANES - 1)), const(5)), ONE)
    return Record(
        f"{name} ahead ", **buffers, encode=encode, stride=Scalar(make("mul", blocks, const(LANES)))
    )
