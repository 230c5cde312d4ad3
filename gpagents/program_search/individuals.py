"""Programs as DEAP individuals: trees and lists of lines, and their fitness."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import chain
from typing import Any, Self

from deap import base, gp

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import OPERATORS, Field, Language, Op, Type
from gpagents.languages.printer import print_program
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, Program
from gpagents.languages.tokens import op_of, token, value_of, with_value
from gpagents.program_search.nodes import TYPES, Node

_STATEMENT = TYPES[Type.STATEMENT]


class ProgramFitness(base.Fitness):  # type: ignore[misc]
    """Mean fitness over the cases, and then the smaller size."""

    weights = (1.0, -1.0)


def _checked_tree(nodes: Sequence[Any], language: Language, vocabulary: Vocabulary) -> list[int]:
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
    if len(nodes) > MAX_TOKENS or (
        len(nodes) > MAX_NESTING and gp.PrimitiveTree(nodes).height >= MAX_NESTING
    ):
        raise ValueError(f"a program has over {MAX_TOKENS:,} nodes or {MAX_NESTING} levels of nesting")
    return [node.code for node in nodes]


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
        return [node.code for node in self]

    @staticmethod
    def checked(content: Sequence[Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
        """The tokens and size of any list like this one. ValueError unless it is a program of the game."""
        raise NotImplementedError


class Tree(Individual, gp.PrimitiveTree):  # type: ignore[misc]
    """A Lisp-like program."""

    @staticmethod
    def checked(content: Sequence[Any], vocabulary: Vocabulary) -> tuple[list[int], int]:
        return _checked_tree(content, "lisp", vocabulary), sum([node.size for node in content])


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
        """List operators may leave no lines, which means `end`, or a jump past the end, which wraps round."""
        tokens: list[int] = []
        for line in content:
            if not isinstance(line, tuple | list):
                raise ValueError(f"`{line}` is no line, which is a tuple of nodes")
            first, *rest = _checked_tree(line, "basic", vocabulary)
            jumps = OPERATORS[op_of(first)].value == Field.LINE
            tokens += with_value(first, value_of(first) % len(content)) if jumps else first, *rest
        if len(tokens) > MAX_TOKENS:
            raise ValueError(f"a program has over {MAX_TOKENS:,} nodes")
        return tokens or [token(Op.END)], len(content) or 1

    def __str__(self) -> str:
        if not self:
            return ""
        vocabulary = self[0][0].vocabulary
        return print_program(Program("basic", vocabulary, tuple(self.checked(self, vocabulary)[0])), False)
