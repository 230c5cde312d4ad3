"""Programs as DEAP individuals: trees and lists of lines, and their fitness."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cache
from itertools import chain, count
from typing import Any, Self

from deap import base, gp

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.limits import MAX_ROUTINES
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import OPERATORS, Field, Language, Op, Type
from gpagents.languages.primitives import filled
from gpagents.languages.printer import print_program
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, Program
from gpagents.languages.tokens import bundle, op_of, split_trees, token, value_of, with_value, word_of
from gpagents.program_search.nodes import TYPES, Call, Definition, Macro, Node, nodes_for
from gpagents.program_search.rewriting.soundness import canonical, is_doubtful, is_too_deep, mended

_STATEMENT = TYPES[Type.STATEMENT]
_COMPOUND = frozenset({Call, Macro})


class ProgramFitness(base.Fitness):  # type: ignore[misc]
    """Mean fitness over the cases, and then the smaller size."""

    weights = (1.0, -1.0)


def _tokens_of(nodes: Sequence[Node]) -> list[int]:
    if _COMPOUND.isdisjoint(map(type, nodes)):
        return [node.code for node in nodes]
    routines: dict[tuple[int, ...], int] = {}
    numbers: dict[int, int] = {}

    def number_of(call: Call) -> int:
        """A routine keeps its number, unless crossover has brought in another that has it."""
        if id(call) not in numbers:
            free = (one for one in count(word_of(call.code)) if one % MAX_ROUTINES not in routines.values())
            body = (value_of(call.routine[0].code), *expanded(call.routine[1:]))
            numbers[id(call)] = routines.setdefault(body, next(free) % MAX_ROUTINES)
        return numbers[id(call)]

    def expanded(row: Sequence[Node]) -> list[int]:
        trees: list[Sequence[int]] = []
        for node in reversed(row):
            operands = [trees.pop() for _ in node.args]
            code = token(Op.CALL, number_of(node)) if isinstance(node, Call) else node.code
            trees.append(
                filled(node.body, operands) if isinstance(node, Macro) else [code, *chain(*operands)]
            )
            if len(trees[-1]) > MAX_TOKENS:
                raise ValueError(f"a program has over {MAX_TOKENS:,} nodes")
        return list(chain(*reversed(trees)))

    main = expanded(nodes)
    return [
        *chain(*((token(Op.DEFINE, number, steps), *body) for (steps, *body), number in routines.items())),
        *main,
    ]


def _with_routines_in_calls(nodes: list[Node]) -> list[Node]:
    """The main tree. Raises ValueError if the calls and the routines don't fit together."""
    codes, known = [node.code for node in nodes], nodes_for(nodes[0].vocabulary)
    if not are_programs(bundle([codes]))[0]:
        raise ValueError("a program's routines don't fit together")
    trees = split_trees(codes)
    routines = {word_of(tree[0]): tree for tree in trees if op_of(tree[0]) == Op.DEFINE}

    @cache
    def node_of(code: int) -> Node:
        if op_of(code) != Op.CALL:
            return known[code]
        return Call(code, tuple(map(node_of, routines[word_of(code)])), known.vocabulary)

    return [node_of(code) for tree in trees if op_of(tree[0]) != Op.DEFINE for code in tree]


def _checked_tree(nodes: Sequence[Any], language: Language, vocabulary: Vocabulary) -> list[int]:
    """Its tokens, after those of the routines that it calls."""
    wanted: list[type] = [_STATEMENT]
    for node in nodes:
        if not isinstance(node, Node) or (
            node.vocabulary is not vocabulary and node.vocabulary != vocabulary
        ):
            raise ValueError(f"`{getattr(node, 'name', node)}` is no node of {vocabulary.game}")
        if not wanted or wanted.pop() is not node.ret or (node.only_in and node.only_in != language):
            raise ValueError(f"`{node.name}` is out of place in a program")
        wanted += node.reversed_args
    if wanted:
        raise ValueError("a program is cut short")
    tokens = _tokens_of(nodes)
    if len(tokens) > MAX_TOKENS or is_too_deep(tokens):
        raise ValueError(f"a program has over {MAX_TOKENS:,} nodes or {MAX_NESTING} levels of nesting")
    return tokens


class Individual(list[Any]):
    """What the two kinds of individual have in common, and what a method notes on them."""

    size = 0
    focus = 0
    """The token that was next to run when progress last rose."""
    picks = 0
    """How often it has been a parent."""
    scores: Sequence[float] = ()
    """Fitness on each case."""

    def __init__(self, content: Iterable[Any]) -> None:
        list.__init__(self, content)
        self.fitness = ProgramFitness()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        copy = type(self)(self)
        copy.fitness.wvalues = self.fitness.wvalues
        for name, value in vars(self).items():
            if type(value) is not ProgramFitness:
                setattr(copy, name, deepcopy(value, memo))
        return copy

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Self:
        return cls(nodes)

    @property
    def tokens(self) -> list[int]:
        """Unchecked, so only for individuals that no user's code has touched."""
        return _tokens_of(self)

    @staticmethod
    def checked(content: Sequence[Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
        """The tokens and size of any list like this one. ValueError unless it is a program of the game."""
        raise NotImplementedError


class Tree(Individual, gp.PrimitiveTree):  # type: ignore[misc]
    """A Lisp-like program: its main tree, whose calls hold their routines."""

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Self:
        tree = cls(nodes)
        return cls(_with_routines_in_calls(tree)) if Definition in map(type, tree) else tree

    @staticmethod
    def checked(content: Sequence[Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
        tokens = _checked_tree(content, "lisp", vocabulary)
        if is_doubtful(tokens):
            if not are_programs(bundle([tokens]))[0]:
                raise ValueError("a routine is missing, or loops and calls lie too deep")
            tokens = canonical(tokens, vocabulary)
        known = nodes_for(vocabulary)
        return tokens, sum([known[code].size for code in tokens])


class Listing(Individual):
    """A BASIC-like program: a list of lines, each a tuple of nodes."""

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Self:
        listing = cls(())
        for node in nodes:
            if node.ret is not _STATEMENT and listing:
                listing[-1] += (node,)
            else:
                listing.append((node,))
        return listing

    @property
    def tokens(self) -> list[int]:
        return [node.code for node in chain.from_iterable(self)]

    @staticmethod
    def checked(content: Sequence[Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
        """List operators may leave no lines, which means `end`, or a jump past the end, which wraps round.

        They may also leave half of a loop, or a call that leads back to itself. Such a line is skipped.
        """
        tokens: list[int] = []
        for line in content:
            if not isinstance(line, tuple | list):
                raise ValueError(f"`{line}` is no line, which is a tuple of nodes")
            for code in _checked_tree(line, "basic", vocabulary):
                jumps = OPERATORS[op_of(code)].value == Field.LINE
                tokens.append(with_value(code, value_of(code) % len(content)) if jumps else code)
        if len(tokens) > MAX_TOKENS:
            raise ValueError(f"a program has over {MAX_TOKENS:,} nodes")
        if is_doubtful(tokens):
            tokens = canonical(mended(tokens), vocabulary)
        return tokens or [token(Op.END)], len(content) or 1

    def __str__(self) -> str:
        if not self:
            return ""
        vocabulary = self[0][0].vocabulary
        return print_program(Program("basic", vocabulary, tuple(self.checked(self, vocabulary)[0])), False)
