"""Works out how a rule's choice, and what rejects a candidate, can be had for many categories at once."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from artsim.engines.compiled.across import (
    BLOCK,
    WIDTH,
    Across,
    NoLanes,
    engine_lanes,
    own_table,
    per_category,
    row_read,
)
from artsim.engines.compiled.analysis.affine import NOUGHT, SLACK, NotAffine, line_above, threshold
from artsim.engines.compiled.ir.blocks import Write
from artsim.engines.compiled.ir.nodes import (
    FALSE,
    REDUCTIONS,
    TRUE,
    I,
    Node,
    both,
    cast,
    const,
    depending_on,
    make,
    node,
    reduction,
    regions_of,
    rewritten,
    substituted,
    walk,
)
from artsim.engines.compiled.notes import Note
from artsim.engines.compiled.runtime.bounds import LOWEST_BOUND
from artsim.engines.compiled.runtime.mirrors import TOP, TOP_FOR_WEIGHTS
from artsim.engines.compiled.translate.layout import Layout

APART, STEP = node("apart", "single", wide=True), node("step", "single", wide=True)
"""‖A − w‖₁ − |A| in levels, for each category of a block; and what one such level adds to |A ∧ w|."""
LEAST_WIDTH = 9
"""With fewer weights an exact sum costs less than a bound."""
LEAST_WIDTH_TO_POOL = 256
"""With fewer, sharpening the rough bounds costs as much as they save."""
SPECK = 1e-15
"""No bound on |A ∧ w| and no slope is less, so that their product does not underflow."""


@dataclass
class Sieve:
    """What rejects a candidate."""

    rejected: Node
    doomed: Node | None = None
    """For a block: true only where `rejected` is, provided that `holds`."""
    holds: Node = TRUE


@dataclass
class Method:
    """How one competition is computed."""

    across: Across
    choices: Node | None = None
    """For a block: the choice values, or upper bounds on them."""
    sound: Node = TRUE
    kept: list[Node] = field(default_factory=list)
    """The sums of a block that are stored as it is scanned, for the sieves."""
    sieves: dict[Node, Sieve] = field(default_factory=dict)
    overlap: Node | None = None
    """|A ∧ w|, if choices are bounded by way of it."""
    checks: Node = TRUE
    """What must hold for this input, or else the bounds do not."""
    noted: list[tuple[Note, Node]] = field(default_factory=list)
    """The sums that are kept for the handlers, and where."""
    grid: Any = None
    coding: list[Write] = field(default_factory=list)
    """What makes the pattern from a row, if the distances of later rows are to be found ahead."""


def _sums(layout: Layout, formula: Node) -> list[Node]:
    """The outermost reductions that take both a category and something else."""
    varying = per_category(formula)
    found = walk(formula, enter=lambda n: n in varying and n.op not in REDUCTIONS)
    return [
        n
        for n in found
        if n in varying and n.op in REDUCTIONS and n.type == "float" and not own_table(layout, n)
    ]


def _kept(name: str, place: int, count: int, type: str = "float") -> Node:
    block = make("add", make("mul", BLOCK, const(count)), const(place))
    return engine_lanes(f"{name} sums", make("mul", block, WIDTH), type)


def _with_pattern(layout: Layout, rejected: Node, pattern: Node, sums: list[Node]) -> tuple[Node, Node]:
    """Another layer may hold a copy of the pattern, in which case sums over the two are the same.

    Returns the formula in terms of the pattern itself, and the check that the copies are true.
    """
    shape, checks = layout.arrays[pattern.args[0].data].shape, []
    bases = [n.args[0] for total in _sums(layout, rejected) for n in walk(total) if n.op == "load"]
    for base in dict.fromkeys(bases):
        copy = layout.arrays.get(base.data)
        if base is pattern.args[0] or not copy or (copy.shape, copy.type) != (shape, pattern.type):
            continue

        def change(n: Node, base: Node = base) -> Node:
            is_copy = n.op == "load" and n.args[0] is base
            return (
                node("load", n.type, pattern.args[0], n.args[1], data=(pattern.data[0], 0)) if is_copy else n
            )

        changes = {total: rewritten(total, change) for total in _sums(layout, rejected)}
        if changes := {old: new for old, new in changes.items() if new in sums and new is not old}:
            rejected = substituted(rejected, changes)
            ends = node("load", copy.type, base, I, data=((base.data,), 0))
            checks.append(reduction("all", shape[0], make("same", ends, change(ends))))
    return rejected, both(*checks)


def exact_method(
    layout: Layout, name: str, choice: Node | None, sound: Node, rejections: list[Node], pattern: Node | None
) -> Method:
    """Given the `pattern`, the scan is still at hand when the sieves are, so they can share its sums."""
    method = Method(Across(layout, name, levels=False))
    with suppress(NoLanes):
        if choice:
            method.choices, method.sound = (method.across.for_block(n, {}) for n in (choice, sound))
    if not method.choices:
        method.across.mirrors.clear()
    sums = _sums(layout, choice) if choice and method.choices and pattern else []
    forms = {r: _with_pattern(layout, r, pattern, sums) if pattern else (r, TRUE) for r in rejections}
    shared = [total for total in sums if any(total in walk(form) for form, _ in forms.values())]
    method.kept = [method.across.for_block(total, {}) for total in shared]
    given = {total: _kept(name, place, len(shared)) for place, total in enumerate(shared)}
    for rejected, (form, holds) in forms.items():
        method.sieves[rejected] = Sieve(rejected)
        with suppress(NoLanes):
            Across(layout, name, levels=False).for_block(
                form, given
            )  # A failure must leave no mirror behind.
            method.sieves[rejected] = Sieve(rejected, method.across.for_block(form, given), holds)
    return method


def without_nan(layout: Layout, method: Method) -> None:
    """The processor's minimum keeps NaN only in its second operand, which will do if the first has none."""
    patterns = []

    def change(n: Node) -> Node:
        if not (n.op == "minimum" and n.wide and n.type == "float" and (first := n.args[0]).op == "load"):
            return n
        array = layout.arrays.get(first.args[0].data)
        if not array or array.ndim != 1:
            return n
        patterns.append((array.shape[0], node("load", "float", first.args[0], I, data=first.data)))
        return node("lesser", "float", *n.args)

    method.choices = method.choices and rewritten(method.choices, change)
    method.kept = [rewritten(total, change) for total in method.kept]
    if grid := method.grid:
        doomed = {rejected: rewritten(lanes, change) for rejected, lanes in grid.doomed.items()}
        method.grid = grid._replace(choices=rewritten(grid.choices, change), doomed=doomed)
    method.checks = both(*(reduction("all", n, make("eq", a, a)) for n, a in dict.fromkeys(patterns)))


def overlap_in(layout: Layout, choice: Node, pattern: Node) -> tuple[Node, str] | None:
    """|A ∧ w| and the table, if that is the one way in which the choice takes A and w together."""
    sums = _sums(layout, choice)
    if len(sums) != 1 or sums[0].op not in ("total", "pairwise") or sums[0].args[1].op != "minimum":
        return None
    (length, element), A = sums[0].args, node("load", "float", *pattern.args, data=(pattern.data[0], 0))
    reads = [row_read(layout, end) for end in element.args if end is not A]
    if len(reads) != 1 or not reads[0] or reads[0][1] is not I:
        return None
    widths = layout.arrays[reads[0][0]].shape[1], layout.arrays[pattern.args[0].data].shape[0]
    return (sums[0], reads[0][0]) if widths == (length, length) else None


def _overlap_bound(layout: Layout, overlap: Node) -> Node:
    """All of |w|, but for what the levels of w are known to stand above those of A."""
    length, ends = overlap.args[0], overlap.args[1].args
    w = next(end for end in ends if row_read(layout, end))
    size, levels = (
        reduction("pairwise", length, x, overlap.data[0])  # A bound can take the quicker order.
        for x in (w, make("floor", make("mul", w, const(TOP_FOR_WEIGHTS))))
    )
    raised = make("add", make("mul", size, const(1 + SLACK.data)), const(SPECK))
    start = make("sub", raised, make("mul", levels, const(0.5 / TOP)))
    return make("fma", APART, STEP, cast(start, "single"))


def bounded_method(
    layout: Layout, name: str, choice: Node, rejections: list[Node], pattern: Node
) -> Method | None:
    """None unless the choice is a rising straight line in |A ∧ w|."""
    if not (found := overlap_in(layout, choice, pattern)):
        return None
    overlap, region = found
    if layout.decided(make("lt", overlap.args[0], const(LEAST_WIDTH))) is not FALSE:
        return None
    method = Method(Across(layout, name, levels=True), overlap=overlap)
    mirror, bound = method.across.mirror(region), _overlap_bound(layout, overlap)
    mirror.has_pools = layout.decided(make("lt", overlap.args[0], const(LEAST_WIDTH_TO_POOL))) is FALSE

    def in_lanes(formula: Node, conditions: list[Node]) -> tuple[Node, Node]:
        """The formula for a block, and those of the conditions that are about the input."""
        of_rows = [check for check in conditions if per_category(check)]
        if FALSE in conditions or any(own_table(layout, check) != region for check in of_rows):
            raise NoLanes
        lanes = method.across.for_block(formula, {})
        mirror.checks += [check for check in of_rows if check not in mirror.checks]
        return lanes, both(*(check for check in conditions if check not in of_rows))

    try:
        line = line_above(choice, overlap)
        slope = cast(make("maximum", line.slope, const(SPECK)), "single")
        offset = cast(make("maximum", line.offset, const(LOWEST_BOUND)), "single")
        above = make("mul", bound, slope) if line.offset is NOUGHT else make("fma", bound, slope, offset)
        method.choices, method.checks = in_lanes(above, line.conditions)
    except (NoLanes, NotAffine):
        return None
    for rejected in rejections:
        method.sieves[rejected] = Sieve(rejected)
        form, holds = _with_pattern(layout, rejected, pattern, [overlap])
        with suppress(NoLanes, NotAffine):
            least, conditions = threshold(form, overlap)
            doomed, checks = in_lanes(
                make("lt", _kept(name, 0, 1, "single"), cast(least, "single")), conditions
            )
            # If a node with no overlap at all would pass, as at ρ = 0, there is nothing to sift.
            worst = substituted(form, {overlap: NOUGHT})
            method.sieves[rejected] = Sieve(
                rejected, doomed, both(holds, checks, TRUE if per_category(worst) else worst)
            )
            method.kept = [method.across.for_block(bound, {})]
    return method


def invariants(formula: Node) -> list[Node]:
    """The largest terms that are the same for every category, and are worth working out once."""
    varying = depending_on(formula, lambda n: n.wide or n.op in ("candidate", "choice", "block", "vector"))
    terms = walk(formula, enter=lambda n: n in varying or bool(n.free))
    return [n for n in terms if n not in varying and not n.free and (n.args or regions_of(n))]
