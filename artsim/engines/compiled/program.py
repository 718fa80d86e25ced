"""Puts a network's handlers, its searches and the loop over rows together as one program."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from artsim.engines.compiled.across import Mirror
from artsim.engines.compiled.analysis.lifetimes import Row
from artsim.engines.compiled.analysis.replay import Influence
from artsim.engines.compiled.analysis.schedule import Schedule
from artsim.engines.compiled.buffers import Scratch
from artsim.engines.compiled.dispatch import dispatcher
from artsim.engines.compiled.handlers import Handlers, Job
from artsim.engines.compiled.ir.blocks import (
    Choose,
    Function,
    Invoke,
    Send,
    Statement,
    When,
    Write,
)
from artsim.engines.compiled.ir.nodes import (
    ONE,
    ZERO,
    I,
    J,
    Node,
    at,
    both,
    cast,
    const,
    field_node,
    make,
    negation,
    node,
    reduction,
)
from artsim.engines.compiled.runtime import driver
from artsim.engines.compiled.runtime.primitives import buffer_at, primitive
from artsim.engines.compiled.runtime.writing import compiled
from artsim.engines.compiled.searches import Searches
from artsim.engines.compiled.translate import arrays
from artsim.engines.compiled.translate.assumptions import Assumptions
from artsim.engines.compiled.translate.attributes import Record, state
from artsim.engines.compiled.translate.flow import Unit, tick
from artsim.engines.compiled.translate.layout import Getter, Layout
from artsim.engines.compiled.translate.values import NOTHING, Scalar, Tensor, type_of
from artsim.foundation import State
from artsim.network import Plan

ITEM_SIZES = {"bool": 1, "int": 8, "float": 8}


@dataclass(frozen=True)
class Program:
    """All that it takes to run a network's code on any network that is wired alike and fits the `facts`."""

    job: Job
    numbers: dict[str, Getter]
    plain_arrays: dict[str, Getter]
    states: dict[str, State]
    activities: list[str]
    """The vectors that it works out."""
    written: list[str]
    """The lasting states that it may change."""
    steps: dict[str, int]
    """Those that are single numbers, and what a row that teaches nothing adds to each: 1 to a clock, or 0."""
    facts: dict[Node, Node]
    mirrors: list[Mirror]
    scans: list[Scratch]
    message_size: int
    replayed: frozenset[str]
    """The outputs that a row may copy from an earlier one with the same winner."""
    shortcuts: frozenset[str]
    exact: bool
    holds_users_code: bool


def write_program(
    plan: Plan, job: Job, cautions: frozenset[str], assumptions: Assumptions
) -> tuple[Program, Function]:
    writer = _Writer(Unit(Layout(plan, assumptions), job.learning), job, cautions)
    entry, layout, searches = writer.entry(), writer.layout, writer.searches
    taken = {"replay": writer.replayed, "schedule": writer.dispatch.is_scheduled}
    program = Program(
        job,
        layout.numbers,
        layout.plain_arrays,
        layout.states,
        [region for region in writer.activities if layout.states[region].shape],
        writer.written,
        writer.steps,
        layout.facts,
        list(searches.mirrors.values()),
        searches.scratch,
        writer.dispatch.message_size,
        writer.replayed,
        frozenset(searches.shortcuts | {name for name, is_taken in taken.items() if is_taken}),
        writer.exact,
        writer.unit.holds_users_code,
    )
    return program, entry


class _Writer:
    def __init__(self, unit: Unit, job: Job, cautions: frozenset[str]) -> None:
        self.unit, self.job, self.layout = unit, job, unit.layout
        handlers = self.handlers = Handlers(unit, job)
        self.exact, states = unit.exact, self.layout.states
        schedule = Schedule(handlers.phases, handlers.functions)
        fleeting = {region for region in handlers.regions if not states[region].lasting}
        row = Row(schedule, self.layout, fleeting, handlers.outputs)
        handlers.regions -= row.share_copies()
        self.dispatch = dispatcher(handlers, schedule)
        self.replayed = frozenset() if job.learning else self._replayed()
        changed = {
            region for function in handlers.functions for s in function.statements() for region in s.writes
        }
        self.written = [region for region, state in states.items() if state.lasting and region in changed]
        clocks = {self.layout.region(nodes, "clock"): nodes for nodes in self.layout.plan.nodes}
        self.clocks = {region: nodes for region, nodes in clocks.items() if region in self.written}
        self.steps = {region: int(region in clocks) for region in self.written if not states[region].shape}
        self.searches = Searches(handlers, cautions, self.dispatch.queue_is)
        self.activities = [
            region for region, state in states.items() if region in handlers.regions and not state.lasting
        ]
        self._helpers: dict[Any, Function] = {}
        self.record = Record(**self._fixed())
        for block in (block for function in handlers.functions for block in function.blocks()):
            block.statements = [new for statement in block.statements for new in self._lowered(statement)]
        self._unset = row.lighten()
        for statement in (
            statement for function in handlers.functions for statement in function.statements()
        ):
            self._note_padding(statement)

    def entry(self) -> Function:
        return replace(compiled(self.unit, driver.run, (self.record,)), notes=self.searches.notes)

    def _replayed(self) -> frozenset[str]:
        influence = Influence(self.handlers.functions, [f"feed {feed}" for feed in self.job.feeds])
        outputs = {name: self.layout.region(*self.layout.plan.outputs[name]) for name in self.job.outputs}
        free = (name for name, region in outputs.items() if region not in influence.regions)
        return frozenset(free if influence.allows_replay() else ())

    def _fixed(self) -> dict[str, Any]:
        plan = self.layout.plan
        constants = (
            "lull",
            "queue",
            "patience",
            "arena_start",
            "journal_size",
            "keeps_journal",
            "rows_before",
            "most_nodes",
        )
        return {
            **{name: Scalar(field_node(name)) for name in constants},
            "journal": buffer_at("journal", "int"),
            "journal_address": Scalar(field_node("journal")),
            "first_rows": buffer_at("first_rows", "int"),
            "limit": buffer_at("limit", "int"),
            "ticking": tuple(self.clocks.values()),
            "has_only_ticked": primitive(partial(self._has_only_ticked)),
            "replays": bool(self.replayed),
            "learning": self.job.learning,
            "growing": tuple(plan.nodes) * self.job.learning,
            "phases": len(self.handlers.phases),
            "message_size": self.dispatch.message_size,
            "outputs": tuple(self._output(name, *plan.outputs[name]) for name in self.job.outputs),
            "begin_row": primitive(partial(self._begin_row)),
            "is_scheduled": self.dispatch.is_scheduled,
            **self.dispatch.hooks(),
        }

    def _output(self, name: str, part: Any, activity: str) -> Record:
        declared = part.states[activity]

        @primitive
        def value(reader: Any, width: Scalar) -> Any:
            held = state(reader.flow, part, activity)
            return Tensor(held.buffer, (width.node,)) if declared.shape else held

        type = str(type_of(declared.rest))
        width = Scalar(field_node(f"width of {name}") if declared.shape else ONE)
        address = Scalar(field_node(f"output {name}"))
        if declared.shape:
            self.layout.array(part, activity, "write")
        return Record(
            value=value,
            address=address,
            width=width,
            type=type,
            item_size=ITEM_SIZES[type],
            is_vector=bool(declared.shape),
        )

    def _begin_row(self, reader: Any) -> Any:
        """Activities go to rest. Lasting numbers are noted, or in prediction put back as they were."""
        flow, states = reader.flow, self.layout.states
        for region in (region for region in self.activities if region in self._unset):
            if states[region].shape:
                arrays.store(flow, self.layout.arrays[region], const(states[region].rest))
                self._note_padding(flow.block.statements[-1])
            else:
                flow.put(region, const(states[region].rest))
        for region in self.steps:
            source, target = (region, f"earlier {region}")[:: 1 if self.job.learning else -1]
            flow.put(target, flow.get(source, str(type_of(states[region].rest))))
        for _, statement in self.searches.watched:
            flow.emit(statement)
        return NOTHING

    def _has_only_ticked(self, reader: Any) -> Scalar:
        tests = []
        for region, step in self.steps.items():
            type = str(type_of(self.layout.states[region].rest))
            now, earlier = (reader.flow.get(field, type) for field in (region, f"earlier {region}"))
            tests.append(make("same", now, make("add", earlier, ONE) if step else earlier))
        return Scalar(both(*tests))

    # Statements that the machine does not know.

    def _helper(self, function: Any, known: tuple[Any, ...], *args: Node) -> Invoke:
        if (function, known) not in self._helpers:
            self._helpers[function, known] = compiled(
                self.unit, function, known, tuple(arg.type for arg in args)
            )
        return Invoke(self._helpers[function, known], args)

    def _lowered(self, statement: Statement) -> list[Statement]:
        if statement in self.searches.replacements:
            notes = isinstance(statement, Choose) and self.replayed
            noting = [self._helper(driver.note_winner, (self.record,), statement.results[0])] if notes else []  # type: ignore[attr-defined]
            return [*self.searches.replacements[statement], *noting]
        if isinstance(statement, Send):
            return self.dispatch.send(statement)
        statements = [statement, *self.searches.after_write(statement.writes)]
        lasting = [region for region in statement.writes if region in self.written]
        return (
            [self._noted(statement, lasting, statements)]
            if lasting and isinstance(statement, Write)
            else statements
        )

    def _note_padding(self, write: Statement) -> None:
        """Activities and temporary arrays each end on a cache line."""
        if isinstance(write, Write) and write.whole:
            write.is_padded = write.base.op == "temporary" or (
                write.base.op == "field" and write.base.data in self.activities
            )

    def _noted(self, write: Write, regions: list[str], statements: list[Statement]) -> When:
        """A change to lasting memory goes into the journal, and for a table into its log."""
        type, shape = write.value.type, write.shape
        same = make(
            "same", write.value, node("load", type, write.base, write.index, data=(write.regions, tick()))
        )
        changes = (
            both(*(cast(n, "bool") for n in shape))
            if len(shape) == 2
            else negation(reduction("all", shape[0], same) if shape else same)
        )
        ends = product(*((ZERO, make("sub", length, ONE)) for length in shape))
        first, *others = (at(write.index, dict(zip((I, J), corner, strict=False))) for corner in ends)
        last = first
        for corner in others:
            first, last = make("minimum", first, corner), make("maximum", last, corner)
        address = make("add", write.base, make("mul", first, const(ITEM_SIZES[type])))
        notes = [
            self._helper(
                driver.remember,
                (self.record, type, ITEM_SIZES[type]),
                address,
                make("add", make("sub", last, first), ONE),
            )
        ]
        for table in (region for region in regions if len(self.layout.states[region].shape) == 2):
            notes.append(
                self._helper(driver.log_change, (), field_node(f"changes to {table}"), write.row or const(-1))
            )
        return When(changes, [*notes, *statements])
