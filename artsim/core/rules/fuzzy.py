"""Fuzzy ART: categories are boxes."""

from typing import Annotated, Literal

import numpy as np

from artsim.core.rules.algebra import total
from artsim.core.rules.rule import Rule
from artsim.foundation import Array, ChoiceParameter, FastCommit, LearningRate, Parameter, Scalar, weights

ChoiceFunction = Annotated[
    Literal["weber", "difference"], Parameter("Choice by the Weber law, or by difference")
]


def move_toward(x: Array, w: Array, beta: float) -> Array:
    """Move the weights w a share β of the way down to x, which must be no greater: β x + (1 − β) w.

    The result is clipped to [x, w], so that rounding never lets a weight grow.
    """
    return x if beta == 1 else np.clip(beta * x + (1 - beta) * w, x, w)


class Fuzzy(Rule):
    """The rule of Fuzzy ART, whose categories are boxes that grow to hold their inputs.

    Carpenter, Grossberg and Rosen (1991). An input a is complement-coded as A = (a, 1 − a), and w = (u, 1 −
    v) is the box with corners u and v. ∧ is the elementwise minimum, and |w| is the sum of w.

    Example:
        >>> import numpy as np
        >>> from artsim.rules import Fuzzy
        >>> rule = Fuzzy()
        >>> w = rule.first_weight(rule.encode(np.array([0.25])))
        >>> w = rule.learn(rule.encode(np.array([0.5])), w)
        >>> rule.extent(w, 1)
        (array([0.25]), array([0.5]))
    """

    alpha: ChoiceParameter = 0.001
    beta: LearningRate = 1.0
    fast_commit: FastCommit = True

    def encode(self, a: Array) -> Array:
        """A = (a, 1 − a)"""
        return np.concatenate((a, 1 - a))

    def choice(self, A: Array, w: Array) -> Scalar:
        """T = |A ∧ w| / (α + |w|)"""
        return total(np.minimum(A, w)) / (self.alpha + total(w))

    def activity(self, A: Array, w: Array) -> Array:
        """x = A ∧ w"""
        return np.minimum(A, w)

    def match(self, A: Array, x: Array, w: Array) -> Scalar:
        """match = |x| / |A|"""
        return total(x) / total(A)

    def learn(self, A: Array, w: Array) -> Array:
        """w ← β (A ∧ w) + (1 − β) w"""
        return move_toward(np.minimum(A, w), w, self.beta)

    def first_weight(self, A: Array) -> Array:
        return A if self.fast_commit else self.learn(A, self.uncommitted_weight(A))

    def covering(self, low: Array, high: Array) -> Array:
        return np.minimum(self.encode(low), self.encode(high))

    def uncommitted_weight(self, A: Array) -> Array:
        return np.ones_like(A)

    def uncommitted_choice(self, A: Array) -> Scalar:
        return self.choice(A, self.uncommitted_weight(A))

    def is_input(self, A: Array, w: Array) -> bool:
        return bool(np.all(w == A))

    def centre(self, w: Array, M: int) -> Array:
        middle: Array = (w[:M] + (1 - w[M:])) / 2
        return middle

    def extent(self, w: Array, M: int) -> tuple[Array, Array]:
        return w[..., :M], 1 - w[..., M:]

    def terms(self, A: Array, w: Array) -> dict[str, float]:
        overlap = total(np.minimum(A, w))
        return {"|A ∧ w|": overlap, "|x|": overlap, "|A|": total(A), "|w|": total(w), "α": self.alpha}

    def rescale(self, w: Array, factor: Array, shift: Array) -> Array:
        low, high = self.extent(w, len(factor))
        moved: Array = np.hstack((factor * low + shift, 1 - (factor * high + shift)))
        return moved.clip(0, 1)


class FuzzyByDifference(Fuzzy):
    """Boxes with the choice-by-difference signal of Carpenter and Gjaja (1994).

    M − T is the city-block distance from the input to the box, plus α times the box's size.

    Example:
        >>> import numpy as np
        >>> from artsim.rules import FuzzyByDifference
        >>> rule = FuzzyByDifference()
        >>> A, point = rule.encode(np.array([0.5])), rule.encode(np.array([0.25]))
        >>> float(1 - rule.choice(A, point))
        0.25
    """

    def choice(self, A: Array, w: Array) -> Scalar:
        """T = |A ∧ w| + (1 − α) (M − |w|)"""
        return total(np.minimum(A, w)) + (1 - self.alpha) * (len(A) / 2 - total(w))

    def uncommitted_choice(self, A: Array) -> Scalar:
        """αM, which is the choice value of w = 1."""
        return self.alpha * len(A) / 2

    def terms(self, A: Array, w: Array) -> dict[str, float]:
        return {**super().terms(A, w), "M": len(A) / 2}


class AttentiveFuzzy(Fuzzy):
    """Boxes whose choice value weighs each feature by a gain g, which F1 sets."""

    features: int = 1

    gain = weights("features", rest=1.0)

    def choice(self, A: Array, w: Array) -> Scalar:
        """T = |g (A ∧ w)| / (α + |g w|)"""
        return self.weighted(np.minimum(A, w)) / (self.alpha + self.weighted(w))

    def weighted(self, v: Array) -> Scalar:
        return total(self.gain * (v[: self.features] + v[self.features :]))

    def terms(self, A: Array, w: Array) -> dict[str, float]:
        weighted = {"|g (A ∧ w)|": self.weighted(np.minimum(A, w)), "|g w|": self.weighted(w)}
        return super().terms(A, w) | weighted


def fuzzy_rule(choice: ChoiceFunction, alpha: float, beta: float, fast_commit: bool) -> Fuzzy:
    """Make `Fuzzy` if `choice` is "weber", and `FuzzyByDifference` if it is "difference"."""
    return (Fuzzy if choice == "weber" else FuzzyByDifference)(alpha, beta, fast_commit)
