"""For long patterns: rough bounds from pools of four neighbouring levels, sharpened for the few that matter.

Two vectors are at least as far apart as their pools are. That says much where neighbours are alike, as in an
image, and little elsewhere. So a search keeps account of what pools save, and drops them if they do not pay.
"""

from typing import Any

from artsim.engines.compiled.runtime.measuring import HELPERS
from artsim.engines.compiled.runtime.mirrors import LEVELS, POOLS, levels_of, words_for
from artsim.engines.compiled.runtime.primitives import lane_total, lanes, levels_apart, spread
from artsim.engines.compiled.runtime.ranking import blocks_for

LEAST_SAVING = 12_000
"""For each row. Savings and costs are counted in words of a scan."""
PER_WORD, PER_CATEGORY = 8, 1200
"""What it costs to sharpen one bound."""
MOST_CREDIT, MOST_DEBT = 64, 16
"""In rows' savings."""


def form_for(scan: Any, count: int) -> int:
    """Pools that did not pay are tried again when the categories have doubled."""
    scanned = count >> 1 if scan.run.board[HELPERS] > 0 else count  # A helper takes half.
    saving = scanned * (words_for(len(scan.A), LEVELS) - words_for(len(scan.A), POOLS))
    if saving < LEAST_SAVING or count < scan.fewest_to_pool:
        return LEVELS
    if scan.credit < -MOST_DEBT * saving:
        scan.credit, scan.fewest_to_pool = 0, 2 * count
        return LEVELS
    scan.is_on_trial = scan.credit <= 0  # Then distances that were found ahead might well go to waste.
    scan.credit = min(scan.credit + saving, MOST_CREDIT * saving)
    return POOLS


def distance_to(scan: Any, j: int) -> int:
    """‖A − w‖₁ − |A| from all the levels of the pattern and those of one category."""
    words, w, found = words_for(len(scan.A), LEVELS), levels_of(scan.mirror, j), spread(0)
    scan.credit -= PER_WORD * words + PER_CATEGORY
    for block in range(blocks_for(words)):
        found += levels_apart(lanes(w, block), lanes(scan.plain, block))
    return int(lane_total(found) - scan.size)
