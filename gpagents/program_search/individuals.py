"""Programs as DEAP sees them: typed nodes, trees and lists of lines, and their fitness."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from deap import base, gp

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import OPERATORS, Language, Op, Type
from gpagents.languages.tokens import arity_of, op_of, operand_types, token
from gpagents.languages.words import is_sound
from gpagents.program_search.alphabet import Alphabet


class Statement:
    """The DEAP type of whatever a program does."""


class Condition:
    """The DEAP type of whatever a program asks."""


_TYPES = {Type.STATEMENT: Statement, Type.CONDITION: Condition}


class Node(int):
    """A token that DEAP's tree functions take as a primitive or a terminal, and the linker as it is."""

    def __init__(self, code: int) -> None:
        self.op = Op(op_of(code))
        self.name = self.op.name.lower()
        self.arity = arity_of(code)
        self.ret = _TYPES[OPERATORS[self.op].type]
        self.args = [_TYPES[kind] for kind in operand_types(code)]

    def format(self, *children: str) -> str:
        return f"{self.name}({', '.join(children)})"

    def __deepcopy__(self, memo: object) -> "Node":
        return self


class Nodes(dict[int, Node]):
    """One node for each token. Only a sound token gets one, as compiled code trusts what it is given."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, code: int) -> Node:
        if not is_sound(code, self._vocabulary):
            raise ValueError(f"{code} is no token of {self._vocabulary.game}")
        node = self[code] = Node(code)
        return node

    def primitive_set(self, alphabet: Alphabet) -> Any:
        """For DEAP's own generators and operators, such as `gp.genGrow` and `gp.mutUniform`."""
        primitives = gp.PrimitiveSetTyped(self._vocabulary.game, [], Statement)
        sequences = [token(Op.SEQUENCE, value=2), token(Op.SEQUENCE, value=3)]
        logic = [token(Op.NOT), token(Op.AND, value=2), token(Op.OR, value=2)]
        for kind, inner, families in (
            (Statement, sequences + [token(Op.IF)] * bool(alphabet.tests), alphabet.statements),
            (Condition, logic, alphabet.tests),
        ):
            primitives.primitives[kind] = [self[code] for code in inner]
            primitives.terminals[kind] = [self[code] for code in sorted(set(chain(*families)))]
        primitives.prims_count = sum(map(len, primitives.primitives.values()))
        primitives.terms_count = len(alphabet.statements)
        return primitives


class ProgramFitness(base.Fitness):  # type: ignore[misc]
    """Mean fitness over the cases, and then the smaller size."""

    weights = (1.0, -1.0)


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

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "Individual":
        return cls(nodes)

    @property
    def nodes(self) -> Sequence[Node]:
        return self

    def check(self) -> None:
        """ValueError unless the nodes make up a program of this language."""
        raise NotImplementedError


def _check_tree(nodes: Sequence[Node], language: Language) -> None:
    wanted: list[type] = [Statement]
    for node in nodes:
        if not wanted or wanted.pop() is not node.ret or OPERATORS[node.op].only_in not in (None, language):
            raise ValueError(f"`{node.name}` is out of place in a program")
        wanted += reversed(node.args)
    if wanted:
        raise ValueError("a program is cut short")


class Tree(Individual, gp.PrimitiveTree):  # type: ignore[misc]
    """A Lisp-like program."""

    def check(self) -> None:
        _check_tree(self, "lisp")


class Listing(Individual):
    """A BASIC-like program: a list of lines, each a tuple of nodes."""

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Individual:
        listing = cls(())
        for node in nodes:
            if node.ret is Condition and listing:
                listing[-1] += (node,)
            else:
                listing.append((node,))
        return listing

    @property
    def nodes(self) -> Sequence[Node]:
        return list(chain.from_iterable(self))

    def check(self) -> None:
        for line in self or [()]:
            _check_tree(line, "basic")
