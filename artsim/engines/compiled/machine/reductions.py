"""Sums and other reductions, each in the order that gives NumPy's result."""

from collections.abc import Iterable, Iterator
from functools import reduce
from math import nan
from typing import Any

from artsim.engines.compiled.ir.nodes import LANES, Node, const, make, reduction
from artsim.engines.compiled.machine.formulas import (
    COSTLY,
    STRIDE,
    Formulas,
    Stride,
    goes_in_strides,
    is_short,
    steps_in,
)
from artsim.engines.compiled.machine.operations import (
    BIT,
    FLOAT,
    INT,
    TYPES,
    call,
    constant,
    extreme,
    in_pieces,
    shaped,
    spread,
    total_in_any_order,
    width_of,
)
from artsim.engines.compiled.notes import Note

LONGEST_RUN = 128
"""NumPy halves a vector until the pieces are no longer than this."""


class Reductions(Formulas):
    def totals(self, totals: list[Node]) -> None:
        """From left to right. −0 is the one start that leaves every sum as it is."""
        builder, (index, long), first = self.builder, totals[0].data, totals[0]
        length, elements = self.value(first.args[0]), [total.args[1] for total in totals]
        self.hoist(elements, index)
        kind, floats = shaped(TYPES[first.type], LANES * first.wide), first.type == "float"
        zero = TYPES[first.type](0)
        start = (
            builder.select(builder.icmp_signed(">", length, INT(0)), FLOAT(-0.0), zero) if floats else zero
        )
        sums = [self.variable(kind, spread(builder, start, LANES * first.wide)) for _ in totals]
        counter = self.variable(INT, INT(0))
        if long and floats and all(goes_in_strides(element, index) for element in elements):
            self._count_ones(elements, index, counter, first.args[0], sums)
            if notes := self.module.listing.notes.get(first.args[0]):
                self._look_up(totals, notes.values(), counter, sums)
        if floats and not is_short(length) and all(_gains_from_strides(e, index) for e in elements):
            with self.loop(index, counter, length, STRIDE):
                for place, element in zip(sums, elements, strict=True):
                    in_order = f"llvm.vector.reduce.fadd.v{STRIDE}f64"
                    builder.store(
                        call(builder, in_order, FLOAT, builder.load(place), self.value(element)), place
                    )
        for _ in self._each_position(index, counter, length):
            for place, element in zip(sums, elements, strict=True):
                term = spread(builder, self.value(element), LANES * first.wide)
                builder.store((builder.fadd if floats else builder.add)(builder.load(place), term), place)
        self.known.update(zip(totals, map(builder.load, sums), strict=True))

    def _count_ones(
        self, elements: list[Node], index: Node, counter: Any, extent: Node, sums: list[Any]
    ) -> None:
        """Add up whole blocks for as long as they hold only 0 and 1, whose sum is the same in any order."""
        builder, kind = self.builder, shaped(FLOAT, STRIDE)
        blocks = [self.variable(kind, constant(kind, -0.0)) for _ in sums]
        with self.unless_left() as end:
            self.leave_unless(builder.icmp_signed(">", self.value(extent), INT(STRIDE)), end)
            with self.unless_left() as mixed:
                width = LANES if self.has_masks else STRIDE  # AVX2 has too few registers for a block.
                for stride in self.strides(index, counter, extent, elements, width):
                    terms = [in_pieces(builder, self._in_stride(e, stride, -0.0), STRIDE) for e in elements]
                    excess = (_square_less_itself(builder, piece) for pieces in terms for piece in pieces)
                    bits = reduce(builder.or_, excess)
                    self.leave_unless(builder.icmp_signed("==", bits, bits.type(None)), mixed)
                    for block, pieces in zip(blocks, terms, strict=True):
                        builder.store(builder.fadd(builder.load(block), reduce(builder.fadd, pieces)), block)
            self.leave_unless(builder.icmp_signed(">", builder.load(counter), INT(0)), end)
            for place, block in zip(sums, blocks, strict=True):
                builder.store(total_in_any_order(builder, builder.load(block)), place)

    def _look_up(self, totals: list[Node], notes: Iterable[Note], counter: Any, sums: list[Any]) -> None:
        """If each of the vectors has been noted, nothing is left to add."""
        builder, (index, _), extent = self.builder, totals[0].data, totals[0].args[0]
        with self.unless_left() as end:
            self.leave_unless(builder.icmp_signed("<", builder.load(counter), self.value(extent)), end)
            found = []
            for total in totals:
                value = const(nan)
                for element, noted in (note.reads(index) for note in notes):
                    is_same = reduction("all", extent, make("same", total.args[1], element), index)
                    value = make("select", is_same, noted, value)
                self.leave_unless(self.value(make("eq", value, value)), end)
                found.append(self.value(value))
            for place, result in zip((*sums, counter), (*found, self.value(extent)), strict=True):
                builder.store(result, place)

    def reduction(self, node: Node) -> Any:
        if node.op == "pairwise":
            return self._pairwise(node)
        builder, index, element, width = self.builder, node.data[0], node.args[1], LANES * node.wide
        length, counter = self.value(node.args[0]), self.variable(INT, INT(0))
        self.hoist([element], index)
        kind = shaped(TYPES[element.type], width)
        least = {"float": float("-inf"), "int": -(2**63), "bool": 0}[element.type]
        result = self.variable(kind, constant(kind, 1 if node.op in ("all", "product") else least))
        where = self.variable(shaped(INT, width), constant(shaped(INT, width), 0))
        if node.op == "all" and not width:
            strided = goes_in_strides(element, index)
            with self.unless_left() as end:
                for stride in self.strides(index, counter, node.args[0], [element]) if strided else ():
                    self.leave_unless(self._in_stride(element, stride, 1), end)
                if not (strided and self.leaves_none(length)):
                    with self.loop(index, counter, length):
                        self.leave_unless(self.value(element), end)
            return builder.icmp_signed(">=", builder.load(counter), length)
        with self.loop(index, counter, length):
            old, value = builder.load(result), spread(builder, self.value(element), width)
            if node.op in ("all", "product"):
                new = {"bool": builder.and_, "int": builder.mul, "float": builder.fmul}[element.type](
                    old, value
                )
            else:
                new = extreme(builder, ">", old, value)
            if node.op == "argmax":  # The first NaN counts as the greatest.
                if element.type == "float":
                    leads = builder.and_(
                        builder.fcmp_unordered(">", value, old), builder.fcmp_ordered("ord", old, old)
                    )
                else:
                    leads = builder.icmp_signed("!=", new, old)
                here = spread(builder, self.known[index], width)
                builder.store(builder.select(leads, here, builder.load(where)), where)
            builder.store(new, result)
        return builder.load(where if node.op == "argmax" else result)

    def _pairwise(self, node: Node) -> Any:
        """`np.sum`, in the order in which NumPy adds: a long vector is halved, at a multiple of 8."""
        builder, kind = self.builder, shaped(FLOAT, LANES * node.wide)
        length = self.value(node.args[0])
        self.hoist([node.args[1]], node.data[0])
        # For each halving under way: where its right half ends, or −1 once its left half's sum is known.
        ends, lefts = self.variable(INT, count=32), self.variable(kind, count=32)
        depth, start, stop = (self.variable(INT, first) for first in (INT(0), INT(0), length))
        result = self.variable(kind)

        def top(stack: Any, below: int = 1) -> Any:
            return builder.gep(stack, [builder.sub(builder.load(depth), INT(below))])

        def span() -> Any:
            return builder.sub(builder.load(stop), builder.load(start))

        def has_depth() -> Any:
            return builder.icmp_signed(">", builder.load(depth), INT(0))

        with self.repeat(lambda: BIT(1)) as done:
            with self.repeat(lambda: builder.icmp_signed(">", span(), INT(LONGEST_RUN))):
                builder.store(builder.load(stop), top(ends, 0))
                builder.store(builder.add(builder.load(depth), INT(1)), depth)
                half = builder.and_(builder.lshr(span(), INT(1)), INT(-8))
                builder.store(builder.add(builder.load(start), half), stop)
            builder.store(self._run_sum(node, start, builder.load(stop), kind), result)
            with self.repeat(has_depth) as joined:
                self.leave_unless(builder.icmp_signed("<", builder.load(top(ends)), INT(0)), joined)
                builder.store(builder.fadd(builder.load(top(lefts)), builder.load(result)), result)
                builder.store(builder.sub(builder.load(depth), INT(1)), depth)
            self.leave_unless(has_depth(), done)
            builder.store(builder.load(result), top(lefts))
            builder.store(builder.load(top(ends)), stop)
            builder.store(INT(-1), top(ends))
        return builder.fadd(constant(kind, 0.0), builder.load(result))

    def _run_sum(self, node: Node, counter: Any, stop: Any, kind: Any) -> Any:
        """Eight running sums, joined in pairs; then the rest, from left to right."""
        builder, index, width = self.builder, node.data[0], LANES * node.wide
        first = builder.load(counter)
        whole = builder.add(first, builder.and_(builder.sub(stop, first), INT(-8)))
        if not width and goes_in_strides(node.args[1], index):
            sums = self.variable(shaped(FLOAT, 8), constant(shaped(FLOAT, 8), -0.0))
            with self.loop(index, counter, whole, 8):
                terms = spread(builder, self.value(node.args[1]), 8)
                builder.store(builder.fadd(builder.load(sums), terms), sums)
            level = [builder.extract_element(builder.load(sums), INT(at)) for at in range(8)]
        else:
            sums = self.variable(kind, count=8)
            places = [builder.gep(sums, [INT(at)]) for at in range(8)]
            for place in places:
                builder.store(constant(kind, -0.0), place)
            with self.loop(index, counter, whole):
                place = builder.gep(sums, [builder.and_(self.known[index], INT(7))])
                terms = spread(builder, self.value(node.args[1]), width)
                builder.store(builder.fadd(builder.load(place), terms), place)
            level = [builder.load(place) for place in places]
        while len(level) > 1:
            level = [builder.fadd(a, b) for a, b in zip(level[::2], level[1::2], strict=True)]
        result = self.variable(kind, level[0])
        with self.loop(index, counter, stop):
            builder.store(
                builder.fadd(builder.load(result), spread(builder, self.value(node.args[1]), width)), result
            )
        return builder.load(result)

    def _in_stride(self, element: Node, stride: Stride, beyond: Any) -> Any:
        value = spread(self.builder, self.value(element), stride.width)
        return self.builder.select(stride.mask, value, constant(value.type, beyond)) if stride.mask else value

    def _each_position(self, index: Node, counter: Any, length: Any) -> Iterator[None]:
        """A loop, unless the vector is so short that each position can have its own code."""
        if not is_short(length):
            with self.loop(index, counter, length):
                yield
        for position in range(length.constant if is_short(length) else 0):
            with self.scope():
                self.stand_at(index, INT(position), 0)
                yield


def _square_less_itself(builder: Any, value: Any) -> Any:
    """As bits, which are all clear just for 0 and 1."""
    excess = builder.fsub(builder.fmul(value, value, flags=["contract"]), value, flags=["contract"])
    return builder.bitcast(excess, shaped(INT, width_of(value)))


def _gains_from_strides(element: Node, index: Node) -> bool:
    """A short formula is worked out while the sum before it is still being added."""
    return steps_in(element, index) > COSTLY and goes_in_strides(element, index)
