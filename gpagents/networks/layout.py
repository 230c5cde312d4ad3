"""Where a network's nodes and links go in a picture. The live panel and the SVG diagram both draw this."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from gpagents.networks.network import Link, Network, pack_networks

Point = tuple[float, float]

EXCITING, INHIBITING = (235, 140, 50), (70, 150, 235)
"""The colours of positive and of negative weights."""

_FEW_INPUTS = 8
"""With more than this, inputs that have no link are left out."""
_MOST_LINKS = 400
_CURVE_POINTS = 16
_FULL_WEIGHT = 4.0


class Spot(NamedTuple):
    node: int
    at: Point
    label: str
    """Empty for a hidden node."""
    is_input: bool


class Strand(NamedTuple):
    link: Link
    points: list[Point]
    recurrent: bool
    """Whether it carries a value from the decision before."""

    @property
    def strength(self) -> float:
        """From 0 to 1."""
        return math.tanh(abs(self.link.weight) / _FULL_WEIGHT)

    @property
    def colour(self) -> tuple[int, int, int]:
        return EXCITING if self.link.weight > 0 else INHIBITING


@dataclass(frozen=True)
class Layout:
    spots: list[Spot]
    strands: list[Strand]
    """Weakest first, and of a large network only the strongest."""
    radius: float
    label_size: float


def columns_of(network: Network) -> list[list[int]]:
    """The nodes to show: inputs, hidden nodes by their depth, outputs."""
    frame, sources = network.interface.frame, defaultdict(list)
    for link in network.links:
        sources[link.target].append(link.source)
    depths: dict[int, int] = {}
    for node in _firing_order(network):
        depths[node] = 1 + max((depths.get(source, 0) for source in sources[node]), default=0)
    layers = defaultdict(list)
    for node in network.hidden:
        layers[depths.get(node, 1)].append(node)
    linked = {link.source for link in network.links}
    inputs = [node for node in range(frame.bias + 1) if node in linked or frame.bias <= _FEW_INPUTS]
    return [inputs, *(layers[depth] for depth in sorted(layers)), list(frame.outputs)]


def _firing_order(network: Network) -> list[int]:
    brain = pack_networks([network])
    return [int(neuron.node) for neuron in brain.neurons[: brain.plans[0].last_neuron]]


def _curve(start: Point, end: Point, recurrent: bool, radius: float) -> list[Point]:
    """A cubic that leaves to the right and arrives from the left; one that runs backwards loops over."""
    (x0, y0), (x3, y3) = start, end
    backwards = recurrent or x3 <= x0
    reach, lift = (4 * radius, 4 * radius) if backwards else ((x3 - x0) / 2.5, 0)
    handles = (start, (x0 + reach, y0 - lift), (x3 - reach, y3 - lift), end)
    points = []
    for step in range(_CURVE_POINTS + 1):
        t = step / _CURVE_POINTS
        shares = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
        x, y = (sum(s * handle[axis] for s, handle in zip(shares, handles, strict=True)) for axis in (0, 1))
        points.append((x, y))
    return points


def lay_out(network: Network, width: float, height: float, top: float = 0) -> Layout:
    """Fit the network and its labels into `width` by `height`, starting `top` from the top."""
    columns, interface = columns_of(network), network.interface
    row = min(56, height / (1 + max(map(len, columns))))
    radius = max(1.5, min(9, 0.36 * row))
    label_size = min(12, 0.85 * height / (1 + max(len(columns[0]), len(columns[-1]))))
    left, right = (
        min(0.36 * width, 0.6 * label_size * max(map(len, map(interface.name_of, side)), default=0))
        + 3 * radius
        for side in (columns[0], columns[-1])
    )
    spots = {}
    for index, column in enumerate(columns):
        x = left + (width - left - right) * index / (len(columns) - 1)
        is_hidden = 0 < index < len(columns) - 1
        spacing = min(1.5 * 56, height / (1 + len(column)))
        # Hidden columns are staggered, so that links don't seem to pass through the nodes on their way.
        middle = top + height / 2 + is_hidden * (index % 3 - 1.2) * spacing / 3
        for place, node in enumerate(column):
            y = middle + (place - (len(column) - 1) / 2) * spacing
            spots[node] = Spot(node, (x, y), "" if is_hidden else interface.name_of(node), index == 0)
    turns = {node: turn for turn, node in enumerate(_firing_order(network))}
    strands = []
    for link in sorted(network.links, key=lambda link: abs(link.weight))[-_MOST_LINKS:]:
        recurrent = turns.get(link.source, -1) >= turns.get(link.target, 0)
        points = _curve(spots[link.source].at, spots[link.target].at, recurrent, radius)
        strands.append(Strand(link, points, recurrent))
    return Layout(list(spots.values()), strands, radius, label_size)


def caption_of(network: Network) -> str:
    hidden = len(network.hidden)
    return f"{network.size} link{'s' * (network.size != 1)}, {hidden} hidden node{'s' * (hidden != 1)}"
