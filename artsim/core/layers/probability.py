"""ProbabilityARTMAP: an F2 that pools its best categories, and a map field that in time takes any target."""

from typing import Any, ClassVar

import numpy as np

from artsim.core.layers.distributed import DistributedField
from artsim.core.layers.map_field import MapField
from artsim.foundation import Array, Note, tally
from artsim.rules import dot

POOLS = np.array([0, 0.35, 0.7, 1.4, 2.8, 5.6, 11.2])
"""The rows in each pool on trial, for each square root of the rows so far."""
TRIED_IN_FULL = 5000
"""After so many rows, the pools are tried on ever fewer, to save time."""
LEAST_COMPARED = 2
"""Credit is given within this pool or a larger one, because a node that answers alone has no rival."""


class PoolingField(DistributedField):
    """In prediction, the nodes come on in the order of T until they hold a pool of rows.

    It tries several sizes of pool on the training rows, before it learns them, and answers with the size that
    has erred least. It needs its `Estimating` pathway as `rates`, and `Reads("fab")` from the map field.
    """

    portrait = DistributedField.portrait._replace(caption="categories")
    sends = (*DistributedField.sends, "credits")
    pools = len(POOLS)
    rates: ClassVar[Any]
    fab: ClassVar[Any]

    errors = tally("pools")
    """Summed squared errors, in which later rows count for more."""

    def teach(self, j: int) -> None:
        if self.size.count > 0 and self.size.clock % (1 + self.size.clock // TRIED_IN_FULL) == 0:
            ranking, target = self.ranking(), self.fab.y_b[: self.fab.size.count]
            for pool in range(self.pools):
                miss = target - self.estimate(ranking, self.pooled(ranking, pool))
                self.errors[pool] += self.size.clock * dot(miss, miss)
            self.give_credit(ranking, target)
        super().teach(j)

    def estimate(self, ranking: Array, shares: Array) -> Array:
        rates = np.zeros(self.fab.size.count)
        for rank, share in enumerate(shares):
            rates += share * self.rates.w[ranking[rank], : len(rates)]
        return rates

    def give_credit(self, ranking: Array, target: Array) -> None:
        """Sends the pooled nodes, and how much the error would fall if each had more of a say."""
        shares = self.pooled(ranking, max(int(np.argmin(self.errors)), LEAST_COMPARED))
        estimate, credits = self.estimate(ranking, shares), np.zeros(len(shares))
        for rank, share in enumerate(shares):
            pull = self.rates.w[ranking[rank], : len(target)] - estimate
            credits[rank] = share * dot(pull, target - estimate)
        self.send("credits", ranking[: len(shares)], credits)

    def ranking(self) -> Array:
        return np.argsort(-self.T[: self.size.count], kind="stable")

    def pooled(self, ranking: Array, pool: int) -> Array:
        """The shares of the best nodes, by rank. A row's weight falls evenly to 0 at the end of the pool."""
        wanted = max(POOLS[pool] * np.sqrt(self.size.clock), 1.0)
        y, left, nodes = np.zeros(len(ranking)), 1.0, 0
        while left > 0 and nodes < len(ranking):
            after = max(left - self.rates.n[ranking[nodes]] / wanted, 0.0)
            y[nodes] = left * left - after * after
            left, nodes = after, nodes + 1
        return y[:nodes] / (1 - left * left)

    def contrast(self, T: Array) -> Array:
        y, ranking = np.zeros(len(T)), self.ranking()
        shares = self.pooled(ranking, int(np.argmin(self.errors)))
        y[ranking[: len(shares)]] = shares
        if len(shares) > 1:
            self.report(Note(f"the best {len(shares)} nodes pool their rates"))
        return y


class CriticalPeriodField(MapField):
    """Fab applies ρ_ab only while a search could end in a better category, and otherwise takes any target.

    It cannot once F2a is full, or if the winner is the input itself. It needs `Reads("f2")` from F2a, and
    `Reads("orienting")` from ART_a's orienting subsystem.
    """

    portrait = MapField.portrait._replace(caption="map field")

    def least_match(self: Any) -> float:
        return float(self.rho) if self.f2.may_recruit() and not self.orienting.winner_is_input else 0.0
