"""Tokens as DEAP's typed primitives and terminals."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from deap import gp

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op, Type
from gpagents.languages.primitives import arguments_in
from gpagents.languages.tokens import (
    Relation,
    constant_token,
    nodes_of,
    op_of,
    operand_types,
    relation_of,
    token,
    value_of,
    word_of,
)
from gpagents.languages.words import SIGNS, is_sound, spell
from gpagents.program_search.alphabet import Alphabet

_NUMBERS = (Field.ARGUMENT, Field.FRAMES, Field.CONSTANT)
_COUNTED = [op for op, operator in OPERATORS.items() if operator.value == Field.COUNT]
_PASSES = (3,)
_CONSTANTS = [constant_token(sign * 10 ** (step / 10), 2) for sign in (-1, 1) for step in range(-10, 11)]


class _TypeClass(type):
    """DEAP's crossovers choose from a set of types. A fixed hash makes them choose alike in every process."""

    number: int

    def __hash__(cls) -> int:
        return cls.number


TYPES = {kind: _TypeClass(kind.name.title(), (), {"number": kind.value}) for kind in Type}


def name_of(code: int, vocabulary: Vocabulary) -> str:
    """A token's words as one word, since `from_string` splits at spaces: `wait:5`, `stamina>20`, `and3`."""
    first, *rest = spell(code, vocabulary)
    if op_of(code) in _COUNTED and value_of(code) != 2 and not first[-1].isdigit():
        first += f"{'' if first.isalpha() else ':'}{value_of(code)}"
    if op_of(code) == Op.READING and not vocabulary.sensors[word_of(code)].numeric:
        rest.append("number")
    if op_of(code) in CHOICES and word_of(code):
        rest.append(f"late{word_of(code)}")
    return first.join(rest) if first in SIGNS and rest else ":".join([first, *rest])


class Node:
    """One token of one game. Nodes never change, so copies of a tree share them."""

    def __init__(self, code: int, vocabulary: Vocabulary) -> None:
        self.code, self.vocabulary = code, vocabulary
        self.name = self.value = name_of(code, vocabulary)
        self.ret, self.only_in = TYPES[OPERATORS[op_of(code)].type], OPERATORS[op_of(code)].only_in
        self.args: list[type] = [TYPES[kind] for kind in operand_types(code)]
        self.arity, self.reversed_args = len(self.args), self.args[::-1]
        self.size = nodes_of(code, vocabulary.takes_argument)

    is_ephemeral = False
    arity = 0  # Hides the read-only property of `gp.Terminal`.

    def format(self, *operands: str) -> str:
        return f"{self.name}({', '.join(operands)})" if operands else self.name

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self.code, self.name) == (other.code, other.name)

    def __hash__(self) -> int:
        return self.code

    def __deepcopy__(self, memo: object) -> "Node":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.vocabulary, self.code)


class Primitive(Node, gp.Primitive):  # type: ignore[misc]
    pass


class Terminal(Node, gp.Terminal):  # type: ignore[misc]
    pass


class Macro(Primitive):
    """Several tokens as one node, such as a user's primitive. A reading in `body` stands for an operand."""

    def __init__(self, name: str, body: Sequence[int], vocabulary: Vocabulary) -> None:
        super().__init__(token(Op.CONSTANT) if op_of(body[0]) == Op.READING else body[0], vocabulary)
        self.name, self.value, self.body = name, name, body
        self.args = self.reversed_args = [TYPES[Type.NUMBER]] * arguments_in(body)
        self.arity = len(self.args)

    def __reduce__(self) -> tuple[Any, ...]:
        return Macro, (self.name, self.body, self.vocabulary)


class Call(Terminal):
    """A call that carries its routine along, so that DEAP's operators see one tree and can't part the two."""

    def __init__(self, code: int, routine: Sequence[Node], vocabulary: Vocabulary) -> None:
        super().__init__(code, vocabulary)
        self.routine = routine

    def __reduce__(self) -> tuple[Any, ...]:
        return Call, (self.code, self.routine, self.vocabulary)


class Definition(Primitive):
    """The root of a routine."""


class _Ephemeral(Terminal):
    """A terminal that holds a number. DEAP calls its class, without arguments, to draw another number."""

    is_ephemeral = True
    choices: Sequence[int]
    vocabulary: Vocabulary

    def __init__(self, code: int | None = None) -> None:
        super().__init__(random.choice(self.choices) if code is None else code, self.vocabulary)


class _NeverInserted(list[type]):
    """Operand types that `gp.mutNodeReplacement` matches, and that `gp.mutInsert` passes over."""

    def __contains__(self, kind: object) -> bool:
        return False


def _without_number(code: int) -> tuple[int, int, int]:
    return op_of(code), word_of(code), relation_of(code)


class Nodes(dict[int, Node]):
    """The node of each token. Only a sound token gets one, as compiled code trusts what it is given."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.matches: dict[tuple[type, ...], Node] = {}
        """For the types of each primitive met so far, a node that `gp.mutNodeReplacement` can put there."""
        alphabet = Alphabet(vocabulary, range(len(vocabulary.sensors)))
        families: dict[tuple[int, int, int], list[int]] = {}
        for code in dict.fromkeys(chain(*alphabet.statements, *alphabet.tests, _CONSTANTS)):
            if OPERATORS[op_of(code)].value in _NUMBERS:
                families.setdefault(_without_number(code), []).append(code)
        # DEAP's own constructor for these classes allows no base class of ours.
        self.ephemerals: dict[tuple[int, int, int], Any] = {
            key: type.__new__(
                gp.MetaEphemeral, "Ephemeral", (_Ephemeral,), {"choices": codes, "vocabulary": vocabulary}
            )
            for key, codes in families.items()
            if len(codes) > 1
        }

    def __missing__(self, code: int) -> Node:
        if not is_sound(code, self.vocabulary):
            raise ValueError(f"{code} is no token of {self.vocabulary.game}")
        ephemeral, is_root = self.ephemerals.get(_without_number(code)), op_of(code) == Op.DEFINE
        kind = Definition if is_root else Primitive if operand_types(code) else Terminal
        node: Node = ephemeral(code) if ephemeral else kind(code, self.vocabulary)
        if kind is Primitive and op_of(code) != Op.CHOOSE_LINE and (node.ret, *node.args) not in self.matches:
            alike = (
                Primitive(other, self.vocabulary) for other in operators_of(self.vocabulary, [node.arity])
            )
            fitting = [one for one in alike if (one.ret, one.args) == (node.ret, node.args)]
            match = min(fitting, key=lambda one: one.only_in == "basic")
            self.matches[node.ret, *node.args], match.args = match, _NeverInserted(match.args)
        return self.setdefault(code, node)


@cache
def nodes_for(vocabulary: Vocabulary) -> Nodes:
    return Nodes(vocabulary)


def _unpickled(vocabulary: Vocabulary, code: int) -> Node:
    return nodes_for(vocabulary)[code]


def operators_of(
    vocabulary: Vocabulary,
    counts: Sequence[int],
    passes: Sequence[int] = _PASSES,
    variables: Sequence[int] = (0,),
    late_frames: Sequence[int] = (),
) -> list[int]:
    """The tokens that have operands and can stand inside a tree. `choose` needs some `late_frames`."""
    words = {
        Field.NOTHING: [0],
        Field.TIMES: passes,
        Field.VARIABLE: variables,
        Field.LATENESS: late_frames,
        Field.AXIS: range(len(vocabulary.axes)),
        Field.ACTION: range(len(vocabulary.actions)),
    }
    codes = [
        token(op, word, count, relation)
        for op, operator in OPERATORS.items()
        for word in (words.get(operator.word, ()) if operator.operands else ())
        for count in (counts if op in _COUNTED else [0])
        for relation in (Relation if op == Op.RELATION else [0])
    ]
    return [code for code in codes if is_sound(code, vocabulary)]
