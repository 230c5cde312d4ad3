"""Breeding a generation in either language."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.games.compiling import allocating, kernel, resolve_by_class
from gpagents.games.records import Record
from gpagents.games.state import scramble
from gpagents.languages.tokens import Bundle
from gpagents.program_search.variation import listings, trees
from gpagents.program_search.variation.token_tables import Code, chance, spliced

LanguageTables = trees.Trees | listings.Listings
NOBODY = -1

_TRIES = 20
_REUSE_PERCENT = 8
"""How often a mutation is a crossover with itself, which reuses a part in a second place."""


class Order(Record):
    """A request for one child. `breed` fills in its size."""

    parent: int
    """NOBODY asks for a random program."""
    partner: int
    """NOBODY asks for mutation, and the parent itself for a copy."""
    focus: int
    child_size: int


def _in_either_language(name: str) -> Callable[..., Any]:
    def stub(language: LanguageTables, *arguments: Any) -> Any:
        return targets[type(language)](language, *arguments)

    targets: dict[type, Callable[..., Any]] = {
        trees.Trees: getattr(trees, name),
        listings.Listings: getattr(listings, name),
    }
    resolve_by_class(stub, targets, allocates=True)
    return stub


_size, _tidied, _newcomer, _mutated, _crossed = map(
    _in_either_language, ("size", "tidied", "newcomer", "mutated", "crossed")
)


@allocating
def _is_new(seen: NDArray[np.int32], code: Code) -> bool:
    """Note a program in a table of fingerprints, which forgets older ones as it fills."""
    slot, mark = len(code), len(code) + 1
    for token in code:
        slot, mark = scramble(slot * 31 + (token ^ token >> 29)), scramble(mark * 61 + (token ^ token >> 27))
    known = seen[slot % len(seen)] == mark
    seen[slot % len(seen)] = mark
    return not known


@allocating
def _child(
    language: LanguageTables,
    parents: Bundle,
    order: Order,
    attempt: int,
    extra_mutation_percent: int,
    max_size: int,
) -> Code:
    if order.parent == NOBODY or attempt >= _TRIES:
        newcomer: Code = _newcomer(language, max_size)
        return newcomer
    child: Code = parents.tokens[parents.starts[order.parent] : parents.starts[order.parent + 1]]
    if order.partner == order.parent and attempt == 0:
        return child
    mutations, mates = 1, order.partner != NOBODY and attempt == 0
    if mates or chance(language.tables, _REUSE_PERCENT):
        partner = order.partner if mates else order.parent
        donor = parents.tokens[parents.starts[partner] : parents.starts[partner + 1]]
        child, mutations = _crossed(language, child, donor), 0
    while chance(
        language.tables, min(extra_mutation_percent + 5 * attempt, 70) if extra_mutation_percent else 0
    ):
        mutations += 1
    for _ in range(mutations):
        child = _mutated(language, child, order.focus)
    return child


@kernel
def breed(
    language: LanguageTables,
    parents: Bundle,
    orders: list[Order],
    extra_mutation_percent: int,
    max_size: int,
    seen: NDArray[np.int32],
) -> tuple[Code, NDArray[np.int64]]:
    """A child for each order, within `max_size`. Unless `seen` is empty, repeats of programs are avoided."""
    tokens, starts = np.empty(32 * len(orders), np.int64), np.empty(len(orders) + 1, np.int64)
    starts[0] = 0
    for index in range(len(orders)):
        order, attempt = orders[index], 0
        while True:
            child = _tidied(
                language, _child(language, parents, order, attempt, extra_mutation_percent, max_size)
            )
            order.child_size = _size(language, child)
            repeats = not len(seen) or attempt > 2 * _TRIES or NOBODY != order.parent == order.partner
            if order.child_size <= max_size and (repeats or _is_new(seen, child)):
                break
            attempt += 1
            if attempt > 1000 * _TRIES:
                raise ValueError("no program fits the size limit")
        start = starts[index]
        if start + len(child) > len(tokens):
            tokens = spliced(tokens, start, start, np.empty(start + len(child), np.int64))
        for at in range(len(child)):
            tokens[start + at] = child[at]
        starts[index + 1] = start + len(child)
    return tokens[: starts[-1]], starts
