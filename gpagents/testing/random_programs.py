"""Random programs that use every word and construct of their language, to reach corners."""

from decimal import Decimal
from random import Random

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.program import Language, Program
from gpagents.languages.tokens import (
    Relation,
    bundle,
    constant_token,
    is_statement,
    op_of,
    threshold,
    token,
    value_of,
    with_value,
    word_of,
)
from gpagents.languages.words import ARITHMETIC, condition_words, hidden_operators, instruction_words

_VARIABLES = 3
_MOVES = 6


def random_program(
    vocabulary: Vocabulary, language: Language, random: Random, may_choose: bool = False
) -> Program:
    """`choose` comes only on request, since it needs a game that can be saved and restored."""
    hidden = hidden_operators(vocabulary)
    writer = _Writer(vocabulary, random, may_choose and Op.CHOOSE not in hidden)
    while True:
        tokens = writer.trees() if language == "lisp" else writer.listing()
        if not hidden.isdisjoint(map(op_of, tokens)):
            continue
        # A random `gosub` or move may well lead back to itself.
        if {Op.GOSUB, Op.MOVE}.isdisjoint(map(op_of, tokens)) or are_programs(bundle([tokens]))[0]:
            pace = random.choice([1, 1, 2, 5]), random.choice([1, 1, 1, 3])
            return Program(language, vocabulary, tuple(tokens), *pace)


def random_choice(vocabulary: Vocabulary, random: Random, opening: int) -> list[int]:
    """The tokens of a `choose` whose moves each run the token `opening`, and then random statements."""
    writer, tokens = _Writer(vocabulary, random, False), [token(Op.CHOOSE, value=_MOVES)]
    for _ in range(_MOVES):
        tokens += [token(Op.SEQUENCE, value=2), opening, token(Op.REPEAT, random.randint(1, 12), 3)]
        tokens += [code for _ in range(3) for code in writer.statement()]
    return tokens


class _Writer:
    def __init__(self, vocabulary: Vocabulary, random: Random, may_choose: bool) -> None:
        self._vocabulary, self._random, self._may_choose = vocabulary, random, may_choose
        self._late_frames = random.choice([0, 0, 2, 5]) if may_choose else 0

    def trees(self) -> list[int]:
        tokens, count = [], self._random.choice([0, 0, 1, 2])
        for routine in range(count):
            tokens += [token(Op.DEFINE, routine, 2), *self._tree(2, routine), *self._tree(1, routine)]
        return tokens + self._tree(self._random.randint(1, 5), count)

    def _tree(self, depth: int, routines: int) -> list[int]:
        random = self._random
        draw, count = random.random(), random.randint(1, 3)
        if depth == 0 or draw < 0.2:
            is_call = routines and random.random() < 0.3
            return [token(Op.CALL, random.randrange(routines))] if is_call else self.statement()
        if self._may_choose and draw < 0.4:
            root = [token(Op.CHOOSE, self._late_frames, count)]
        elif draw < 0.55:
            count, root = 2, [token(Op.IF), *self._condition()]
        elif draw < 0.62:
            root = [token(Op.WHILE, value=count + 1), *self._condition()]
        else:
            root = [
                token(Op.REPEAT, random.randint(1, 4), count)
                if draw < 0.7
                else token(Op.SEQUENCE, value=count)
            ]
        return root + [code for _ in range(count) for code in self._tree(depth - 1, routines)]

    def listing(self) -> list[int]:
        random, tokens, ends = self._random, [], list[int]()
        count = random.randint(1, 16)
        for _ in range(count):
            draw = random.random()
            if self._may_choose and draw > 0.85:
                # Most other lines lead back to the `choose`, so moves mostly begin among the last ones.
                moves = [token(Op.MOVE, value=-random.randint(1, 5)) for _ in range(random.randint(1, 3))]
                tokens += [token(Op.CHOOSE_LINE, self._late_frames, len(moves)), *moves]
            elif draw < 0.2:
                tokens += [token(Op.CHECK), *self._condition()]
            elif draw < 0.32:
                tokens.append(token(Op.GOTO if draw < 0.28 else Op.GOSUB, value=random.randrange(count)))
            elif draw < 0.4:
                tokens.append(token(Op.END if draw < 0.33 else Op.RETURN))
            elif draw < 0.48:
                is_while = draw < 0.44
                tokens += (
                    [token(Op.WHILE_LINE), *self._condition()] if is_while else [token(Op.REPEAT_LINE, 3)]
                )
                ends.append(token(Op.WEND if is_while else Op.NEXT))
            else:
                tokens += [ends.pop()] if ends and draw < 0.65 else self.statement()
        tokens += ends[::-1]
        if Op.MOVE not in map(op_of, tokens):
            return tokens
        for _ in range(2):
            tokens += [*self.statement(), token(Op.RETURN)]
        lines = sum(map(is_statement, tokens))
        return [with_value(one, value_of(one) % lines) if op_of(one) == Op.MOVE else one for one in tokens]

    def statement(self) -> list[int]:
        random, vocabulary = self._random, self._vocabulary
        draw, plain = random.random(), list(instruction_words(vocabulary).values())
        if draw < 0.05:
            return [token(Op.WAIT_UNTIL), *self._condition()]
        if draw < 0.5 and vocabulary.axes:
            return [token(Op.SET_AXIS, random.randrange(len(vocabulary.axes))), *self._number()]
        if draw < 0.2 or not plain:
            return [token(Op.SET, random.randrange(_VARIABLES)), *self._number()]
        code = random.choice(plain)
        op, word = op_of(code), word_of(code)
        if op in (Op.LIGHT_ON, Op.LIGHT_OFF):
            return [token(op, random.randrange(vocabulary.lights))]
        if op == Op.WAIT:
            return [token(op, value=random.randint(1, 20))]
        if op == Op.ACT and vocabulary.actions[word].numeric:
            if word < MAX_COMPUTED_ACTIONS and random.random() < 0.4:
                return [token(Op.ACT_BY, word), *self._number(is_compound=True)]
            low, high = map(int, vocabulary.actions[word].bounds)
            return [token(op, word, random.choice([low, high, random.randint(low, high)]))]
        return [code]

    def _number(self, depth: int = 3, is_compound: bool = False) -> list[int]:
        random, sensors = self._random, self._vocabulary.sensors
        draw = random.random()
        if is_compound or (depth and draw < 0.4):
            code = random.choice(list(ARITHMETIC.values()))
            operator = OPERATORS[op_of(code)]
            count = random.randint(operator.fewest, 3) if operator.value == Field.COUNT else 0
            return [
                with_value(code, count),
                *(one for _ in range(count or 1) for one in self._number(depth - 1)),
            ]
        if draw < 0.65 and sensors:
            return [token(Op.READING, random.randrange(len(sensors)))]
        if draw < 0.82:
            return [token(Op.VARIABLE, random.randrange(_VARIABLES))]
        return [constant_token(random.choice([0, 1, -2, 0.1, 1e9, -1e-9, random.uniform(-9, 9)]), 4)]

    def _condition(self, depth: int = 3) -> list[int]:
        random, vocabulary = self._random, self._vocabulary
        draw, relation, words = random.random(), random.choice(list(Relation)), condition_words(vocabulary)
        if depth and draw < 0.3:
            op = random.choice([Op.NOT, Op.AND, Op.OR])
            count = 1 if op == Op.NOT else random.randint(2, 3)
            children = [code for _ in range(count) for code in self._condition(depth - 1)]
            return [token(op, value=0 if op == Op.NOT else count), *children]
        if draw < 0.45 or not words:
            return [
                token(Op.RELATION, relation=relation),
                *self._number(2, is_compound=True),
                *self._number(1),
            ]
        code = random.choice(list(words.values()))
        if op_of(code) == Op.LIGHT or not (sensor := vocabulary.sensors[word_of(code)]).numeric:
            return [code]
        if random.random() < 0.25:
            other = random.choice([index for index, word in enumerate(vocabulary.sensors) if word.numeric])
            return [token(Op.COMPARE, word_of(code), other, relation)]
        constant = min(max(random.uniform(*sensor.bounds), -1e6), 1e6)
        return [threshold(word_of(code), relation, round(Decimal(constant), random.randint(0, 2)))]
