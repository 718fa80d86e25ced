"""Rewrites a formula for one category as a formula for a block of them, one in each SIMD lane.

Each category's sums keep their order, so the results are the formula's own, bit for bit.
"""

from dataclasses import dataclass, field

from artsim.engines.compiled.analysis.skipping import CHOICE
from artsim.engines.compiled.ir.nodes import (
    CANDIDATE,
    FLOATS,
    LANES,
    REDUCTIONS,
    Node,
    const,
    depending_on,
    field_node,
    make,
    node,
    regions_of,
    substituted,
    sum_of,
    summands,
    walk,
)
from artsim.engines.compiled.runtime.primitives import ENGINE, LANE
from artsim.engines.compiled.translate.layout import Layout
from artsim.engines.compiled.translate.values import Tensor

BLOCK, COUNT = node("block", "int"), node("count", "int")
WIDTH = const(LANES)


class NoLanes(Exception):
    """The formula has no form that goes lane by lane."""


@dataclass(eq=False)
class Mirror:
    """A copy of a table, as "floats" or as "levels", with the `terms` that depend on one row alone."""

    region: str
    kind: str
    table: Tensor
    owner: str
    terms: list[Node] = field(default_factory=list)
    checks: list[Node] = field(default_factory=list)
    """What must hold for every row, or else the bounds do not."""
    has_pools: bool = False

    @property
    def name(self) -> str:
        return f"{self.owner}: {self.kind} of {self.region}"

    def field_of(self, term: Node) -> str:
        return f"{self.name} term {self.terms.index(term)}"


def engine_lanes(field: str, index: Node, type: str = "float") -> Node:
    return node("lanes", type, field_node(field), index, data=((ENGINE,), 0))


def per_category(formula: Node) -> set[Node]:
    return depending_on(formula, lambda n: n is CANDIDATE or n is CHOICE)


def row_read(layout: Layout, load: Node) -> tuple[str, Node] | None:
    """The table and the column, if this reads the row of CANDIDATE in a table of weights."""
    region = load.args[0].data if load.op == "load" and load.args[0].op == "field" else None
    table = layout.arrays.get(region)  # type: ignore[arg-type]
    if not (table and table.ndim == 2 and table.type == "float" and layout.states[str(region)].lasting):
        return None
    terms, start = summands(load.args[1]), make("mul", CANDIDATE, table.shape[1])
    if terms.count(start) != 1 or per_category(column := sum_of(t for t in terms if t is not start)):
        return None
    return str(region), column


def own_table(layout: Layout, formula: Node) -> str | None:
    """The table, if the formula follows from one of its rows and from parameters alone."""
    tables = set()
    for each in walk(formula, enter=lambda n: not row_read(layout, n)):
        if read := row_read(layout, each):
            if any(map(regions_of, walk(read[1]))):
                return None
            tables.add(read[0])
        elif regions_of(each) or each.wide or each is CANDIDATE or each is CHOICE:
            return None
    return tables.pop() if len(tables) == 1 else None


class Across:
    """Gathers the mirrors that its formulas need. With `levels`, weights can be had only through terms."""

    def __init__(self, layout: Layout, name: str, levels: bool) -> None:
        self.layout, self.name, self.kind = layout, name, "levels" if levels else "floats"
        self.mirrors: dict[str, Mirror] = {}

    def mirror(self, region: str) -> Mirror:
        return self.mirrors.setdefault(
            region, Mirror(region, self.kind, self.layout.arrays[region], self.name)
        )

    def for_block(self, formula: Node, given: dict[Node, Node]) -> Node:
        """`given` holds the nodes whose lanes are at hand."""
        varying, known, first = per_category(formula), dict(given), make("mul", BLOCK, WIDTH)

        def enter(n: Node) -> bool:
            if n in varying and n not in known and (lanes := self._direct(n, first)):
                known[n] = lanes
            return n in varying and n not in known

        for each in walk(formula, enter=enter):
            if each in varying and each not in known:
                if each is CANDIDATE:
                    known[each] = make("add", first, LANE)
                elif (
                    each.op in ("load", "call")
                    or each is CHOICE
                    or (each.op in REDUCTIONS and each.args[0] in varying)
                ):
                    raise NoLanes
        return substituted(formula, known)

    def _direct(self, n: Node, first: Node) -> Node | None:
        read = row_read(self.layout, n)
        worth_keeping = (
            n.type in FLOATS and not n.free and n.op != "vector" and (self.kind == "levels" or not read)
        )
        if worth_keeping and (region := own_table(self.layout, n)):
            mirror = self.mirror(region)
            mirror.terms += [n] if n not in mirror.terms else []
            return engine_lanes(mirror.field_of(n), first, n.type)
        if read and self.kind == "floats":
            mirror = self.mirror(read[0])
            index = make("add", make("mul", first, mirror.table.shape[1]), make("mul", read[1], WIDTH))
            return engine_lanes(f"{mirror.name} weights", index)
        if n.op == "load" and n.args[1] is CANDIDATE and n.args[0].op == "field":
            return node("masked", n.type, n.args[0], first, make("sub", COUNT, first), data=n.data)
        return None
