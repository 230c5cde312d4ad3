"""Random expressions, with constants that suit the ranges of their sensors and of what they feed."""

import math
from random import Random

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Word
from gpagents.languages.operators import Op
from gpagents.languages.primitives import arguments_in, filled
from gpagents.languages.tokens import Relation, constant_token, op_of, split_trees, token, word_of
from gpagents.program_search.alphabet import Alphabet, Family, Phrase
from gpagents.program_search.variation.token_tables import LONGEST_PHRASE

_DIGITS = 2
_AROUND = (Op.MULTIPLY, Op.MULTIPLY, Op.DIVIDE, Op.ABS, Op.MIN, Op.MAX)
_PRIMITIVE_SHARE = 0.4
_MEMBERS = 128
"""Of a family. Mutation goes on from these, so they need only be varied."""
_AXIS_SHARE, _ACTION_SHARE = 16, 1
"""How often a family is listed, where a control or an action is listed 8 times."""
_TESTS_A_RELATION, _WHEN_COMPUTING = 32, 4
"""Plain tests drawn for each comparison of expressions: as a rule, and where arithmetic is called for."""


def reach(word: Word) -> float:
    """About how large its values get."""
    size = max(map(abs, word.bounds))
    return size if 0 < size < math.inf else 1


def constant(number: float) -> Phrase:
    return (constant_token(number, _DIGITS),)


def applied(op: int, *operands: Phrase) -> Phrase:
    return (token(op, value=0 if op == Op.ABS else len(operands)), *sum(operands, ()))


class Expressions:
    def __init__(self, alphabet: Alphabet, random: Random) -> None:
        self._alphabet, self._random = alphabet, random
        self._numeric = [sensor for sensor, _ in alphabet.numeric_sensors()]
        self._sums = [op for op in (Op.ADD, Op.SUBTRACT) if alphabet.allows(op)]

    def reading(self) -> Phrase:
        """Of a sensor, which is seldom a yes/no one. A constant stands in if there is none."""
        random = self._random
        sensors = self._numeric if self._numeric and random.random() < 0.9 else self._alphabet.sensors
        return (token(Op.READING, random.choice(sensors)),) if sensors else constant(random.uniform(-1, 1))

    def _primitive_of(self, operand: Phrase) -> Phrase:
        body = self._random.choice(list(self._alphabet.primitives.values()))
        operands = [operand, *(self.reading() for _ in range(arguments_in(body) - 1))]
        self._random.shuffle(operands)
        return filled(body, operands)

    def around(self, expression: Phrase, size: float) -> Phrase:
        """The expression as an operand of some operator, or of a user's primitive."""
        random, alphabet = self._random, self._alphabet
        if alphabet.primitives and random.random() < _PRIMITIVE_SHARE:
            return self._primitive_of(expression)
        if not (ops := [op for op in _AROUND if alphabet.allows(op)]):
            return expression
        if (op := random.choice(ops)) == Op.ABS:
            return applied(op, expression)
        if op in (Op.MIN, Op.MAX):
            return applied(
                op, expression, random.choice((constant(random.uniform(-size, size)), self.term(size)))
            )
        return applied(op, expression, random.choice((constant(random.lognormvariate(0, 1)), self.reading())))

    def term(self, size: float) -> Phrase:
        """A sensor, or a user's primitive of sensors, scaled to give numbers of about this size."""
        random, alphabet, reading = self._random, self._alphabet, self.reading()
        if not alphabet.sensors:
            return constant(random.uniform(-size, size))
        factor = (
            size / reach(alphabet.vocabulary.sensors[word_of(reading[0])]) * random.lognormvariate(0.5, 1)
        )
        if alphabet.primitives and random.random() < _PRIMITIVE_SHARE:
            reading = self._primitive_of(reading)
        if alphabet.allows(Op.MULTIPLY):
            return applied(Op.MULTIPLY, constant(random.choice((factor, -factor))), reading)
        if alphabet.allows(Op.DIVIDE):
            return applied(Op.DIVIDE, reading, constant(1 / random.choice((factor, -factor))))
        return reading

    def plus_term(self, expression: Phrase, size: float) -> Phrase:
        if not self._sums:
            return expression
        is_sum = op_of(expression[0]) == self._sums[0] == Op.ADD
        return applied(
            self._sums[0], *(split_trees(expression[1:]) if is_sum else [expression]), self.term(size)
        )

    def for_word(self, word: Word) -> Phrase:
        """A value for an axis or for an action's argument."""
        (low, high), draw = word.bounds, self._random.random()
        size = min((high - low) / 2, reach(word))
        if draw < 0.2:
            return constant(self._random.choice((low, high, self._random.uniform(low, high))))
        terms = [self.term(size) for _ in range(1 + (draw > 0.6) + (draw > 0.85))]
        if low + high and self._random.random() < 0.5:
            terms.insert(0, constant((low + high) / 2))
        return applied(self._sums[0], *terms) if self._sums and len(terms) > 1 else terms[-1]

    def relation(self) -> Phrase:
        """One sensor against a multiple of another."""
        sensor = self._random.choice(self._numeric or self._alphabet.sensors)
        sign = token(Op.RELATION, relation=self._random.choice((Relation.LESS, Relation.GREATER)))
        return (
            sign,
            token(Op.READING, sensor),
            *self.term(reach(self._alphabet.vocabulary.sensors[sensor]) / 2),
        )

    def families(self) -> tuple[list[Family], list[Family]]:
        """The statements and the tests with expressions that suit the game, as often as each is drawn."""
        alphabet, members = self._alphabet, range(_MEMBERS)
        setters = [
            (token(Op.SET_AXIS, axis), alphabet.vocabulary.axes[axis], _AXIS_SHARE) for axis in alphabet.axes
        ]
        setters += [
            (token(Op.ACT_BY, action), word, _ACTION_SHARE)
            for action, word in enumerate(alphabet.vocabulary.actions[:MAX_COMPUTED_ACTIONS])
            if word.numeric and self._numeric
        ]
        statements: list[Family] = []
        for head, word, share in setters:
            phrases = [(head, *self.for_word(word)) for _ in members]
            statements += [tuple(phrase for phrase in phrases if len(phrase) <= LONGEST_PHRASE)] * share
        if not (
            alphabet.sensors if alphabet.computes else self._numeric[1:] and alphabet.allows(Op.MULTIPLY)
        ):
            return statements, []
        relations = tuple(self.relation() for _ in members)
        rarity = _WHEN_COMPUTING if alphabet.computes else _TESTS_A_RELATION
        return statements, [relations] * round(len(alphabet.tests) / rarity)
