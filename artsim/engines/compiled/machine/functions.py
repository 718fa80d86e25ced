"""Writes functions out as LLVM modules.

Each takes the record and its parameters, and returns a fault's number, or 0, and then its results.
"""

from functools import cache
from itertools import takewhile
from typing import Any

from llvmlite import ir

from artsim.engines.compiled.ir.blocks import (
    Allocate,
    Block,
    Fault,
    Function,
    Guard,
    Invoke,
    Let,
    Put,
    Statement,
    When,
    Write,
    flattened,
)
from artsim.engines.compiled.ir.needs import Needs
from artsim.engines.compiled.ir.nodes import LANES, REDUCTIONS, ZERO, I, J, Node, at, cast, walk
from artsim.engines.compiled.machine.formulas import (
    goes_in_strides,
    is_contiguous,
    is_short,
)
from artsim.engines.compiled.machine.operations import (
    BIT,
    BYTE,
    INT,
    POINTER,
    STORED,
    TYPES,
    call,
    intrinsic,
    shaped,
    spread,
)
from artsim.engines.compiled.machine.reductions import Reductions

NO_ROOM = Fault("its temporary arrays need more room", remedy="arena")
SMALL, LOOP = 200, 50
"""In values. A function with no more is written out where it is called."""
FAULTS_PER_MODULE = 1 << 24


class Listing:
    """A program as one module for each large function, so that an edit leaves most of them as they were.

    LLVM's time also grows faster than the size of a function.

    Attributes:
        slots: Each field's place in the record, in which every field takes eight bytes.
        faults: Each fault by its number.
        texts: Those of the modules. The first has the function `run`.
    """

    def __init__(self, entry: Function, features: str, first_slots: dict[str, int]) -> None:
        self.features, self.slots, self.notes = features, dict(first_slots), entry.notes
        self.faults: dict[int, Fault] = {}
        self.needed = cache(lambda function: Needs([function]).nodes)
        self.large = [entry]
        self.texts = [Module(self, function).text() for function in self.large]  # Calls add to the list.


class Module:
    """A large function, and a copy of each small one that it calls."""

    def __init__(self, listing: Listing, main: Function) -> None:
        self.listing, self.features, self._main = listing, listing.features, main
        self._llvm = ir.Module()
        self._functions: dict[Function, Any] = {}
        self._faults: dict[Fault, int] = {}

    def text(self) -> str:
        _Body(self, main := self.function(self._main)).write(self._main)
        # Else a vector that is spilled may lie across two pages, and that process runs at half the speed.
        main.attributes.alignstack = 64
        if self._main is self.listing.large[0]:
            run = ir.Function(self._llvm, ir.FunctionType(INT, [POINTER]), "run")
            builder = ir.IRBuilder(run.append_basic_block())
            builder.ret(builder.extract_value(builder.call(main, run.args), 0))
        return str(self._llvm)

    def slot(self, name: str) -> int:
        return self.listing.slots.setdefault(name, len(self.listing.slots))

    def number(self, fault: Fault) -> int:
        first = self.listing.large.index(self._main) * FAULTS_PER_MODULE + 1
        number = self._faults.setdefault(fault, first + len(self._faults))
        self.listing.faults[number] = fault
        return number

    def function(self, function: Function) -> Any:
        if function not in self._functions:
            large = self.listing.large
            if function not in large and _size(function, self.listing.needed(function)) > SMALL:
                large.append(function)
            name = f"f{large.index(function)}" if function in large else f"small{len(self._functions)}"
            results = ir.LiteralStructType([INT, *(TYPES[type] for type in function.results)])
            kind = ir.FunctionType(results, [POINTER, *(TYPES[p.type] for p in function.entry.params)])
            written = self._functions[function] = ir.Function(self._llvm, kind, name)
            written.attributes.add("nounwind")
            written.args[0].add_attribute("noalias")
            if function not in large:
                written.linkage = "internal"
                written.attributes.add("alwaysinline")
                _Body(self, written).write(function)
        return self._functions[function]


def _size(function: Function, needed: set[Node]) -> int:
    """A call costs little beside a loop, so one of unknown length counts for much."""
    lengths = [n.args[0] for n in needed if n.op in REDUCTIONS]
    lengths += [n for s in function.statements() if isinstance(s, Write) for n in s.shape]
    places = {block: place for place, block in enumerate(function.blocks())}
    loops = {to for block, place in places.items() for to in block.exit.targets if places[to] <= place}
    return len(needed) + LOOP * (len(loops) + sum(length.op != "const" for length in lengths))


class _Body(Reductions):
    def write(self, function: Function) -> None:
        builder, blocks = self.builder, function.blocks()
        self._needed = self.module.listing.needed(function)
        self._starts = {block: builder.append_basic_block() for block in blocks}
        self._phis: dict[Node, Any] = dict(zip(blocks[0].params, builder.function.args[1:], strict=True))
        builder.branch(self._starts[blocks[0]])
        for block in blocks[1:]:
            builder.position_at_end(self._starts[block])
            for param in (param for param in block.params if param in self._needed):
                self._phis[param] = builder.phi(shaped(TYPES[param.type], LANES * param.wide))
        builder.position_at_end(builder.append_basic_block())
        self._failure = builder.phi(INT)
        builder.ret(builder.insert_value(builder.function.ftype.return_type(None), self._failure, 0))
        known_after: dict[Block | None, dict[Node, Any]] = {None: {}}
        for block in blocks:
            builder.position_at_end(self._starts[block])
            phis = {param: self._phis[param] for param in block.params if param in self._phis}
            self.known = known_after[block.dominator if block is not blocks[0] else None] | phis
            self._run(flattened(block.statements))
            self._leave(block)
            known_after[block] = self.known
        if not self._failure.incomings:
            builder.function.blocks.remove(self._failure.parent)

    def _run(self, statements: list[Statement]) -> None:
        for place, statement in enumerate(statements):
            match statement:
                case Let(value) if value in self._needed and value not in self.known:
                    # Nothing is written until the next other statement, so later values may share its loop.
                    ahead = takewhile(lambda s: isinstance(s, Let | Guard), statements[place:])
                    self.work_out(
                        [
                            s.value
                            for s in ahead
                            if isinstance(s, Let)
                            and s.value in self._needed
                            and (s is statement or s.value.op == "total")
                        ]
                    )
                case Guard(condition, fault):
                    self._fail_unless(self.value(condition), self._number(fault))
                case Put(region, value):
                    self.store(self.value(value), self.field(region), value.type)
                case Write():
                    self._write(statement)
                case Allocate((base,), items):
                    self.known[base] = self._allocate(self.value(items))
                case When(condition, body):
                    with self.builder.if_then(self.value(condition)), self.scope():
                        self._run(body)
                case Invoke(function, args, results):
                    self.known.update(
                        zip(results, self._invoke(function, list(map(self.value, args))), strict=False)
                    )

    def _leave(self, block: Block) -> None:
        builder, (kind, args, targets, fault) = self.builder, block.exit
        starts = [self._starts[target] for target in targets]
        if kind == "jump":
            pairs = [(p, arg) for p, arg in zip(targets[0].params, args, strict=True) if p in self._needed]
            values = [spread(builder, self.value(arg), LANES * param.wide) for param, arg in pairs]
            for (param, _), value in zip(pairs, values, strict=True):
                self._phis[param].add_incoming(value, builder.block)
            builder.branch(starts[0])
        elif kind == "branch":
            builder.cbranch(self.value(args[0]), *starts)
        elif kind == "switch":
            switch = builder.switch(self.value(args[0]), nowhere := builder.append_basic_block())
            ir.IRBuilder(nowhere).unreachable()
            for number, start in enumerate(starts):
                switch.add_case(INT(number), start)
        elif fault:
            self._failure.add_incoming(self._number(fault), builder.block)
            builder.branch(self._failure.parent)
        else:
            results = builder.function.ftype.return_type(None)
            for place, arg in enumerate(args, 1):
                results = builder.insert_value(results, self.value(arg), place)
            builder.ret(results)

    def _number(self, fault: Fault) -> Any:
        return INT(self.module.number(fault))

    def _fail_unless(self, condition: Any, number: Any) -> None:
        self._failure.add_incoming(number, self.builder.block)
        branch = self.builder.cbranch(
            condition, onward := self.builder.append_basic_block(), self._failure.parent
        )
        branch.set_weights([1 << 20, 1])
        self.builder.position_at_end(onward)

    def _invoke(self, function: Function, args: list[Any]) -> list[Any]:
        builder = self.builder
        returned = builder.call(self.module.function(function), [self.record, *args])
        number, *results = (builder.extract_value(returned, at) for at in range(1 + len(function.results)))
        self._fail_unless(builder.icmp_signed("==", number, INT(0)), number)
        return results

    def _allocate(self, items: Any) -> Any:
        """Even an empty array gets room, so that its first element can always be read."""
        builder, base = self.builder, self.load(self.field("arena"), "int")
        end = builder.add(base, builder.shl(builder.add(builder.or_(items, INT(7)), INT(1)), INT(3)))
        builder.store(end, self.field("arena"))
        self._fail_unless(
            builder.icmp_unsigned("<", end, self.load(self.field("arena_end"), "int")), self._number(NO_ROOM)
        )
        return base

    def pure_call(self, node: Node) -> Any:
        """Its first operand says whether to call at all. A "vector" is laid out, and passed by address."""
        builder, (when, *args) = self.builder, node.args
        results = [self.variable(TYPES[type], TYPES[type](0)) for type in node.data[2].results]
        self.work_out([when, *(arg.args[0] if arg.op == "vector" else arg for arg in args)])
        with builder.if_then(self.value(when)), self.scope():
            mark = self.load(self.field("arena"), "int")
            values = [self._laid_out(arg) if arg.op == "vector" else self.value(arg) for arg in args]
            for value, place in zip(self._invoke(node.data[2], values), results, strict=True):
                builder.store(value, place)
            builder.store(mark, self.field("arena"))
        self.known.update({(at, node): builder.load(place) for at, place in enumerate(results)})
        return self.known[0, node]

    def _laid_out(self, vector: Node) -> Any:
        length, element = vector.args
        if element.op == "load" and is_contiguous(element.args[1], I):
            first = at(element.args[1], {I: ZERO})
            return self.builder.ptrtoint(self.place(element.args[0], first, element.type), INT)
        self.known[vector] = self._allocate(self.value(length))
        self._write(Write(vector, I, (length,), element, ()))
        return self.known[vector]

    def _write(self, write: Write, axis: int = 0) -> None:
        value, type = write.value, write.value.type
        if axis == len(write.shape):
            self.store(self.value(value), self.place(write.base, write.index, type), type)
            return
        index, length, counter = (I, J)[axis], self.value(write.shape[axis]), self.variable(INT, INT(0))
        self.hoist([value, write.index, write.base], index)
        if (
            axis + 1 == len(write.shape)
            and is_contiguous(write.index, index)
            and goes_in_strides(value, index)
        ):
            start = self.place(write.base, at(write.index, {index: ZERO}), type)
            if value is cast(ZERO, type) and not (is_short(length) or write.is_padded):
                items = intrinsic(self.builder, "smax", length, INT(0))
                size = self.builder.mul(items, INT(1 if type == "bool" else 8))
                call(self.builder, "llvm.memset.p0.i64", ir.VoidType(), start, BYTE(0), size, BIT(0))
                return
            # Padding can take whole strides, but an array that is read may have none.
            overshoots = write.is_padded and not any(n.op == "load" and n.free for n in walk(value))
            for first, width, mask in self.strides(index, counter, write.shape[axis], [value], 0, overshoots):
                pointer = self.builder.gep(start, [first], source_etype=STORED[type])
                stored = spread(self.builder, self.value(value), width)
                self.store(stored, pointer, type, None if write.is_padded else mask)
            if overshoots or self.leaves_none(length):
                return
        with self.loop(index, counter, length):
            self._write(write, axis + 1)
