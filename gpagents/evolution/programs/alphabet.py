"""The tokens that search may write for one game, as DEAP nodes, and the drawing of random ones."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from deap import gp

from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.program import MAX_WAIT, nodes_in
from gpagents.languages.tokens import (
    Op,
    Relation,
    arity_of,
    constant_of,
    op_of,
    relation_of,
    threshold,
    token,
    value_of,
    word_of,
)

T = TypeVar("T")

_MOST_CONSTANTS = 40
_LIGHTS_TRIED = 2
_WAITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)


class Statement:
    """The DEAP type of whatever a program does."""


class Condition:
    """The DEAP type of whatever a program asks."""


class Node(int):
    """A token that DEAP's tree functions take as a primitive or a terminal, and the linker as it is."""

    def __init__(self, code: int) -> None:
        self.op = Op(op_of(code))
        self.name = self.op.name.lower()
        self.arity = arity_of(code)
        self.ret = Condition if Op.SENSOR <= self.op <= Op.OR else Statement
        self.args = [self.ret] * self.arity
        if self.op in (Op.IF, Op.CHECK):
            self.args[0] = Condition
        self.size = 1

    def format(self, *children: str) -> str:
        return f"{self.name}({', '.join(children)})"

    def __deepcopy__(self, memo: object) -> "Node":
        return self


class Nodes(dict[int, Node]):
    """One node for each token. Only a sound token gets one, as compiled code trusts what it is given."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        controls, sensors = len(vocabulary.controls), len(vocabulary.sensors)
        self._word_counts = {Op.START: controls, Op.STOP: controls, Op.ACT: len(vocabulary.actions)}
        self._word_counts |= dict.fromkeys((Op.SENSOR, Op.THRESHOLD, Op.COMPARE), sensors)
        self._word_counts |= dict.fromkeys((Op.LIGHT_ON, Op.LIGHT_OFF, Op.LIGHT), vocabulary.lights)

    def __missing__(self, code: int) -> Node:
        low, high = self._value_range(Op(op_of(code)), word_of(code))
        if not low <= value_of(code) <= high:
            raise ValueError(f"{code} is no token of {self._vocabulary.game}")
        node = self[code] = Node(code)
        node.size = nodes_in(code, self._vocabulary)
        return node

    def _value_range(self, op: Op, word: int) -> tuple[float, float]:
        if word >= self._word_counts.get(op, 1):
            return 1, 0
        if op == Op.ACT:
            return self._vocabulary.actions[word].bounds
        if op == Op.COMPARE:
            return 0, len(self._vocabulary.sensors) - 1
        if op == Op.THRESHOLD:
            return -(2**31), 2**31
        return (1 if op in (Op.WAIT, Op.AND, Op.OR, Op.SEQUENCE) else 0), MAX_WAIT


def _multiples(word: Word) -> list[Decimal]:
    """Round values across a word's range: its steps, thinned if there are very many."""
    low, high = word.bounds
    step = Decimal(f"{word.step:.6g}")
    step *= math.ceil((high - low) / word.step / _MOST_CONSTANTS) or 1
    return [step * n for n in range(math.ceil(low / float(step)), math.floor(high / float(step) + 1e-9) + 1)]


class Alphabet:
    def __init__(self, vocabulary: Vocabulary, sensors: Sequence[int], random: Random) -> None:
        self.vocabulary, self.random = vocabulary, random.random
        self.nodes = nodes = Nodes(vocabulary)
        self.branch, self.negation = nodes[token(Op.IF)], nodes[token(Op.NOT)]
        controls, lights = range(len(vocabulary.controls)), range(min(_LIGHTS_TRIED, vocabulary.lights))
        self.starts = [nodes[token(Op.START, control)] for control in controls]
        self.stops = [nodes[token(Op.STOP, control)] for control in controls]
        self.actions = [self._uses_of(index, word) for index, word in enumerate(vocabulary.actions)]
        # Where nothing can be held, standing by is seldom of use and a long wait never is.
        waits = (_WAITS if controls else _WAITS[:1]) if vocabulary.waits else ()
        self.waits = [nodes[token(Op.WAIT, value=frames)] for frames in waits]
        switches = [nodes[token(op, light)] for light in lights for op in (Op.LIGHT_ON, Op.LIGHT_OFF)]

        # Drawing a family and then a member gives each word its share, however many constants it takes.
        deeds = [*([node] for node in self.starts + self.stops), *self.actions]
        pauses = [self.waits] * (1 + 4 * len(controls))
        self._statements = [family for family in (*deeds * 8, *pauses, switches, switches) if family]
        tests = [self._tests_of(sensor) for sensor in sensors]
        lit = [nodes[token(Op.LIGHT, light)] for light in lights]
        self._tests = [family for family in (*tests * 4, lit, self._comparisons(sensors)) if family]
        self.can_ask = bool(self._tests)

    def _uses_of(self, action: int, word: Word) -> list[Node]:
        arguments = [int(value) for value in _multiples(word) if value] if word.numeric else [0]
        return [self.nodes[token(Op.ACT, action, value)] for value in arguments or [int(word.bounds[1])]]

    def _tests_of(self, sensor: int) -> list[Node]:
        word = self.vocabulary.sensors[sensor]
        if not word.numeric:
            return [self.nodes[token(Op.SENSOR, sensor)]]
        constants = _multiples(word) or [Decimal(f"{sum(word.bounds) / 2:.6g}")]
        if word.bounds[0] < 0 < word.bounds[1]:
            constants += [Decimal(0)] * (len(constants) // 4)
        relations = (Relation.LESS, Relation.GREATER)
        return [self.nodes[threshold(sensor, one, constant)] for one in relations for constant in constants]

    def _comparisons(self, sensors: Sequence[int]) -> list[Node]:
        """Sensors with one range are likely to measure the same thing."""
        words = self.vocabulary.sensors
        numeric = [sensor for sensor in sensors if words[sensor].numeric]
        return [
            self.nodes[token(Op.COMPARE, one, other, Relation.LESS)]
            for one in numeric
            for other in numeric
            if one != other and words[one].bounds == words[other].bounds
        ]

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def group(self, op: Op, children: int) -> Node:
        return self.nodes[op | children << 32]

    def statement(self) -> Node:
        family = self._statements[int(self.random() * len(self._statements))]
        return family[int(self.random() * len(family))]

    def test(self) -> Node:
        family = self._tests[int(self.random() * len(self._tests))]
        return family[int(self.random() * len(family))]

    def condition(self) -> list[Node]:
        if self.random() < 0.9:
            return [self.test()]
        return [self.group(self.pick((Op.AND, Op.OR)), 2), self.test(), self.test()]

    def press(self) -> list[Node]:
        """A control held for a while: three changes that are worth little one by one."""
        control = int(self.random() * len(self.starts))
        first, last = self.starts[control], self.stops[control]
        if self.random() < 0.3:
            first, last = last, first
        return [first, self.pick(self.waits), last] if self.waits else [first, last]

    def tweak(self, node: Node) -> Node:
        """A leaf with its number nudged, or else another leaf of the same type."""
        if node.op in (Op.THRESHOLD, Op.WAIT, Op.ACT) and self.random() < 0.7:
            sign = 1 if self.random() < 0.5 else -1
            nudged = self._nudge(node, sign * int(1 / (0.1 + 0.9 * self.random())))
            if nudged != node:
                return self.nodes[nudged]
        return self.test() if node.ret is Condition else self.statement()

    def _nudge(self, node: Node, steps: int) -> int:
        if node.op == Op.WAIT:
            return token(Op.WAIT, value=min(max(value_of(node) + steps, 1), MAX_WAIT))
        word = (self.vocabulary.actions if node.op == Op.ACT else self.vocabulary.sensors)[word_of(node)]
        low, high = word.bounds
        if node.op == Op.ACT:
            argument = value_of(node) + steps * math.ceil(word.step)
            return (
                token(Op.ACT, word_of(node), argument) if word.numeric and low <= argument <= high else node
            )
        constant = Decimal(f"{constant_of(node) + steps * Decimal(f'{word.step:.6g}'):.6g}")
        return threshold(word_of(node), relation_of(node), constant) if low <= constant <= high else node

    @cached_property
    def primitive_set(self) -> Any:
        """For DEAP's own generators and operators, such as `gp.genGrow` and `gp.mutUniform`."""
        primitives = gp.PrimitiveSetTyped(self.vocabulary.game, [], Statement)
        primitives.primitives[Statement] = [self.group(Op.SEQUENCE, 2), self.group(Op.SEQUENCE, 3)]
        primitives.primitives[Statement] += [self.branch] * self.can_ask
        primitives.primitives[Condition] = [self.negation, self.group(Op.AND, 2), self.group(Op.OR, 2)]
        for kind, families in ((Statement, self._statements), (Condition, self._tests)):
            primitives.terminals[kind] = sorted({node for family in families for node in family})
        primitives.prims_count = sum(map(len, primitives.primitives.values()))
        primitives.terms_count = sum(map(len, primitives.terminals.values()))
        return primitives
