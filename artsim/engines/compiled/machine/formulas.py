"""Works formulas out: reads of memory, and loops over vectors."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir

from artsim.engines.compiled.ir.nodes import LANES, REDUCTIONS, Node, sum_of, summands, walk
from artsim.engines.compiled.machine import levels, masks
from artsim.engines.compiled.machine.operations import (
    BIT,
    BYTE,
    INT,
    INT32,
    POINTER,
    STORED,
    TYPES,
    call,
    operate,
    shaped,
    spread,
    suffix,
    width_of,
)

STRIDE = 8
"""How many elements of a vector a loop takes at once, where their order does not matter."""
READ_AHEAD = 8192
"""In bytes. The rows to come are fetched this early, while the present one is worked on."""
MOST_FUSED = 3
CHEAP, COSTLY = 6, 20
"""In operations for each element."""


class Stride(NamedTuple):
    """Neighbouring positions that are worked out together. A `mask` marks those within the vector."""

    start: Any
    width: int
    mask: Any


class Formulas:
    """`known` holds the values that are at hand where the builder stands."""

    def __init__(self, module: Any, function: Any) -> None:
        self.module, self.record = module, function.args[0]
        self._start = ir.IRBuilder(function.append_basic_block())
        self.builder = ir.IRBuilder(function.append_basic_block())
        self._start.position_before(self._start.branch(self.builder.block))
        self.known: dict[Any, Any] = {}
        self.has_masks = "+avx512vl" in module.features.split(",")

    def pure_call(self, node: Node) -> Any:
        raise NotImplementedError

    def totals(self, totals: list[Node]) -> None:
        raise NotImplementedError

    def reduction(self, node: Node) -> Any:
        raise NotImplementedError

    def variable(self, type: Any, first: Any = None, count: int | None = None) -> Any:
        place = self._start.alloca(type, count)
        if first is not None:
            self.builder.store(first, place)
        return place

    def field(self, name: str) -> Any:
        return self.builder.gep(self.record, [INT(self.module.slot(name))], True, source_etype=INT)

    def place(self, base: Node, index: Node, type: str) -> Any:
        start = self.builder.inttoptr(self.value(base), POINTER)
        return self.builder.gep(start, [self.value(index)], source_etype=STORED[type])

    def load(self, pointer: Any, type: str, width: int = 0, mask: Any = None) -> Any:
        kind = shaped(STORED[type], width)
        if mask:
            value = call(
                self.builder, f"llvm.masked.load.{suffix(kind)}.p0", kind, pointer, INT32(1), mask, kind(None)
            )
        else:
            value = self.builder.load(pointer, typ=kind, align=1)
        return self.builder.trunc(value, shaped(BIT, width)) if type == "bool" else value

    def store(self, value: Any, pointer: Any, type: str, mask: Any = None) -> None:
        stored = self.builder.zext(value, shaped(STORED[type], width_of(value))) if type == "bool" else value
        if mask:
            name = f"llvm.masked.store.{suffix(stored.type)}.p0"
            call(self.builder, name, ir.VoidType(), stored, pointer, INT32(1), mask)
        else:
            self.builder.store(stored, pointer, align=1)

    def _first_lanes(self, count: Any, width: int) -> Any:
        """A mask that marks so many of `width` lanes."""
        lanes = ir.VectorType(INT, width)(list(range(width)))
        return self.builder.icmp_signed("<", lanes, spread(self.builder, count, width))

    def value(self, node: Node) -> Any:
        if node not in self.known:
            self.work_out([node])
        return self.known[node]

    def work_out(self, nodes: Sequence[Node]) -> None:
        """Sums of equal length share a loop, where each hides the other's latency."""
        known = self.known

        def enter(n: Node) -> bool:
            return n not in known and n.op not in (*REDUCTIONS, "call", "load", "pinned")

        wanted = [n for n in walk(*nodes, enter=enter) if n not in known]
        for node in wanted:
            if node in known:
                continue
            if node.op == "total":
                alike = (n for n in wanted if n.op == "total" and n not in known and _can_share(node, n))
                self.totals([node, *(n for n in alike if n is not node and self._is_ready(n))][:MOST_FUSED])
            else:
                known[node] = self._one(node)

    def _is_ready(self, total: Node) -> bool:
        inner = walk(total.args[1], enter=lambda n: n not in self.known)
        return not any(n.op in (*REDUCTIONS, "call") and n not in self.known for n in inner)

    def _one(self, node: Node) -> Any:
        builder, op = self.builder, node.op
        if op == "const":
            return TYPES[node.type](node.data)
        if op in ("field", "size", "get"):
            return self.load(self.field(node.data[0][0] if op == "get" else node.data), node.type)
        if op == "load":
            return self._element(node)
        if op == "pinned":
            return self.value(node.data)
        if op == "call":
            return self.pure_call(node)
        if op == "result":
            return self.known[node.data, node.args[0]]
        if op == "lane":
            return ir.VectorType(INT, LANES)(list(range(LANES)))
        if op in REDUCTIONS:
            return self.reduction(node)
        if op == "lanes":
            return self.load(self.place(node.args[0], node.args[1], node.type), node.type, LANES)
        values = [self.known[arg] for arg in node.args]
        if op == "masked":
            pointer = self.place(node.args[0], node.args[1], node.type)
            return self.load(pointer, node.type, LANES, self._first_lanes(values[2], LANES))
        if op in levels.OPERATIONS:
            return levels.OPERATIONS[op](builder, self.module.features, *values)
        if not node.args:
            raise LookupError(f"{node} is used where it has no value")
        if not self.has_masks and masks.gains_from_pieces(node):
            return masks.piece_by_piece(builder, node, self.known)
        return operate(builder, node, values)

    def _element(self, node: Node) -> Any:
        base, index = node.args
        for position in index.free:
            if (first := self.known.get(_stride_of(position))) is not None:
                others = sum_of(term for term in summands(index) if term is not position)
                pointer = self.builder.gep(
                    self.place(base, others, node.type), [first.start], source_etype=STORED[node.type]
                )
                if str(base.data).startswith("feed "):
                    self._read_ahead(pointer, first.width)
                return self.load(pointer, node.type, first.width, first.mask)
        return self.load(self.place(base, index, node.type), node.type)

    def _read_ahead(self, pointer: Any, width: int) -> None:
        for line in range(0, width, STRIDE):
            ahead = self.builder.gep(pointer, [INT(READ_AHEAD + 8 * line)], source_etype=BYTE)
            call(self.builder, "llvm.prefetch.p0", ir.VoidType(), ahead, INT32(0), INT32(3), INT32(1))

    # Loops.

    def hoist(self, elements: Sequence[Node], index: Node) -> None:
        """Work out what does not change from one position to the next."""

        def varies(n: Node) -> bool:
            return any(free is index or free not in self.known for free in n.free)

        self.work_out([n for n in walk(*elements, enter=varies) if not varies(n)])

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer, self.known = self.known, dict(self.known)
        try:
            yield
        finally:
            self.known = outer

    @contextmanager
    def repeat(self, goes_on: Callable[[], Any]) -> Iterator[Any]:
        """A loop that runs while the test holds. Yields the block that follows it."""
        builder = self.builder
        head, body, end = (builder.append_basic_block() for _ in range(3))
        builder.branch(head)
        builder.position_at_end(head)
        builder.cbranch(goes_on(), body, end)
        builder.position_at_end(body)
        with self.scope():
            yield end
        builder.branch(head)
        builder.position_at_end(end)

    @contextmanager
    def loop(self, index: Node, counter: Any, stop: Any, width: int = 0) -> Iterator[Any]:
        """Take the `counter` up to `stop`, `width` positions at a time for as long as that many are left."""
        builder, step = self.builder, INT(width or 1)
        last = builder.sub(stop, step)
        with self.repeat(lambda: builder.icmp_signed("<=", builder.load(counter), last)) as end:
            self.stand_at(index, position := builder.load(counter), width)
            yield end
            builder.store(builder.add(position, step, flags=["nsw"]), counter)

    def strides(
        self,
        index: Node,
        counter: Any,
        extent: Node,
        elements: Sequence[Node],
        width: int = 0,
        overshoots: bool = False,
    ) -> Iterator[Stride]:
        """Loops over a vector. Unless that `overshoots` or `leaves_none`, the last few are still to be done.

        One masked loop will do. A wider one goes before it only where that repays its time to compile.
        """
        builder, length = self.builder, self.value(extent)
        if is_short(length):
            with self.scope():
                self.stand_at(index, INT(0), length.constant)
                yield self.known[_stride_of(index)]
            builder.store(length, counter)
            return
        if overshoots:
            with self.loop(index, counter, builder.add(length, INT(STRIDE - 1)), STRIDE):
                yield self.known[_stride_of(index)]
            return
        is_pattern = all(n.args or n.op in ("size", "const") for n in walk(extent))
        if not self.has_masks or (is_pattern and all(steps_in(e, index) <= CHEAP for e in elements)):
            with self.loop(index, counter, length, width or STRIDE * (1 + self.has_masks)):
                yield self.known[_stride_of(index)]
        if self.has_masks:
            with self.repeat(lambda: builder.icmp_signed("<", builder.load(counter), length)):
                left = builder.sub(length, position := builder.load(counter))
                self.stand_at(index, position, STRIDE, self._first_lanes(left, STRIDE))
                yield self.known[_stride_of(index)]
                builder.store(builder.add(position, INT(STRIDE), flags=["nsw"]), counter)

    @contextmanager
    def unless_left(self) -> Iterator[Any]:
        """Code that may be left early. Yields the block that follows it."""
        end = self.builder.append_basic_block()
        with self.scope():
            yield end
        self.builder.branch(end)
        self.builder.position_at_end(end)

    def leaves_none(self, length: Any) -> bool:
        return self.has_masks or is_short(length)

    def stand_at(self, index: Node, position: Any, width: int, mask: Any = None) -> None:
        self.known[index] = position
        if width:
            lanes = ir.VectorType(INT, width)(list(range(width)))
            self.known[index] = self.builder.add(spread(self.builder, position, width), lanes)
            self.known[_stride_of(index)] = Stride(position, width, mask)

    def leave_unless(self, condition: Any, end: Any) -> None:
        """Leave a loop, unless the condition holds in every lane."""
        if width := width_of(condition):
            bits = self.builder.bitcast(condition, ir.IntType(width))
            condition = self.builder.icmp_unsigned("==", bits, bits.type(-1))
        self.builder.cbranch(condition, stay := self.builder.append_basic_block(), end)
        self.builder.position_at_end(stay)


def is_short(length: Any) -> bool:
    return isinstance(length, ir.Constant) and 1 < length.constant <= STRIDE


def _stride_of(index: Node) -> Any:
    """The key under which `known` holds the stride that an index stands for."""
    return "stride", index


def _can_share(a: Node, b: Node) -> bool:
    return (a.args[0], a.data, a.wide, a.type) == (b.args[0], b.data, b.wide, b.type)


def steps_in(element: Node, index: Node) -> int:
    return sum(index in n.free for n in walk(element, enter=lambda n: index in n.free))


def is_contiguous(position: Node, index: Node) -> bool:
    return [term for term in summands(position) if index in term.free] == [index]


def goes_in_strides(element: Node, index: Node) -> bool:
    """Whether neighbouring positions can be worked out together, in the lanes of a vector."""
    varying = [n for n in walk(element, enter=lambda n: index in n.free) if index in n.free]
    return not element.wide and all(
        is_contiguous(n.args[1], index) if n.op == "load" else n.op not in (*REDUCTIONS, "c", "call")
        for n in varying
    )
