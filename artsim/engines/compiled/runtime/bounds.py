"""`next_winner` by way of upper bounds on the choice values, of which only a few are then worked out.

|A ∧ w| = (|A| + |w| − ‖A − w‖₁) / 2, and the processor finds such distances quickly between bytes.
"""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.ahead import known_distances
from artsim.engines.compiled.runtime.mirrors import (
    IS_ANALOG,
    NO_BOUND,
    TOP,
    block_of,
    distances,
    round_pattern,
    words_for,
    words_of,
)
from artsim.engines.compiled.runtime.primitives import (
    address_of,
    as_bits,
    lane_bits,
    lane_greatest,
    lane_numbers,
    lanes,
    lowest_bit,
    require,
    set_lanes,
    single,
    spread,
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

LOWEST_BOUND = -1e30
MOST = 1 << 23
"""Of weights in a category, and of categories: their sums and numbers must fit in 32 bits."""


def bound_and_search(
    scan: Any, sieve: Any, count: int, J: int, T_J: float, least: float, skips: bool, covered: bool
) -> Found:
    """`scan.T` holds the bounds, and NaN for the nodes that have had their turn.

    `scan.sifted` has NaN for the doomed nodes too.
    """
    goes_on = begin(scan, count) and scan.J == J and as_bits(T_J) == scan.T_J
    sieve.prepare(count)
    skips = skips and sieve.holds()
    best = spread(-np.inf, scan.T)
    if goes_on:
        for block in range(blocks_for(count)):
            best = _entered(scan, sieve, lanes(scan.T, block), best, block, count, skips)
    else:
        scan.stage = SCANNED
        require((count | len(scan.A)) < MOST, NO_BOUND)
        by_bits, size = round_pattern(scan.mirror, scan.A, scan.levels, 0, 1)
        if not by_bits:
            scan.note()
        words, step = words_for(len(scan.A), by_bits), -0.5 if by_bits else -0.5 / TOP
        known = known_distances(scan, count, by_bits) if scan.ahead is not None else 0
        weights = words_of(scan.mirror, by_bits)
        # The last block goes first, with NaN for the step in the lanes that hold no category.
        last = blocks_for(count) - 1
        steps = np.where(single(lane_numbers()) < count - last * LANES, spread(step, scan.T), np.nan)
        for block in range(last, -1, -1):
            if known:
                apart = lanes(view(known, "word"), block)
            else:
                apart = distances(block_of(weights, words, block), scan.levels, 1, words, by_bits)
            T = scan.choices(block, apart=single(apart - size), step=steps)
            set_lanes(scan.T, block, T)
            best = _entered(scan, sieve, T, best, block, count, skips)
            steps = spread(step, scan.T)
    found = NONE, -np.inf
    top = lane_greatest(best)
    if (top > -np.inf) & (top >= least):
        bounds = address_of(scan.sifted) if sieve.has_lanes and skips else address_of(scan.T)
        favourite, next_best = _favourite(view(bounds, "single"), best, top, count)
        found = _settle(scan, sieve, favourite, next_best, count, J, T_J, least, skips)
    found = or_last(found, scan.choice, count, J, T_J, least, sieve.may_mark and skips and not covered)
    scan.J, scan.T_J = found[0], as_bits(found[1])
    return found


def _entered(scan: Any, sieve: Any, T: Any, best: Any, block: int, count: int, skips: bool) -> Any:
    """Each lane's best bound, once this block has been sifted."""
    if sieve.has_lanes and skips:
        T = np.where(sieve.doomed(block, count), np.nan, T)
        set_lanes(scan.sifted, block, T)
    return np.where(best < T, T, best)


def _favourite(T: Any, best: Any, top: Any, count: int) -> tuple[int, Any]:
    """A node with the `top` bound, and the highest bound of any other. Only its lane is gone through."""
    lane = lowest_bit(lane_bits(best == top))
    favourite, tops = NONE, 0
    next_best = lane_greatest(np.where(single(lane_numbers()) == lane, -np.inf, best))
    for j in range(lane, count, LANES):
        favourite, tops = j if T[j] == top else favourite, tops + (T[j] == top)
        other = np.where(T[j] < top, T[j], -np.inf)
        next_best = np.where(next_best < other, other, next_best)
    return favourite, top if tops > 1 else next_best


def _settle(
    scan: Any, sieve: Any, j: int, next_best: float, count: int, J: int, T_J: float, least: float, skips: bool
) -> Found:
    """The favourite's exact value sets a bar that few other bounds reach. Those are worked out too."""
    best, winner, block, rivals = max(least, LOWEST), count, -1, 0
    while True:
        T = scan.choice(j)
        scan.T[j] = max(T, LOWEST_BOUND)
        if ranks_before(T_J, J, T, j) & ranks_before(T, j, best, winner) and not (
            sieve.exists and skips and sieve.rejects(j, T)
        ):
            if winner < count:
                scan.T[winner] = max(best, LOWEST_BOUND)
            best, winner = T, j
            scan.T[j] = np.nan
            if scan.mirror.state[IS_ANALOG]:
                scan.note(j=j)
        while rivals == 0:
            block += 1
            if (next_best < best) | (block >= blocks_for(count)):
                return (NONE, -np.inf) if winner == count else (winner, best)
            reaching = lanes(scan.T, block) >= best
            if sieve.has_lanes and skips:
                reaching = reaching & ~sieve.doomed(block, count)
            rivals = lane_bits(reaching)
        j = block * LANES + lowest_bit(rivals)
        rivals &= rivals - 1
