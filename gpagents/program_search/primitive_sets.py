"""The typed primitive set that DEAP's own generators and tree operators draw from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NoReturn

from deap import gp

from gpagents.errors import InputError
from gpagents.languages.limits import MAX_VARIABLES
from gpagents.languages.operators import Language, Op, Type
from gpagents.languages.parser import parse
from gpagents.languages.tokens import constant_token, op_of, token
from gpagents.languages.words import is_sound
from gpagents.program_search.alphabet import Alphabet
from gpagents.program_search.nodes import TYPES, Macro, Node, Nodes, name_of, nodes_for, operators_of

_USUAL_COUNTS = (2, 3)
"""How many operands DEAP's generators give an operator that takes any number."""
_ON_REQUEST = (Op.WHILE, Op.REPEAT, Op.WAIT_UNTIL, Op.SET, Op.WHILE_LINE)
"""DEAP draws all primitives equally often, so these would crowd out the game's words."""
_COMPUTING = (Op.RELATION, Op.ACT_BY)


class _Primitives(list[Node]):
    """Generators draw from the list itself. Mutations iterate, and so also find a match for any node."""

    def __init__(self, usual: list[Node], nodes: Nodes, kind: type) -> None:
        super().__init__(usual)
        self._nodes, self._kind = nodes, kind

    def __iter__(self) -> Iterator[Node]:
        usual = self[:]
        yield from usual
        for (kind, *operands), match in self._nodes.matches.items():
            if kind is self._kind and all(node.args != operands for node in usual):
                yield match


class _Names(dict[str, Node]):
    """Nodes by name, for `from_string`. It refuses an unknown word, which DEAP would pass to `eval`."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes

    def __contains__(self, name: Any) -> bool:
        return bool(self[name])

    def __missing__(self, name: str) -> Node:
        vocabulary, words = self._nodes.vocabulary, name.replace(":", " ")
        numbers = [2, *map(int, re.findall(r"\d{1,6}", name)[:2])]
        codes = operators_of(vocabulary, numbers, numbers, range(MAX_VARIABLES), [0, *numbers])
        codes += [token(Op.READING, sensor) for sensor in range(len(vocabulary.sensors))]
        for line in (words, f"check {words}\nend", f"let var0 = {words}"):
            with suppress(InputError):
                codes += parse(line, "basic", vocabulary).tokens
        for code in codes:
            if is_sound(code, vocabulary) and name_of(code, vocabulary) == name:
                return self.setdefault(name, self._nodes[code])
        raise InputError("pset", f"{vocabulary.game} has no word `{name}`", "Spell it as a tree prints it.")


class PrimitiveSet(gp.PrimitiveSetTyped):  # type: ignore[misc]
    """For DEAP's own generators and operators, such as `gp.genGrow` and `gp.mutUniform`."""

    def __init__(self, alphabet: Alphabet, language: Language) -> None:
        vocabulary = alphabet.vocabulary
        super().__init__(vocabulary.game, [], TYPES[Type.STATEMENT])
        nodes = nodes_for(vocabulary)
        self.mapping = _Names(nodes)
        numbers = [constant_token(1), *(token(Op.READING, sensor) for sensor in alphabet.sensors)]
        numbers += [token(Op.VARIABLE)] * alphabet.asks_for(Op.VARIABLE)
        leaves = [*map(nodes.__getitem__, chain(*alphabet.statements, *alphabet.tests, numbers))]
        # A tree must be able to end in a statement, also in a game that has nothing but axes.
        for axis in alphabet.axes:
            word = vocabulary.axes[axis]
            for value in map(constant_token, (*word.bounds, sum(word.bounds) / 2)):
                name = f"set:{word.name}:{name_of(value, vocabulary)}"
                leaves.append(Macro(name, (token(Op.SET_AXIS, axis), value), vocabulary))
        for terminal, kind in {type(one) if one.is_ephemeral else one: one.ret for one in leaves}.items():
            self.terminals[kind].append(terminal)
        usable = [
            node
            for node in map(nodes.__getitem__, _wanted(alphabet, operators_of(vocabulary, _USUAL_COUNTS)))
            if node.only_in in (None, language) and all(map(self.terminals.get, node.args))
        ]
        usable += [Macro(name, body, vocabulary) for name, body in alphabet.primitives.items()]
        self.mapping.update({node.name: node for node in (*leaves, *usable) if isinstance(node, Macro)})
        for kind in TYPES.values():
            # DEAP's generators fail on a type without primitives, so terminals stand in for them.
            own = [node for node in usable if node.ret is kind] or [one for one in leaves if one.ret is kind]
            self.primitives[kind] = _Primitives(own, nodes, kind)
        statements = self.terminals[self.ret]
        self.prims_count = sum(node.ret is not TYPES[Type.NUMBER] for node in usable)
        self.terms_count = len(statements)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        cause = "can't be extended, because programs run in compiled code that knows only the game's words"
        remedy = "Pass a function of numbers as `primitives=[...]`, or add a word to a game of your own."
        raise InputError("pset", cause, remedy)

    addPrimitive = addTerminal = addEphemeralConstant = addADF = _refuse


def _wanted(alphabet: Alphabet, codes: Sequence[int]) -> Iterable[int]:
    for code in codes:
        op = op_of(code)
        if op in _COMPUTING:
            yield from [code] * alphabet.computes
        elif alphabet.asks_for(op) if op in _ON_REQUEST else alphabet.allows(op):
            yield code
