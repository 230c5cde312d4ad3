"""Random expressions, with constants that suit the ranges of their sensors and of what they feed."""

import math
from random import Random

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Word
from gpagents.languages.operators import Op
from gpagents.languages.tokens import Relation, constant_token, token
from gpagents.program_search.alphabet import Alphabet, Family, Phrase

_DIGITS = 2
_MEMBERS = 128
"""Of a family. Mutation goes on from these, so they need only be varied."""
_AXIS_SHARE, _ACTION_SHARE = 16, 1
"""How often a family is listed, where a control or an action is listed 8 times."""
_TESTS_A_RELATION = 16
"""Comparisons of expressions get one draw for so many draws of plain tests."""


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

    def term(self, size: float) -> Phrase:
        """A sensor, scaled to give numbers of about this size; or a constant, if there is no sensor."""
        random, alphabet = self._random, self._alphabet
        if not alphabet.sensors:
            return constant(random.uniform(-size, size))
        sensor = random.choice(self._numeric if self._numeric and random.random() < 0.9 else alphabet.sensors)
        reading = (token(Op.READING, sensor),)
        factor = size / reach(alphabet.vocabulary.sensors[sensor]) * random.lognormvariate(0.5, 1)
        if alphabet.allows(Op.MULTIPLY):
            return applied(Op.MULTIPLY, constant(random.choice((factor, -factor))), reading)
        if alphabet.allows(Op.DIVIDE):
            return applied(Op.DIVIDE, reading, constant(1 / random.choice((factor, -factor))))
        return reading

    def plus_term(self, expression: Phrase, size: float) -> Phrase:
        return applied(self._sums[0], expression, self.term(size)) if self._sums else expression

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
        sensor = self._random.choice(self._numeric)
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
            statements += [tuple((head, *self.for_word(word)) for _ in members)] * share
        if len(self._numeric) < 2 or not alphabet.allows(Op.MULTIPLY):
            return statements, []
        relations = tuple(self.relation() for _ in members)
        return statements, [relations] * max(1, len(alphabet.tests) // _TESTS_A_RELATION)
