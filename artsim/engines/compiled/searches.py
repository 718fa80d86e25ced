"""Replaces each `Scan` and `Choose` by calls of the quickest search that is proved to give the same."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from artsim.engines.compiled.across import Mirror, per_category
from artsim.engines.compiled.analysis.skipping import Skip, skip_at
from artsim.engines.compiled.analysis.symbolic import OverBudget, Site
from artsim.engines.compiled.buffers import Scratch
from artsim.engines.compiled.cells import grid_for
from artsim.engines.compiled.guessing import coding
from artsim.engines.compiled.handlers import PATTERN, Handlers
from artsim.engines.compiled.hooks import Hooks, mirror_record
from artsim.engines.compiled.ir.blocks import (
    Allocate,
    Choose,
    Function,
    Guard,
    Invoke,
    Put,
    Scan,
    Statement,
    Write,
    overlap,
)
from artsim.engines.compiled.ir.nodes import (
    TRUE,
    ZERO,
    I,
    Node,
    at,
    both,
    const,
    either,
    make,
    negation,
    node,
    regions_of,
    regions_read,
    walk,
)
from artsim.engines.compiled.notes import Note, notes_of
from artsim.engines.compiled.runtime import bounds, mirrors, search
from artsim.engines.compiled.runtime.ahead import FEWEST_WORDS
from artsim.engines.compiled.runtime.ranking import ASKED, DELIVERED, IDLE, OUT_OF_DATE
from artsim.engines.compiled.runtime.writing import compiled, fresh
from artsim.engines.compiled.scanning import (
    Method,
    bounded_method,
    exact_method,
    without_nan,
)


@dataclass
class Competition:
    """The `Choose` statements that rank one array, and the scan that is their only source, if one is."""

    name: str
    skips: dict[Choose, Skip | None] = field(default_factory=dict)
    scan: Scan | None = None
    method: Any = None


class Searches:
    """`cautions` names the shortcuts whose checks have failed in an earlier run.

    Attributes:
        replacements: What takes the place of some statements.
        watched: For some regions, the statements that must follow any write to them.
        shortcuts: The names of those that were proved safe.
        notes: By their length, where the vectors that have been added up are kept.
    """

    def __init__(self, handlers: Handlers, cautions: frozenset[str], queue_is: Callable[..., Node]) -> None:
        self.handlers, self.unit, self.layout = handlers, handlers.unit, handlers.unit.layout
        self.cautions, self._queue_is = cautions, queue_is
        self.replacements: dict[Statement, list[Statement]] = {}
        self.watched: list[tuple[tuple[str, ...], Statement]] = []
        self.mirrors: dict[str, Mirror] = {}
        self.scratch: list[Scratch] = []
        self.shortcuts: set[str] = set()
        self.notes: dict[Node, dict[str, Note]] = {}
        self._catching_up: dict[Mirror, Function] = {}
        self._statements: list[Any] = [s for function in handlers.functions for s in function.statements()]
        for competition in self._competitions():
            self._lower(competition)
        for scan in (s for s in self._statements if isinstance(s, Scan) and s not in self.replacements):
            self._lower_at_once(scan)

    def _competitions(self) -> list[Competition]:
        found: dict[Node, Competition] = {}
        given_up: set[str] = set()
        for function in self.handlers.functions:
            for block in function.blocks():
                for place, choose in enumerate(block.statements):
                    if isinstance(choose, Choose):
                        competition = found.setdefault(
                            choose.values.args[0], Competition(f"search {len(found)}")
                        )
                        read_later = self.handlers.read_after_phase(function)
                        competition.skips[choose] = None
                        try:
                            if competition.name not in given_up:
                                competition.skips[choose] = skip_at(Site(function, block, place), read_later)
                        except OverBudget:  # Its other places would take as long.
                            given_up.add(competition.name)
        return list(found.values())

    def _lower(self, competition: Competition) -> None:
        layout, name = self.layout, competition.name
        rejections = list(dict.fromkeys(skip.rejected for skip in competition.skips.values() if skip))
        self.shortcuts |= {"skipping"} if rejections else set()
        source = self._only_source(competition) if "waiting" not in self.cautions else None
        method = source and exact_method(layout, name, source[0].formula, TRUE, rejections, source[0].pattern)
        if source and method and method.choices:
            scan, copy, others = source
            bounded = "bounds" not in self.cautions and bounded_method(
                layout, name, scan.formula, rejections, scan.pattern
            )
            if bounded and _lanes_in(bounded) >= _lanes_in(method):
                method = bounded
                self.shortcuts.add("bounds")
                (width,) = self.layout.arrays[scan.pattern.args[0].data].shape
                if self.layout.decided(make("lt", const(8 * (FEWEST_WORDS - 1)), width)) is TRUE:
                    method.coding = coding(self._statements, scan.pattern.args[0].data)
                self.shortcuts |= {"blocks"} if method.coding else set()
                self.shortcuts |= {"pools" for m in method.across.mirrors.values() if m.has_pools}
                self._note_sums(name, method, rejections)
            elif grid := grid_for(layout, name, scan.formula, rejections, scan.pattern):
                method.grid = grid
                self.shortcuts.add("index")
            competition.scan, competition.method = scan, method
            self._make_wait(competition, scan, copy, others)
        else:
            competition.method = exact_method(layout, name, None, TRUE, rejections, None)
        self._adopt(competition.method)
        functions: dict[Node | None, Function] = {}
        for choose, skip in competition.skips.items():
            key = skip.rejected if skip else next(iter(rejections), None)
            if key not in functions:
                functions[key] = self._search(competition, key)
            self.replacements[choose] = self._call(competition, choose, skip, functions[key])

    def _note_sums(self, name: str, method: Any, rejections: list[Node]) -> None:
        """The handlers that judge the winner will add up again what a rejection does."""
        length = method.overlap.args[0]
        sums = [n for n in walk(*rejections) if n.op == "total" and not n.free and n.args[0] is length]
        if any(is_long for _, is_long in (n.data for n in sums)):  # Only long sums are looked up.
            notes = self.notes.setdefault(length, notes_of(name))
            method.noted = [(notes["input"], n) for n in sums if not per_category(n)][:1]
            method.noted += [(notes["overlap"], method.overlap)] if method.overlap.op == "total" else []
            self.shortcuts.add("sums")

    def _only_source(self, competition: Competition) -> tuple[Scan, Write, list[Write]] | None:
        """The scan, its copy into the array, and the other writes, if nothing else reads either."""
        base = next(iter(competition.skips)).values.args[0]
        state = self.layout.states.get(base.data) if base.op == "field" else None
        if not state or state.lasting or base.data in self.handlers.outputs:
            return None
        writes: list[Any] = [s for s in self._statements if base.data in s.writes]
        copies = [w for w in writes if w.shape]
        if (
            len(copies) != 1
            or any(w.base is not base for w in writes)
            or any(c.values.args[1] is not I for c in competition.skips)
        ):
            return None
        (copy,) = copies
        scan = next(
            (s for s in self._statements if isinstance(s, Scan) and copy.value.args == (s.base, I)), None
        )
        if (
            not (scan and copy.whole and copy.value.op == "load")
            or per_category(scan.sound)
            or PATTERN in regions_read(scan.formula, scan.sound)
            or scan.pattern.args[0].data not in self.layout.arrays
        ):
            return None
        exits = [arg for f in self.handlers.functions for block in f.blocks() for arg in block.exit.args]
        others = (
            s.cursor if s in competition.skips else (s.index, s.value) if s in writes else s.nodes
            for s in self._statements
            if s not in (scan, copy)
        )
        used = list(walk(*exits, *(n for nodes in others for n in nodes), scan.formula))
        if scan.base in used or any(base.data in regions_of(n) for n in used):
            return None
        return scan, copy, [write for write in writes if write is not copy]

    def _make_wait(self, competition: Competition, scan: Scan, copy: Write, others: list[Write]) -> None:
        stage, count = (f"{competition.name} {name}" for name in ("stage", "count"))
        for room in (s for s in self._statements if isinstance(s, Allocate) and scan.base in s.results):
            self.replacements[room] = []
        self.replacements[scan] = [
            Guard(fresh(scan.sound), scan.fault),
            Put(stage, const(ASKED)),
            Put(count, scan.count),
        ]
        is_asked = make("eq", fresh(node("get", "int", data=((stage,), 0))), const(ASKED))
        self.replacements[copy] = [Guard(is_asked, OUT_OF_DATE), Put(stage, const(DELIVERED))]
        for write in others:  # Only the committed nodes' values are ever read.
            beyond = negation(make("lt", write.index, fresh(node("get", "int", data=((count,), 0)))))
            self.replacements[write] = [Guard(beyond, OUT_OF_DATE)]
        self.watched.append((tuple(regions_read(scan.formula, scan.pattern)), Put(stage, const(IDLE))))
        self.handlers.regions.discard(copy.regions[0])
        method = competition.method
        self.scratch.append(
            Scratch(competition.name, scan.table, len(method.kept), bool(method.coding), bool(method.grid))
        )

    def _call(
        self, competition: Competition, choose: Choose, skip: Skip | None, function: Function
    ) -> list[Statement]:
        cases = [(self._queue_is(case.queue), case) for case in (skip.cases if skip else ())]
        skips = fresh(either(*(both(waiting, case.applies) for waiting, case in cases)))
        covered = fresh(both(*(case.covered for _, case in cases)))
        base, index = choose.values.args
        where = () if competition.scan else (make("add", base, make("mul", at(index, {I: ZERO}), const(8))),)
        return [Invoke(function, (*where, *choose.cursor, skips, covered), choose.results)]

    def _search(self, competition: Competition, rejected: Node | None) -> Function:
        method, cursor = competition.method, ("int", "int", "float", "float", "bool", "bool")
        hooks = Hooks(self.layout, self.catching_up, method)
        cases = [case for skip in competition.skips.values() if skip for case in skip.cases]
        sieve = hooks.sieve(
            method.sieves.get(rejected), bool(competition.scan), any(c.covered is not TRUE for c in cases)
        )
        if competition.scan:
            return compiled(
                self.unit,
                bounds.bound_and_search if method.overlap else search.scan_and_search,
                (hooks.scan(competition.name, competition.scan), sieve),
                cursor,
            )
        return compiled(self.unit, search.search, (sieve,), ("int", *cursor))

    def _lower_at_once(self, scan: Scan) -> None:
        method = exact_method(
            self.layout, f"scan {len(self.replacements)}", scan.formula, scan.sound, [], None
        )
        self._adopt(method)
        function = compiled(
            self.unit,
            search.fill,
            (Hooks(self.layout, self.catching_up, method).scan("", scan),),
            ("int",) * 3,
        )
        self.replacements[scan] = [Invoke(function, (scan.base, scan.count, scan.capacity))]

    def _adopt(self, method: Method) -> None:
        if not method.overlap and "bounds" not in self.cautions:
            without_nan(self.layout, method)
        self.shortcuts |= {"lanes"} if method.choices else set()
        self.mirrors |= {mirror.name: mirror for mirror in method.across.mirrors.values()}

    def catching_up(self, mirror: Mirror) -> Function:
        if mirror not in self._catching_up:
            self._catching_up[mirror] = compiled(
                self.unit, mirrors.catch_up, (mirror_record(mirror),), ("int",)
            )
        return self._catching_up[mirror]

    def after_write(self, regions: tuple[str, ...]) -> list[Statement]:
        return [statement for read, statement in self.watched if overlap(read, regions)]


def _lanes_in(method: Method) -> int:
    return sum(sieve.doomed is not None for sieve in method.sieves.values())
