"""Hands a network's formulas to the searches of `runtime`, as the `scan` and `sieve` that those take."""

from collections.abc import Callable
from typing import Any

from artsim.engines.compiled.across import BLOCK, COUNT, Mirror, per_category
from artsim.engines.compiled.analysis.skipping import CHOICE
from artsim.engines.compiled.guessing import ahead_record
from artsim.engines.compiled.ir.blocks import (
    Function,
    Invoke,
    Let,
    Scan,
    Write,
)
from artsim.engines.compiled.ir.nodes import (
    CANDIDATE,
    FALSE,
    LANES,
    REDUCTIONS,
    Node,
    at_version,
    both,
    const,
    field_node,
    make,
    node,
    regions_of,
    regions_read,
    rewritten,
    substituted,
    walk,
)
from artsim.engines.compiled.runtime.mirrors import NO_BOUND
from artsim.engines.compiled.runtime.primitives import ENGINE, buffer_at, in_lane, primitive, set_lanes
from artsim.engines.compiled.runtime.writing import fresh
from artsim.engines.compiled.scanning import (
    APART,
    STEP,
    Method,
    Sieve,
    invariants,
)
from artsim.engines.compiled.translate.attributes import Record
from artsim.engines.compiled.translate.flow import tick
from artsim.engines.compiled.translate.layout import Layout
from artsim.engines.compiled.translate.values import NOTHING, Scalar, scalar

COSTLY = 30
"""In operations. A sieve that takes more is applied only to blocks that could hold the winner."""


def mirror_record(mirror: Mirror) -> Record:
    @primitive
    def cache_terms(reader: Any, j: Any) -> Any:
        flow, version = reader.flow, tick()
        values = [fresh(n, version, {CANDIDATE: j.node}) for n in (both(*mirror.checks), *mirror.terms)]
        flow.require(values[0], NO_BOUND)
        for term, value in zip(mirror.terms, values[1:], strict=True):
            flow.emit(Write(field_node(mirror.field_of(term)), j.node, (), value, (ENGINE,)))
        return NOTHING

    wholes = ("state", "bits", "levels", "plain", "pools", "levels_state", "pools_state")
    buffers = {name: buffer_at(f"{mirror.name} {name}", "int") for name in wholes}
    buffers |= {name: buffer_at(f"{mirror.name} {name}", "word") for name in ("sizes", "lost")}
    weights, changes = (
        buffer_at(f"{mirror.name} weights", "float"),
        buffer_at(f"changes to {mirror.region}", "int"),
    )
    return Record(
        "",
        **buffers,
        weights=weights,
        changes=changes,
        kind=mirror.kind,
        has_pools=mirror.has_pools,
        table=mirror.table,
        cache_terms=cache_terms,
    )


class Hooks:
    """Hands a method's formulas to one function of the runtime, which writes to no state."""

    def __init__(self, layout: Layout, catching_up: Callable[[Mirror], Function], method: Method) -> None:
        self.layout, self.catching_up, self.method, self.version = layout, catching_up, method, tick()
        self._current: set[Mirror] = set()

    def _here(self, flow: Any, formula: Node, **given: Any) -> Node:
        names = {"j": CANDIDATE, "T": CHOICE, "block": BLOCK, "count": COUNT, "apart": APART, "step": STEP}

        def change(n: Node) -> Node:
            return at_version(n, flow.versions((ENGINE,)) if regions_of(n) == (ENGINE,) else self.version)

        if overlap := self.method.overlap:  # Rounding has shown that neither A nor w holds NaN.
            formula = substituted(formula, {overlap.args[1]: node("lesser", "float", *overlap.args[1].args)})
        value = rewritten(formula, change, {names[name]: scalar(v).node for name, v in given.items()})
        flow.block.statements += [
            Let(n) for n in walk(value, enter=lambda n: not n.free) if n.op == "total" and not n.free
        ]
        return flow.now(value)  # type: ignore[no-any-return]

    def _prepare(self, flow: Any, count: Any, *formulas: Node | None) -> None:
        for mirror in self.method.across.mirrors.values():
            is_read = any(
                n.op == "field" and n.data.startswith(mirror.name) for n in walk(*filter(None, formulas))
            )
            if (is_read or mirror.kind == "levels") and mirror not in self._current:
                self._current.add(mirror)
                flow.emit(Invoke(self.catching_up(mirror), (scalar(count).node,)))
        flow.versions.written[ENGINE] = tick()
        for term in (term for formula in formulas if formula for term in invariants(formula)):
            self._here(flow, term, count=count)

    def scan(self, name: str, scan: Scan) -> Record:
        method, type = self.method, "single" if self.method.overlap else "float"
        T, sums = (buffer_at(f"{name} {what}", type) for what in ("T", "sums"))

        def prepare(reader: Any, count: Any) -> Any:
            self._prepare(reader.flow, count, method.choices, method.sound, scan.formula)
            reader.flow.require(self._here(reader.flow, method.checks), NO_BOUND)
            return NOTHING

        def choice(reader: Any, j: Any) -> Scalar:
            if not method.choices:
                reader.flow.require(self._here(reader.flow, scan.sound, j=j), scan.fault)
            return Scalar(self._here(reader.flow, scan.formula, j=j))

        def for_block(reader: Any, **given: Any) -> list[Scalar]:
            formulas: Any = method.choices, *method.kept
            return [Scalar(self._here(reader.flow, n, **given)) for n in formulas]

        def choices(reader: Any, block: Any, **given: Any) -> Scalar:
            """Stores the sums that the sieves need."""
            values, *kept = for_block(reader, block=block, **given)
            for place, total in enumerate(kept):
                at = make("add", make("mul", block.node, const(len(kept))), const(place))
                set_lanes(reader, sums, Scalar(at), total)
            return values

        def bound(reader: Any, j: Any, **given: Any) -> Any:
            """As `choices`, but for one category."""
            block, lane = make("rshift", j.node, const(5)), Scalar(make("and", j.node, const(LANES - 1)))
            value, *kept = (in_lane(reader, n, lane) for n in for_block(reader, block=Scalar(block), **given))
            for total in kept:  # Bounds keep one at most.
                reader.flow.emit(Write(sums.buffer.base, j.node, (), total.node, (ENGINE,)))
            return value

        def sound(reader: Any, block: Any) -> Scalar:
            return Scalar(self._here(reader.flow, method.sound, block=block))

        def note(reader: Any, **given: Any) -> Any:
            """Given a `j`, the sums that depend on that category; or else the others."""
            for place, total in method.noted:
                if bool(per_category(total)) == bool(given):
                    for write in place.writes(self._here(reader.flow, total, **given)):
                        reader.flow.emit(write)
            return NOTHING

        hooks = {f.__name__: primitive(f) for f in (prepare, choice, choices, bound, sound, note)}
        hooks["grid"] = method.grid and self._grid(name)
        if method.grid:
            hooks["A"] = self.layout.arrays[scan.pattern.args[0].data]
        if method.overlap:
            (mirror,) = (
                m for m in method.across.mirrors.values() if m.region in regions_read(method.overlap)
            )
            pattern = self.layout.arrays[scan.pattern.args[0].data]
            hooks |= {
                "mirror": mirror_record(mirror),
                "A": pattern,
                "has_long_sums": bool(method.noted),
                "run": Record(board=buffer_at("board", "int")),
                "ahead": ahead_record(name, method.coding, pattern.shape[0], mirror.table.shape[0])
                if method.coding
                else None,
                "sifted": buffer_at(f"{name} sifted", type),
                "levels": buffer_at(f"{name} levels", "int"),
                "plain": buffer_at(f"{name} plain", "int"),
            }
        return Record(
            f"{name} ",
            **hooks,
            T=T,
            has_lanes=bool(method.choices),
            fault=scan.fault,
        )

    def _grid(self, name: str) -> Record:
        grid, floats = self.method.grid, ("offers", "ceilings", "corners", "reaches", "weights")
        return Record(
            f"{name} grid ",
            **{what: buffer_at(f"{name} grid {what}", "float") for what in floats},
            **{what: buffer_at(f"{name} grid {what}", "int") for what in ("state", "members", "latest")},
            changes=buffer_at(f"changes to {grid.table}", "int"),
            table=self.layout.arrays[grid.table],
            features=grid.features,
            line=primitive(
                lambda reader, j: tuple(Scalar(self._here(reader.flow, n, j=j)) for n in grid.line)
            ),
            choices=primitive(lambda reader, cell: Scalar(self._here(reader.flow, grid.choices, block=cell))),
        )

    def sieve(self, sieve: Sieve | None, is_padded: bool, may_mark: bool) -> Record:
        rejected, doomed, holds = (
            (sieve.rejected, sieve.doomed, sieve.holds) if sieve else (FALSE, None, FALSE)
        )

        def prepare(reader: Any) -> Scalar:
            return Scalar(self._here(reader.flow, holds))

        def ready(reader: Any, count: Any) -> Any:
            self._prepare(reader.flow, count, doomed, rejected)
            return NOTHING

        def rejects(reader: Any, j: Any, T: Any) -> Scalar:
            return Scalar(self._here(reader.flow, rejected, j=j, T=T))

        def dooms(reader: Any, block: Any, count: Any) -> Scalar:
            return Scalar(self._here(reader.flow, doomed, block=block, count=count))  # type: ignore[arg-type]

        in_cells = self.method.grid and self.method.grid.doomed.get(rejected)

        def dooms_in(reader: Any, cell: Any) -> Scalar:
            return Scalar(self._here(reader.flow, in_cells, block=cell))

        steps = [n for n in walk(doomed) if n.wide] if doomed else []
        costly = len(steps) > COSTLY or any(n.op in (*REDUCTIONS, "c") for n in steps)
        hooks: dict[str, Any] = {
            "holds": prepare,
            "prepare": ready,
            "rejects": rejects,
            "doomed": dooms,
            "doomed_in": dooms_in,
        }
        return Record(
            **{name: primitive(f) for name, f in hooks.items()},
            exists=bool(sieve),
            has_lanes=bool(doomed),
            has_cells=bool(in_cells),
            is_costly=costly,
            is_padded=is_padded,
            may_mark=may_mark,
        )
