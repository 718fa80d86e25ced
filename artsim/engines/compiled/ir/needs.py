"""Which values and which memory a program's effects and decisions rest on."""

from collections.abc import Callable, Iterable

from artsim.engines.compiled.ir.blocks import (
    Allocate,
    Function,
    Let,
    Scan,
    Send,
    Statement,
    When,
    flattened,
    overlap,
)
from artsim.engines.compiled.ir.nodes import Node, regions_of, walk

EFFECTS = ("call", "atomic_set", "atomic_add", "atomic_lower", "run_kernel", "prefetch")
"""Operations that count even if their value is not used. A call may fault."""


class Needs:
    """A write counts if its region `matters` in itself, or if something that counts reads it.

    Attributes:
        nodes: The values that are needed.
        regions: Those that needed values read.
    """

    def __init__(
        self, functions: Iterable[Function], matters: Callable[[str], bool] = lambda _: True
    ) -> None:
        self.nodes: set[Node] = set()
        self.regions: set[str] = set()
        self._matters = matters
        self._sources: dict[Node, list[Node]] = {}
        self._wanted: list[Node] = []
        self._writes: list[Statement] = []
        for block in (block for function in functions for block in function.blocks()):
            self._note(flattened(block.statements))
            if block.exit.kind == "jump":
                self._pass(block.exit.args, block.exit.targets[0].params)
            else:
                self._wanted += block.exit.args
        while self._follow():
            pass

    def counts(self, statement: Statement) -> bool:
        if isinstance(statement, Let):
            return statement.value in self.nodes
        if isinstance(statement, Allocate):
            return statement.results[0] in self.nodes
        regions = statement.writes
        return (
            not regions
            or isinstance(statement, Scan)
            or any(map(self._matters, regions))
            or overlap(regions, self.regions)
        )

    def _note(self, statements: list[Statement]) -> None:
        for statement in statements:
            if isinstance(statement, When):
                self._note(statement.body)
            if isinstance(statement, Send):
                self._pass(statement.words, statement.route.words)
            elif isinstance(statement, Allocate):
                self._pass((statement.items,), statement.results)
            elif statement.writes:
                self._writes.append(statement)
            elif not isinstance(statement, Let) or statement.value.op in EFFECTS:
                self._wanted += statement.nodes

    def _pass(self, args: Iterable[Node], params: Iterable[Node]) -> None:
        for param, arg in zip(params, args, strict=True):
            self._sources.setdefault(param, []).append(arg)

    def _follow(self) -> bool:
        counting = dict.fromkeys(filter(self.counts, self._writes))
        self._writes = [statement for statement in self._writes if statement not in counting]
        wanted = [*self._wanted, *(n for statement in counting for n in statement.nodes)]
        found = [n for n in walk(*wanted, enter=lambda n: n not in self.nodes) if n not in self.nodes]
        self.nodes.update(found)
        self.regions.update(region for n in found for region in regions_of(n))
        self._wanted = [
            s for n in found for s in ([n.data] if n.op == "pinned" else self._sources.get(n, ()))
        ]
        return bool(found)
