"""`next_winner` by way of upper bounds on the choice values, of which only a few are then worked out.

|A ∧ w| = (|A| + |w| − ‖A − w‖₁) / 2, and the processor finds such distances quickly between bytes.
"""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.ahead import known_distances
from artsim.engines.compiled.runtime.mirrors import (
    BITS,
    IS_ANALOG,
    LEVELS,
    NO_BOUND,
    POOLS,
    TOP,
    block_of,
    distances,
    fine_distance,
    lay_out,
    round_pattern,
    words_for,
    words_of,
)
from artsim.engines.compiled.runtime.pools import distance_to, form_for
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
    word,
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
STEP = -0.5 / TOP
"""What one level of distance adds to |A ∧ w|."""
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
        form = form_for(scan, count) if scan.mirror.has_pools else LEVELS
        form, size, scan.size = round_pattern(scan.mirror, scan.A, form, scan.plain, scan.levels, 0, 1)
        scan.form, by_bits = form, form == BITS
        if not by_bits:
            scan.note()
            if scan.mirror.has_pools:
                lay_out(scan.mirror, form, count)
        words, step = words_for(len(scan.A), form), -0.5 if by_bits else STEP
        is_rough = scan.mirror.has_pools and form == POOLS
        looks_ahead = scan.ahead is not None and not (is_rough and scan.is_on_trial)
        known = known_distances(scan, count, form) if looks_ahead else 0
        weights = words_of(scan.mirror, form)
        # The last block goes first, with NaN for the step in the lanes that hold no category.
        last = blocks_for(count) - 1
        steps = np.where(single(lane_numbers()) < count - last * LANES, spread(step, scan.T), np.nan)
        for block in range(last, -1, -1):
            if known:
                apart = lanes(view(known, "word"), block)
            else:
                apart = distances(block_of(weights, words, block), scan.levels, 1, words, by_bits)
            apart -= word(size)
            if is_rough:
                apart = apart * word(4) - lanes(scan.mirror.lost, block)
            T = scan.choices(block, apart=single(apart), step=steps)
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
    favourite, highest = NONE, single(-np.inf)
    next_best = lane_greatest(np.where(single(lane_numbers()) == lane, -np.inf, best))
    for j in range(lane, count, LANES):  # In these forms, a NaN changes nothing.
        favourite, lower = j if T[j] >= top else favourite, np.where(highest < T[j], highest, T[j])
        highest = np.where(highest < T[j], T[j], highest)
        next_best = np.where(next_best < lower, lower, next_best)
    return favourite, next_best


def _sharpened(scan: Any, sieve: Any, j: int, apart: Any, count: int, skips: bool) -> Any:
    """A bound from a closer distance, in place of the one so far; or NaN if that dooms the node."""
    scan.T[j] = T = scan.bound(j, apart=single(apart), step=single(STEP))
    if sieve.has_lanes and skips:
        return np.where(lane_bits(sieve.doomed(j >> 5, count)) >> (j & LANES - 1) & 1, np.nan, T)
    return T


def _settle(
    scan: Any, sieve: Any, j: int, next_best: float, count: int, J: int, T_J: float, least: float, skips: bool
) -> Found:
    """The favourite's exact value sets a bar that few other bounds reach. Those are worked out too."""
    is_rough, lowest = scan.mirror.has_pools and scan.form == POOLS, max(least, LOWEST)

    def sharpen(j: int, leader: int, best: float) -> Found:
        T = float(_sharpened(scan, sieve, j, distance_to(scan, j), count, skips))
        return (j, T) if best <= T else (leader, best)

    def work_out(j: int, winner: int, best: float) -> Found:
        def reaches(apart: Any) -> Any:
            return _sharpened(scan, sieve, j, apart, count, skips) >= best

        if is_rough and not reaches(distance_to(scan, j)):
            return winner, best
        is_rival = scan.has_long_sums and j != favourite and scan.form != BITS
        if is_rival and not reaches(fine_distance(scan.A, scan.mirror.table[j])):
            return winner, best
        T = scan.choice(j)
        scan.T[j] = max(T, LOWEST_BOUND)
        if not ranks_before(T_J, J, T, j) & ranks_before(T, j, best, winner) or (
            sieve.exists and skips and sieve.rejects(j, T)
        ):
            return winner, best
        if winner < count:
            scan.T[winner] = max(best, LOWEST_BOUND)
        scan.T[j] = np.nan
        if scan.mirror.state[IS_ANALOG]:
            scan.note(j=j)
        return j, T

    if is_rough:  # A rough favourite is often wrong, and exact values cost far more than sharp bounds.
        j, next_best = _best_of(scan, sieve, sharpen, j, next_best, lowest, count, skips)[0], single(np.inf)
        if j == NONE:
            return NONE, -np.inf
    favourite = j
    return _best_of(scan, sieve, work_out, j, next_best, lowest, count, skips)


def _best_of(
    scan: Any, sieve: Any, challenge: Any, j: int, next_best: float, best: float, count: int, skips: bool
) -> Found:
    """The favourite `challenge`s for the lead, and then each node whose bound reaches the best so far."""
    leader, block, rivals = count, -1, 0
    while True:
        leader, best = challenge(j, leader, best)
        while rivals == 0:
            block += 1
            if (next_best < best) | (block >= blocks_for(count)):
                return (NONE, -np.inf) if leader == count else (leader, best)
            reaching = lanes(scan.T, block) >= best
            if sieve.has_lanes and skips:
                reaching = reaching & ~sieve.doomed(block, count)
            rivals = lane_bits(reaching)
        j = block * LANES + lowest_bit(rivals)
        rivals &= rivals - 1
