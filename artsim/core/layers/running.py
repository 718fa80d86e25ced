"""AutoART and AutoARTMAP: layers that take raw data, and scale it by running statistics."""

from typing import Annotated, Any

import numpy as np

from artsim.core.layers.comparison import ComparisonField
from artsim.core.layers.inputs import LabelField
from artsim.core.layers.layer import Layer
from artsim.core.layers.portrait import Portrait
from artsim.foundation import Array, Parameter, Part, activity, tally
from artsim.rules import Rule, dot, total

Forgetting = Annotated[
    float, Parameter("The share of every count that is lost at each row; 0.001 remembers about 1,000", 0, 0.1)
]

STRAYS, STRAYS_ROWS = 2.5, 100
"""A value a whole range outside the range is wild. It doubles the range, if so many came in so many rows."""
NARROWEST = 1e-40
"""A range below this counts as none, so that no distance overflows."""
FAIR_SHARE = 0.1
"""No class weighs less than this share of the largest, so that a late one is heard at once."""


class Spread(Part):
    """The mean, range and scale of each column. Its greatest and least value are held back, as maybe wild."""

    size: Any
    forgetting: float = 0.0

    seen = tally(rest=0)
    rows = tally()
    """`seen`, less what has been forgotten."""
    top, bottom = tally("size", rest=-np.inf), tally("size", rest=np.inf)
    high, low, mean, variance = tally("size"), tally("size"), tally("size"), tally("size")
    strays = tally("size")
    scale = tally("size")
    """1 / spread, or 0 for a constant column."""

    def observe(self, v: Array) -> None:
        self.seen += 1
        self.rows = (1 - self.forgetting) * self.rows + 1
        u = np.maximum(np.minimum(v, self.top), self.bottom)
        self.top, self.bottom = np.maximum(self.top, v), np.minimum(self.bottom, v)
        if self.seen <= 3:  # The third row gives the median.
            self.mean = self.high = self.low = np.minimum(u, self.top)
        else:
            width = self.high - self.low
            wild = (width > 0) & ((u < self.low - width) | (u > self.high + width))
            self.strays = (1 - 1 / STRAYS_ROWS) * self.strays + wild
            reach = np.where(self.strays > STRAYS, width, 0.0)
            u = np.where(wild, np.minimum(np.maximum(u, self.low - reach), self.high + reach), u)
            self.high, self.low = np.maximum(self.high, u), np.minimum(self.low, u)
            share, step = 1 / min(self.seen - 2.0, self.rows), u - self.mean
            self.variance = (1 - share) * (self.variance + share * step * step)
            self.mean += share * step
        spread = np.sqrt(np.sqrt(self.variance) * (self.high - self.low) / 4)
        spread = np.where(spread > 0, spread, (self.top - self.bottom) / 4)
        self.scale = np.where(spread > 0, 1 / np.maximum(spread, 1e-150), 0.0)

    def standard(self, v: Array) -> Array:
        """In spreads from the mean, and held to the range."""
        return (np.minimum(np.maximum(v, self.low), self.high) - self.mean) * self.scale  # type: ignore[no-any-return]

    def difference(self, u: Array, v: Array) -> Array:
        """In spreads. A wild value counts in full, and so keeps a category to itself."""
        return np.minimum(np.abs(u - v) * self.scale, 1e6)  # type: ignore[no-any-return]

    def emphasis(self, t: Array) -> float:
        """How many rows a row with these targets counts for."""
        return 1.0


class ClassShares(Part):
    """What `Spread` is to numbers, for one-hot classes."""

    size: Any
    forgetting: float = 0.0

    counts, mean = tally("size"), tally("size")
    rarity = tally("size")
    """How many more rows than one a row of each class counts for."""

    def observe(self, v: Array) -> None:
        self.counts = (1 - self.forgetting) * self.counts + v
        self.mean = self.counts / total(self.counts)
        self.rarity = np.maximum(FAIR_SHARE * np.max(self.counts) / np.maximum(self.counts, 1.0) - 1, 0.0)

    def standard(self, v: Array) -> Array:
        return v - self.mean  # type: ignore[no-any-return]

    def difference(self, u: Array, v: Array) -> Array:
        return u - v

    def emphasis(self, t: Array) -> float:
        return 1 + dot(self.rarity, np.maximum(t, 0.0))


class RawField(Layer):
    """F0 hands its input on as it is, and follows its spread."""

    sends = ("pattern", "code")
    shows = "A"
    portrait = Portrait(caption="raw input")

    rule: Rule
    spread: Spread
    feed: str | None = "X"

    A = activity("size")

    def __post_init__(self) -> None:
        self.size = self.features = self.spread.size

    def on_input(self, a: Array) -> None:
        if self.learning:
            self.spread.observe(a)
        self.A = a
        self.send("pattern", self.A)
        self.send("code", self.A)

    def on_readout(self, answer: Array) -> None:
        self.A = answer


class CountedLabels(LabelField):
    """A label layer that follows each class's share of the rows."""

    portrait = LabelField.portrait._replace(caption="class label")

    spread: Any = None

    def on_input(self, label: Array) -> None:
        super().on_input(label)
        if self.learning:
            self.spread.observe(self.y)


class GainField(ComparisonField):
    """An F1 that sets its rule's `gain` for each feature, before each training row."""

    def on_input(self, A: Array) -> None:
        if self.learning:
            self.attend()
        super().on_input(A)

    def attend(self) -> None:
        raise NotImplementedError


class RangingField(GainField):
    """F1 gives each feature the gain g = 1 / range, or 1 if it is constant."""

    spread: Spread

    def attend(self) -> None:
        spread = self.spread
        width = np.where(spread.high > spread.low, spread.high - spread.low, spread.top - spread.bottom)
        self.rule.gain = 1 / np.where(width > NARROWEST, width, 1.0)
