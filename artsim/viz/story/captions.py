"""What each turn of a search says, and its formula with the numbers filled in."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from artsim.foundation import Array
from artsim.trace.account import comparison, is_surprising, is_tested, target_of
from artsim.trace.categories import Categories
from artsim.trace.columns import Column
from artsim.trace.events import Presentation
from artsim.trace.formulas import stated, worked
from artsim.trace.search import Attempt, Judgement, VigilanceChange
from artsim.trace.wording import apart, counted, number, value_text, vector
from artsim.viz.story.frames import Words
from artsim.viz.style import short_name, shortened

REST = Words("At rest", "No input has arrived, so every layer is silent.")
MOST_NAMED = 3
FORMULA_GAP = "    "
"""Between two formulas on one line."""


class Narrator:
    """Has words for one presentation. `state` and `weights` are those of the step being told."""

    def __init__(
        self, presentation: Presentation, state: Mapping[str, Mapping[str, Any]], weights: Mapping[str, Array]
    ) -> None:
        self.presentation, self.context = presentation, presentation.context
        self.wiring, self.state, self.weights = self.context.wiring, state, weights

    def shown(self, layer: str) -> Any:
        """A layer's main activity; None if that is at rest, or was not recorded."""
        return self.state[layer].get(self.wiring[layer].shows)

    def given(self, layer: str) -> Any:
        return self.state[layer].get(self.wiring[layer].portrait.given)

    def categories(self, layer: str) -> Categories:
        return Categories(self.context, layer, self.weights)

    def quoted(self, value: Any) -> str:
        if isinstance(value, str):
            return f"“{short_name(value, self.context.classes, 40)}”"
        return value_text(value)


class Captions(Narrator):
    def input(self, name: str, columns: Sequence[Column]) -> Words:
        context, a, target = self.context, self.presentation.inputs["X"], target_of(self.presentation)
        caption = f"{name} is {vector(context.raw(a), 4)}"
        if columns and context.names:
            cells = [f"{shortened(c.name, 24)} {c.value(context.raw(a))}" for c in columns[:MOST_NAMED]]
            more = f" and {counted(len(columns) - MOST_NAMED, 'more column')}" * (len(columns) > MOST_NAMED)
            caption = f"{name} has {', '.join(cells)}{more}"
        if not self.presentation.learning:
            caption += ", and the network must predict. Nothing will be learned."
        elif target is None:
            caption += "."
        else:
            kind = "target" if isinstance(target, np.ndarray) else "class"
            caption += f", and its {kind} is {self.quoted(target)}."
        layer = next(layer for layer in self.wiring.layers if layer.feed == "X")
        if (A := self.shown(layer.name)) is None:
            return Words("New input", caption)
        formula = stated(layer.rule.encode).partition(", and ")[0] if layer.rule else ""
        scaled = f"scaled, a = {vector(a, 4)},{FORMULA_GAP}" * (not np.allclose(a, context.raw(a)))
        return Words("New input", caption, f"{scaled}{formula or layer.shows} = {vector(A, 8)}")

    def choice(self, attempt: Attempt, earlier: Sequence[Attempt]) -> Words:
        """`earlier` are the candidates that this search has tried already."""
        node, T = f"{attempt.node}{self._where(attempt)}", number(attempt.choice)
        valued = f" with T = {T}" * (not math.isnan(attempt.choice))
        if attempt.active > 1:
            caption = f"{attempt.active} nodes come on together. The most active is node {node}{valued}."
        elif attempt.uncommitted and attempt.node == 0:
            caption = f"There is no category yet, so the uncommitted node {node} wins{valued}."
        elif attempt.uncommitted and attempt.choice == -math.inf:
            caption = f"No category is left, so the uncommitted node {node} takes its turn."
        elif not self._is_highest(attempt, earlier):
            caption = f"{'The uncommitted node' if attempt.uncommitted else 'Node'} {node} is chosen{valued}."
        elif attempt.uncommitted:
            rivals = "has the highest choice value of those left" if earlier else "beats every category"
            caption = f"The uncommitted node {node} {rivals}: T = {T}."
        else:
            caption = f"Node {node} has the highest choice value{' of those left' * bool(earlier)}: T = {T}."
        if (outer := attempt.within) and not earlier:
            caption = f"{attempt.layer} is searched for node {outer.node} of {outer.layer}. {caption}"
        return Words(self._title("Choice", attempt), caption, self._worked(attempt, "choice", attempt.choice))

    def _is_highest(self, attempt: Attempt, earlier: Sequence[Attempt]) -> bool:
        """A variant may choose in some other way."""
        if not self.wiring[attempt.layer].portrait.given or math.isnan(attempt.choice):
            return False
        T = np.array(() if (given := self.given(attempt.layer)) is None else given, dtype=float, ndmin=1)
        T = T[: self.presentation.committed.get(attempt.layer)]
        T[[other.node for other in earlier if other.node < len(T)]] = -np.inf
        return not (attempt.choice + 1e-6 * abs(attempt.choice) < T).any()

    def verdict(self, attempt: Attempt) -> Words:
        verdict, node = attempt.verdict, f"{_subject(attempt)}{self._where(attempt)}"
        title, test = "Resonance", comparison(verdict, rho=self._rho(verdict.judge) + " =")
        joint = ", although " if is_surprising(verdict) else ": "
        if not verdict.passed:
            title, caption = "Reset", f"{node} fails{joint * bool(test)}{test}. {self._off(attempt)}"
        elif not self.presentation.learning and not is_tested(verdict):
            title, caption = "Match", f"{node} has {test}. " * bool(test)
            caption += "Prediction applies no vigilance test."
        else:
            choice = f"choice {number(attempt.choice)}" * math.isfinite(attempt.choice)
            reasons = test if is_surprising(verdict) else ", ".join(filter(None, (choice, test)))
            caption = f"{node} resonates{joint * bool(reasons)}{reasons}."
        return Words(self._title(title, attempt), caption, self._worked(attempt, "match", verdict.match))

    def late_reset(self, attempt: Attempt) -> Words:
        caption = f"Node {attempt.node}{self._where(attempt)} is turned down after all. {self._off(attempt)}"
        return Words(self._title("Reset", attempt), caption)

    def _off(self, attempt: Attempt) -> str:
        if not attempt.switched_off:
            return f"No reset reaches {attempt.layer}, so it stays on."
        if attempt.overruled:
            return f"{attempt.layer} overrules the reset."
        if attempt.shutdown:
            return f"{attempt.layer} shuts down."
        if attempt.active > 1:
            return "The search goes on one node at a time."
        if (course := self.presentation.course) and "lasting reset" in course.removed.get(attempt.layer, ()):
            return "It is off only while the reset wave lasts."
        return f"It is off for {'the rest of this search' if attempt.within else 'this input'}."

    def target_arrives(self, field: str) -> Words:
        x = self.shown(field)
        caption = f"The winner's code y_b reaches {field}, and waits there for a prediction."
        holds = x is not None and np.array_equal(x, self.given(field))
        return Words("Target", caption, f"x_ab = y_b = {vector(x)}" if holds else "")

    def map_test(self, attempt: Attempt, verdict: Judgement) -> Words:
        categories, target = self.categories(attempt.layer), target_of(self.presentation)
        # A node may speak to several map fields, and only one of them holds its class.
        of_class = categories.associative and categories.associative.target == verdict.judge
        if attempt.uncommitted:
            claim = f"Node {attempt.node} predicts nothing yet" + ", so any target suits it" * verdict.passed
        elif attempt.active > 1:
            claim = f"{_subject(attempt)} favours {'the right' if verdict.passed else 'another'} target"
        elif target is not None and not isinstance(target, np.ndarray) and of_class:
            said = categories.prediction(attempt.node)
            truth = f"but the class is {self.quoted(target)}" if said != target else "the right class"
            claim = f"Node {attempt.node} predicts {self.quoted(said)}, {truth}"
        else:
            which = "the active" if verdict.passed else "another"
            claim = f"Node {attempt.node} predicts {which} target category"
        test = comparison(verdict, "map-field score", "ρ_ab =")
        caption = f"{claim}{': ' * bool(test)}{test}."
        if not verdict.passed and not attempt.tracking:
            caption += f" {self._off(attempt)}"
        title = "Map-field resonance" if verdict.passed else "Map-field mismatch"
        return Words(title, caption, self._map_formula(attempt, verdict, categories))

    def _map_formula(self, attempt: Attempt, verdict: Judgement, categories: Categories) -> str:
        if math.isnan(verdict.match):
            return ""
        formula = f"|x_ab| / |y_b| = {apart(verdict.match, verdict.vigilance)[0]}"
        known = verdict.judge in self.state
        y_b, x = (self.given(verdict.judge), self.shown(verdict.judge)) if known else (None, None)
        pathway = categories.associative
        key = pathway.key if pathway and pathway.target == verdict.judge else None
        read_out = [
            e.delivered
            for e in self.presentation.events[attempt.chosen : attempt.decided + 1]
            if key and e.part == key
        ]
        carried = [np.ravel(value) for sent in read_out for message in sent for value in message.payload]
        if y_b is None or x is None or not carried or attempt.active > 1:
            return formula
        if len(w_ab := carried[-1][: len(x)]) != len(x):
            return formula
        goal = np.minimum(y_b, w_ab)
        numbers = f" = {vector(y_b)} ∧ {vector(w_ab)} = {vector(goal)}" * (len(x) <= 6)
        if self.presentation.course:
            return f"x_ab → y_b ∧ w_ab{numbers},{FORMULA_GAP}{formula.replace('=', '→')}"
        return f"x_ab = y_b ∧ w_ab{numbers},{FORMULA_GAP}" * np.array_equal(x, goal) + formula

    def tracking(self, attempt: Attempt, tracking: VigilanceChange) -> Words:
        judge, _, raised, epsilon = tracking
        verdict, rho = attempt.verdicts.get(judge, attempt.verdict), self._rho(judge)
        to, match = apart(raised, verdict.match)
        was = self.presentation.value(judge, self.wiring[judge].shows, verdict.step)
        timed = self.presentation.course
        start = f" from {number(was)}" if isinstance(was, float) else ""
        caption = f"{rho} {'starts to move' if timed else 'moves'}{start} to {to}"
        if was == raised:
            caption = f"{rho} stays at {to}"
        if not attempt.switched_off:
            ending = f". {self._off(attempt)}"
        elif timed:
            ending = ". The map field also calls for a reset wave."
        elif attempt.active > 1:
            ending = f". The code is reset. {self._off(attempt)}"
        else:
            ending = (
                f". The node is reset, and {'F2 shuts down' if attempt.shutdown else 'the search goes on'}."
            )
        if not math.isclose(raised, min(verdict.match + epsilon, 1), abs_tol=1e-9):  # A variant's own law.
            return Words("Match tracking", caption + ending, f"{rho} ← {to}")
        side = "just above " if raised > verdict.match else "just below " * (raised < verdict.match)
        caption += f", {side}{'the code' if attempt.active > 1 else f'node {attempt.node}'}'s match{ending}"
        total = f"{match} {'−' if epsilon < 0 else '+'} {number(abs(epsilon))}"
        formula = f"min(match + ε, 1) = min({total}, 1)" if raised == 1 else f"match + ε = {total}"
        return Words("Match tracking", caption, f"{rho} ← {formula} = {to}")

    def _where(self, attempt: Attempt) -> str:
        return f" of {attempt.layer}" * (len(self.wiring.category_layers) > 1)

    def _title(self, title: str, attempt: Attempt) -> str:
        return title + f" in {attempt.layer}" * (attempt.layer != self.wiring.pictured)

    @staticmethod
    def _rho(judge: str) -> str:
        """A module's letter is the subscript."""
        suffix = judge.rpartition(" ")[2]
        return f"ρ_{suffix}" if len(suffix) == 1 else "ρ"

    def _worked(self, attempt: Attempt, name: str, result: float) -> str:
        """The formula of the memory that gives this very result, or else the result alone."""
        if math.isnan(result):
            return ""
        choosing, memories = name == "choice", {memory.key: memory for memory in self.wiring.memories}
        fields = [
            (p.source if choosing else p.target, memories[p.memory])
            for p in self.wiring.pathways
            if p.memory
            and p.purpose == ("choice" if choosing else "expectation")
            and attempt.layer == (p.target if choosing else p.source)
        ]
        for field, memory in fields:
            if isinstance(A := self.given(field), np.ndarray):
                known, rule = not attempt.uncommitted, memory.rule_at(self.weights)
                w = self.weights[memory.w][attempt.node] if known else rule.uncommitted_weight(A)
                with np.errstate(all="ignore"):
                    if text := worked(rule, name, A, w, result):
                        return text
        summed = f", summed over {len(fields)} fields" * (choosing and len(fields) > 1)
        return f"{'T' if choosing else name} = {number(result)}{summed}"


def _subject(attempt: Attempt) -> str:
    return f"The code of {attempt.active} nodes" if attempt.active > 1 else f"Node {attempt.node}"
