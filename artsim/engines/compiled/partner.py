"""Calls in a second thread to take turns at the rows of training, once few of them change anything."""

import ctypes
import os
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache

import numpy as np

from artsim.core.foundation.cores import pool
from artsim.engines.compiled.binding import Binding
from artsim.engines.compiled.crew import Crew
from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.kernels import Kernel, kernel_of
from artsim.engines.compiled.runtime import turns
from artsim.engines.compiled.runtime.primitives import buffer_at
from artsim.engines.compiled.translate.attributes import Record
from artsim.engines.compiled.workspace import Workspace, address_of
from artsim.foundation import Array
from artsim.network import Plan

FEWEST_ROWS = 4096
"""A smaller job may be over before another thread has woken."""
LULL = 128
"""After so many rows without a change, taking turns is worth a try."""
FIRST_SPAN, SPAN = 256, 8192
"""How many rows pass between looks at the clock. A try goes alone for its first span, to learn the pace."""
LEAST_STAKE, MOST_STAKE, REST = 1.5e-4, 2e-3, 32
"""A try ends when it has lost its stake, in seconds. The next comes after so many times the loss."""
PAUSES_PER_SECOND = 5e7


class Partner:
    """A board for rounds, and the thread that watches it, which stops by itself once idle.

    Whether turns pay depends on how far apart the cores are and how busy, so only the clock can tell.
    """

    def __init__(self) -> None:
        words = np.zeros(turns.BOARD_WORDS + 16, np.int64)
        self._board = words[-address_of(words) // 8 % 16 :]
        self._board[turns.ROUND] = 1
        self._crew = Crew()
        self._thread: Future[int] | None = None
        self._paces = deque[float](maxlen=3)
        """The latest seconds for a row alone. Chance only ever adds to those, so the least counts."""
        self._span = 0
        self._stake = LEAST_STAKE
        self._saved = self._rests_until = self._seconds = 0.0

    def run(
        self,
        binding: Binding,
        workspace: Workspace,
        block: Mapping[str, Array],
        outputs: Mapping[str, Array],
        start: int,
        stop: int,
    ) -> tuple[int, Fault | None]:
        """As `Binding.run`, but it may stop earlier."""
        started = time.perf_counter()
        rests, span = started < self._rests_until, self._span
        if span or rests:
            stop = min(stop, start + (span or SPAN))
            self._span = span and max(4 * (stop - start), SPAN)
        if span <= FIRST_SPAN:
            reached, fault = binding.run(block, outputs, start, stop, 0 if span or rests else LULL)
            self._paces.append((time.perf_counter() - started) / max(reached - start, 1))
            if not (fault or reached == stop or binding.wants_upkeep()) and _kernel().run:
                self._span, self._saved = FIRST_SPAN, 0.0
            return reached, fault
        _numbers = self._set_out(binding, workspace, block, outputs)  # The board has only their address.
        with binding.crew.sent_away():
            reached, fault = binding.run(block, outputs, start, stop, through=self._lead)
        self._saved = min(self._saved + (reached - start) * min(self._paces) - self._seconds, MOST_STAKE)
        if self._saved < -self._stake or self._board[turns.CREDIT] <= 0:
            loss = max(-self._saved, LEAST_STAKE)
            self._span, self._rests_until = 0, time.perf_counter() + REST * loss
            self._stake = min(2 * loss, MOST_STAKE)  # A thread that joins must first catch up.
        return reached, fault

    def _set_out(
        self, binding: Binding, workspace: Workspace, block: Mapping[str, Array], outputs: Mapping[str, Array]
    ) -> Array:
        """Ready a second binding, and write the job on the board. Returns the job's table of numbers."""
        board, kernel = self._board, binding.kernel
        if not (other := workspace.partners.get(kernel)):
            other = workspace.partners[kernel] = Binding(kernel, workspace)
        other.aim(block, outputs)
        limit, journal = (address_of(board) + 8 * at for at in (turns.LIMIT, turns.PARTNERS_JOURNAL))
        binding.set({"limit": limit})
        other.set({"limit": limit, "journal": journal, "board": self._crew.address})
        steps = kernel.program.steps.items()
        numbers = np.array([(kernel.slots[key], step, 0) for key, step in steps], np.int64)
        code = ctypes.cast(kernel.run, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
        job = code, binding.address, other.address, address_of(numbers), len(numbers)
        board[turns.KERNEL : turns.NUMBER_COUNT + 1] = job
        board[turns.CREDIT] = 1 + PAUSES_PER_SECOND * (self._stake + self._saved)
        board[turns.WORTH] = 1 + PAUSES_PER_SECOND * min(self._paces) / 2
        return numbers

    def _lead(self, _: int) -> int:
        if self._thread is None or self._thread.done():
            with suppress(RuntimeError):  # No thread starts once the main one has ended.
                self._thread = pool().submit(self._take_turns, False)
        started = time.perf_counter()
        fault = self._take_turns(True)
        self._seconds = time.perf_counter() - started
        return fault

    def _take_turns(self, leads: bool) -> int:
        fields = {"board": address_of(self._board), "leads": leads}
        record = np.array([fields[field] for field in _kernel().slots], np.int64)
        _kernel().run(address_of(record))  # type: ignore[misc]
        return int(self._board[turns.FAULT])


def partner_of(plan: Plan) -> Partner:
    """A fork needs its own, or it would wait for a thread that it does not have."""
    key = "partner", os.getpid()
    partner: Partner = plan.prepared.get(key) or plan.prepared.setdefault(key, Partner())
    return partner


@cache
def _kernel() -> Kernel:
    return kernel_of(turns.take_turns, Record(board=buffer_at("board", "int")))
