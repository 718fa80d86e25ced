"""Runs a kernel in short stretches, between which Python grows the arrays and hears Ctrl-C."""

import time
from collections.abc import Mapping

from artsim.core.foundation.cores import thread_count
from artsim.core.network.arrays import upkeep
from artsim.engines.compiled.binding import Binding
from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.kernels import Kernel
from artsim.engines.compiled.partner import FEWEST_ROWS, partner_of
from artsim.engines.compiled.workspace import Workspace
from artsim.foundation import Array
from artsim.network import Plan

SECONDS_PER_STRETCH = 0.05
WEIGHTS_IN_FIRST_STRETCH = 20_000_000


def advance(
    kernel: Kernel,
    plan: Plan,
    block: Mapping[str, Array],
    outputs: Mapping[str, Array],
    rows: range,
    rows_to_come: int,
    n_jobs: int | None = 1,
) -> tuple[int, Fault | None]:
    """Present some of the rows. Returns the next, and the fault if that one cannot run on this kernel.

    The clock decides only how often Python gets a turn, and so changes no result.
    """
    store, prepared, learning = plan.store, plan.prepared, kernel.program.job.learning
    if learning:
        if store.presenting:
            store.rest()
        if rows_to_come > 1 and any(nodes.is_untouched() for nodes in plan.nodes):
            prepared.pop("workspace", None)  # Lets go of the old arrays before new ones are made.
            upkeep(store, rows_to_come)
    workspace = prepared.get("workspace")
    if workspace is None or workspace.stamp != (store.version, store.layout) or store.is_open:
        workspace = prepared["workspace"] = Workspace(plan)
    idle = workspace.idle[kernel]
    try:
        binding = idle.pop()
    except IndexError:
        binding = Binding(kernel, workspace)
    if len(rows) == 1:  # No stretch is shorter.
        reached, fault = binding.run(block, outputs, rows.start, rows.stop)
    else:
        length = prepared.get(kernel) or max(WEIGHTS_IN_FIRST_STRETCH // (1000 + plan.weight_count()), 1)
        binding.crew.keep_alive(binding.job_memory)
        started = time.perf_counter()
        stop = min(rows.stop, rows.start + length)
        if learning and rows_to_come >= FEWEST_ROWS and thread_count(n_jobs) > 1:
            reached, fault = partner_of(plan).run(binding, workspace, block, outputs, rows.start, stop)
        else:
            reached, fault = binding.run(block, outputs, rows.start, stop)
        seconds, done = time.perf_counter() - started, reached - rows.start
        fitting = int(done * SECONDS_PER_STRETCH / (seconds + 1e-9))
        prepared[kernel] = max(min(fitting, 4 * length), 1 if seconds > SECONDS_PER_STRETCH else length)
        if learning and binding.wants_help():
            binding.crew.call_in(n_jobs)
    if fault and fault.remedy in ("arena", "journal"):
        fault = None if binding.make_room(fault.remedy) else fault._replace(remedy="")
    idle.append(binding)
    if learning and binding.wants_upkeep():
        basis, buffers = workspace.basis, workspace.buffers
        del binding, idle, workspace, prepared["workspace"]
        upkeep(store, rows_to_come)
        workspace = prepared["workspace"] = Workspace(plan)
        if workspace.basis == basis:
            workspace.buffers = buffers
    return reached, fault
