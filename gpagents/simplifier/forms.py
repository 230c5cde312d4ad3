"""Programs as nested nodes, and the one form of each that the parser gives."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    arity_of,
    bundle,
    constant_token,
    op_of,
    token,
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


def canonical_node(node: Node, vocabulary: Vocabulary) -> Node:
    """A comparison or an action with its operands inside its own token, where there is such a token."""
    may_merge = node.op in (Op.RELATION, Op.ACT_BY)
    return nodes(canonical(flat([node]), vocabulary))[0] if may_merge else node


def _settled(tokens: Sequence[int], vocabulary: Vocabulary) -> list[int]:
    tidy = canonical(tokens, vocabulary)
    known = set(tidy)
    unset = {one for one in known if op_of(one) == Op.VARIABLE and token(Op.SET, word_of(one)) not in known}
    return (
        canonical([constant_token(0) if one in unset else one for one in tidy], vocabulary) if unset else tidy
    )


def sound(options: Sequence[Sequence[int]], vocabulary: Vocabulary) -> list[Sequence[int]]:
    """The options that are programs, as the parser would give them, and with 0 for a variable never set."""
    together = bundle(forms := list(filter(None, options)))
    if not (doubtful := needs_a_look(together, [Op.VARIABLE])):
        return forms
    links = are_programs(together)
    for at in doubtful:
        is_sound = links[at] and not is_too_deep(forms[at])
        forms[at] = _settled(forms[at], vocabulary) if is_sound else ()
    return list(filter(None, forms))
