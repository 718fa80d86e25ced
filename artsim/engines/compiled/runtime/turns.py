"""Two threads take turns at the rows of training, for as long as those change nothing.

In a round, each thread tries its own rows, and stops before the first that would change the network. The
earlier of those two is the round's limit. So every row before the limit met the very state that it would
have met in order. Once both threads have stopped, the leader alone presents the row at the limit.
"""

from typing import Any

from artsim.engines.compiled.runtime.measuring import LONG_WAIT
from artsim.engines.compiled.runtime.primitives import (
    address_of,
    lower_atomically,
    pause,
    read_atomically,
    run_kernel,
    set_atomically,
    view,
)
from artsim.engines.compiled.runtime.writing import out_of_line

FIRST_FIELDS = ("row", "stop", "turn", "wants_upkeep")
ROW, STOP, TURN, WANTS_UPKEEP = range(4)
"""Their places in the record of every network's kernel."""
ROUND, ANSWER, FIRST, LIMIT, ROWS_IN_TURN = range(5)
"""On the board, in one cache line. The answer is the partner's last round, negated once it has left."""
KERNEL, OWN_RECORD, PARTNERS_RECORD, NUMBERS, NUMBER_COUNT = range(16, 21)
CREDIT, WORTH = 32, 33
"""How long the leader may wait before it gives up, and what each shared row adds to that, in pauses."""
FAULT, PARTNERS_JOURNAL, BOARD_WORDS = 34, 48, 64
PLACE, STEP, AT_ROW_0, NUMBER_WORDS = range(4)
"""Of each number that lasts: where it is in a record, and what it is as long as no row changes anything."""
ROWS_ALONE, LONGEST_ROUND, SHORTEST_TURN, LONGEST_TURN = 32, 2048, 2, 32
COST_OF_ROUND, MOST_CREDIT = 16, 4 * LONG_WAIT


def take_turns(S: Any) -> None:
    if S.leads:
        _lead(S.board, view(S.board[OWN_RECORD], "int"))
    else:
        _follow(S.board)


def _lead(board: Any, record: Any) -> None:
    """Present the record's rows, until the kernel wants Python or the turns no longer pay."""
    row, stop, credit, usual = record[ROW], record[STOP], board[CREDIT], LONGEST_TURN << 5
    while True:
        rows = ROWS_ALONE
        if read_atomically(board, ANSWER) == board[ROUND]:
            turn = min(max(usual >> 5, SHORTEST_TURN), LONGEST_TURN)
            limit, waited = _round(board, record, row, min(stop, row + LONGEST_ROUND), turn)
            credit = min(credit + (limit - row) * board[WORTH] - waited - COST_OF_ROUND, MOST_CREDIT)
            row, rows, usual = limit, 1, (3 * usual + limit - row) >> 2
        record[ROW], record[STOP], record[TURN] = row, min(row + rows, stop), 0
        fault = run_kernel(board[KERNEL], board[OWN_RECORD])
        row = record[ROW]
        if fault or record[WANTS_UPKEEP] or row >= stop or credit <= 0:
            board[CREDIT], board[FAULT] = credit, fault
            return


def _round(board: Any, record: Any, first: int, limit: int, turn: int) -> tuple[int, int]:
    """Returns the first row that is still to be presented, and how long this thread waited."""
    for at in range(board[NUMBER_COUNT]):
        number = _number(board, at)
        value = record[number[PLACE]] - number[STEP] * first
        if value != number[AT_ROW_0]:  # Any store would take the line from the partner's cache.
            number[AT_ROW_0] = value
    board[FIRST], board[LIMIT], board[ROWS_IN_TURN], before = first, limit, turn, board[ROUND]
    set_atomically(board, ROUND, before + 1)
    _try(address_of(board), board[OWN_RECORD], first, turn)
    waited = 0
    while (answer := read_atomically(board, ANSWER)) == before:
        waited = pause(waited)
    limit = board[LIMIT] if abs(answer) > before else first
    _go_to(board, record, limit)
    return limit, waited


def _follow(board: Any) -> None:
    """Take part in each round that comes, until none has for a while."""
    done, waited = read_atomically(board, ROUND), 0
    patience = LONG_WAIT + read_atomically(board, WORTH) * (LONGEST_ROUND >> 2)
    set_atomically(board, ANSWER, done)
    while waited < patience:
        if read_atomically(board, ROUND) > done:
            turn = board[ROWS_IN_TURN]
            _try(address_of(board), board[PARTNERS_RECORD], board[FIRST] + turn, turn)
            done, waited = done + 1, 0
            set_atomically(board, ANSWER, done)
        waited = pause(waited)
    set_atomically(board, ANSWER, -done)


@out_of_line
def _try(board_address: int, address: int, first: int, turn: int) -> None:
    """Whatever stops the kernel is left for the row's real presentation."""
    board, record = view(board_address, "int"), view(address, "int")
    _go_to(board, record, first)
    record[STOP], record[TURN] = min(first + turn, read_atomically(board, LIMIT)), turn
    run_kernel(board[KERNEL], address)
    if record[ROW] < read_atomically(board, LIMIT):
        lower_atomically(board, LIMIT, record[ROW])


def _go_to(board: Any, record: Any, row: int) -> None:
    record[ROW] = row
    for at in range(board[NUMBER_COUNT]):
        number = _number(board, at)
        record[number[PLACE]] = number[AT_ROW_0] + number[STEP] * row


def _number(board: Any, at: int) -> Any:
    return view(board[NUMBERS] + 8 * NUMBER_WORDS * at, "int")
