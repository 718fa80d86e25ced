"""ProbabilityARTMAP: the pathway that finds out which features matter."""

from typing import ClassVar

import numpy as np

from artsim.core.layers.layer import Ports
from artsim.core.pathways.memory import Memory
from artsim.core.pathways.pathway import Pathway
from artsim.foundation import Array
from artsim.rules import dot


class Relevance(Pathway):
    """F2 → F1: a feature matters if the boxes that miss the input in it are the ones that mislead."""

    label = "attention"
    sends: ClassVar[Ports] = ("gradient",)

    memory: Memory

    def on_credits(self, nodes: Array, credits: Array) -> None:
        """Turn each pooled node's credit into the error's gradient by each feature's log relevance."""
        M, A, gain = self.memory.features, self.target.A, self.target.attention
        pulls, distances = np.zeros(M), np.zeros(M)
        for rank in range(len(nodes)):
            outside = np.maximum(self.memory.read(nodes[rank]) - A, 0.0)
            distance = outside[:M] + outside[M:]
            distances += distance
            pulls += credits[rank] * distance
        # Shares go by rank, so a pull that only stretches all distances alike would change nothing.
        pulls -= distances * (dot(gain, pulls) / (dot(gain, distances) + 1e-30))
        self.send("gradient", gain * pulls, self.target.relevance.steps + 1.0)
