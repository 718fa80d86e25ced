"""A network as plain data. Traces and pictures read this, and so need no class of a layer or pathway."""

import copy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import networkx as nx

from artsim.core.layers.conventions import conventional_portrait
from artsim.core.network.plan import name_parts
from artsim.dynamics import Stated
from artsim.foundation import Array, Nodes, Part, WiringError
from artsim.layers import Layer, Portrait
from artsim.network import Network
from artsim.pathways import Memory, Pathway
from artsim.rules import Rule


class UnknownName(KeyError, ValueError):
    """No layer, activity or sample goes by that name. The message lists those that do."""

    __str__ = ValueError.__str__


class LayerView(NamedTuple):
    """A layer. Like every part here, a set of nodes goes by its name in `network.plan().parts`."""

    name: str
    portrait: Portrait
    shows: str
    activities: tuple[str, ...]
    per_node: tuple[str, ...]
    """The activities that have an entry for each of its `nodes`."""
    nodes: str | None
    feed: str | None
    features: int
    rule: Rule | None
    """Of a layer that is fed, the rule that codes its input."""

    @property
    def role(self) -> str:
        return self.portrait.role


class PathwayView(NamedTuple):
    key: str
    label: str
    source: str
    target: str
    takes: tuple[str, ...]
    purpose: str
    memory: str | None
    adaptive: bool
    """Whether it has weights."""
    port: str = ""
    """In a circuit, the port that it delivers to."""

    @property
    def inhibits(self) -> bool:
        return self.port == "inhibition"

    @property
    def name(self) -> str:
        return f"{self.label} ({self.source} → {self.target})"

    @property
    def w_ab(self) -> str:
        """The name of the weights that hold what each node predicts: its memory's, or else its own."""
        return f"{self.memory}.w_ab" if self.memory else f"{self.key}.w"


class MemoryView(NamedTuple):
    key: str
    nodes: str
    rule: Rule
    features: int
    feed: str | None
    columns: Array | None
    rule_key: str = ""

    @property
    def w(self) -> str:
        """The name of its weights."""
        return f"{self.key}.w"

    def rule_at(self, weights: Mapping[str, Array]) -> Rule:
        """Its rule with the state that it had learned by then, and in training, which its formulas state."""
        rule = copy.copy(self.rule)
        keys = {name: f"{self.rule_key}.{name}" for name in rule.states}
        learned = {name: weights[key].copy() for name, key in keys.items() if key in weights}
        rule.__setstate__({"learning": True, **learned})
        return rule


@dataclass(frozen=True, eq=False)
class Wiring:
    """The layers and pathways in the order in which they were added, and what they declare of themselves."""

    layers: tuple[LayerView, ...]
    pathways: tuple[PathwayView, ...]
    cut: tuple[PathwayView, ...]
    """The pathways that a lesion has taken out."""
    memories: tuple[MemoryView, ...]
    outputs: dict[str, tuple[str, str]]
    lasting: dict[str, str | None]
    """Each recorded lasting state. If it is weights with a row for each node, those nodes."""
    labels: int
    """How many classes its label layer has, if it has one."""
    prelude: "Wiring | None" = None
    """The network that runs first, if any, with the pathway from there to here. Only diagrams show it."""

    @classmethod
    def of(cls, network: "Network | Wiring") -> "Wiring":
        """A description that later changes to the network leave as it is. It need not be able to run."""
        if isinstance(network, Wiring):
            return network
        try:
            parts = network.plan().parts
        except WiringError:
            parts = name_parts(network.layers, network.pathways)
        keys = {part: key for key, part in parts.items()}
        rules = copy.deepcopy({key: part for key, part in parts.items() if isinstance(part, Rule)})
        labels: Any = network.outputs.get("label", (None,))[0]
        return cls(
            tuple(_layer(layer, keys, rules) for layer in network.layers),
            tuple(_pathway(pathway, keys) for pathway in network.pathways),
            tuple(_pathway(pathway, keys) for pathway in network.cut),
            tuple(
                MemoryView(
                    key, keys[m.nodes], rules[keys[m.rule]], m.features, m.feed, m.columns, keys[m.rule]
                )
                for key, m in parts.items()
                if isinstance(m, Memory)
            ),
            {name: (keys[part], state) for name, (part, state) in network.outputs.items() if part in keys},
            {
                f"{key}.{name}": keys.get(_rows_of(part, name)) if state.role == "weights" else None
                for key, part in parts.items()
                for name, state in part.states.items()
                if is_recorded(part, name)
            },
            0 if labels is None else int(labels.size.count),
            network.prelude and _prelude(*network.prelude),
        )

    @cached_property
    def drawn(self) -> "Wiring":
        """With the prelude's layers and pathways."""
        if (first := self.prelude) is None:
            return self
        names = {layer.name for layer in self.layers + first.layers}
        pathways = self.pathways + tuple(p for p in first.pathways if p.target in names)
        return replace(self, layers=self.layers + first.layers, pathways=pathways)

    @cached_property
    def parts(self) -> dict[str, Any]:
        """The layers and the pathways, by the names that events give them."""
        return {layer.name: layer for layer in self.layers} | {p.key: p for p in self.pathways}

    @property
    def as_wired(self) -> frozenset[str]:
        """The names of its parts, cut pathways included."""
        return frozenset((*self.parts, *(p.key for p in self.cut)))

    @cached_property
    def _by_name(self) -> dict[str, LayerView]:
        return {layer.name: layer for layer in self.layers}

    def __getitem__(self, name: str) -> LayerView:
        if name not in self._by_name:
            raise UnknownName(f"No layer is named {name!r}. The layers are {', '.join(self._by_name)}.")
        return self._by_name[name]

    def check_layers(self, names: Sequence[str]) -> None:
        for name in names:
            self[name]

    @cached_property
    def graph(self) -> Any:
        """Who speaks to whom, as it was wired: cut pathways count, and `Reads` edges do not."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self._by_name)
        speaking = (p for p in (*self.pathways, *self.cut) if p.purpose != "reading")
        graph.add_edges_from((p.source, p.target) for p in speaking if {p.source, p.target} <= graph.nodes)
        return graph

    def routes(self, layer: str, kind: str) -> list[PathwayView]:
        """The pathways that take a layer's message."""
        return [p for p in self.pathways if p.source == layer and kind in p.takes]

    @cached_property
    def category_layers(self) -> list[str]:
        """Every F2. The one whose categories the network reports comes first."""
        reported = self.outputs.get("category", ("",))[0]
        names = [x.name for x in self.layers if x.role == "categories" or x.name == reported]
        return sorted(names, key=lambda name: name != reported)

    def category_layer(self, name: str | None = None) -> LayerView:
        """The F2 of this name; by default the one whose categories the network reports."""
        if not self.category_layers:
            raise ValueError("This network has no category layer.")
        if name is not None and name not in self.category_layers:
            known = ", ".join(self.category_layers)
            raise UnknownName(f"No category layer is named {name!r}. They are {known}.")
        return self[name or self.category_layers[0]]

    @cached_property
    def pictured(self) -> str | None:
        """The F2 that the data space shows: the first whose nodes have weights, and so shapes."""
        shaped = (name for name in self.category_layers if self.templates(name))
        return next(shaped, next(iter(self.category_layers), None))

    def templates(self, layer: str) -> list[MemoryView]:
        """The memories that say what a layer's categories are: those that it reads out, if it does any."""
        own = [memory for memory in self.memories if memory.nodes == self[layer].nodes]
        read_out = {p.memory for p in (*self.pathways, *self.cut) if p.purpose == "expectation"}
        return [memory for memory in own if memory.key in read_out] or own

    def associative(self, layer: str) -> PathwayView | None:
        """The pathway whose weights, `w_ab`, hold what a layer's nodes predict."""
        found = (p for p in self.pathways if p.purpose == "prediction")
        return next((p for p in found if self[p.source].nodes == self[layer].nodes), None)


def _prelude(network: Network, source: str, target: str, label: str) -> Wiring:
    wiring = Wiring.of(network)
    handover = PathwayView(f"{source}>{target}:{label}", label, source, target, (), "reading", None, False)
    return replace(wiring, pathways=(*wiring.pathways, handover))


def is_recorded(part: Part, state: str) -> bool:
    """Whether a trace follows this state as weights: all that lasts, but the core's own bookkeeping."""
    role = part.states[state].role
    return role == "weights" or (role == "tally" and not isinstance(part, Nodes | Memory))


def _rows_of(part: Part, state: str) -> Any:
    """What sets a state's first dimension, if it has one yet."""
    with suppress(WiringError, IndexError):
        return part.extents(state)[0]


def _layer(layer: Layer, keys: dict[Any, str], rules: dict[str, Rule]) -> LayerView:
    cls, size, feed = type(layer), getattr(layer, "size", None), getattr(layer, "feed", None)
    portrait = conventional_portrait(layer) if cls.portrait is Layer.portrait else cls.portrait
    if not portrait.caption or any(portrait is getattr(base, "portrait", None) for base in cls.__bases__):
        portrait = portrait._replace(caption=re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__).lower())
    activities = tuple(name for name, state in layer.states.items() if not state.lasting)
    nodes = keys[size] if isinstance(size, Nodes) else None
    return LayerView(
        layer.name,
        portrait,
        layer.shows,
        activities,
        tuple(name for name in activities if nodes and _rows_of(layer, name) is size),
        nodes,
        feed,
        getattr(layer, "features", 0) if feed else 0,
        rules.get(keys.get(getattr(layer, "rule", None), "")) if feed else None,
    )


def _pathway(pathway: Pathway, keys: dict[Any, str]) -> PathwayView:
    source, target = pathway.source.name, pathway.target.name
    memory = next((held for _, held in pathway.held() if isinstance(held, Memory)), None)
    return PathwayView(
        f"{source}>{target}:{pathway.label}",
        pathway.label,
        source,
        target,
        pathway.receives(),
        type(pathway).purpose,
        keys.get(memory),
        memory is not None or any(state.role == "weights" for state in pathway.states.values()),
        pathway.delivers()[0] if getattr(pathway, "equation", None) is Stated else "",
    )
