"""Formulas. Equal formulas are one object, so `is` compares them, and no work is ever written twice.

A formula has no effect and cannot fail: whatever might go wrong is a `Guard` beside it. So it may be worked
out early, or for a category that is never tried.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, reduce
from typing import Any
from weakref import WeakValueDictionary

TYPES = ("bool", "int", "word", "float", "single")
"""An operation has the last of its operands' types. Only the engine's own code has the two of 32 bits."""
FLOATS = ("float", "single")
REDUCTIONS = ("total", "pairwise", "product", "all", "greatest", "argmax")
"""Each takes a length and an element, and binds the index in its `data`."""
TESTS = ("lt", "le", "eq", "same", "not", "overflows")
"""`same` compares bits. `overflows` has the name of an operation on whole numbers as its `data`."""
ACROSS_LANES = ("lane_bits", "lane_greatest", "lane_least", "lane_total", "in_lane")
READS = ("get", "load", "lanes", "masked", "call")
"""Of a number in the record; of an element; of `LANES` elements, or as many as are left; by a function."""
LANES = 32
SIZE_BITS = 31


class Node:
    """An operation on other nodes. A leaf, such as a constant, is told from its like by `data`.

    Attributes:
        free: The indices that it depends on, and that no reduction in it binds.
        wide: Whether it stands for `LANES` values, one for each category of a block.
        bits: A whole number is below 2 ** bits in magnitude.
    """

    __slots__ = ("__weakref__", "args", "bits", "data", "free", "op", "type", "wide")
    op: str
    type: str
    args: tuple["Node", ...]
    data: Any
    free: frozenset["Node"]
    wide: bool
    bits: int

    def __repr__(self, depth: int = 4) -> str:
        """Cut short, since a formula written out in full may be vast."""
        operands = [arg.__repr__(depth - 1) if depth else "…" for arg in self.args]
        return f"{self.op}({', '.join([*operands, *([] if self.data is None else [str(self.data)])])})"


_known: WeakValueDictionary[Any, Node] = WeakValueDictionary()
_NO_INDICES: frozenset[Node] = frozenset()


def node(op: str, type: str, *args: Node, data: Any = None, wide: bool = False, bits: int = 64) -> Node:
    """The node as it is given. `make` simplifies first."""
    key = op, type, args, data.hex() if isinstance(data, float) else data, wide
    if (found := _known.get(key)) is None:
        found = _known[key] = Node()
        found.op, found.type, found.args, found.data = op, type, args, data
        free = frozenset([found]) if op == "index" else _NO_INDICES
        for arg in args:
            if arg.free:
                free |= arg.free
            if arg.wide and op not in ACROSS_LANES:
                wide = True
        found.free = free - {data[0]} if op in REDUCTIONS or op == "vector" else free
        found.wide = wide or op in ("lane", "lanes", "masked", "spread")
        found.bits = _bits(found, bits) if type == "int" else 1 if type == "bool" else 64
    return found


def _bits(n: Node, given: int) -> int:
    bits = [arg.bits for arg in n.args]
    if n.op == "const":
        return int(n.data).bit_length()
    if n.op in ("add", "sub", "mul"):
        return min(sum(bits) if n.op == "mul" else max(bits) + 1, 64)
    if n.op in ("select", "minimum", "maximum", "neg", "abs", "cast"):
        return max(bits)
    if n.op == "total":
        return min(bits[1] + SIZE_BITS, 64)
    return SIZE_BITS if n.op in ("index", "argmax") else given


def const(value: Any) -> Node:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return node("const", "int" if isinstance(value, int) else "float", data=value)


def field_node(name: str, type: str = "int", bits: int = 64) -> Node:
    """A number or an address in the record, which stays the same while the program runs."""
    return node("field", type, data=name, bits=bits)


TRUE, FALSE = (node("const", "bool", data=value) for value in (True, False))
ZERO, ONE = const(0), const(1)
I, J, K = (node("index", "int", data=name) for name in "ijk")
"""Positions in an array: along its first axis, along its second, and along one that is being summed."""
CANDIDATE = node("candidate", "int", bits=SIZE_BITS)
"""Any committed node of an F2."""

_FOLDED: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "lt", "le", "eq", "xor")},
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "abs": abs,
}
_FOLDED_IF_WHOLE = {"minimum": min, "maximum": max, "floordiv": operator.floordiv, "mod": operator.mod}


def make(op: str, *args: Node, data: Any = None) -> Node:
    """An operation on operands of one type, simplified in ways that change no bit of any result."""
    type = "bool" if op in TESTS else args[-1].type
    if args[0].op == args[-1].op == "const":
        fold: Any = _FOLDED.get(op) or (type == "int" and args[-1] is not ZERO and _FOLDED_IF_WHOLE.get(op))
        if fold and not (type == "int" and abs(fold(*(arg.data for arg in args))) >> 63):
            return const(fold(*(arg.data for arg in args)))
    return _simplified(op, args, data) or node(op, type, *args, data=data)


def _simplified(op: str, args: tuple[Node, ...], data: Any) -> Node | None:
    a, b = args[0], args[-1]
    if op == "select":
        return _selected(*args)
    if op == "not":
        return a.args[0] if a.op == "not" else None
    if op in ("and", "or") and a.type == "bool":
        neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
        if decisive in args or (a.op == "not" and a.args[0] is b) or (b.op == "not" and b.args[0] is a):
            return decisive
        return b if a in (neutral, b) else a if b is neutral else None
    if op == "same":
        both_constant = a.op == b.op == "const"
        return const(a is b) if a is b or both_constant else None if a.type == "float" else make("eq", a, b)
    if op == "overflows":
        return FALSE if node(data, "int", *args).bits < 63 else None
    if a.type in FLOATS:
        return FALSE if op == "lt" and (b is const(-math.inf) or a is const(math.inf)) else None
    return _simplified_whole(op, a, b)


def _simplified_whole(op: str, a: Node, b: Node) -> Node | None:
    if op == "le":
        return make("not", make("lt", b, a))
    if a is b and op in ("lt", "eq", "sub", "minimum", "maximum"):
        return {"lt": FALSE, "eq": TRUE, "sub": ZERO}.get(op, a)
    if op in ("add", "mul", "eq") and a.op == "const" and b.op != "const":
        return make(op, b, a)
    if (op in ("add", "sub") and b is ZERO) or (op == "mul" and b is ONE):
        return a
    if op == "eq" and b.op == "add" and b.args[0] is a and b.args[1].op == "const":
        return FALSE
    if op == "eq" and b.type == "bool" and b.op == "const":
        return a if b is TRUE else make("not", a)
    return ZERO if op == "mul" and b is ZERO else None


def _selected(condition: Node, a: Node, b: Node) -> Node | None:
    if condition.op == "const" or a is b:
        return b if condition is FALSE else a
    if condition.op == "not":
        return make("select", condition.args[0], b, a)
    if a.op == "select" and a.args[0] is condition:
        return make("select", condition, a.args[1], b)
    if b.op == "select" and b.args[0] is condition:
        return make("select", condition, a, b.args[2])
    if a.type == "bool" and "const" in (a.op, b.op):
        return (
            either(both(condition, a), both(negation(condition), b))
            if FALSE in (a, b)
            else (either(condition, b) if a is TRUE else either(negation(condition), a))
        )
    return None


def both(*conditions: Node) -> Node:
    return reduce(partial(make, "and"), conditions) if conditions else TRUE


def either(*conditions: Node) -> Node:
    return reduce(partial(make, "or"), conditions) if conditions else FALSE


def negation(condition: Node) -> Node:
    return make("not", condition)


def within(index: Node, length: Node) -> Node:
    """0 ≤ index < length"""
    return both(negation(make("lt", index, ZERO)), make("lt", index, length))


def cast(value: Node, type: str) -> Node:
    """A float that no whole number stands for becomes the nearest that there is."""
    if value.type == type:
        return value
    if type == "bool":
        return negation(make("eq", value, cast(ZERO, value.type)))
    if value.op == "const" and abs(value.data) < 2**63 and type in ("int", "float"):
        return const(float(value.data) if type == "float" else int(value.data))
    return node("cast", type, value)


def reduction(op: str, length: Node, element: Node, index: Node = I, long: bool = False) -> Node:
    """`long` says that the vector has many elements."""
    if op == "all" and element is TRUE:
        return TRUE
    if op == "total" and element is const(1.0):
        return cast(length, "float")
    return node(op, "int" if op == "argmax" else element.type, length, element, data=(index, long))


def summands(index: Node) -> list[Node]:
    return [*summands(index.args[0]), *summands(index.args[1])] if index.op == "add" else [index]


def sum_of(terms: Iterable[Node]) -> Node:
    return reduce(partial(make, "add"), terms, ZERO)


def conjuncts(condition: Node) -> list[Node]:
    if condition.op == "and":
        return list(dict.fromkeys((*conjuncts(condition.args[0]), *conjuncts(condition.args[1]))))
    return [] if condition is TRUE else [condition]


def walk(*roots: Node, enter: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """Each node once, after its operands. The operands of a node are left out unless it may be entered."""
    seen: set[Node] = set()
    stack: list[tuple[Any, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        for current in stack[-1][1]:
            if current not in seen:
                seen.add(current)
                if current.args and enter(current):
                    stack.append((current, iter(current.args)))
                    break
                yield current
        else:
            if finished := stack.pop()[0]:
                yield finished


def varying(*elements: Node) -> list[Node]:
    """The nodes of an array's element that differ from one position to the next."""
    return [n for n in walk(*elements, enter=lambda n: bool(n.free)) if n.free]


def rebuilt(old: Node, args: Iterable[Node]) -> Node:
    """The same operation on other operands."""
    args = tuple(args)
    if args == old.args:
        return old
    if old.op == "cast":
        return cast(args[0], old.type)
    if old.op in REDUCTIONS:
        return reduction(old.op, args[0], args[1], *old.data)
    if old.op in (*READS, "result", "vector", "bits"):
        return node(old.op, old.type, *args, data=old.data)
    return make(old.op, *args, data=old.data)


def rewritten(root: Node, change: Callable[[Node], Node], done: dict[Node, Node] | None = None) -> Node:
    """Apply `change` to each node, once its operands have been rewritten. `done` holds what is settled."""
    known = {} if done is None else done
    for old in walk(root, enter=lambda n: n not in known):
        if old not in known:
            known[old] = change(rebuilt(old, [known[arg] for arg in old.args]))
    return known[root]


def substituted(root: Node, changes: Mapping[Node, Node]) -> Node:
    return rewritten(root, lambda n: n, dict(changes))


def at(element: Node, positions: Mapping[Node, Node]) -> Node:
    """An array's element with other values for its free indices."""
    positions = {index: value for index, value in positions.items() if value is not index}
    known = dict(positions)
    for old in walk(element, enter=lambda n: not n.free.isdisjoint(positions)):
        if old not in known:
            known[old] = old if old.free.isdisjoint(positions) else rebuilt(old, [known[a] for a in old.args])
    return known[element]


def depending_on(root: Node, test: Callable[[Node], bool]) -> set[Node]:
    """The nodes of a formula that pass the test, or have one that does below them."""
    found: set[Node] = set()
    for each in walk(root):
        if test(each) or not found.isdisjoint(each.args):
            found.add(each)
    return found


def regions_of(n: Node) -> tuple[str, ...]:
    """The memory that this node itself reads. Its `data` is those regions, and then their version."""
    return n.data[0] if n.op in READS else ()


def regions_read(*roots: Node) -> set[str]:
    return {region for each in walk(*roots) for region in regions_of(each)}


def at_version(n: Node, version: int) -> Node:
    """A read of memory as it is at another time."""
    if not regions_of(n):
        return n
    return node(n.op, n.type, *n.args, data=(n.data[0], version, *n.data[2:]))
