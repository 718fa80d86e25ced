"""What the last frame of a presentation says: the lessons, or the answer."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from artsim.foundation import Array
from artsim.trace.account import answer_of
from artsim.trace.categories import Categories
from artsim.trace.formulas import gives_lesson, stated
from artsim.trace.search import Attempt, Learned
from artsim.trace.wording import listed, number, vector
from artsim.viz.story.captions import FORMULA_GAP, Narrator
from artsim.viz.story.frames import Words

Taught = Mapping[str, Sequence[Learned]]


class OutcomeCaptions(Narrator):
    def lesson(self, layer: str, taught: Taught, before: Mapping[int, Array]) -> Words:
        """Tells of the layer's first lesson in full, and names the other nodes that learn."""
        (_, node, new), *rest = taught[layer]
        categories = self.categories(layer)
        also = _others({**taught, layer: rest}, layer)
        after = categories.w(node)
        if new:
            answer = categories[node].prediction
            predicts = "" if answer is None else f", and predicts {self.quoted(answer)}"
            caption = f"Node {node} is committed. It becomes a category for this input{predicts}.{also}"
            return Words("New category", caption, f"w = {vector(after, 8)}" * bool(len(after)))
        if not len(after):
            return Words("Learning", f"Node {node} takes the lesson.{also}")
        caption, changed = "learns this input", np.flatnonzero(before[node] != after)
        if not len(changed):
            covers = self._covers(categories, node)
            caption = "already covers this input: its" if covers else "takes the lesson, but its"
            caption, numbers = f"{caption} weights stay", f"{vector(after)} stays"
        elif len(after) <= 6:
            numbers = f"{vector(before[node])} → {vector(after)}"
        else:
            numbers = f"{len(changed)} of {len(after)} weights change, {vector(before[node][changed], 3)} → "
            numbers += vector(after[changed], 3)
        formula = self._law(categories, node, before[node]) or "w"
        return Words("Learning", f"Node {node} {caption}.{also}", f"{formula}:{FORMULA_GAP}{numbers}")

    def _covers(self, categories: Categories, node: int) -> bool:
        if (a := self.presentation.inputs.get(categories.feed)) is None:
            return False
        low, high = categories.scaled_extent(node)
        return bool(np.all((low - 1e-9 <= a) & (a <= high + 1e-9)))

    def _law(self, categories: Categories, node: int, before: Array) -> str:
        """The first memory's formula, if each memory followed its rule, on some pattern at its F1."""
        rule, start = categories.memories[0].rule, 0
        if not (formula := stated(rule.learn)):
            return ""
        for memory in categories.memories:
            after = categories.w(node, memory)
            own, start = before[start : start + len(after)], start + len(after)
            taught_by = memory.rule_at(self.weights)
            if not any(gives_lesson(taught_by, A, own, after) for A in self._patterns(memory.key)):
                return ""
        beta = getattr(rule, "beta", None)
        return formula + (f", β = {number(beta)}" if "β" in formula and beta is not None else "")

    def _patterns(self, memory: str) -> list[Array]:
        teachers = (p for p in self.wiring.pathways if p.purpose in ("expectation", "teaching"))
        return [
            value
            for field in (pathway.target for pathway in teachers if pathway.memory == memory)
            if isinstance(A := self.given(field), np.ndarray)
            for value in self.state[field].values()
            if np.shape(value) == np.shape(A)
        ]

    def unlearned(self, attempts: Sequence[Attempt], taught: Taught) -> Words:
        last, others = attempts[-1] if attempts else None, _others(taught)
        if last is None:
            reason = "This input started no search"
        elif last.shutdown and last.shutdown.contradiction:
            reason = f"Node {last.node} is this very input, with another target"
        else:
            reason = "The search ended with no node that may learn"
        where = f" in {self.wiring.pictured}" * bool(others)
        return Words("Not learned", f"{reason}, so nothing is learned{where}.{others}")

    def answer(self, attempt: Attempt | None) -> Words:
        if attempt is None or attempt.switched_off:
            return Words("No answer", "No category answers this input.")
        if (said := answer_of(self.presentation)) is None:
            where = f" of {attempt.layer}" * (attempt.layer != self.wiring.pictured)
            match = f", with match {number(attempt.verdict.match)}" * (not math.isnan(attempt.verdict.match))
            return Words("Answer", f"The answer is category {attempt.node}{where}{match}.")
        associative = self.wiring.associative(attempt.layer)
        x = self.shown(associative.target) if associative else None
        if associative and "winner" not in associative.takes:  # The answer came by some other way.
            return Words("Answer", f"{associative.target} answers {self.quoted(said)}.")
        voices = np.count_nonzero(() if (y := self.shown(attempt.layer)) is None else y)
        who, source = (
            (f"Node {attempt.node}", "w_ab") if voices <= 1 else (f"A code of {voices} nodes", "Σ y w_ab")
        )
        caption = (
            f"With no target, the map field passes on the prediction. {who} answers {self.quoted(said)}."
        )
        return Words("Answer", caption, "" if x is None else f"x_ab = {source} = {vector(x)}")


def _others(taught: Taught, main: str = "") -> str:
    """A sentence for the old nodes of each layer that learn, and one for a new node."""
    text = ""
    for layer, lessons in taught.items():
        for new, one, many in ((False, "learns", "learn"), (True, "is committed", "are committed")):
            if nodes := [lesson.node for lesson in lessons if lesson.new == new]:
                told = f"odes {listed(nodes)} {many}" if len(nodes) > 1 else f"ode {nodes[0]} {one}"
                text += f" N{told}{' too' * (not new)}." if layer == main else f" In {layer}, n{told}."
    return text
