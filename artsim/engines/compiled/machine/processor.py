"""Instructions about caches and threads, which work out nothing."""

from typing import Any

from llvmlite import ir

from artsim.engines.compiled.machine.operations import INT, INT32, POINTER, call


def prefetch(builder: Any, features: str, address: Any) -> Any:
    reading, second_level, data = INT32(0), INT32(2), INT32(1)
    pointer = builder.inttoptr(address, POINTER)
    return call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, reading, second_level, data)


def pause(builder: Any, features: str, count: Any) -> Any:
    if {"+sse2", "+avx2"} & set(features.split(",")):
        call(builder, "llvm.x86.sse2.pause", ir.VoidType())
    return builder.add(count, INT(1))


def atomic_read(builder: Any, features: str, address: Any) -> Any:
    return builder.load_atomic(builder.inttoptr(address, POINTER), "acquire", 8, typ=INT)


def atomic_set(builder: Any, features: str, address: Any, value: Any) -> Any:
    return builder.store_atomic(value, builder.inttoptr(address, INT.as_pointer()), "release", 8)


def run_kernel(builder: Any, features: str, address: Any, record: Any) -> Any:
    function = builder.inttoptr(address, ir.FunctionType(INT, [POINTER]).as_pointer())
    return builder.call(function, [builder.inttoptr(record, POINTER)])


def _changing(how: str) -> Any:
    return lambda builder, features, address, value: builder.atomic_rmw(
        how, builder.inttoptr(address, POINTER), value, "seq_cst"
    )


OPERATIONS = {f.__name__: f for f in (prefetch, pause, atomic_read, atomic_set, run_kernel)} | {
    "atomic_add": _changing("add"),
    "atomic_lower": _changing("min"),
}
