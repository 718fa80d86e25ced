"""Compiles a function of one ordinary object, and runs it on any object of the same form.

The continuous engine compiles its solver, and the equations that the solver calls, in this way.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import compress, count
from operator import attrgetter, is_, is_not
from struct import Struct
from typing import Any, NamedTuple, TypeVar

import numpy as np

from artsim.engines.compiled.binding import FIRST_ROOM, MOST_ROOM
from artsim.engines.compiled.ir.blocks import Exit, Fault, Function, Invoke
from artsim.engines.compiled.ir.nodes import const, make
from artsim.engines.compiled.kernels import Kernel, cached_kernel
from artsim.engines.compiled.translate import CannotCompile
from artsim.engines.compiled.translate.calls import Reader
from artsim.engines.compiled.translate.conversions import converted, usable
from artsim.engines.compiled.translate.flow import Flow, Unit, Unreachable
from artsim.engines.compiled.translate.live import LiveLayout, Objects, field_of, number_form
from artsim.engines.compiled.translate.loops import iterable
from artsim.engines.compiled.translate.values import NOTHING, Known, Scalar, Tensor
from artsim.engines.compiled.workspace import address_of

AnyFunction = TypeVar("AnyFunction", bound=Callable[..., Any])
Key = tuple[int, str]
HIGHEST = "(highest)"
FIXED = ("tuple", "dict", "object", "constant")
CODES = {"float": "d", "int": "q", "bool": "?7x"}

_replacements: dict[Any, Any] = {}


def apart(function: AnyFunction) -> AnyFunction:
    """Marks a function of objects alone, with no result, as one to compile once and not at each call."""

    def call(reader: Reader, *objects: Known) -> Known:
        flow, key = reader.flow, (function, *(id(thing.value) for thing in objects))
        if key not in flow.unit.pure_functions:
            flow.unit.pure_functions[key] = _translated(flow.unit, function, objects)
        mark = flow.get("arena")
        flow.emit(Invoke(flow.unit.pure_functions[key], ()))
        flow.put("arena", mark)
        flow.forget()
        return NOTHING

    _replacements[function] = call
    return function


def _translated(unit: Unit, function: Any, objects: tuple[Known, ...]) -> Function:
    flow = Flow(unit)
    names = dict(zip(function.__code__.co_varnames, objects, strict=False))
    with suppress(Unreachable):
        Reader.on(flow).read_function(function, names)
        flow.block.exit = Exit("return")
    return Function(function.__name__, flow.entry)


def highest(pairs: Callable[[], Any], least: float) -> float:
    """The greatest number in the first items of the pairs that a function yields, or else `least`."""
    for pair in pairs():
        least = max(least, peak(pair[0]))
    return least


def peak(level: Any) -> Any:
    return level.max() if isinstance(level, np.ndarray) else level


def _highest(reader: Reader, pairs: Any, least: Any) -> Scalar:
    flow = reader.flow

    def take(given: Any) -> None:
        if not isinstance(given := () if given is NOTHING else iterable(flow, given), tuple):
            raise CannotCompile("switches compile if they are yielded, or returned as a tuple")
        for pair in given:
            level = usable(flow, pair[0])
            level = reader.call(Known(np.max), level) if isinstance(level, Tensor) else level
            new, old = converted(flow, level, "float"), flow.get(HIGHEST, "float")
            flow.put(HIGHEST, make("select", make("lt", old, new), new, old))

    flow.put(HIGHEST, converted(flow, least, "float"))
    flow.on_yield = take
    take(usable(flow, reader.call(pairs)))
    flow.on_yield = None
    return Scalar(flow.get(HIGHEST, "float"), const(True))


_replacements[highest] = _highest


class Program(NamedTuple):
    layout: LiveLayout
    holds_users_code: bool


def _kernel_for(function: Any, root: Any, broadcasts: bool) -> tuple[Kernel, Objects]:
    objects = Objects(root, broadcasts)

    def fits(kernel: Kernel) -> bool:
        nonlocal objects
        objects = Objects(root, broadcasts)  # It numbers them in the order in which a program asks.
        return all(objects.form_of(*key) == form for key, form in kernel.program.layout.forms.items())

    def write(kernel: Kernel) -> tuple[Program, Function]:
        nonlocal objects
        layout = LiveLayout(objects := Objects(root, broadcasts), kernel.assumptions)
        unit = Unit(layout, True, stores_costly=True, replacements=_replacements)
        try:
            entry = _translated(unit, function, (Known(root),))
        finally:  # An obstacle too is kept for all objects of this form.
            kernel.program = Program(layout, unit.holds_users_code)
            del layout.objects  # The kernel outlives them.
        # The numbers come first in the record, so that one call packs them all.
        kernel.slots = {field_of(key): at for at, key in enumerate(_keys(layout, ("number",)))}
        return kernel.program, entry

    if not (kernel := cached_kernel((function, broadcasts), fits, write)).obstacle:
        kernel.load()
    return kernel, objects


class Routine:
    """`function(root)` as machine code, unless its kernel has an `obstacle`. One thread may use it."""

    def __init__(self, function: Any, root: Any, broadcasts: bool) -> None:
        self._find = partial(_kernel_for, function, root, broadcasts)
        self._room = FIRST_ROOM["arena"]
        self.renew()

    def renew(self) -> None:
        self.kernel, self._objects = self._find()
        if self.kernel.obstacle:
            return
        layout, objects = self.kernel.program.layout, self._objects.all
        self._record = np.zeros(len(self.kernel.slots) + 1, np.int64)
        self._words, self._address = self._record.data, address_of(self._record)
        numbers, arrays, fixed = (_keys(layout, kinds) for kinds in (("number",), ("array",), FIXED))
        self._numbers, self._arrays, self._fixed = (_getter(objects, k) for k in (numbers, arrays, fixed))
        self._as_fixed, self._as_placed = self._fixed(), [None] * len(arrays)
        self._types: set[tuple[type, ...]] = set()
        self._forms = [layout.forms[key] for key in numbers]
        self._packing = Struct("=" + "".join(CODES[form[1]] for form in self._forms))
        self._is_written = [key in layout.written for key in numbers]
        keys = list(compress(numbers, self._is_written))
        self._owners, self._names = [objects[key[0]] for key in keys], [key[1] for key in keys]
        self._places = [
            (layout.forms[key], *(self._at(field_of(key) + end) for end in ("", " axis 0", " axis 1")))
            for key in arrays
        ]
        for field, getter in layout.plain_arrays.items():
            self._words[self._at(field)] = address_of(getter(None))
        for field, getter in layout.numbers.items():
            self._words[self._at(field)] = getter(None)
        self._new_arena()

    def _at(self, field: str) -> int:
        return self.kernel.slots.get(field, -1)

    def _new_arena(self) -> None:
        self._arena = np.zeros(self._room // 8)
        self._start = self._words[self._at("arena_start")] = address_of(self._arena)
        self._words[self._at("arena_end")] = self._start + self._room

    def is_stale(self) -> bool:
        """Whether a function or a constant that the code rests on has been replaced."""
        return not self.kernel.assumptions.hold()

    def fill(self) -> bool:
        """Give the code the attributes' present values. Returns whether it can run."""
        if not self.kernel.obstacle and not self._filled():
            self.renew()
            return not self.kernel.obstacle and self._filled()
        return not self.kernel.obstacle

    def _filled(self) -> bool:
        words = self._words
        try:
            numbers, arrays = self._numbers(), self._arrays()
            if not all(map(is_, self._fixed(), self._as_fixed)):
                return False
        except AttributeError:
            return False
        if (types := tuple(map(type, numbers))) not in self._types:
            if list(map(number_form, numbers)) != self._forms:
                return False
            self._types.add(types)
        self._packing.pack_into(words, 0, *numbers)
        for at in compress(count(), map(is_not, arrays, self._as_placed)):
            array, (form, address, rows, columns) = arrays[at], self._places[at]
            if not isinstance(array, np.ndarray) or self._objects.array_form(array) != form:
                return False
            words[address], words[rows], words[columns] = address_of(array), len(array), array.shape[-1]
        self._as_placed, words[self._at("arena")] = arrays, self._start
        return True

    def run(self) -> Fault | None:
        """After `fill`. If it ends in a fault, arrays may have changed, but no attribute has been set."""
        if number := self.kernel.run(self._address):  # type: ignore[misc]
            return self.kernel.faults[number]
        numbers = compress(self._packing.unpack_from(self._words), self._is_written)
        deque(map(setattr, self._owners, self._names, numbers), maxlen=0)
        return None

    def make_room(self, fault: Fault) -> bool:
        """Returns whether another run is worth trying."""
        if fault.remedy != "arena" or self._room >= MOST_ROOM:
            return False
        self._room *= 4
        self._new_arena()
        return True


def _keys(layout: LiveLayout, kinds: tuple[str, ...]) -> list[Key]:
    return [key for key, form in layout.forms.items() if form[0] in kinds]


def _getter(objects: list[Any], keys: list[Key]) -> Callable[[], Any]:
    """Fetches all these attributes in one call, by way of a holder that has each object as an attribute."""
    holder = type("Holder", (), {f"_{number}": objects[number] for number, _ in keys})
    if len(keys) < 2:
        return lambda: tuple(getattr(objects[number], name) for number, name in keys)
    return partial(attrgetter(*(f"_{number}.{name}" for number, name in keys)), holder)
