"""Each operation of a formula as LLVM instructions, on single values and on vectors of them alike.

There is no fast-math here, and no multiply is fused with an add: results must be those of NumPy.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from artsim.engines.compiled.ir.nodes import FLOATS, LANES, Node

BIT, BYTE, INT32, INT, FLOAT = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
POINTER = ir.PointerType()
TYPES = {"bool": BIT, "int": INT, "word": INT32, "float": FLOAT, "single": ir.FloatType()}
STORED = TYPES | {"bool": BYTE}

_ON_FLOATS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv", "neg": "fneg", "fmod": "frem"}
_ON_WHOLES = {"add": "add", "sub": "sub", "mul": "mul", "neg": "neg", "and": "and_", "or": "or_"}
_ON_WHOLES |= {"xor": "xor", "not": "not_", "invert": "not_", "lshift": "shl", "rshift": "ashr"}
_INTRINSICS = {"abs": "fabs", **{n: n for n in ("sqrt", "floor", "ceil", "trunc", "rint", "copysign", "fma")}}
_SYMBOLS = {"lt": "<", "le": "<=", "eq": "=="}


def width_of(value: Any) -> int:
    """How many lanes it has; 0 for a single value."""
    return int(getattr(value.type, "count", 0))


def shaped(type: Any, width: int) -> Any:
    return ir.VectorType(type, width) if width else type


def constant(type: Any, value: Any) -> Any:
    if not isinstance(type, ir.VectorType):
        return type(value)
    splat = ir.FormattedConstant(type.element, f"splat ({type.element(value)})")
    splat.type = type  # Given it at once, llvmlite would spell out every lane.
    return splat


def shuffle(builder: Any, a: Any, b: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(INT32, len(order))(list(order)))


def in_pieces(builder: Any, value: Any, width: int) -> list[Any]:
    starts = range(0, width_of(value), width)
    return [shuffle(builder, value, value, range(at, at + width)) for at in starts] if starts[1:] else [value]


def joined(builder: Any, pieces: list[Any]) -> Any:
    while len(pieces) > 1:
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        pieces = [shuffle(builder, a, b, range(2 * width_of(a))) for a, b in pairs]
    return pieces[0]


def spread(builder: Any, value: Any, width: int) -> Any:
    if width_of(value) == width:
        return value
    wide = ir.VectorType(value.type, width)
    if isinstance(value, ir.Constant):
        return constant(wide, value.constant)
    single = builder.insert_element(wide(None), value, INT32(0))
    return builder.shuffle_vector(single, single, ir.VectorType(INT32, width)(None))


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    if (function := builder.module.globals.get(name)) is None:
        function = ir.Function(builder.module, ir.FunctionType(result, [v.type for v in values]), name)
        if not name.startswith("llvm."):  # Or LLVM would put its own arithmetic in place of the C library's.
            function.attributes.add("nobuiltin")
            function.attributes.add("readnone")
    return builder.call(function, values)


def suffix(type: Any) -> str:
    return f"v{type.count}{type.element.intrinsic_name}" if hasattr(type, "count") else type.intrinsic_name


def intrinsic(builder: Any, name: str, *values: Any) -> Any:
    return call(builder, f"llvm.{name}.{suffix(values[0].type)}", values[0].type, *values)


def operate(builder: Any, node: Node, values: list[Any]) -> Any:
    if special := _SPECIAL.get(node.op):
        return special(builder, node, *values)
    width, op, floats = max(map(width_of, values)), node.op, node.args[-1].type in FLOATS
    values = [spread(builder, value, width) for value in values]
    if general := _GENERAL.get(op):
        return general(builder, node, *values)
    if op in _SYMBOLS:
        compare = builder.fcmp_ordered if floats else builder.icmp_signed
        return (builder.icmp_unsigned if node.args[0].type == "bool" else compare)(_SYMBOLS[op], *values)
    if floats:
        return (
            intrinsic(builder, _INTRINSICS[op], *values)
            if op in _INTRINSICS
            else (getattr(builder, _ON_FLOATS[op])(*values))
        )
    if op == "abs":
        return intrinsic(builder, "abs", *values, BIT(0))
    if op in ("lshift", "rshift"):
        values[1] = builder.and_(values[1], constant(values[1].type, 63))
    if op in ("not", "invert", "neg"):
        return (builder.sub if op == "neg" else builder.xor)(
            constant(values[0].type, -(op != "neg")), *values
        )
    return getattr(builder, _ON_WHOLES[op])(*values)


def extreme(builder: Any, symbol: str, a: Any, b: Any) -> Any:
    """As NumPy has it: NaN if either is, and else the second of two that are equal."""
    if getattr(a.type, "element", a.type) != FLOAT:
        compare = builder.icmp_signed if getattr(a.type, "element", a.type) == INT else builder.icmp_unsigned
        return builder.select(compare(symbol, a, b), a, b)
    # The fence keeps this one instruction, which LLVM would otherwise merge into a slower pair of tests.
    picked = intrinsic(builder, "arithmetic.fence", builder.select(builder.fcmp_ordered(symbol, a, b), a, b))
    return builder.select(builder.fcmp_unordered("uno", a, a), a, picked)


def _cast(builder: Any, node: Node, value: Any) -> Any:
    wanted = shaped(TYPES[node.type], width_of(value))
    source = node.args[0].type
    if source in FLOATS and node.type in FLOATS:
        return (builder.fpext if node.type == "float" else builder.fptrunc)(value, wanted)
    if source in FLOATS:
        return call(builder, f"llvm.fptosi.sat.{suffix(wanted)}.{suffix(value.type)}", wanted, value)
    if node.type in FLOATS:
        return (builder.uitofp if source == "bool" else builder.sitofp)(value, wanted)
    return {"bool": builder.zext, "word": builder.sext, "int": builder.trunc}[source](value, wanted)


def total_in_any_order(builder: Any, block: Any) -> Any:
    if block.type.element == INT:
        return call(builder, f"llvm.vector.reduce.add.{suffix(block.type)}", INT, block)
    added = call(builder, f"llvm.vector.reduce.fadd.{suffix(block.type)}", FLOAT, FLOAT(-0.0), block)
    added.fastmath.add("reassoc")
    return added


def _same(builder: Any, node: Node, a: Any, b: Any) -> Any:
    return builder.icmp_signed("==", *(builder.bitcast(v, shaped(INT, width_of(v))) for v in (a, b)))


def _overflows(builder: Any, node: Node, a: Any, b: Any) -> Any:
    pair = ir.LiteralStructType([a.type, shaped(BIT, width_of(a))])
    return builder.extract_value(
        call(builder, f"llvm.s{node.data}.with.overflow.{suffix(a.type)}", pair, a, b), 1
    )


def _divided(builder: Any, node: Node, a: Any, b: Any) -> Any:
    """Whole numbers, rounding down as Python does. As in NumPy, a divisor of 0 gives 0."""
    zero, one, minus_one = (constant(a.type, value) for value in (0, 1, -1))
    traps = builder.or_(builder.icmp_signed("==", b, zero), builder.icmp_signed("==", b, minus_one))
    safe = builder.select(traps, one, b)
    rest = builder.srem(a, safe)
    opposite = builder.icmp_signed("<", builder.xor(rest, safe), zero)
    down = builder.and_(builder.icmp_signed("!=", rest, zero), opposite)
    if node.op == "mod":
        return builder.select(down, builder.add(rest, safe), rest)
    quotient = builder.sub(builder.sdiv(a, safe), builder.zext(down, a.type))
    return builder.select(traps, builder.mul(a, b), quotient)


def _from_c(builder: Any, node: Node, *values: Any) -> Any:
    """A function of the C library, which Python's `math` calls too; lane by lane if need be."""
    if not (width := width_of(values[0])):
        return call(builder, node.data, FLOAT, *values)
    result = values[0]
    for lane in map(INT32, range(width)):
        one = call(builder, node.data, FLOAT, *(builder.extract_element(v, lane) for v in values))
        result = builder.insert_element(result, one, lane)
    return result


def _across(symbol: str) -> Any:
    def emit(builder: Any, node: Node, block: Any) -> Any:
        while (half := width_of(block) // 2) > 0:
            a, b = (shuffle(builder, block, block, range(start, start + half)) for start in (0, half))
            block = builder.select(builder.fcmp_ordered(symbol, a, b), a, b)
        return builder.extract_element(block, INT32(0))

    return emit


_GENERAL: dict[str, Any] = {
    "select": lambda builder, node, *values: builder.select(*values),
    "minimum": lambda builder, node, a, b: extreme(builder, "<", a, b),
    "maximum": lambda builder, node, a, b: extreme(builder, ">", a, b),
    "lesser": lambda builder, node, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
    "same": _same,
    "overflows": _overflows,
    "floordiv": _divided,
    "mod": _divided,
    "c": _from_c,
}
_SPECIAL: dict[str, Any] = {
    "cast": _cast,
    "spread": lambda builder, node, value: spread(builder, value, LANES),
    "bits": lambda builder, node, value: builder.bitcast(value, shaped(TYPES[node.type], width_of(value))),
    "lane_bits": lambda builder, node, m: builder.zext(
        builder.bitcast(spread(builder, m, LANES), ir.IntType(LANES)), INT
    ),
    "lane_greatest": _across(">"),
    "lane_least": _across("<"),
    "lane_total": lambda builder, node, block: total_in_any_order(builder, block),
    "in_lane": lambda builder, node, block, lane: builder.extract_element(block, lane),
    "lowest_bit": lambda builder, node, value: builder.cttz(value, BIT(0)),
}
