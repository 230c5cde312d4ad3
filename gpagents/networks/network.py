"""One network as an agent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from gpagents.displayed import Displayed
from gpagents.games.vocabulary import Vocabulary
from gpagents.networks.brain import Networks, pack
from gpagents.networks.genes import Genome, genome_of, pool_of
from gpagents.networks.interface import Interface

SUFFIX = ".json"


class Link(NamedTuple):
    source: int
    target: int
    weight: float


@dataclass(frozen=True)
class Network(Displayed):
    """Its nodes are the interface's inputs, bias and outputs, then hidden ones numbered without gaps."""

    interface: Interface
    links: tuple[Link, ...]
    decide_every: int = 1

    @classmethod
    def expressed_by(cls, genome: Genome, interface: Interface, decide_every: int = 1) -> Self:
        """Just the enabled links that lead to an output. It plays exactly as the genome does."""
        brain = pack(pool_of([genome]), interface, decide_every)
        neurons = np.asarray(brain.neurons)[: brain.plans[0].last_neuron]
        targets = np.repeat(neurons["node"], neurons["last_wire"] - neurons["first_wire"])
        wires, first_hidden = np.asarray(brain.wires)[: len(targets)], interface.frame.first_hidden
        ends = np.array([wires["source"], targets], np.int64)
        is_hidden = ends >= first_hidden
        ends[is_hidden] = first_hidden + np.unique(ends[is_hidden], return_inverse=True)[1]
        links = map(Link, *ends.tolist(), wires["weight"].tolist())
        return cls(interface, tuple(sorted(links)), decide_every)

    def __str__(self) -> str:
        from gpagents.networks.storage import format_network  # The storage module imports this one.

        return format_network(self)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.interface.vocabulary

    @property
    def game(self) -> str:
        return self.vocabulary.game

    @property
    def suffix(self) -> str:
        return SUFFIX

    @property
    def size(self) -> int:
        return len(self.links)

    @property
    def hidden(self) -> list[int]:
        nodes = {node for link in self.links for node in link[:2]}
        return sorted(node for node in nodes if node >= self.interface.frame.first_hidden)

    @property
    def sensors_read(self) -> tuple[int, ...]:
        """The ids of the sensors that have a link."""
        sources = {link.source for link in self.links}
        return tuple(sensor for node, sensor in enumerate(self.interface.sensors) if node in sources)

    def genome(self) -> Genome:
        return genome_of(*np.array([*chain.from_iterable(self.links)], float).reshape(-1, 3).T)

    def with_sensors(self, sensors: Iterable[int], optional_controls: Iterable[int] = ()) -> Self:
        """The same network with these inputs and any others that it reads, and with these further outputs."""
        old = self.interface
        new = replace(
            old,
            sensors=tuple(sorted({*sensors, *self.sensors_read})),
            optional_controls=tuple(sorted({*optional_controls, *old.optional_controls})),
        )
        nodes = {name: node for node, name in enumerate(new.names)}
        numbers = {node: nodes[name] for node, name in enumerate(old.names) if name in nodes}
        numbers |= {node: node + len(new.names) - len(old.names) for node in self.hidden}
        return replace(self._renumbered(numbers), interface=new)

    def _renumbered(self, numbers: Mapping[int, int]) -> Self:
        links = (Link(numbers.get(a, a), numbers.get(b, b), weight) for a, b, weight in self.links)
        return replace(self, links=tuple(sorted(links)))


def pack_networks(networks: Sequence[Network]) -> Networks:
    """Networks of one game and pace, ready to play. They may differ in their inputs and outputs."""
    sensors = tuple(sorted({sensor for network in networks for sensor in network.interface.sensors}))
    controls = tuple(sorted({one for network in networks for one in network.interface.optional_controls}))
    alike = [
        one
        if (one.interface.sensors, one.interface.optional_controls) == (sensors, controls)
        else one.with_sensors(sensors, controls)
        for one in networks
    ]
    return pack(pool_of([one.genome() for one in alike]), alike[0].interface, alike[0].decide_every)
