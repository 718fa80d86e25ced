"""Points a kernel at one network's arrays, and gives it the scratch memory that it needs."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from artsim.engines.compiled.buffers import mirror_sizes, rounded_up
from artsim.engines.compiled.crew import Crew
from artsim.engines.compiled.ir.blocks import Fault
from artsim.engines.compiled.kernels import Kernel
from artsim.engines.compiled.runtime.driver import CHANGES_KEPT, QUEUE_SLOTS
from artsim.engines.compiled.workspace import CACHE_LINE, Journal, Workspace, address_of, allocate
from artsim.foundation import Array

FIRST_ROOM, MOST_ROOM = {"arena": 1 << 16, "journal": 1 << 16}, 1 << 30
"""In bytes. Pages that are never touched cost nothing."""

Place = tuple[dict[str, Any], str, Any, int]
"""Of a number: its part's values, its name, and a view of the record with an index into that."""


class Binding:
    """A kernel's record, filled in. Lasting arrays are the network's; activities are the binding's own.

    It serves one thread at a time.
    """

    def __init__(self, kernel: Kernel, workspace: Workspace) -> None:
        self.kernel, self.program, self._plan = kernel, kernel.program, workspace.plan
        self._keeps_alive = workspace.arrays, workspace.buffers
        plan, slots = workspace.plan, kernel.slots
        self._store, self._spare = plan.store, len(slots)
        self._record = np.zeros(len(slots) + 1 + 4 * CACHE_LINE // 8, np.int64)[2 * CACHE_LINE // 8 :]
        self.address, self._words, self._floats = (
            address_of(self._record),
            self._record.data,
            self._record.view(float).data,
        )
        self._plain = {field: getter(plan) for field, getter in self.program.plain_arrays.items()}
        self.set({field: getter(plan) for field, getter in self.program.numbers.items()})
        self.set(
            {
                field: address_of(a)
                for field, a in (self._plain | workspace.arrays).items()
                if a is not None and field in slots
            }
        )
        self._place_numbers()
        self._feeds = [(feed, self._at(f"feed {feed}")) for feed in self.program.job.feeds]
        self._outputs = {
            name: (self._at(f"output {name}"), self._at(f"width of {name}"))
            for name in self.program.job.outputs
        }
        self._collected: tuple[str, ...] = ()
        self._may_replay = True
        self._row, self._stop = map(self._at, ("row", "stop"))
        self._lull, self._replaying = map(self._at, ("lull", "rows_before"))
        self._keeps_journal, self._wants_upkeep = map(self._at, ("keeps_journal", "wants_upkeep"))
        self._rows_before = 1
        self._lay_out(workspace)
        self._room = plan.prepared.setdefault("room", dict(FIRST_ROOM))
        self._journal: Journal | None = None
        self._transaction: Any = None
        self._is_saved = False
        self._new_arena()

    def _at(self, field: str) -> int:
        return self.kernel.slots.get(field, self._spare)

    def set(self, values: Mapping[str, Any]) -> None:
        slot, spare = self.kernel.slots.get, self._spare
        for field, value in values.items():
            (self._floats if isinstance(value, float) else self._words)[slot(field, spare)] = value

    def _place_numbers(self) -> None:
        """Pair each lasting number's place in its part with its places in the record."""
        self._given, self._changed, self._before_row = list[Place](), list[Place](), list[Place]()
        for key, part, name in self._plan.lasting:
            if key in self.kernel.slots and not (state := part.states[name]).shape:
                view = self._record.view(state.dtype).data
                now, earlier = (
                    (vars(part)["_values"], name, view, self._at(field) * 8 // view.itemsize)
                    for field in (key, f"earlier {key}")
                )
                is_written = key in self.program.written
                # In prediction, each row starts from the earlier value.
                self._given.append(earlier if is_written and not self.program.job.learning else now)
                if is_written:
                    self._changed.append(now)
                    self._before_row.append(earlier)

    def _key(self, region: str) -> tuple[Any, str]:
        label, _, name = region.rpartition(".")
        return self._plan.parts[label], name

    def _array(self, region: str) -> Array:
        return self._store.arrays[self._key(region)]

    def _lay_out(self, workspace: Workspace) -> None:
        program, plan = self.program, self._plan
        most_nodes = max((nodes.capacity for nodes in plan.nodes), default=0)
        sizes = {region: self._array(region).nbytes for region in program.activities}
        sizes |= {
            "queue": QUEUE_SLOTS * program.message_size,
            "first_rows": 8 * most_nodes,
        }
        for scratch in program.scans:
            sizes |= scratch.sizes(*self._array(scratch.table).shape)
        self._scratch, at = allocate(sizes)
        # Helpers stay at their board while the arrays grow. Threads that predict need one each.
        self.crew = plan.prepared.setdefault("crew", Crew()) if program.job.learning else Crew()
        self.job_memory = self._scratch, workspace.buffers
        self.set(
            at
            | {
                "patience": plan.patience(),
                "most_nodes": most_nodes,
                "board": self.crew.address,
            }
        )
        for region, state in program.states.items():
            if state.lasting and len(state.shape) == 2:
                self.set(workspace.shared(region, {f"changes to {region}": 8 * (1 + CHANGES_KEPT)}))
        for mirror in program.mirrors:
            rows, width = self._store.reserved(self._key(mirror.region)), self._array(mirror.region).shape[1]
            sizes = mirror_sizes(mirror, rows, width)
            at = workspace.shared((mirror.region, mirror.kind, *mirror.terms, None, *mirror.checks), sizes)
            self.set({f"{mirror.name} {name}": address for name, address in at.items()})

    def _new_arena(self) -> None:
        self._arena = np.empty(self._room["arena"] + 4 * CACHE_LINE, np.uint8)
        start = rounded_up(address_of(self._arena) + CACHE_LINE, CACHE_LINE)
        self.set({"arena_start": start, "arena_end": start + self._room["arena"]})

    def make_room(self, remedy: str) -> bool:
        """Double the "arena" or the "journal". Returns whether the row is worth another try."""
        if self._room[remedy] >= MOST_ROOM:
            return False
        self._room[remedy] *= 2
        if remedy == "arena":
            self._new_arena()
            return True
        self._journal, states = None, self.program.states
        keys = [self._key(region) for region in self.program.written if states[region].shape]
        if self._room[remedy] > sum(self._store.arrays[key].nbytes for key in keys):
            for key in keys:  # By now a copy of each is smaller.
                self._store.will_change(key)
            self._is_saved = True
        return True

    def _arm_journal(self) -> Any:
        """Outside a transaction, or once the arrays are saved whole, it need hold only the present row."""
        steps, journal = self._store.undo_steps, self._journal
        if steps is not self._transaction:
            self._transaction, self._is_saved = steps, False
            if journal:
                journal.words[0] = 1
        elif steps and not self._is_saved and steps[-1] is not journal:
            journal = None  # What others have done since must be undone in between.
        if journal is None:
            journal = self._journal = Journal(self._room["journal"], self._keeps_alive[0])
            self.set({"journal": journal.address, "journal_size": len(journal.words)})
        keeps = steps is not None and not self._is_saved
        if steps is not None and keeps and not (steps and steps[-1] is journal):
            steps.append(journal)
        self._words[self._keeps_journal] = keeps
        return journal

    def wants_help(self) -> bool:
        """Whether the last run had work that other threads could have shared."""
        at = self._at("wants_help")
        wants, self._words[at] = self._words[at], 0
        return at != self._spare and wants > 0

    def wants_upkeep(self) -> bool:
        """Whether the last run left some nodes in need of it."""
        return self._words[self._wants_upkeep] > 0

    def aim(self, block: Mapping[str, Array], outputs: Mapping[str, Array]) -> None:
        """Give the kernel these tables, and the network's present numbers."""
        words = self._words
        for feed, at in self._feeds:
            words[at] = address_of(block[feed])
        if (names := tuple(outputs)) != self._collected:
            for at, _ in self._outputs.values():
                words[at] = 0
            self._collected, self._may_replay = names, self.program.replayed.issuperset(names)
        for name, table in outputs.items():
            at, width = self._outputs[name]
            words[at] = address_of(table)
            if table.ndim == 2:
                words[width] = table.shape[1]
        if self._store.numbers_copied_to is not self._record:
            for values, name, view, at in self._given:
                view[at] = values[name]

    def run(
        self,
        block: Mapping[str, Array],
        outputs: Mapping[str, Array],
        start: int,
        stop: int,
        lull: int = 0,
        through: Callable[[int], int] | None = None,
    ) -> tuple[int, Fault | None]:
        """Present rows until `stop`, upkeep, a `lull` or a fault. Returns the next, which has left no mark.

        `through` is called in the kernel's place.
        """
        words, learning = self._words, self.program.job.learning
        self.aim(block, outputs)
        words[self._row], words[self._stop], words[self._lull] = start, stop, lull
        if learning:
            journal, self._store.numbers_copied_to = self._arm_journal(), None
        else:  # Rows are numbered on from call to call, so that what an earlier call noted is out of reach.
            words[self._replaying] = self._rows_before if self._may_replay else 0
            self._rows_before += stop
        number = 0
        try:
            number = (through or self.kernel.run)(self.address)  # type: ignore[misc]
        finally:
            if learning:
                if number and journal.undo(words[self._at("journal_at_row")]):
                    self._store.version += 1  # The mirrors may hold what has just been undone.
                for values, name, view, at in self._before_row if number else self._changed:
                    values[name] = view[at]
                if not number:
                    self._store.numbers_copied_to = self._record
        return words[self._row], self.kernel.faults[number] if number else None
