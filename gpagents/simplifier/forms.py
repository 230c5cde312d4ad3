"""Programs as nested nodes, and the one form of each that the parser gives."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    Relation,
    arity_of,
    bundle,
    constant_token,
    is_number,
    op_of,
    word_of,
)
from gpagents.program_search.rewriting.soundness import canonical, is_too_deep, needs_a_look


class Node(NamedTuple):
    code: int
    children: tuple["Node", ...] = ()

    @property
    def op(self) -> int:
        return op_of(self.code)

    def tokens(self) -> Iterator[int]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node.code
            pending += reversed(node.children)


def nodes(tokens: Sequence[int], change: Callable[[Node], Node] = lambda node: node) -> list[Node]:
    """The roots of a row of trees. `change` is applied to each node, after its children."""
    stack: list[Node] = []
    for code in reversed(tokens):
        stack.append(change(Node(code, tuple(stack.pop() for _ in range(arity_of(code))))))
    return stack[::-1]


def flat(roots: Sequence[Node]) -> tuple[int, ...]:
    return tuple(code for root in roots for code in root.tokens())


def constant(number: float) -> Node:
    return Node(constant_token(number))


def mirrored(relation: int) -> int:
    """The relation that holds when the sides are swapped."""
    order = (Relation.LESS, Relation.AT_MOST, Relation.AT_LEAST, Relation.GREATER)
    return dict(zip(order, order[::-1], strict=True)).get(Relation(relation), relation)


def canonical_node(node: Node, vocabulary: Vocabulary) -> Node:
    """A comparison or an action with its operands inside its own token, where there is such a token."""
    may_merge = node.op in (Op.RELATION, Op.ACT_BY)
    return nodes(canonical(flat([node]), vocabulary))[0] if may_merge else node


def _canonical(tokens: Sequence[int], vocabulary: Vocabulary) -> tuple[int, ...]:
    assigned = {word_of(code) for code in tokens if op_of(code) == Op.SET}

    def change(node: Node) -> Node:
        is_unset = node.op == Op.VARIABLE and word_of(node.code) not in assigned
        return constant(0) if is_unset else canonical_node(node, vocabulary)

    return flat(nodes(tokens, change))


def sound(options: Sequence[Sequence[int]], vocabulary: Vocabulary) -> list[Sequence[int]]:
    """The options that are programs, each as the parser would give it. A variable that is never set is 0."""
    together = bundle(options)
    kept = list(compress(options, are_programs(together)))
    if any(map(is_too_deep, (options[at] for at in needs_a_look(together, ())))):
        kept = [one for one in kept if not is_too_deep(one)]
    computes = any(map(is_number, np.unique(together.tokens).tolist()))
    return [_canonical(one, vocabulary) for one in kept] if computes else kept
