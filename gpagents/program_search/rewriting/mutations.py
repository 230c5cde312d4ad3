"""The mutations that change expressions, and the rare ones that bring in loops, variables and routines."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpagents.languages.limits import MAX_WAIT
from gpagents.languages.operators import Language, Op, Type, mask_of
from gpagents.languages.tokens import (
    Bundle,
    Relation,
    constant_of,
    constant_token,
    is_condition,
    is_number,
    op_of,
    relation_of,
    split_trees,
    subtree_end,
    token,
    value_of,
    with_constant,
    word_of,
)
from gpagents.program_search.alphabet import Alphabet, Phrase
from gpagents.program_search.rewriting.expressions import Expressions, applied, constant, reach
from gpagents.program_search.rewriting.structure import (
    ListingStructure,
    TreeStructure,
    places_of_ops,
    replaced,
)

_RARE, _WHEN_ASKED = 0.02, 0.15
"""The share of mutations that change the structure: as a rule, and if the user has named such operators."""
_NUMBERS = mask_of(lambda operator: operator.type == Type.NUMBER)
_STRUCTURE = (Op.WHILE, Op.REPEAT, Op.WAIT_UNTIL, Op.SET, Op.DEFINE)
_MOST_FOR_NUMBERS = 0.8
"""The share of mutations that change an expression, if a program is nearly all expressions."""
_VARIABLES, _DIGITS = 2, 3
_PASSES = (2, 2, 3, 3, 4, 5, 8)
_SIGNS = (Relation.LESS, Relation.GREATER)


class Rewriter:
    """Each mutation returns its program unchanged if it finds nothing to work on."""

    def __init__(self, alphabet: Alphabet, language: Language) -> None:
        self._alphabet, self._random = alphabet, Random(0)
        self._expressions = Expressions(alphabet, self._random)
        self._structure = structure = (TreeStructure if language == "lisp" else ListingStructure)(
            self._random
        )
        self._numeric = alphabet.numeric_sensors()
        # Waiting is of use only where something goes on meanwhile.
        holds = bool(alphabet.starts or alphabet.axes)
        choices: list[tuple[Callable[[Phrase], Phrase], int]] = [
            (self._with_while, 3 * alphabet.allows(Op.WHILE) * bool(alphabet.tests)),
            (self._with_repeat, 2 * alphabet.allows(Op.REPEAT)),
            (self._with_wait, 3 * alphabet.allows(Op.WAIT_UNTIL) * (holds and bool(alphabet.tests))),
            (self._with_variable, alphabet.allows(Op.SET)),
            (self._with_computed_threshold, alphabet.allows(Op.ADD) * bool(self._numeric)),
            (structure.with_routine, alphabet.allows(Op.DEFINE)),
            (structure.with_call, alphabet.allows(Op.CALL)),
            (structure.without_loop, 2),
            (self._with_other_passes, 2),
        ]
        self._restructurings = [mutation for mutation, weight in choices for _ in range(weight)]
        self.is_asked_for = any(map(alphabet.asks_for, _STRUCTURE))
        self._rate = _WHEN_ASKED if self.is_asked_for else _RARE

    def rewritten(
        self, stock: Bundle, parents: NDArray[np.int64], seed: int, restructures: bool
    ) -> dict[int, Phrase]:
        """Children for some of `parents`, by their place there. They are well typed, but may not link."""
        tokens: Any = stock.tokens
        numbers = np.add.reduceat(_NUMBERS >> op_of(tokens) & 1, stock.starts[:-1]) / np.diff(stock.starts)
        if not (restructures or numbers.any()):
            return {}
        self._random.seed(seed)
        draws = np.random.default_rng(seed).random(len(parents)) - self._rate * restructures
        children = {}
        for at in np.flatnonzero(draws < _MOST_FOR_NUMBERS * numbers[parents]).tolist():
            mutation = self._random.choice(self._restructurings) if draws[at] < 0 else self._with_other_number
            parent = tuple(stock.program(parents[at]))
            if (child := mutation(parent)) != parent:
                children[at] = child
        return children

    def _test(self) -> Phrase:
        test = (self._random.choice(self._random.choice(self._alphabet.tests)),)
        negates = (
            self._alphabet.allows(Op.NOT) and op_of(test[0]) != Op.THRESHOLD and self._random.random() < 0.5
        )
        return (token(Op.NOT), *test) if negates else test

    def _with_while(self, tokens: Phrase) -> Phrase:
        return self._structure.with_loop(tokens, (token(Op.WHILE), *self._test()))

    def _with_repeat(self, tokens: Phrase) -> Phrase:
        return self._structure.with_loop(tokens, (token(Op.REPEAT, self._random.choice(_PASSES)),))

    def _with_wait(self, tokens: Phrase) -> Phrase:
        wait, timed = (token(Op.WAIT_UNTIL), *self._test()), places_of_ops(tokens, Op.WAIT)
        if timed and self._random.random() < 0.5:
            return replaced(tokens, self._random.choice(timed), wait)
        return self._structure.with_statement(tokens, wait)

    def _with_other_passes(self, tokens: Phrase) -> Phrase:
        if not (loops := places_of_ops(tokens, Op.REPEAT, Op.REPEAT_LINE)):
            return tokens
        code = tokens[at := self._random.choice(loops)]
        passes = min(max(word_of(code) + self._random.choice((-2, -1, 1, 2)), 2), MAX_WAIT)
        return (*tokens[:at], token(op_of(code), passes, value_of(code)), *tokens[at + 1 :])

    def _with_variable(self, tokens: Phrase) -> Phrase:
        """A variable that remembers a reading or counts, together with a use: either alone does nothing."""
        random, number = self._random, self._random.randrange(_VARIABLES)
        variable, sign = (token(Op.VARIABLE, number),), token(Op.RELATION, relation=random.choice(_SIGNS))
        if Op.VARIABLE in map(op_of, tokens) and random.random() < 0.3:
            return self._structure.with_statement(tokens, (token(Op.SET, number), *constant(0)))
        value: Phrase
        limit: Phrase
        if self._numeric and random.random() < 0.7:
            value = limit = (token(Op.READING, random.choice(self._numeric)[0]),)
        elif self._alphabet.allows(Op.ADD):
            value, limit = applied(Op.ADD, variable, constant(1)), constant(random.choice(_PASSES))
        else:
            return tokens
        uses = [at for at, code in enumerate(tokens) if is_condition(code) or op_of(code) == Op.READING]
        if not uses:
            return tokens
        at = random.choice(uses)
        tokens = replaced(tokens, at, variable if is_number(tokens[at]) else (sign, *variable, *limit))
        return self._structure.with_statement(tokens, (token(Op.SET, number), *value))

    def _with_computed_threshold(self, tokens: Phrase) -> Phrase:
        if not (thresholds := places_of_ops(tokens, Op.THRESHOLD)):
            return tokens
        code = tokens[at := self._random.choice(thresholds)]
        size = reach(self._alphabet.vocabulary.sensors[word_of(code)]) / 8
        limit = self._expressions.plus_term((with_constant(token(Op.CONSTANT), constant_of(code)),), size)
        sign = token(Op.RELATION, relation=relation_of(code))
        return replaced(tokens, at, (sign, token(Op.READING, word_of(code)), *limit))

    def _with_other_number(self, tokens: Phrase) -> Phrase:
        random, constants = self._random, places_of_ops(tokens, Op.CONSTANT)
        if constants and random.random() < 0.5:
            at = random.choice(constants)
            return replaced(tokens, at, (self._changed_constant(tokens[at], self._size_at(tokens, at)),))
        at = random.choice([at for at, code in enumerate(tokens) if is_number(code)])
        old, size, draw = tokens[at : subtree_end(tokens, at)], self._size_at(tokens, at), random.random()
        if draw < 0.35 and len(old) > 1:
            operands = split_trees(old[1:])
            operands.pop(random.randrange(len(operands)))
            new = (
                applied(op_of(old[0]), *operands)
                if len(operands) > 1
                else operands[0]
                if operands
                else old[1:]
            )
        elif draw < 0.5:
            new = self._expressions.reading() if op_of(old[0]) == Op.READING else self._expressions.term(size)
        elif draw < 0.8:
            new = self._expressions.plus_term(old, size / 2)
        else:
            new = self._expressions.around(old, size)
        return replaced(tokens, at, new)

    def _changed_constant(self, code: int, size: float) -> int:
        """Mostly scaled. A nudge can also leave zero, or change the sign."""
        random, old = self._random, float(constant_of(code))
        spread = random.choice((0.05, 0.2, 0.7))
        if old and random.random() < 0.75:
            return constant_token(old * random.lognormvariate(0, spread), _DIGITS)
        return constant_token(old + random.gauss(0, 2 * spread * (abs(old) or size)), _DIGITS)

    def _size_at(self, tokens: Phrase, at: int) -> float:
        """About how large the values are that the expression around `at` should give."""
        while is_number(tokens[at]):
            at -= 1
        vocabulary, holder = self._alphabet.vocabulary, tokens[at]
        words = {Op.SET_AXIS: vocabulary.axes, Op.ACT_BY: vocabulary.actions}.get(Op(op_of(holder)))
        if words:
            return reach(words[word_of(holder)])
        return (
            reach(vocabulary.sensors[word_of(tokens[at + 1])]) if op_of(tokens[at + 1]) == Op.READING else 1
        )
