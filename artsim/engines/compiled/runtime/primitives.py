"""What the engine's own code has beyond the subset: raw memory, and blocks of `LANES` numbers.

Python's operators and `np.where` work on blocks as on single numbers.
"""

from collections.abc import Callable
from typing import Any

from artsim.engines.compiled.ir.blocks import Write
from artsim.engines.compiled.ir.nodes import LANES, Node, cast, const, field_node, make, node
from artsim.engines.compiled.translate.conversions import truth
from artsim.engines.compiled.translate.flow import tick
from artsim.engines.compiled.translate.values import NOTHING, Buffer, Scalar, Tensor, scalar

ENGINE = "(engine)"
"""The region of all the engine's own buffers."""
ENDLESS = const(1 << 40)
LANE = node("lane", "int")


def primitive(function: Callable[..., Any]) -> Any:
    """The translator calls it, with its reader and its own values for the arguments."""
    function.is_primitive = True  # type: ignore[attr-defined]
    return function


def buffer_at(field: str, type: str) -> Tensor:
    """The engine's memory whose address a field holds."""
    return Tensor(Buffer(type, field_node(field), (ENGINE,)), (ENDLESS,))


def _nodes(*values: Any) -> list[Node]:
    return [scalar(value).node for value in values]


@primitive
def view(reader: Any, address: Any, type: Any, length: Any = None, region: Any = None) -> Tensor:
    buffer = Buffer(type.value, scalar(address).node, (region.value if region else ENGINE,))
    return Tensor(buffer, (scalar(length).node if length else ENDLESS,))


@primitive
def address_of(reader: Any, array: Tensor) -> Scalar:
    return Scalar(make("add", array.buffer.base, make("mul", array.start, const(8))))


@primitive
def require(reader: Any, condition: Any, fault: Any) -> Any:
    reader.flow.require(truth(reader.flow, condition), fault.value)
    return NOTHING


@primitive
def lanes(reader: Any, array: Tensor, block: Any, count: Any = None) -> Scalar:
    """One block of an array. Given the `count` of its elements, nothing past them is read."""
    first = make("mul", scalar(block).node, const(LANES))
    left = [make("sub", scalar(count).node, first)] if count else []
    buffer, flow = array.buffer, reader.flow
    return Scalar(
        flow.now(
            flow.read("masked" if count else "lanes", array.type, buffer.regions, buffer.base, first, *left)
        )
    )


@primitive
def set_lanes(reader: Any, array: Tensor, block: Any, values: Any) -> Any:
    wide = spread(reader, values, array).node
    reader.flow.emit(
        Write(
            array.buffer.base, make("mul", scalar(block).node, const(LANES)), (), wide, array.buffer.regions
        )
    )
    return NOTHING


@primitive
def spread(reader: Any, value: Any, like: Any = None) -> Scalar:
    """A number in every lane, with the type of an array or a value if one is given."""
    given = cast(scalar(value).node, like.type) if like else scalar(value).node
    return Scalar(given if given.wide else node("spread", given.type, given))


@primitive
def lane_numbers(reader: Any) -> Scalar:
    return Scalar(cast(LANE, "float"))


def _operation(op: str, type: str = "") -> Any:
    """With no type, it has that of its first operand."""
    return primitive(lambda reader, *given: Scalar(node(op, type or given[0].type, *_nodes(*given))))


def _cast(type: str) -> Any:
    return primitive(lambda reader, value: Scalar(cast(scalar(value).node, type)))


lane_bits = _operation("lane_bits", "int")
"""A block of truth values as a whole number, with lane 0 in the lowest bit."""
lane_greatest, lane_least, in_lane = map(_operation, ("lane_greatest", "lane_least", "in_lane"))
lane_total, as_levels = _operation("lane_total"), _operation("as_levels", "int")
lowest_bit, as_bits = _operation("lowest_bit", "int"), _operation("bits", "int")
bits_apart, levels_apart, sum_of_levels = map(_operation, ("bits_apart", "levels_apart", "sum_of_levels"))
word, single = map(_cast, ("word", "single"))


def _reading(op: str) -> Any:
    """These read the memory at an address. Each use is a value of its own."""

    def read(reader: Any, *given: Any) -> Scalar:
        return Scalar(reader.flow.now(node(op, "int", *_nodes(*given), data=tick())))

    return primitive(read)


pooled_levels, prefetch = map(_reading, ("pooled_levels", "prefetch"))


def _atomic(how: str) -> Any:
    """On an element of an array that other threads use too. All but a `set` give the value that was there."""

    def act(reader: Any, array: Tensor, index: Any, *given: Any) -> Scalar:
        address = make("add", address_of(reader, array).node, make("mul", scalar(index).node, const(8)))
        old = reader.flow.now(node(how, "int", address, *_nodes(*given), data=tick()))
        reader.flow.forget()
        return Scalar(old)

    return primitive(act)


read_atomically, set_atomically = map(_atomic, ("atomic_read", "atomic_set"))
add_atomically, lower_atomically = map(_atomic, ("atomic_add", "atomic_lower"))
pause = _reading("pause")
"""Counts on by one, once the processor has been told that this thread is only waiting."""


@primitive
def run_kernel(reader: Any, address: Any, record: Any) -> Any:
    """Call another program's `run`, and give what that returns."""
    number = _reading("run_kernel")(reader, address, record)
    reader.flow.forget()
    return number
