"""Copies of a table of weights that are laid out for scanning, `LANES` categories to a block.

One of "floats" holds the weights themselves. One of "levels" holds them rounded down to bytes, 8 to a word.
While A and all weights are 0 or 1, single bits serve in their place.

A mirror with pools keeps each category's levels side by side, as `plain`. From those it lays out blocks of
levels, or of pools, only when a search asks for them.
"""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.driver import CHANGES_KEPT
from artsim.engines.compiled.runtime.primitives import (
    address_of,
    as_levels,
    bits_apart,
    in_lane,
    lane_bits,
    lane_total,
    lanes,
    levels_apart,
    pooled_levels,
    read_atomically,
    require,
    set_atomically,
    spread,
    sum_of_levels,
    view,
    word,
)
from artsim.engines.compiled.runtime.ranking import blocks_for

NO_BOUND = Fault("the bound on its choice values does not hold", remedy="bounds")
FILLED, SEEN, IS_ANALOG = range(3)
"""A mirror's `state`: how many rows it holds, how many changes it has seen, and whether bits will not do."""
LEVELS, POOLS, BITS = 3, 5, 6
"""The forms of a vector. In each, a word holds 2 to this power of its elements."""
ALL_LANES = (1 << LANES) - 1
TOP = 255.0
TOP_FOR_WEIGHTS, TOP_FOR_PATTERNS = TOP * (1 + 1e-12), TOP * (1 - 1e-12)
"""A value that misses a level only by rounding counts as that level, so 8-bit data is bounded tightly."""


def catch_up(mirror: Any, count: int) -> None:
    """Threads that do so at once all write the same."""
    follow(mirror.state, mirror.changes, count, lambda j: _copy_row(mirror, j, mirror.table[j]))


def follow(state: Any, log: Any, count: int, take_in: Any) -> None:
    """Take in each of the first `count` rows that is new, or has changed, since the `state` was left."""
    seen, filled, changes = read_atomically(state, SEEN), read_atomically(state, FILLED), log[0]
    if filled < count or seen != changes:
        if changes - seen > CHANGES_KEPT:
            filled, seen = 0, changes
        for k in range(seen - changes, max(count - filled, 0)):
            j = count - 1 - k if k >= 0 else log[1 + (changes + k & (CHANGES_KEPT - 1))]
            if k >= 0 or j < filled:
                take_in(j)
        set_atomically(state, FILLED, max(filled, count))
        set_atomically(state, SEEN, changes)


def _copy_row(mirror: Any, j: int, w: Any) -> None:
    block, lane, width = j >> 5, j & (LANES - 1), len(w)
    if mirror.kind == "floats":
        for i in range(width):
            mirror.weights[(block * width + i) * LANES + lane] = w[i]
    else:
        if _pack(w, mirror.bits, block * words_for(width, BITS) * LANES + lane, LANES) < 0:
            mirror.state[IS_ANALOG] = 1
        if mirror.has_pools:
            mirror.sizes[j] = word(_round(w, False, levels_of(mirror, j), 0, 1))
        else:
            _round(w, False, mirror.levels, block * words_for(width, LEVELS) * LANES + lane, LANES)
    mirror.cache_terms(j)


def lay_out(mirror: Any, form: int, count: int) -> None:
    """Bring the blocks of one form up to date, in a mirror that has pools."""

    def take_in(j: int) -> None:
        plain, words = levels_of(mirror, j), words_for(len(mirror.table[j]), form)
        block, lane = block_of(words_of(mirror, form), words, j >> 5), j & LANES - 1
        if form == POOLS:
            mirror.lost[j] = word(mirror.sizes[j] - 4 * _pool(plain, words, False, block, lane, LANES))
        else:
            for at in range(words):
                block[lane + at * LANES] = plain[at]

    state = address_of(mirror.pools_state) if form == POOLS else address_of(mirror.levels_state)
    follow(view(state, "int"), mirror.changes, count, take_in)


def _pool(plain: Any, length: int, up: bool, words: Any, start: int, stride: int) -> int:
    """Store the mean of each four levels, in `length` words, and return their sum."""
    size = 0
    for at in range(length):
        words[start + at * stride] = pools = pooled_levels(address_of(plain) + 32 * at, 3 * up)
        size += sum_of_levels(pools)
    return size


def levels_of(mirror: Any, j: int) -> Any:
    return block_of(address_of(mirror.plain), blocks_for(words_for(len(mirror.table[j]), LEVELS)), j)


def words_for(width: int, form: int) -> int:
    return (width - 1 >> form) + 1


def words_of(mirror: Any, form: int) -> int:
    if mirror.has_pools and form == POOLS:
        return int(address_of(mirror.pools))
    return int(address_of(mirror.bits) if form == BITS else address_of(mirror.levels))


def block_of(address: int, words: int, block: int) -> Any:
    return view(address + 8 * LANES * words * block, "int")


def _round(v: Any, up: bool, words: Any, start: int, stride: int) -> int:
    """Store a vector as levels, and return their sum."""
    size = 0
    for block in range(blocks_for(len(v))):
        some = _block_of_values(v, block)
        require(lane_bits((some >= 0.0) & (some <= 1.0)) == ALL_LANES, NO_BOUND)
        four = as_levels(np.ceil(some * TOP_FOR_PATTERNS) if up else np.floor(some * TOP_FOR_WEIGHTS))
        for at in (0, 1, 2, 3):
            if at == 0 or 4 * block + at < words_for(len(v), LEVELS):
                words[start + (4 * block + at) * stride] = levels = in_lane(four, at)
                size += sum_of_levels(levels)
    return size


def fine_distance(A: Any, w: Any) -> Any:
    """‖A − w‖₁ − |A| in levels, but such that a bound loses at most one to rounding, not one a weight."""
    found = spread(0.0)
    for block in range(blocks_for(len(w))):
        some = _block_of_values(w, block)
        above = some - _block_of_values(A, block)
        found += np.where(above > 0, above, 0.0) * (2 * TOP) - np.floor(some * TOP_FOR_WEIGHTS)
    return np.floor(lane_total(found))


def _block_of_values(v: Any, block: int) -> Any:
    """Zeros fill up the last."""
    values = view(address_of(v), "float")
    return lanes(values, block) if block < len(v) >> 5 else lanes(values, block, len(v))


def _pack(v: Any, words: Any, start: int, stride: int) -> int:
    """Store a vector as bits, and return their sum; or −1 if it holds anything but 0 and 1."""
    bits, size = 0, 0
    for block in range(blocks_for(len(v))):
        some = _block_of_values(v, block)
        ones = lane_bits(some == 1.0)
        if ones != lane_bits(some != 0.0):
            return -1
        bits = bits | ones << LANES if block & 1 else ones
        if block & 1 or block == blocks_for(len(v)) - 1:  # Another thread must not see half a word.
            words[start + (block >> 1) * stride] = bits
        size += bits_apart(ones, 0)
    return size


def round_pattern(
    mirror: Any, A: Any, form: int, plain: Any, words: Any, start: int, stride: int
) -> tuple[int, int, int]:
    """Store A, rounded up, as bits if it can be. If it is stored as pools, its levels go to `plain`.

    Returns the form that it took, the sum of what was stored, and that sum before any pooling.
    """
    size = -1 if mirror.state[IS_ANALOG] else _pack(A, words, start, stride)
    if size >= 0:
        return BITS, size, size
    pools = mirror.has_pools and form == POOLS
    place, step = (address_of(plain), 1) if pools else (address_of(words) + 8 * start, stride)
    size = _round(A, True, view(place, "int"), 0, step)
    if pools:
        return POOLS, _pool(plain, words_for(len(A), POOLS), True, words, start, stride), size
    return LEVELS, size, size


def distances(block: Any, other: Any, stride: int, words: int, by_bits: bool) -> Any:
    """The city-block distance of each vector in a block from one other, whose words lie `stride` apart."""

    def summed(apart: Any) -> Any:
        found = apart(lanes(block, 0), other[0])
        for at in range(1, words):
            found += apart(lanes(block, at), other[at * stride])
        return word(found)

    return summed(bits_apart) if by_bits else summed(levels_apart)
