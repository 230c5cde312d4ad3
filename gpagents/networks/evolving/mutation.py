"""NEAT's mutations. Each works in place on `genes[:count]`, which has room to grow, and returns its count."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.games.compiling import compiled
from gpagents.games.records import Record
from gpagents.networks.genes import Frame, Gene, Indices, innovation_of, list_hidden, slot_of

MOST_NEW_LINKS = 4
GROWTH = MOST_NEW_LINKS + 2
"""The most genes that a genome gains in a generation."""

_ATTEMPTS = 12
_RIVALS = 3
_BIAS_SHARE, _INNER_SHARE = 0.1, 0.3
"""Of new links, those drawn from the bias and from neurons, however many inputs compete with them."""
_FINEST_STEP = 0.04
"""Each nudging of weights takes a step size from this share of the genome's power up to all of it."""


class Rate(IntEnum):
    """What each genome carries for itself, and passes on slightly changed."""

    WEIGHT_POWER = 0
    ADD_LINK = 1
    ADD_NODE = 2
    DISABLE_LINK = 3
    ENABLE_LINK = 4
    DELETE_LINK = 5


class Odds(Record):
    """The settings that compiled breeding reads, by the same names."""

    mutate_weights: float
    redraw_weight: float
    weight_spread: float
    max_weight: float
    recurrent: float
    average_weights: float
    extrapolate: float
    stay_disabled: float
    max_fan: int
    max_links: int
    ample_links: int
    """The size at which `delete_link` is the chance of losing a gene."""


class Bench(NamedTuple):
    """What mutations work with."""

    odds: Odds
    frame: Frame
    hidden: Indices
    scratch: Indices
    splits: Indices
    """How many links this generation has split, then their innovation numbers."""
    first_new_node: int


@compiled
def _below(chance: Generator, bound: int) -> int:
    return int(chance.random() * bound)


@compiled
def bounded(weight: float, odds: Odds) -> float:
    return max(-odds.max_weight, min(odds.max_weight, weight))


@compiled
def _mutate_weights(genes: list[Gene], count: int, power: float, odds: Odds, chance: Generator) -> None:
    # Some children change a weight or two and some change all, finely or coarsely, so no one scale is needed.
    share, step = chance.random(), power * _FINEST_STEP ** chance.random()
    surely = _below(chance, count)
    for at in range(count):
        draw, gene = chance.random(), genes[at]
        if draw < share * odds.redraw_weight:
            gene.weight = odds.weight_spread * chance.standard_normal()
        elif draw < share or at == surely:
            gene.weight += step * chance.standard_normal()
        gene.weight = bounded(gene.weight, odds)


@compiled
def _find(genes: list[Gene], count: int, source: int, target: int) -> int:
    """The index of the gene for this link, or `count`."""
    for at in range(count):
        if genes[at].source == source and genes[at].target == target:
            return at
    return count


@compiled
def _insert(genes: list[Gene], count: int, source: int, target: int, weight: float) -> int:
    at, innovation = count, innovation_of(source, target)
    while at > 0 and genes[at - 1].innovation > innovation:
        genes[at] = genes[at - 1]
        at -= 1
    gene = genes[at]
    gene.innovation, gene.source, gene.target = innovation, source, target
    gene.weight, gene.enabled = weight, True
    return count + 1


@compiled
def _leads_to(genes: list[Gene], count: int, start: int, end: int, reached: Indices) -> bool:
    """Disabled links count too, as they may be enabled again."""
    reached[0], done, found = start, 0, 1
    while done < found:
        if reached[done] == end:
            return True
        for at in range(count):
            if genes[at].source == reached[done]:
                known = 0
                while known < found and reached[known] != genes[at].target:
                    known += 1
                reached[known], found = genes[at].target, max(found, known + 1)
        done += 1
    return False


@compiled
def _random_neuron(bench: Bench, hidden: int, chance: Generator) -> int:
    pick = _below(chance, hidden + bench.frame.first_hidden - bench.frame.bias - 1)
    return bench.hidden[pick] if pick < hidden else bench.frame.bias + 1 + pick - hidden


@compiled
def _add_link(genes: list[Gene], count: int, bench: Bench, chance: Generator) -> int:
    hidden, bias = list_hidden(genes[:count], bench.frame, bench.hidden), bench.frame.bias
    may_loop = chance.random() < bench.odds.recurrent
    for _ in range(_ATTEMPTS):
        draw, target = chance.random(), _random_neuron(bench, hidden, chance)
        if draw < _INNER_SHARE:
            source = _random_neuron(bench, hidden, chance)
        else:
            source = bias if draw < _INNER_SHARE + _BIAS_SHARE else _below(chance, bias)
        is_new = _find(genes, count, source, target) == count
        if is_new and (
            may_loop or source <= bias or not _leads_to(genes, count, target, source, bench.scratch)
        ):
            return _insert(genes, count, source, target, bench.odds.weight_spread * chance.standard_normal())
    return count


@compiled
def _node_for(innovation: int, bench: Bench) -> int:
    """Genomes that split the same link in the same generation get the same node."""
    splits, at = bench.splits, 1
    while at <= splits[0] and splits[at] != innovation:
        at += 1
    splits[at], splits[0] = innovation, max(splits[0], at)
    return int(bench.first_new_node + at - 1)


@compiled
def _add_node(genes: list[Gene], count: int, bench: Bench, chance: Generator) -> int:
    for _ in range(_ATTEMPTS):
        gene = genes[_below(chance, count)]
        if gene.enabled and gene.source != bench.frame.bias:
            gene.enabled = False
            source, target, weight = gene.source + 0, gene.target + 0, gene.weight
            node = _node_for(gene.innovation, bench)
            return _insert(genes, _insert(genes, count, source, node, 1.0), node, target, weight)
    return count


@compiled
def _switch_link(genes: list[Gene], count: int, enabled: bool, chance: Generator) -> None:
    first = _below(chance, count)
    for at in range(first, first + count):
        if genes[at % count].enabled != enabled:
            genes[at % count].enabled = enabled
            return


@compiled
def _delete_link(genes: list[Gene], count: int, chance: Generator) -> int:
    """The weakest of a few, which is the likeliest to be dead weight."""
    doomed, least = 0, np.inf
    for _ in range(_RIVALS):
        at = _below(chance, count)
        strength = abs(genes[at].weight) if genes[at].enabled else 0.0
        if strength < least:
            doomed, least = at, strength
    for at in range(doomed, count - 1):
        genes[at] = genes[at + 1]
    return count - 1


@compiled
def keep_within_limits(genes: list[Gene], count: int, bench: Bench) -> None:
    """Disable the youngest links of a network, or of a node, that has more than it may."""
    frame, fans, enabled = bench.frame, bench.scratch, 0
    hidden = list_hidden(genes[:count], frame, bench.hidden) if bench.odds.max_fan else 0
    for at in range(2 * (frame.first_hidden + hidden) if bench.odds.max_fan else 0):
        fans[at] = 0
    for at in range(count):
        gene = genes[at]
        gene.enabled &= enabled < bench.odds.max_links
        if gene.enabled and bench.odds.max_fan:
            out_of = 2 * slot_of(gene.source + 0, frame, bench.hidden, hidden)
            into = 2 * slot_of(gene.target + 0, frame, bench.hidden, hidden) + 1
            gene.enabled = max(fans[out_of], fans[into]) < bench.odds.max_fan
            fans[out_of] += gene.enabled
            fans[into] += gene.enabled
        enabled += gene.enabled


@compiled
def mutate(genes: list[Gene], count: int, rates: NDArray[np.float64], bench: Bench, chance: Generator) -> int:
    if count and chance.random() < bench.odds.mutate_weights:
        _mutate_weights(genes, count, rates[Rate.WEIGHT_POWER.value], bench.odds, chance)
    if chance.random() < rates[Rate.DISABLE_LINK.value]:
        _switch_link(genes, count, False, chance)
    if chance.random() < rates[Rate.ENABLE_LINK.value]:
        _switch_link(genes, count, True, chance)
    # Losses rise with size until they match the gains: past that, links must earn their keep.
    losses = rates[Rate.DELETE_LINK.value] * (count / bench.odds.ample_links) ** 3
    for _ in range(min(count, GROWTH, int(losses + chance.random()))):
        count = _delete_link(genes, count, chance)
    if count and chance.random() < rates[Rate.ADD_NODE.value]:
        count = _add_node(genes, count, bench, chance)
    for _ in range(min(MOST_NEW_LINKS, int(rates[Rate.ADD_LINK.value] + chance.random()))):
        count = _add_link(genes, count, bench, chance)
    return count
