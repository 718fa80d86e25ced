"""Choice values block by block, and `next_winner` in forms that pass over the nodes that would be rejected.

A `scan` has a rule's choice for one node and for a block. A `sieve` has what rejects a node, and what is sure
to doom those of a block. Both are written from the network's own formulas.
"""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.grid import FEWEST_CATEGORIES, look_up
from artsim.engines.compiled.runtime.primitives import (
    lane_bits,
    lane_greatest,
    lane_numbers,
    lanes,
    lowest_bit,
    require,
    set_lanes,
    view,
)
from artsim.engines.compiled.runtime.ranking import (
    LOWEST,
    SCANNED,
    Found,
    begin,
    blocks_for,
    or_last,
    ranks_before,
)
from artsim.foundation import NONE


def _nodes(block: int) -> Any:
    return lane_numbers() + float(block * LANES)


def fill(scan: Any, address: int, count: int, capacity: int) -> None:
    """`for_each_category`"""
    T = view(address, "float")
    scan.prepare(count)
    if scan.has_lanes:
        for block in range(blocks_for(count)):
            counted = _nodes(block) < count
            require(lane_bits(counted & ~scan.sound(block)) == 0, scan.fault)
            set_lanes(T, block, scan.choices(block))
    else:
        for j in range(count):
            T[j] = scan.choice(j)
    view(address + 8 * count, "float", capacity - count)[:] = 0.0


def _next_leader(sieve: Any, T: Any, count: int, J: int, T_J: float, sifts: bool) -> int:
    """The node with the highest entry in T, of those that wait their turn and are not doomed."""
    best, leader = -np.inf, NONE
    for block in range(blocks_for(count)):
        values = (
            lanes(T, block)
            if sieve.is_padded
            else np.where(_nodes(block) < count, lanes(T, block, count), -np.inf)
        )
        values = np.where(ranks_before(T_J, float(J), values, _nodes(block)), values, -np.inf)
        if sieve.has_lanes and sifts:
            if sieve.is_costly and not lane_bits(values > best):
                continue
            values = np.where(sieve.doomed(block, count), -np.inf, values)
        if (top := lane_greatest(values)) > best:
            best, leader = top, block * LANES + lowest_bit(lane_bits(values == top))
    return leader


def _next_exactly(sieve: Any, T: Any, count: int, J: int, T_J: float, least: float, skips: bool) -> Found:
    winner = NONE
    if sieve.exists and not sieve.has_lanes and skips and J != NONE:
        best = LOWEST
        for j in range(count):
            leads = (T[j] > best) | ((winner == NONE) & (T[j] == best))
            if leads & (T[j] >= least) & ranks_before(T_J, J, T[j], j) and not sieve.rejects(j, T[j]):
                best, winner = T[j], j
    else:
        winner = _next_leader(sieve, T, count, J, T_J, skips)
    return (winner, T[winner]) if winner != NONE and T[winner] >= least else (NONE, -np.inf)


def search(
    sieve: Any, address: int, count: int, J: int, T_J: float, least: float, skips: bool, covered: bool
) -> Found:
    """Among choice values that lie in memory."""
    T = view(address, "float")
    sieve.prepare(count)
    skips = skips and sieve.holds()
    found = _next_exactly(sieve, T, count, J, T_J, least, skips)
    return or_last(found, lambda j: T[j], count, J, T_J, least, sieve.may_mark and skips and not covered)


def scan_and_search(
    scan: Any, sieve: Any, count: int, J: int, T_J: float, least: float, skips: bool, covered: bool
) -> Found:
    """Among choice values that nothing else reads, so that they are worked out only now."""
    if not begin(scan, count):
        if (
            scan.grid is not None
            and count > FEWEST_CATEGORIES
            and (sieve.has_cells or not skips or J == NONE)
        ):
            found = look_up(scan, sieve, count, J, T_J, least, skips)
            if found[0] != NONE:
                return found
        scan.stage = SCANNED
        j = _scan(scan, count)
        if J == NONE and np.inf == T_J:
            return (j, scan.T[j]) if j != NONE and scan.T[j] >= least else (NONE, -np.inf)
    sieve.prepare(count)
    skips = skips and sieve.holds()
    found = _next_exactly(sieve, scan.T, count, J, T_J, least, skips)
    return or_last(found, scan.choice, count, J, T_J, least, sieve.may_mark and skips and not covered)


def _scan(scan: Any, count: int) -> int:
    """Fills `scan.T`, and returns the node with the highest value."""
    best, where, blocks = -np.inf, 0, blocks_for(count)
    for block in range(blocks):
        T = scan.choices(block)
        if block == blocks - 1:
            T = np.where(_nodes(block) < count, T, -np.inf)
        set_lanes(scan.T, block, T)
        top = lane_greatest(np.where(-np.inf < T, T, -np.inf))  # NaN takes no part.
        if best < top:
            best, where = top, block
    return where * LANES + lowest_bit(lane_bits(lanes(scan.T, where) == best)) if best > -np.inf else NONE
