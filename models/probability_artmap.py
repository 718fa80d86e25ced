"""Fuzzy ARTMAP for probability estimation."""

from functools import partial
from typing import Annotated

from artsim.core.layers.probability import POOLS, CriticalPeriodField, PoolingField
from artsim.core.layers.tuning import RelevanceField
from artsim.core.pathways.distributed import Estimating
from artsim.core.pathways.relevance import Relevance
from artsim.core.rules.fuzzy import AttentiveFuzzy
from artsim.estimators import Bounds
from artsim.foundation import (
    Array,
    ChoiceParameter,
    LearningRate,
    MapLearningRate,
    MapVigilance,
    MatchTrackingStep,
    MaxCategories,
    Parameter,
    UncommittedCompetes,
    Vigilance,
)
from artsim.network import Network
from artsim.pathways import Reads
from artsim.rules import Fuzzy, Rule

from .artmap import OneModule


class ProbabilityARTMAP(OneModule):
    """Estimates how often each class occurs in each box, from labels that are noisy.

    Carpenter, Grossberg and Reynolds (1993), "Fuzzy ARTMAP, slow learning, and probability estimation".
    The default is the max-nodes mode: fast learning lays out `max_categories` boxes, then ρ_ab drops to 0 and
    the map field learns slowly. `max_categories=None` with a small `rho_ab` is the slow-learning mode.
    Departures: a node's n-th row has a rate of at least 1 / n, unless `averaging` is off. A row that
    contradicts an earlier one is counted in that one's category. Boxes grow slowly, which keeps each to one
    neighbourhood. And an answer pools the best boxes, where the paper smooths by averaging ten networks; the
    pool's errors also teach F1 which features to attend to. The paper has `beta=1, pooling=False`.
    """

    rho: Vigilance = 0.0
    max_categories: MaxCategories = 1000
    beta_ab: MapLearningRate = 0.0005
    rho_ab: MapVigilance = 1.0
    averaging: Annotated[bool, Parameter("Whether a node's first 1 / β_ab rows all count the same")] = True
    alpha: ChoiceParameter = 0.25
    beta: LearningRate = 0.1
    epsilon: MatchTrackingStep = 0.001
    uncommitted_competes: UncommittedCompetes = True
    bounds: Bounds = None
    pooling: Annotated[bool, Parameter("Whether the best boxes answer together, if that errs less")] = True

    def make_rule(self, features: int) -> Rule:
        if self.pooling:
            return AttentiveFuzzy(self.alpha, self.beta, features=features)
        return Fuzzy(self.alpha, self.beta)

    def wire(self, network: Network, features: int, targets: int) -> None:
        parts = {"f1": RelevanceField, "f2": PoolingField} if self.pooling else {}
        art_a = self.wire_art_a(network, features, **parts)
        rates = partial(Estimating, fast_commit=self.max_categories is not None, averaging=self.averaging)
        self.wire_map(network, art_a, targets, associative=rates, field=CriticalPeriodField)
        network.connect(art_a.f2, "Fab", Reads("f2"))
        network.connect(art_a.orienting, "Fab", Reads("orienting"))
        if self.pooling:
            network["F2a"].rates = network.pathway("associative")
            network.connect("Fab", art_a.f2, Reads("fab"))
            network.connect(art_a.f2, art_a.f1, Relevance(art_a.memory))

    def found_node(self, box: Array, founder: Array) -> int:
        """A rule counts as enough rows to fill any pool, so that it answers for itself."""
        node = super().found_node(box, founder)
        with self.network_.editing():
            rates = self._pathways(Estimating)[0]
            rates.n[node] += int(self.pooling * POOLS[-1] * rates.categories.clock**0.5)
        return node
