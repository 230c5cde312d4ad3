"""NEAT's mutations. Each works in place on `genes[:count]`, which has room to grow, and returns its count."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpagents.games.compiling import as_int, compiled
from gpagents.games.records import Record
from gpagents.networks.genes import Frame, Gene, Indices, innovation_of, list_hidden, slot_of

MOST_NEW_LINKS = 4
GROWTH = MOST_NEW_LINKS + 2
"""The most genes that a genome gains in a generation."""

_ATTEMPTS = 12
_TOURNAMENT_SIZE = 3
_BIAS_SHARE, _INNER_SHARE = 0.1, 0.3
"""The shares of new links that start at the bias and at a neuron, however many inputs there are."""
_FINEST_STEP = 0.04
"""A weight mutation's step size lies between this share of `WEIGHT_POWER` and all of it."""


class Rate(IntEnum):
    """The self-adapting mutation rates, which each genome passes on slightly changed."""

    WEIGHT_POWER = 0
    ADD_LINK = 1
    ADD_NODE = 2
    DISABLE_LINK = 3
    ENABLE_LINK = 4
    DELETE_LINK = 5


class Parameters(Record):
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


class Workspace(NamedTuple):
    """The settings and scratch arrays that mutations share."""

    params: Parameters
    frame: Frame
    hidden: Indices
    scratch: Indices
    splits: Indices
    """How many links this generation has split, then their innovation numbers."""
    first_new_node: int


@compiled
def _below(rng: Generator, bound: int) -> int:
    return int(rng.random() * bound)


@compiled
def bounded(weight: float, params: Parameters) -> float:
    return max(-params.max_weight, min(params.max_weight, weight))


@compiled
def _mutate_weights(genes: list[Gene], count: int, power: float, params: Parameters, rng: Generator) -> None:
    # Some children change a weight or two and some change all, finely or coarsely, so no one scale is needed.
    share, step = rng.random(), power * _FINEST_STEP ** rng.random()
    surely = _below(rng, count)
    for at in range(count):
        draw, gene = rng.random(), genes[at]
        if draw < share * params.redraw_weight:
            gene.weight = params.weight_spread * rng.standard_normal()
        elif draw < share or at == surely:
            gene.weight += step * rng.standard_normal()
        gene.weight = bounded(gene.weight, params)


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
def _random_neuron(work: Workspace, hidden: int, rng: Generator) -> int:
    pick = _below(rng, hidden + work.frame.first_hidden - work.frame.bias - 1)
    return work.hidden[pick] if pick < hidden else work.frame.bias + 1 + pick - hidden


@compiled
def _add_link(genes: list[Gene], count: int, work: Workspace, rng: Generator) -> int:
    hidden, bias = list_hidden(genes[:count], work.frame, work.hidden), work.frame.bias
    may_loop = rng.random() < work.params.recurrent
    for _ in range(_ATTEMPTS):
        draw, target = rng.random(), _random_neuron(work, hidden, rng)
        if draw < _INNER_SHARE:
            source = _random_neuron(work, hidden, rng)
        else:
            source = bias if draw < _INNER_SHARE + _BIAS_SHARE else _below(rng, bias)
        is_new = _find(genes, count, source, target) == count
        if is_new and (
            may_loop or source <= bias or not _leads_to(genes, count, target, source, work.scratch)
        ):
            return _insert(genes, count, source, target, work.params.weight_spread * rng.standard_normal())
    return count


@compiled
def _node_for(innovation: int, work: Workspace) -> int:
    """Genomes that split the same link in the same generation get the same node."""
    splits, at = work.splits, 1
    while at <= splits[0] and splits[at] != innovation:
        at += 1
    splits[at], splits[0] = innovation, max(splits[0], at)
    return int(work.first_new_node + at - 1)


@compiled
def _add_node(genes: list[Gene], count: int, work: Workspace, rng: Generator) -> int:
    for _ in range(_ATTEMPTS):
        gene = genes[_below(rng, count)]
        if gene.enabled and gene.source != work.frame.bias:
            gene.enabled = False
            source, target, weight = as_int(gene.source), as_int(gene.target), gene.weight
            node = _node_for(gene.innovation, work)
            return _insert(genes, _insert(genes, count, source, node, 1.0), node, target, weight)
    return count


@compiled
def _switch_link(genes: list[Gene], count: int, enabled: bool, rng: Generator) -> None:
    first = _below(rng, count)
    for at in range(first, first + count):
        if genes[at % count].enabled != enabled:
            genes[at % count].enabled = enabled
            return


@compiled
def _delete_link(genes: list[Gene], count: int, rng: Generator) -> int:
    """Delete the weakest of a few random links, which is the least likely to matter."""
    weakest, least = 0, np.inf
    for _ in range(_TOURNAMENT_SIZE):
        at = _below(rng, count)
        strength = abs(genes[at].weight) if genes[at].enabled else 0.0
        if strength < least:
            weakest, least = at, strength
    for at in range(weakest, count - 1):
        genes[at] = genes[at + 1]
    return count - 1


@compiled
def keep_within_limits(genes: list[Gene], count: int, work: Workspace) -> None:
    """Disable the youngest links of a network, or of a node, that has more than it may."""
    frame, fans, enabled = work.frame, work.scratch, 0
    hidden = list_hidden(genes[:count], frame, work.hidden) if work.params.max_fan else 0
    for at in range(2 * (frame.first_hidden + hidden) if work.params.max_fan else 0):
        fans[at] = 0
    for at in range(count):
        gene = genes[at]
        gene.enabled &= enabled < work.params.max_links
        if gene.enabled and work.params.max_fan:
            out_of = 2 * slot_of(as_int(gene.source), frame, work.hidden, hidden)
            into = 2 * slot_of(as_int(gene.target), frame, work.hidden, hidden) + 1
            gene.enabled = max(fans[out_of], fans[into]) < work.params.max_fan
            fans[out_of] += gene.enabled
            fans[into] += gene.enabled
        enabled += gene.enabled


@compiled
def mutate(genes: list[Gene], count: int, rates: NDArray[np.float64], work: Workspace, rng: Generator) -> int:
    if count and rng.random() < work.params.mutate_weights:
        _mutate_weights(genes, count, rates[Rate.WEIGHT_POWER.value], work.params, rng)
    if rng.random() < rates[Rate.DISABLE_LINK.value]:
        _switch_link(genes, count, False, rng)
    if rng.random() < rates[Rate.ENABLE_LINK.value]:
        _switch_link(genes, count, True, rng)
    # Deletions rise with size until they balance additions, which limits bloat.
    losses = rates[Rate.DELETE_LINK.value] * (count / work.params.ample_links) ** 3
    for _ in range(min(count, GROWTH, int(losses + rng.random()))):
        count = _delete_link(genes, count, rng)
    if count and rng.random() < rates[Rate.ADD_NODE.value]:
        count = _add_node(genes, count, work, rng)
    for _ in range(min(MOST_NEW_LINKS, int(rates[Rate.ADD_LINK.value] + rng.random()))):
        count = _add_link(genes, count, work, rng)
    return count
