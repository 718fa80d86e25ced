"""The loop over rows and messages, and the notes that let a row be undone."""

from typing import Any

from artsim.core.network.plan import MOST_PENDING
from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.runtime.primitives import read_atomically, require, view

NEVER_RESTS = Fault("the network takes very many messages to rest")
JOURNAL_FULL = Fault("the journal is full", remedy="journal")
CHANGES = Fault("a row that is only tried would change the network")
QUEUE_SLOTS = 4 * MOST_PENDING
CHANGES_KEPT = 256
"""How many of the latest changes to a table's rows its log holds, after their count."""


def run(S: Any) -> None:
    """Present the rows from `S.row` up to `S.stop`, or until some nodes need upkeep, which it then notes.

    Training also stops after `S.lull` rows that change no array, unless that is 0. Given the length of a
    `S.turn`, it only tries the rows of every other turn, as `turns` describes.
    """
    S.wants_upkeep = 0
    if S.learning:
        S.changed_at = S.row
    while True:
        for nodes in S.growing:
            if nodes.needs_upkeep():
                S.wants_upkeep = 1
                return
        if S.row >= S.stop:
            return
        S.begin_row()
        S.earlier, S.choices_made = -1, 0
        if S.learning:
            if not S.keeps_journal:
                S.journal[0] = 1
            S.journal_at_row = S.journal[0]
        if S.is_scheduled:
            S.follow_schedule(S.replays)
        else:
            pass_messages(S)
        report(S)
        if S.learning and S.turn:
            _end_try(S)
        S.row += 1
        if S.learning and S.row - S.changed_at == S.lull:
            return


def _end_try(S: Any) -> None:
    require(S.has_only_ticked(), CHANGES)
    if S.row + 1 == S.stop:
        S.row, S.stop = S.row + S.turn, S.stop + 2 * S.turn
        for nodes in S.ticking:
            nodes.clock += S.turn
    S.stop = min(S.stop, read_atomically(S.limit, 0))


def pass_messages(S: Any) -> None:
    for phase in range(S.phases):
        S.head, S.tail, S.arena_kept_until, S.arena, S.is_last = 0, 0, 0, S.arena_start, 0
        S.begin_phase(phase)
        while S.head != S.tail and not (S.replays and S.earlier >= 0):
            message = S.queue + (S.head & (QUEUE_SLOTS - 1)) * S.message_size
            S.head += 1
            require((S.head <= S.patience) & (S.tail - S.head < MOST_PENDING), NEVER_RESTS)
            if S.replays:
                S.is_last = (phase == S.phases - 1) & (S.head == S.tail)
            S.deliver(message)
            if S.head >= S.arena_kept_until:
                S.arena = S.arena_start


def report(S: Any) -> None:
    row, earlier = S.row, S.earlier
    for output in S.outputs:
        if output.address:
            table, width = view(output.address, output.type), output.width
            if S.replays and earlier >= 0:
                for i in range(width):
                    table[row * width + i] = table[earlier * width + i]
            elif output.is_vector:
                view(output.address + row * width * output.item_size, output.type, width)[:] = output.value(
                    width
                )
            else:
                table[row] = output.value(width)
    if S.replays and S.rows_before and earlier < 0 and S.choices_made == 1 and S.winner >= 0:
        S.first_rows[S.winner] = S.rows_before + row


def note_winner(S: Any, J: int) -> None:
    """If an earlier row of this call had this winner and nothing else to choose, the rest is known."""
    S.choices_made += 1
    S.winner = J if S.is_last and S.most_nodes > J else -1
    if S.rows_before and S.choices_made == 1 and S.winner >= 0:
        S.earlier = max(S.first_rows[J] - S.rows_before, -1)


def remember(S: Any, type: str, item_size: int, address: int, items: int) -> None:
    """Add the present contents of some memory to the journal, and after them their address and size."""
    require(S.turn == 0, CHANGES)
    start, S.changed_at = S.journal[0], S.row
    end = start + (items * item_size + 7 >> 3)
    require(end + 2 <= S.journal_size, JOURNAL_FULL)
    view(S.journal_address + 8 * start, type, items)[:] = view(address, type, items, "(old)")
    S.journal[end], S.journal[end + 1], S.journal[0] = address, items * item_size, end + 2


def log_change(address: int, row: int) -> None:
    """A row of −1 stands for any."""
    changes = view(address, "int")
    changes[1 + (changes[0] & (CHANGES_KEPT - 1))] = row
    changes[0] += 1 if row >= 0 else CHANGES_KEPT + 1
