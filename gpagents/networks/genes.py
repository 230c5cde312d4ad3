"""Networks as runs of link genes in one array, which is how they are bred and packed for play.

Nodes are only numbers: first the inputs, then the bias, the outputs, and hidden nodes in order of birth.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, cast

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpagents.games.compiling import as_int, compiled
from gpagents.games.records import Int32, Record, dtype_of

Genome = NDArray[Any]
"""An array of `Gene` in order of innovation, read by column: `genome["weight"]`."""
Indices = NDArray[np.int64]

MAX_NODE = 2**30
"""The limit on node numbers in a checkpoint. It leaves room in `Int32` for new nodes."""
_Node = Annotated[int, msgspec.Meta(ge=0, lt=MAX_NODE)]
_SAVED = ("source", "target", "weight", "enabled")


class Gene(Record):
    innovation: int
    weight: float
    source: Int32
    target: Int32
    enabled: bool


class Frame(NamedTuple):
    """The nodes that every network of a population has."""

    bias: int
    """The bias node, which is also the number of inputs before it."""
    first_hidden: int

    @property
    def outputs(self) -> range:
        return range(self.bias + 1, self.first_hidden)


class Genomes(NamedTuple):
    """Genome i is `genes[starts[i]:starts[i + 1]]`."""

    genes: list[Gene]
    starts: Indices

    @property
    def table(self) -> Genome:
        return cast(Genome, self.genes)

    def genome(self, index: int) -> Genome:
        return self.table[self.starts[index] : self.starts[index + 1]]


@compiled
def innovation_of(source: Any, target: Any) -> Any:
    """A link's historical marking: Szudzik's pairing of its ends, for numbers or arrays of them.

    Nodes are numbered as they arise, so links of younger nodes get higher numbers, and the same link gets
    the same number whenever it is discovered. That is what NEAT asks of innovation numbers, with no table.
    """
    younger = np.maximum(source, target)
    return younger * younger + source + (source >= target) * target


def genes_of(sources: ArrayLike, targets: ArrayLike, weights: ArrayLike, enabled: ArrayLike = True) -> Genome:
    """Genes in the order given."""
    ends = np.asarray(sources, np.int64), np.asarray(targets, np.int64)
    genes = np.zeros(len(ends[0]), dtype_of(Gene))
    genes["source"], genes["target"], genes["innovation"] = *ends, innovation_of(*ends)
    genes["weight"], genes["enabled"] = weights, enabled
    return genes


def genome_of(sources: ArrayLike, targets: ArrayLike, weights: ArrayLike) -> Genome:
    genes = genes_of(sources, targets, weights)
    return genes[np.argsort(genes["innovation"])]


def pool_of(genomes: Sequence[Genome]) -> Genomes:
    # Joined as bytes, because NumPy compares record types field by field for each array that it joins.
    genes = np.frombuffer(bytearray().join(genome.data for genome in genomes), dtype_of(Gene))
    return Genomes(cast(list[Gene], genes), np.cumsum([0, *map(len, genomes)], dtype=np.int64))


@dataclass
class StoredPool:
    """A pool as a checkpoint holds it."""

    starts: list[int]
    source: list[_Node]
    target: list[_Node]
    weight: list[float]
    enabled: list[bool]


def stored_pool(pool: Genomes) -> StoredPool:
    return StoredPool(pool.starts.tolist(), *(pool.table[name].tolist() for name in _SAVED))


def restored_pool(stored: StoredPool, frame: Frame, count: int) -> Genomes:
    """ValueError unless these are `count` genomes that compiled code can trust."""
    genes = genes_of(*(getattr(stored, name) for name in _SAVED))
    starts = np.array(stored.starts, np.int64).reshape(count + 1)
    if starts[0] != 0 or starts[-1] != len(genes) or (np.diff(starts) < 0).any():
        raise ValueError("the genomes don't match their genes")
    if not ((genes["target"] > frame.bias) & np.isfinite(genes["weight"])).all():
        raise ValueError("a gene is unsound")
    return Genomes(cast(list[Gene], genes), starts)


@compiled
def _rank_of(node: int, nodes: Indices, count: int) -> int:
    """How many of the first `count` of the sorted `nodes` come before `node`."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        if nodes[middle] < node:
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def list_hidden(genome: list[Gene], frame: Frame, hidden: Indices) -> int:
    """Fill `hidden` with the genome's hidden nodes, in order, and return how many there are."""
    count = 0
    for end in range(2 * len(genome)):
        gene = genome[end >> 1]
        node = as_int(gene.target if end & 1 else gene.source)
        if node >= frame.first_hidden:
            rank = _rank_of(node, hidden, count)
            if rank == count or hidden[rank] != node:
                for later in range(count, rank, -1):
                    hidden[later] = hidden[later - 1]
                hidden[rank] = node
                count += 1
    return count


@compiled
def slot_of(node: int, frame: Frame, hidden: Indices, count: int) -> int:
    """A node's number when those from `list_hidden` are numbered without gaps."""
    return node if node < frame.first_hidden else frame.first_hidden + _rank_of(node, hidden, count)
