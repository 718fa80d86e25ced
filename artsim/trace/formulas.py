"""A rule's formulas, as its docstrings give them, with the numbers of one step filled in."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from artsim.foundation import Array
from artsim.rules import Rule
from artsim.trace.wording import number


def stated(method: Any) -> str:
    """The equation that opens a method's docstring, if one does."""
    first = (method.__doc__ or "").strip().partition("\n")[0]
    return first if re.match(r"\S+ [=←] ", first) else ""


def worked(rule: Rule, name: str, A: Array, w: Array, result: float) -> str:
    """`T = |A ∧ w| / (α + |w|) = 1.5 / (0.001 + 2) = 0.75`, for the name "choice" or "match".

    It is empty if the rule states no formula, or if the layers got their result in some other way.
    """
    formula = stated(getattr(rule, name))
    own = rule.choice(A, w) if name == "choice" else rule.match(A, rule.activity(A, w), w)
    if not formula or not math.isclose(own, result, rel_tol=1e-6):  # A solver gets no nearer.
        return ""
    right = formula.partition(" = ")[2]
    numbers = filled_in(right, rule.terms(A, w))
    steps = [formula, *[numbers] * (numbers not in (right, number(result))), number(result)]
    return " = ".join(steps)


def gives_lesson(rule: Rule, A: Array, before: Array, after: Array) -> bool:
    """Whether the rule's own `learn` made this change, to within a solver's error."""
    with np.errstate(all="ignore"):
        return bool((np.abs(rule.learn(A.copy(), before.copy()) - after) <= 1e-6).all())


def filled_in(expression: str, terms: Mapping[str, float]) -> str:
    if not terms:
        return expression
    text = _symbols(tuple(terms)).sub(lambda found: _factor(terms[found[0]]), expression)
    return re.sub(r"(?<=[\d)]) (?=[\d(])", " × ", text)


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


@cache
def _symbols(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-zα-ω_])(?:{longest_first})(?![A-Za-zα-ω_])")
