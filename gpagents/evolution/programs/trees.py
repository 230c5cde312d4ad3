"""The genome of Lisp-like programs: DEAP trees."""

from collections.abc import Sequence
from operator import attrgetter

from deap import gp

from gpagents.evolution.programs.alphabet import Alphabet, Condition, Node, Statement
from gpagents.evolution.programs.genome import Genome, Individual, Scored, weighted
from gpagents.languages.tokens import Op

_SIZE = attrgetter("size")
_SEQUENCE, _IF = Op.SEQUENCE, Op.IF
_POINT_RATE = 0.02


class Tree(Scored, gp.PrimitiveTree):  # type: ignore[misc]
    # DEAP's versions of these check in Python what the linker checks anyway, at a third of breeding's cost.
    __init__ = list.__init__
    __setitem__ = list.__setitem__


def end_of(tree: Sequence[Node], start: int) -> int:
    missing = tree[start].arity
    while missing:
        start += 1
        missing += tree[start].arity - 1
    return start + 1


def parent_of(tree: Sequence[Node], child: int) -> int:
    """-1 for the root."""
    waiting = 0
    for at in range(child - 1, -1, -1):
        waiting += tree[at].arity - 1
        if waiting >= 0:
            return at
    return -1


class Trees(Genome):
    language = "lisp"

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__(alphabet)
        self._statement_changes = weighted(
            (20, self._tweak),
            (12, self._regrow),
            (22, self._add_sibling),
            (22 * alphabet.can_ask, self._add_branch),
            (16, self._remove),
            (8, self._shuffle),
        )
        self._condition_changes = weighted(
            (65, self._tweak), (20, self._extend_condition), (15, self._remove)
        )

    def adopt(self, tokens: Sequence[int]) -> Individual:
        tree, wanted = Tree(self.alphabet.nodes[code] for code in tokens), [Statement]
        for node in tree:
            if not wanted or wanted.pop() is not node.ret or node.op in (Op.GOTO, Op.END, Op.CHECK):
                raise ValueError("these tokens aren't a Lisp-like program")
            wanted += reversed(node.args)
        if wanted:
            raise ValueError("a Lisp-like program is cut short")
        return tree

    def tokens(self, individual: Individual) -> Sequence[int]:
        nodes: Sequence[int] = individual
        return nodes

    def script(self, statements: Sequence[int]) -> tuple[int, ...]:
        head = (self.alphabet.group(_SEQUENCE, len(statements)),) if len(statements) > 1 else ()
        return (*head, *statements)

    def measure(self, individual: Individual) -> int:
        return int(sum(map(_SIZE, individual)))

    def clone(self, individual: Individual) -> Individual:
        copy = Tree(individual)
        copy.focus = individual.focus
        return copy

    def individual(self, max_size: int) -> Individual:
        return Tree(self._grow(1 + int(self.random() * min(max_size, 24) / 2)))

    def _grow(self, leaves: int) -> list[Node]:
        """A random statement with about this many statements as its leaves."""
        alphabet = self.alphabet
        if leaves <= 1:
            return [alphabet.statement()]
        if leaves == 3 and alphabet.starts and self.random() < 0.3:
            press = alphabet.press()
            return [alphabet.group(_SEQUENCE, len(press)), *press]
        share = 1 + int(self.random() * (leaves - 1))
        first, second = self._grow(share), self._grow(leaves - share)
        if alphabet.can_ask and self.random() < 0.45:
            return [alphabet.branch, *alphabet.condition(), *first, *second]
        count = 0
        for part in (first, second):
            count += part.pop(0).arity if part[0].op is _SEQUENCE else 1
        return [alphabet.group(_SEQUENCE, count), *first, *second]

    def _sprout(self) -> list[Node]:
        return self._grow(self.pick((1, 1, 1, 1, 2, 2, 3, 3, 4)))

    def mutate(self, individual: Individual) -> tuple[Individual]:
        at = self.spot(len(individual), individual.focus)
        changes = self._condition_changes if individual[at].ret is Condition else self._statement_changes
        changes[int(self.random() * 100)](individual, at)
        return (individual,)

    def graft(self, tree: Individual, at: int, end: int, nodes: Sequence[Node], siblings: int = 1) -> None:
        """Put `siblings` subtrees in place of `tree[at:end]`, merging sequences that come to nest."""
        if siblings == 1 and nodes[0].op is _SEQUENCE:
            nodes, siblings = nodes[1:], nodes[0].arity
        if siblings > 1:
            parent = parent_of(tree, at)
            if parent >= 0 and tree[parent].op is _SEQUENCE:
                tree[parent] = self.alphabet.group(_SEQUENCE, tree[parent].arity + siblings - 1)
            else:
                nodes = [self.alphabet.group(_SEQUENCE, siblings), *nodes]
        tree[at:end] = nodes

    def prune(self, tree: Individual, at: int) -> None:
        """Take out the subtree `at`, which isn't the root. A parent left with one child gives way to it."""
        parent, end = parent_of(tree, at), end_of(tree, at)
        head, last = tree[parent], end_of(tree, parent)
        if head.op is _IF:
            yes = end_of(tree, parent + 1)
            no = end_of(tree, yes)
            self.graft(tree, parent, last, tree[no:last] if at == yes else tree[yes:no])
        elif head.arity > 2:
            tree[parent] = self.alphabet.group(head.op, head.arity - 1)
            del tree[at:end]
        else:
            self.graft(tree, parent, last, tree[parent + 1 : at] + tree[end:last] or tree[at:end])

    def _tweak(self, tree: Individual, at: int) -> None:
        while tree[at].arity:
            at += 1
        tree[at] = self.alphabet.tweak(tree[at])

    def _regrow(self, tree: Individual, at: int) -> None:
        self.graft(tree, at, end_of(tree, at), self._sprout())

    def _add_sibling(self, tree: Individual, at: int, new: Sequence[Node] = ()) -> None:
        end = end_of(tree, at)
        parts, siblings = [tree[at:end], list(new or self._sprout())], 0
        for part in parts:
            siblings += part.pop(0).arity if part[0].op is _SEQUENCE else 1
        self.graft(
            tree, at, end, parts[0] + parts[1] if self.random() < 0.5 else parts[1] + parts[0], siblings
        )

    def _add_branch(self, tree: Individual, at: int, new: Sequence[Node] = ()) -> None:
        end = end_of(tree, at)
        old, new = tree[at:end], new or self._sprout()
        arms = [*new, *old] if self.random() < 0.65 else [*old, *new]
        tree[at:end] = [self.alphabet.branch, self.alphabet.test(), *arms]

    def _extend_condition(self, tree: Individual, at: int) -> None:
        alphabet = self.alphabet
        if not alphabet.can_ask:
            return
        other = [alphabet.negation, alphabet.test()] if self.random() < 0.2 else [alphabet.test()]
        tree[at:at] = [alphabet.group(self.pick((Op.AND, Op.OR)), 2), *other]

    def _remove(self, tree: Individual, at: int) -> None:
        if at:
            self.prune(tree, at)

    def _shuffle(self, tree: Individual, at: int) -> None:
        """Reuse one of the tree's own statements in a second place."""
        self._receive(tree, at, self._cutting(tree, Statement))

    def _cutting(self, tree: Individual, kind: type) -> list[Node]:
        at = int(self.random() * len(tree))
        for _ in range(len(tree)):
            if tree[at].ret is kind:
                cutting: list[Node] = tree[at : end_of(tree, at)]
                return cutting
            at = (at + 1) % len(tree)
        return []

    def _receive(self, tree: Individual, at: int, cutting: list[Node]) -> None:
        chance = self.random()
        if tree[at].ret is Condition or chance < 0.6:
            self.graft(tree, at, end_of(tree, at), cutting)
        elif chance < 0.85 or not self.alphabet.can_ask:
            self._add_sibling(tree, at, cutting)
        else:
            self._add_branch(tree, at, cutting)

    def mate(self, first: Individual, second: Individual) -> tuple[Individual, Individual]:
        """The first takes in a subtree of the second, in place of one of its own or beside it."""
        at = int(self.random() * len(first))
        if cutting := self._cutting(second, first[at].ret):
            self._receive(first, at, cutting)
        return first, second

    def mate_classically(self, first: Individual, second: Individual) -> tuple[Individual, Individual]:
        at = int(self.random() * len(first))
        if cutting := self._cutting(second, first[at].ret):
            self.graft(first, at, end_of(first, at), cutting)
        return first, second

    def mutate_classically(self, individual: Individual) -> tuple[Individual]:
        """Each node has a small chance of being replaced by a new subtree."""
        for at in range(len(individual) - 1, -1, -1):
            if self.random() < _POINT_RATE and at < len(individual):
                (self._tweak if individual[at].ret is Condition else self._regrow)(individual, at)
        return (individual,)
