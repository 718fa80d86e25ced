"""What the searches share: the order in which nodes get their turn, and the stages of a scan."""

from typing import Any

import numpy as np

from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.runtime.primitives import require
from artsim.foundation import NONE

IDLE, ASKED, DELIVERED, SCANNED = range(4)
"""The `stage` of a scan that waits until a winner is wanted. It is idle once what it reads has changed."""
LOWEST = float(np.finfo(float).min)
"""The least choice value that takes part."""
OUT_OF_DATE = Fault("its choice values are out of date", remedy="waiting")
Found = tuple[int, float]


def blocks_for(count: int) -> int:
    return count + LANES - 1 >> 5


def ranks_before(T: Any, j: Any, other_T: Any, other: Any) -> Any:
    return (other_T < T) | ((other_T == T) & (j < other))


def or_last(found: Found, choice: Any, count: int, J: int, T_J: float, least: float, marks: bool) -> Found:
    """If all are rejected, and that leaves `marks`, the last is tried so as to leave its own."""
    last, lowest = found
    if marks and last == NONE:
        for j in range(count):
            T = choice(j)
            if (least <= T) & (T >= LOWEST) & ranks_before(T_J, J, T, j) & ((last == NONE) | (lowest >= T)):
                last, lowest = j, T
    return last, lowest


def begin(scan: Any, count: int) -> bool:
    """Returns whether the categories have been scanned for this pattern already."""
    require((scan.stage >= DELIVERED) & (scan.count == count), OUT_OF_DATE)
    scan.prepare(count)
    return bool(scan.stage == SCANNED)
