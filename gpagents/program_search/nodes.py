"""Tokens as DEAP's typed primitives and terminals, and the primitive set that its tree operators use."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NoReturn

from deap import gp

from gpagents.errors import InputError
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import OPERATORS, Field, Language, Type
from gpagents.languages.parser import parse
from gpagents.languages.tokens import nodes_of, op_of, operand_types, relation_of, token, value_of, word_of
from gpagents.languages.words import SIGNS, is_sound, spell
from gpagents.program_search.alphabet import Alphabet

_NUMBERS = (Field.ARGUMENT, Field.FRAMES, Field.CONSTANT)
_COUNTED = [op for op, operator in OPERATORS.items() if operator.value == Field.COUNT]
_USUAL_COUNTS = (2, 3)
"""How many operands DEAP's generators give an operator that takes any number."""


class _TypeClass(type):
    """DEAP's crossovers choose from a set of types. A fixed hash makes them choose alike in every process."""

    number: int

    def __hash__(cls) -> int:
        return cls.number


TYPES = {kind: _TypeClass(kind.name.title(), (), {"number": kind.value}) for kind in Type}


def _name_of(code: int, vocabulary: Vocabulary) -> str:
    """A token's words as one word, since `from_string` splits at spaces: `wait:5`, `stamina>20`, `and3`."""
    first, *rest = spell(code, vocabulary)
    if op_of(code) in _COUNTED and value_of(code) != 2 and not first[-1].isdigit():
        return f"{first}{value_of(code)}"
    return first.join(rest) if first in SIGNS and rest else ":".join([first, *rest])


class Node:
    """One token of one game. Nodes never change, so copies of a tree share them."""

    def __init__(self, code: int, vocabulary: Vocabulary) -> None:
        self.code, self.vocabulary = code, vocabulary
        self.name = self.value = _name_of(code, vocabulary)
        self.ret, self.only_in = TYPES[OPERATORS[op_of(code)].type], OPERATORS[op_of(code)].only_in
        self.args: list[type] = [TYPES[kind] for kind in operand_types(code)]
        self.arity, self.reversed_args = len(self.args), self.args[::-1]
        self.size = nodes_of(code, vocabulary.takes_argument)

    arity = 0  # Hides the read-only property of `gp.Terminal`.

    def format(self, *operands: str) -> str:
        return f"{self.name}({', '.join(operands)})" if operands else self.name

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.code == other.code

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


class _Ephemeral(Terminal):
    """A terminal that holds a number. DEAP calls its class, without arguments, to draw another number."""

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
        self.unusual_counts: dict[int, list[Node]] = {}
        """Replacements for the nodes met so far whose number of operands the generators never use."""
        alphabet = Alphabet(vocabulary, range(len(vocabulary.sensors)))
        families: dict[tuple[int, int, int], list[int]] = {}
        for code in dict.fromkeys(chain(*alphabet.statements, *alphabet.tests)):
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
        count = value_of(code)
        if op_of(code) in _COUNTED and count not in _USUAL_COUNTS and count not in self.unusual_counts:
            replacements: list[Node] = [Primitive(token(op, value=count), self.vocabulary) for op in _COUNTED]
            for replacement in replacements:
                replacement.args = _NeverInserted(replacement.args)
            self.unusual_counts[count] = replacements
        ephemeral, kind = (
            self.ephemerals.get(_without_number(code)),
            Primitive if operand_types(code) else Terminal,
        )
        node: Node = ephemeral(code) if ephemeral else kind(code, self.vocabulary)
        return self.setdefault(code, node)


@cache
def nodes_for(vocabulary: Vocabulary) -> Nodes:
    return Nodes(vocabulary)


def _unpickled(vocabulary: Vocabulary, code: int) -> Node:
    return nodes_for(vocabulary)[code]


def _operators(counts: Sequence[int]) -> list[int]:
    """The tokens that have operands."""
    return [
        token(op, value=count)
        for op, operator in OPERATORS.items()
        if operator.operands
        for count in (counts if op in _COUNTED else [0])
    ]


class _Primitives(list[Node]):
    """Generators draw from the list itself. Mutations iterate, and so also find every unusual count."""

    def __init__(self, usual: list[Node], nodes: Nodes) -> None:
        super().__init__(usual)
        self._nodes = nodes

    def __iter__(self) -> Iterator[Node]:
        unusual = chain(*self._nodes.unusual_counts.values())
        return chain(super().__iter__(), (node for node in unusual if self and node.ret is self[0].ret))


class _Names(dict[str, Node]):
    """Nodes by name, for `from_string`. It refuses an unknown word, which DEAP would pass to `eval`."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    def __contains__(self, name: Any) -> bool:
        return bool(self[name])

    def __missing__(self, name: str) -> Node:
        vocabulary, count = self._nodes.vocabulary, re.search(r"\d{1,5}$", name)
        codes, words = _operators([int(count[0]) if count else 2]), name.replace(":", " ")
        for line in (words, f"check {words}\nend"):
            with suppress(InputError):
                codes += parse(line, "basic", vocabulary).tokens
        for code in codes:
            if is_sound(code, vocabulary) and _name_of(code, vocabulary) == name:
                return self.setdefault(name, self._nodes[code])
        raise InputError("pset", f"{vocabulary.game} has no word `{name}`", "Spell it as a tree prints it.")


class PrimitiveSet(gp.PrimitiveSetTyped):  # type: ignore[misc]
    """For DEAP's own generators and operators, such as `gp.genGrow` and `gp.mutUniform`."""

    def __init__(self, alphabet: Alphabet, language: Language) -> None:
        super().__init__(alphabet.vocabulary.game, [], TYPES[Type.STATEMENT])
        nodes = nodes_for(alphabet.vocabulary)
        self.mapping = _Names(nodes)
        leaves = dict.fromkeys(chain(*alphabet.statements, *alphabet.tests))
        for code in {
            _without_number(code) if self._has_number(code) else code: code for code in leaves
        }.values():
            node = nodes[code]
            self.terminals[node.ret].append(type(node) if isinstance(node, _Ephemeral) else node)
        usable = [
            node
            for node in map(nodes.__getitem__, _operators(_USUAL_COUNTS))
            if node.only_in in (None, language) and all(map(self.terminals.get, node.args))
        ]
        for kind in TYPES.values():
            self.primitives[kind] = _Primitives([node for node in usable if node.ret is kind], nodes)
        self.prims_count, self.terms_count = len(usable), len(self.terminals[self.ret])

    @staticmethod
    def _has_number(code: int) -> bool:
        return OPERATORS[op_of(code)].value in _NUMBERS

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        cause = "can't be extended, because programs run in compiled code that knows only the game's words"
        raise InputError("pset", cause, "Add a sensor or an action to a game of your own.")

    addPrimitive = addTerminal = addEphemeralConstant = addADF = _refuse
