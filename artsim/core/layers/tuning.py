"""Numbers that a network tunes for itself, and the F1 whose attention is tuned so."""

import numpy as np

from artsim.core.layers.portrait import Portrait
from artsim.core.layers.running import GainField, Spread
from artsim.foundation import Array, Part, tally, weights
from artsim.rules import dot, exp, total

SETTLING = 100
"""After this many steps, they start to shrink."""
RECENCY = 6.0
"""An average reaches back over about one in so many of the steps."""
RELEVANCE_RATE, PULL = 0.05, 8.0


class Tuned(Part):
    """Positive factors that start at 1, and whose logarithms follow a gradient by RMSprop.

    They share one normaliser, so that one with little to say hardly moves.
    """

    size: int = 1
    rate: float = 0.1

    logarithm, value = weights("size"), weights("size", rest=1.0)
    average = weights("size")
    power, steps = tally(), tally(rest=0)

    def descend(self, gradient: Array, age: float, pull: float = 0.0) -> None:
        """Steps shrink with `age`. `pull` draws the factors back to 1."""
        self.steps += 1
        self.power += max(1 / self.steps, 0.005) * (dot(gradient, gradient) / self.size - self.power)
        step = np.clip(gradient / np.sqrt(self.power + 1e-20), -4.0, 4.0) + pull * self.logarithm
        self.logarithm = np.clip(self.logarithm - self.rate / np.sqrt(1 + age / SETTLING) * step, -8.0, 8.0)
        self.value = exp(self.logarithm)
        self.average += min(RECENCY / max(age, 1.0), 1.0) * (self.logarithm - self.average)

    def factor(self) -> float:
        """The first. Answers use its average over the later steps, which has less of their noise."""
        return float(self.value[0] if self.learning else exp(self.average[0]))


class RelevanceField(GainField):
    """F1 shares one unit of `attention` among the features. A feature's gain is its share."""

    portrait = Portrait(given="A", caption="attention")

    attention = weights("features", rest=1.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.relevance = Tuned(self.features, RELEVANCE_RATE)

    def attend(self) -> None:
        self.attention = self.relevance.value / total(self.relevance.value)
        self.rule.gain = self.gains()

    def gains(self) -> Array:
        return self.attention  # type: ignore[no-any-return]

    def on_gradient(self, gradient: Array, age: float) -> None:
        self.relevance.descend(gradient, age, PULL / age)
        self.attend()


class AttentiveField(RelevanceField):
    """F1 shares one unit of `attention` among the features. A feature's gain is its share over its spread."""

    spread: Spread

    def gains(self) -> Array:
        return self.attention * self.spread.scale  # type: ignore[no-any-return]
