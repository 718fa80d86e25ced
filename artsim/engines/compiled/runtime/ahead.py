"""Finds the distances of the next `LANES` rows in one pass over the weights.

It is only a guess at the coming patterns. A row uses its distances if its pattern turns out as guessed, once
those to the categories that have changed since have been found again. So no answer depends on it.

There are two sets of buffers, so that other threads can fill one while the rows of the other are presented.
"""

from typing import Any

from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.measuring import (
    BLOCKS,
    BY_BITS,
    HELPERS,
    PATTERNS,
    ROWS,
    STRIDE,
    TABLE,
    WEIGHTS,
    WORDS,
    finish,
    post,
)
from artsim.engines.compiled.runtime.mirrors import (
    BITS,
    FILLED,
    LEVELS,
    SEEN,
    block_of,
    distances,
    follow,
    round_pattern,
    words_for,
    words_of,
)
from artsim.engines.compiled.runtime.primitives import (
    address_of,
    set_lanes,
    view,
)
from artsim.engines.compiled.runtime.ranking import blocks_for

FEWEST_ROWS, FEWEST_WORDS, LEAST_TABLE = 4, 3, 4096
"""Less than this is quicker row by row: rows to come, words in a category, and words in all."""
FORM, STATE_WORDS = 2, 3
"""A table's state is like a mirror's, but ends with the form from which the table was found."""


def known_distances(scan: Any, count: int, form: int) -> int:
    """The address of this row's distances, or 0 if they are not known."""
    ahead, row, words = scan.ahead, scan.run.row, words_for(len(scan.A), form)
    if words < FEWEST_WORDS or count * words < LEAST_TABLE or ahead.trust < -LANES:
        return 0
    while not ahead.first + ahead.slot <= row < ahead.first + ahead.rows:
        finish(scan.run.board)
        first = row
        if ahead.next_rows > 0 and ahead.next_first == row:
            ahead.first, ahead.rows, ahead.side, ahead.slot = row, ahead.next_rows, ahead.next_side, 0
            ahead.next_rows, first = 0, row + ahead.rows
        rows = min(scan.run.stop - first, max(words, 8), LANES)  # The table must stay cached.
        if rows >= FEWEST_ROWS and (first == row or scan.run.board[HELPERS] > 0):
            _guess(scan, count, first, rows, form)
        elif first == row:
            return 0
    slot = ahead.slot = row - ahead.first
    state, patterns, table = _buffers(scan, ahead.side)
    differences = state[FORM] ^ form
    if scan.mirror.has_pools and differences and max(state[FORM], form) != BITS:
        return 0  # The search has changed its mind, which says nothing against the guess.
    for at in range(words):
        differences |= scan.levels[at] ^ patterns[at * LANES + slot]
    ahead.trust += -1 if differences else 1
    if differences:
        return 0

    def again(j: int) -> None:
        w = view(
            address_of(block_of(words_of(scan.mirror, form), words, j >> 5)) + 8 * (j & LANES - 1), "int"
        )
        set_lanes(ahead.column, 0, distances(patterns, w, LANES, words, form == BITS))
        for later in range(slot, ahead.rows):
            table[later * ahead.stride + j] = ahead.column[later]

    follow(state, scan.mirror.changes, count, again)
    return int(address_of(table) + 4 * slot * ahead.stride)


def _buffers(scan: Any, side: int) -> tuple[Any, Any, Any]:
    ahead = scan.ahead
    return (
        view(address_of(ahead.state) + side * 8 * STATE_WORDS, "int"),
        view(address_of(ahead.patterns) + side * 8 * LANES * words_for(len(scan.A), LEVELS), "int"),
        view(address_of(ahead.table) + side * 4 * LANES * ahead.stride, "word"),
    )


def _guess(scan: Any, count: int, first: int, rows: int, form: int) -> None:
    """Post the job for some rows. Weights that change while it is under way will be in the log."""
    ahead, job = scan.ahead, scan.run.board
    ahead.next_first, ahead.next_rows, ahead.next_side = first, rows, ahead.side ^ (first != scan.run.row)
    state, patterns, table = _buffers(scan, ahead.next_side)
    for slot in range(rows):
        ahead.encode(first + slot)
        round_pattern(scan.mirror, ahead.A, form, ahead.plain, patterns, slot, LANES)
    state[FILLED], state[SEEN], state[FORM] = count, scan.mirror.changes[0], form
    job[WEIGHTS], job[PATTERNS], job[TABLE] = (
        words_of(scan.mirror, form),
        address_of(patterns),
        address_of(table),
    )
    job[WORDS], job[BY_BITS], job[ROWS] = words_for(len(scan.A), form), form == BITS, rows
    job[STRIDE], job[BLOCKS] = ahead.stride, blocks_for(count)
    post(scan.run)
