"""Starts the threads that help one in training to find distances. They stop by themselves once idle."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np

from artsim.core.foundation.cores import pool, thread_count
from artsim.engines.compiled.kernels import Kernel, kernel_of
from artsim.engines.compiled.runtime import measuring
from artsim.engines.compiled.runtime.primitives import buffer_at
from artsim.engines.compiled.translate.attributes import Record

MOST_THREADS = 4
"""The presentations themselves go one by one, so more would mostly wait."""


class Crew:
    """A board for jobs, and the threads that watch it."""

    def __init__(self) -> None:
        self._board = np.zeros(measuring.BOARD_WORDS + 8, np.int64)
        self.address = self._board.ctypes.data
        self._helpers: list[Future[None]] = []
        self._memory: dict[int, object] = {}

    def keep_alive(self, memory: object) -> None:
        """Call it before a run. A run that stops early leaves its job for the helpers or the next run."""
        if self._board[measuring.DONE] == self._board[measuring.SHARES]:
            self._memory.clear()
        self._memory[id(memory)] = memory

    def call_in(self, n_jobs: int | None) -> None:
        self._helpers = [helper for helper in self._helpers if not helper.done()]
        with suppress(RuntimeError):  # No thread starts once the main one has ended.
            while len(self._helpers) + 1 < min(thread_count(n_jobs), MOST_THREADS) and _kernel().run:
                self._helpers.append(pool().submit(self._help))

    @contextmanager
    def sent_away(self) -> Iterator[None]:
        """While the cores have other work."""
        self._board[measuring.JOBS_ALONE] = 1 << 60
        try:
            yield
        finally:
            self._board[measuring.JOBS_ALONE] = 0

    def _help(self) -> None:
        record = np.full(len(_kernel().slots), self.address)
        _kernel().run(record.ctypes.data)  # type: ignore[misc]


@cache
def _kernel() -> Kernel:
    return kernel_of(measuring.help_out, Record(board=buffer_at("board", "int")))
