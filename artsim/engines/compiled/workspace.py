"""The memory that kernels keep beside a network's arrays."""

import ctypes
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from artsim.engines.compiled.buffers import rounded_up
from artsim.foundation import Array
from artsim.network import Plan

if TYPE_CHECKING:
    from artsim.engines.compiled.binding import Binding
    from artsim.engines.compiled.kernels import Kernel

CACHE_LINE = 64
_as_byte: Any = ctypes.c_char.from_buffer


def address_of(array: Array) -> int:
    try:
        return ctypes.addressof(_as_byte(array))
    except (TypeError, ValueError):  # It is read-only or empty. This way takes three times as long.
        return array.__array_interface__["data"][0]  # type: ignore[no-any-return]


def allocate(sizes: Mapping[str, int]) -> tuple[Array, dict[str, int]]:
    """One zeroed buffer, and the address of a stretch of it for each size. No two share a cache line."""
    buffer = np.zeros(sum(sizes.values()) + CACHE_LINE * (len(sizes) + 4), np.uint8)
    addresses, end = {}, address_of(buffer) + CACHE_LINE
    for name, size in sizes.items():
        addresses[name] = rounded_up(end, CACHE_LINE)
        end = addresses[name] + size
    return buffer, addresses


class Workspace:
    """What kernels keep beside a network's arrays, for as long as only they write to those."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.stamp = plan, (plan.store.version, plan.store.layout)
        self.arrays = {key: plan.store.arrays.get((part, name)) for key, part, name in plan.lasting}
        """The kernels know only their addresses, so they must not be freed."""
        self.idle: dict[Kernel, list[Binding]] = defaultdict(list)
        """Each kernel's bindings that no thread is using."""
        self.partners: dict[Kernel, Binding] = {}
        """Each kernel's binding for a thread that only tries rows."""
        self.buffers: dict[Any, tuple[Array, dict[str, int]]] = {}
        self.basis = (
            plan.store.version,
            [
                (plan.store.reserved(key), array.shape[1])
                for key, array in plan.store.arrays.items()
                if array.ndim == 2
            ],
        )
        """While it stays the same, the buffers outlast the growth of the arrays."""

    def shared(self, key: Any, sizes: Mapping[str, int]) -> dict[str, int]:
        """The addresses of buffers that all bindings with this key use."""
        return (self.buffers.get(key) or self.buffers.setdefault(key, allocate(sizes)))[1]


class Journal:
    """Old contents of memory, each followed by its address and size. The first word counts those in use."""

    def __init__(self, size: int, keeps_alive: Any) -> None:
        self.words, self._keeps_alive = np.empty(size // 8, np.int64), keeps_alive
        self.words[0], self.address = 1, address_of(self.words)

    def undo(self, back_to: int = 1) -> bool:
        """Returns whether there was anything to undo."""
        any_entries = bool(self.words[0] > back_to)
        while (end := int(self.words[0])) > back_to:
            address, size = self.words[end - 2 : end].tolist()
            self.words[0] = start = end - 2 - rounded_up(size, 8) // 8
            ctypes.memmove(address, self.address + 8 * start, size)
        return any_entries

    __call__ = undo
