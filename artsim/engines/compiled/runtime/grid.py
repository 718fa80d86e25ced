"""An index over the categories, for inputs with few features: a grid of cells, each with `LANES` members.

A category's reach in a cell is a bound on its choice value for any input there. The members are those that
reach highest, and the cell's ceiling is the highest reach of any other. So a member above it wins.
"""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.mirrors import FILLED, follow
from artsim.engines.compiled.runtime.primitives import (
    in_lane,
    lane_bits,
    lane_greatest,
    lane_least,
    lanes,
    lowest_bit,
    set_lanes,
    spread,
)
from artsim.engines.compiled.runtime.ranking import Found, blocks_for, ranks_before
from artsim.foundation import NONE

FEWEST_CATEGORIES = 96
CELLS = 10
"""A grid has at most this many cells, times the root of the number of categories."""
SCANS_PER_CELL = 3
"""Making a grid takes about as long as this many searches without it."""


def look_up(scan: Any, sieve: Any, count: int, J: int, T_J: float, least: float, sifts: bool) -> Found:
    """The next winner, or NONE if it takes a search of all the categories to tell."""
    grid = scan.grid
    if grid.misses * grid.misses > count * (CELLS * SCANS_PER_CELL) ** 2:
        _lay_out(grid, count)
    found = NONE, -np.inf
    if grid.side:
        follow(grid.state, grid.changes, count, lambda j: _enter(grid, j))
        cell = _cell_of(grid, scan.A)
        if cell >= 0:
            found = _best_member(grid, sieve, cell, J, T_J, least, sifts)
    grid.misses += found[0] == NONE
    return found


def _corner(grid: Any, step: int) -> tuple[float, float]:
    """The greatest a, and the greatest 1 − a, in one of the grid's steps along a feature."""
    size = 1 / grid.side
    return (step + 1) * size, 1 - step * size


def _cell_of(grid: Any, A: Any) -> int:
    """−1 unless the pattern lies below the cell's corner, as one does that is complement coded."""
    cell, is_below = 0, True
    for i in range(grid.features):
        a, complement = A[i], A[grid.features + i]
        step = max(min(int(a * grid.side), grid.side - 1), 0)
        high, high_complement = _corner(grid, step)
        is_below &= (a >= 0) & (a <= high) & (complement >= 0) & (complement <= high_complement)
        cell = cell * grid.side + step
    return cell if is_below else -1


def _best_member(grid: Any, sieve: Any, cell: int, J: int, T_J: float, least: float, sifts: bool) -> Found:
    T = grid.choices(cell)
    T = np.where(grid.ceilings[cell] < T, T, -np.inf)
    if J != NONE or np.inf != T_J:
        T = np.where(ranks_before(T_J, J, T, lanes(grid.members, cell) >> 32), T, -np.inf)
        if sieve.has_cells and sifts:
            T = np.where(sieve.doomed_in(cell), -np.inf, T)
    top = lane_greatest(T)
    if not (top > -np.inf) & (top >= least):
        return NONE, -np.inf
    tied, place = lane_bits(top == T), -1
    while tied:
        other = cell * LANES + lowest_bit(tied)
        place = other if place < 0 or grid.members[other] < grid.members[place] else place
        tied &= tied - 1
    j, lane = grid.members[place] >> 32, place & LANES - 1
    if grid.members[place] == grid.latest[j]:
        return j, in_lane(T, lane)
    # It has changed since, and no longer reaches the ceiling. NaN marks its place as empty.
    grid.reaches[place], grid.weights[2 * grid.features * cell * LANES + lane] = -np.inf, np.nan
    return NONE, -np.inf


def _enter(grid: Any, j: int) -> None:
    """Offer a new or changed category to each cell whose ceiling it passes."""
    w, (slope, offset) = grid.table[j], grid.line(j)
    grid.latest[j] = j << 32 | grid.latest[j] + 1 & (1 << 32) - 1  # Its number, and how often it has changed.
    for block in range(blocks_for(grid.cells)):
        overlap = spread(0.0)
        for i in range(len(w)):
            corners = lanes(grid.corners, block * len(w) + i)
            overlap += np.where(corners < w[i], corners, w[i])
        set_lanes(grid.offers, 0, slope * overlap + offset)
        passed = lane_bits(lanes(grid.offers, 0) > lanes(grid.ceilings, block))
        while passed:
            _offer(grid, block * LANES + lowest_bit(passed), j, grid.offers[lowest_bit(passed)], w)
            passed &= passed - 1


def _offer(grid: Any, cell: int, j: int, reach: float, w: Any) -> None:
    places = lane_bits(lanes(grid.members, cell) >> 32 == j)
    if not places:
        reaches = lanes(grid.reaches, cell)
        weakest = lane_least(reaches)
        grid.ceilings[cell] = max(grid.ceilings[cell], min(weakest, reach))
        places = lane_bits(reaches == weakest) if reach > weakest else 0
    if places:
        lane = lowest_bit(places)
        grid.members[cell * LANES + lane], grid.reaches[cell * LANES + lane] = grid.latest[j], reach
        for i in range(len(w)):
            grid.weights[(cell * len(w) + i) * LANES + lane] = w[i]


def _lay_out(grid: Any, count: int) -> None:
    """Start afresh, if the categories have become enough for a grid with twice the cells."""
    side, width = grid.side, 2 * grid.features
    while (side + 1) ** grid.features <= CELLS * np.sqrt(count):
        side += 1
    grid.misses = 0
    if side**grid.features >= 2 * grid.cells:
        grid.side, grid.cells, grid.state[FILLED] = side, side**grid.features, 0
        for cell in range(blocks_for(grid.cells) * LANES):
            grid.ceilings[cell] = -np.inf if cell < grid.cells else np.inf
            set_lanes(grid.members, cell, NONE)
            set_lanes(grid.reaches, cell, -np.inf)
            set_lanes(grid.weights, cell * width, np.nan)
            rest = cell
            for i in range(grid.features - 1, -1, -1):
                at = ((cell >> 5) * width + i) * LANES + (cell & LANES - 1)
                grid.corners[at], grid.corners[at + grid.features * LANES] = _corner(grid, rest % side)
                rest //= side
