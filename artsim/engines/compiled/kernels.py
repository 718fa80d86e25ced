"""Compiles programs, and keeps them for as long as the code that they were made from stays the same."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from artsim.core.foundation.collector import collector_paused
from artsim.engines.compiled.handlers import Job
from artsim.engines.compiled.ir.blocks import Fault, Function
from artsim.engines.compiled.ir.nodes import const, substituted, walk
from artsim.engines.compiled.program import Program, write_program
from artsim.engines.compiled.runtime.turns import FIRST_FIELDS
from artsim.engines.compiled.runtime.writing import compiled
from artsim.engines.compiled.structure import fingerprint
from artsim.engines.compiled.translate import CannotCompile
from artsim.engines.compiled.translate.assumptions import Assumptions
from artsim.engines.compiled.translate.flow import Unit
from artsim.engines.compiled.translate.layout import Layout
from artsim.network import Plan, WiringError

log = logging.getLogger("artsim")
MAX_VARIANTS = 256
"""How many kernels are kept for one structure and job. They differ in the sizes that they fit."""
AGREES = "agrees"
"""The verdict on a kernel that gave what the message engine gave. Any other says how it differed."""


@dataclass(eq=False)
class Kernel:
    """A translated program and its machine code, or else the `obstacle` that keeps it from compiling.

    The machine code is made, or read from the cache, when `load` is first called.
    """

    assumptions: Assumptions
    program: Any = None
    obstacle: str = ""
    verdict: str = ""
    """What the trial against the message engine found. It is empty until there has been one."""
    warned_of: set[Any] = field(default_factory=set)
    """What the user has been warned of."""
    slots: dict[str, int] = field(default_factory=dict)
    """Each field's place in the record, which is the one argument of `run`."""
    faults: dict[int, Fault] = field(default_factory=dict)
    """What each number that `run` may return means. It returns 0 if all went well."""
    run: Callable[[int], int] | None = None
    _entry: Any = None
    _key: str = ""

    def load(self) -> None:
        with _compiling, self.noting_obstacles():
            if not self.run:
                self._load()

    def _load(self) -> None:
        from artsim.engines.compiled import cache
        from artsim.engines.compiled.machine import code, functions

        listing = functions.Listing(self._entry, code.processor()[1], self.slots)
        keys = {text: cache.key(code.toolchain(), text) for text in listing.texts}
        codes = {text: found for text, key in keys.items() if (found := cache.read(key))}
        if missing := [text for text in keys if text not in codes]:
            log.info("Compiling this network, which takes a moment the first time.")
            for text in missing:
                codes[text] = code.machine_code(text)
                cache.write(keys[text], codes[text])
        self._key = cache.key("verdict", *keys.values())
        self.verdict = (cache.read(self._key) or b"").decode()
        self.slots, self.faults, self._entry = listing.slots, listing.faults, None
        self.run = code.loaded([codes[text] for text in keys])

    @contextmanager
    def noting_obstacles(self) -> Iterator[None]:
        """An error in compiling becomes the `obstacle`, so that the job can go on in Python."""
        try:
            with collector_paused():  # It would sweep the growing program again and again.
                yield
        except (WiringError, MemoryError):
            raise
        except CannotCompile as obstacle:
            self.obstacle = str(obstacle)
        except Exception as error:  # Code that trips the compiler may still be sound Python.
            log.debug("The compiler failed.", exc_info=True)
            self.obstacle = str(CannotCompile(repr(error)))

    def judge(self, verdict: str) -> None:
        """Record the result of the trial, for later processes too."""
        from artsim.engines.compiled import cache

        self.verdict = verdict
        cache.write(self._key, verdict.encode())

    def fits(self, plan: Plan) -> bool:
        """Whether a network of the same structure has sizes that the program is right for."""
        program: Program | None = self.program
        if program is None:
            return False
        sizes = {n: const(int(program.numbers[n.data](plan))) for n in walk(*program.facts) if n.op == "size"}
        return all(substituted(fact, sizes) is value for fact, value in program.facts.items())


_kernels: dict[Any, list[Kernel]] = {}
_by_sizes: dict[Any, Kernel] = {}
_compiling = threading.RLock()


def cached_kernel(
    kind: Any, fits: Callable[[Kernel], Any], write: Callable[[Kernel], tuple[Any, Function]]
) -> Kernel:
    """A kernel of this kind that fits and is not stale. Failing that, `write` makes one."""
    with _compiling:
        alike = _kernels.setdefault(kind, [])
        kernel = next((k for k in alike if fits(k) and k.assumptions.hold()), None)
        if kernel is None:
            alike[:] = [k for k in alike[:MAX_VARIANTS] if k.assumptions.hold()]
            with (kernel := Kernel(Assumptions())).noting_obstacles():
                kernel.program, kernel._entry = write(kernel)
        alike[:] = [kernel, *(k for k in alike if k is not kernel)]
        return kernel


def kernel_for(plan: Plan, job: Job, cautions: frozenset[str]) -> Kernel:
    """The kernel for a network's job. `cautions` names shortcuts that it must do without."""

    def write(kernel: Kernel) -> tuple[Program, Function]:
        kernel.slots = {field: at for at, field in enumerate(FIRST_FIELDS)}
        return write_program(plan, job, cautions, kernel.assumptions)

    structure, sizes = fingerprint(plan)
    kernel = _by_sizes.get(key := (structure, sizes, job, cautions))
    if not (kernel and kernel.assumptions.hold()):
        kernel = _by_sizes[key] = cached_kernel(
            (structure, job, cautions),
            lambda kernel: kernel.fits(plan),
            write,
        )
    return kernel


def kernel_of(function: Any, *known: Any) -> Kernel:
    """One of the engine's own functions, which serves all networks."""
    kernel = Kernel(Assumptions())
    with _compiling:
        kernel._entry = compiled(Unit(Layout(None, kernel.assumptions), False), function, known)
    kernel.load()
    return kernel


def forget() -> None:
    """Let go of every kernel that this process has made."""
    with _compiling:
        _kernels.clear()
        _by_sizes.clear()
