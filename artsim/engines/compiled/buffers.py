"""How much memory the searches need, in bytes, by the fields that hold its addresses."""

from math import isqrt
from typing import NamedTuple

from artsim.engines.compiled.across import Mirror
from artsim.engines.compiled.ir.nodes import LANES
from artsim.engines.compiled.notes import KINDS
from artsim.engines.compiled.runtime.ahead import STATE_WORDS
from artsim.engines.compiled.runtime.grid import CELLS


class Scratch(NamedTuple):
    """What one search keeps for itself."""

    name: str
    table: str
    sums: int
    looks_ahead: bool
    has_grid: bool

    def sizes(self, rows: int, width: int) -> dict[str, int]:
        rows, levels = rounded_up(rows, LANES), rounded_up(width, 8)
        sizes = {"T": 8 * rows, "sifted": 4 * rows, "sums": 8 * rows * self.sums, "levels": levels}
        sizes["plain"] = rounded_up(width, 8 * LANES)
        for kind in KINDS:
            sizes |= {f"{kind} vector": 8 * levels, f"{kind} total": 8}
        if self.looks_ahead:
            twice = {
                "patterns": LANES * levels,
                "state": 8 * STATE_WORDS,
                "table": 4 * LANES * (rows + LANES),
            }
            sizes |= {f"ahead {name}": 2 * size for name, size in twice.items()}
            sizes |= {"ahead A": 8 * width, "ahead plain": sizes["plain"], "ahead column": 4 * LANES}
        if self.has_grid:
            column = 8 * rounded_up(CELLS * (isqrt(rows) + 1), LANES)
            grid = {
                "state": 16,
                "latest": 8 * rows,
                "offers": 8 * LANES,
                "ceilings": column,
                "corners": column * width,
            }
            grid |= {"members": column * LANES, "reaches": column * LANES, "weights": column * LANES * width}
            sizes |= {f"grid {name}": size for name, size in grid.items()}
        return {f"{self.name} {name}": size for name, size in sizes.items()}


def mirror_sizes(mirror: Mirror, rows: int, width: int) -> dict[str, int]:
    per_row = {f"term {place}": 8 for place in range(len(mirror.terms))} | (
        {"levels": rounded_up(width, 8), "bits": rounded_up(width, 64) // 8}
        if mirror.kind == "levels"
        else {"weights": 8 * width}
    )
    states = {"state": 24}
    if mirror.has_pools:
        per_row |= {"plain": rounded_up(width, 8 * LANES), "pools": rounded_up(width, 32) // 4}
        per_row |= {"sizes": 4, "lost": 4}  # The sum of its levels, and the part that pooling rounds away.
        states |= {"levels_state": 16, "pools_state": 16}
    return states | {name: rounded_up(rows, LANES) * size for name, size in per_row.items()}


def rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit
