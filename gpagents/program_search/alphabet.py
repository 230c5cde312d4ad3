"""The tokens that search may write for one game."""

import math
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from itertools import accumulate, chain
from typing import Any

import numpy as np

from gpagents.errors import InputError
from gpagents.games.records import record
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.operator_words import forbidden_operators
from gpagents.languages.operators import Op
from gpagents.languages.primitives import body_of
from gpagents.languages.tokens import Relation, bundle, op_of, threshold, token, value_of, word_of
from gpagents.languages.words import ARITHMETIC, hidden_operators
from gpagents.program_search.variation.token_tables import ROOM, TokenTables

Phrase = tuple[int, ...]
"""The tokens of a whole statement, condition or expression."""
Family = tuple[Phrase, ...]

_LIGHTS_TRIED = 2
_WAITS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)
_LONGEST_WAIT = 120
_COARSE, _FINE = 40, 200
"""Roughly how many constants a word has for random draws, and how many for small mutations."""
_RELATIONS = (Relation.LESS, Relation.GREATER)


def _multiples(word: Word, most: int) -> list[Decimal]:
    """Round values across a word's range: its steps, thinned if there are more than `most`."""
    low, high = word.bounds
    thinning = math.ceil((high - low) / word.step / _FINE) or 1
    thinning *= math.ceil((high - low) / word.step / thinning / most) or 1
    step = Decimal(f"{word.step:.4g}") * thinning
    first, last = math.ceil(low / float(step) - 1e-9), math.floor(high / float(step) + 1e-9)
    values = [step * n for n in range(first, last + 1)] or [Decimal(f"{(low + high) / 2:.4g}")]
    return [value for value in values if abs(value) < 10**9 and not value % Decimal("1e-9")] or [Decimal(0)]


class Alphabet:
    def __init__(
        self,
        vocabulary: Vocabulary,
        sensors: Sequence[int],
        idle: Collection[str] = (),
        operators: Collection[str] | None = None,
        primitives: Mapping[str, str] | None = None,
        favoured: Mapping[str, int] | None = None,
    ) -> None:
        """`operators` has the words of `--operators`, or None for all of them.

        `favoured` is as `SearchHints.reflex_words`.
        """
        self.primitives = {name: body_of(name, text) for name, text in (primitives or {}).items()}
        self._left_out = forbidden_operators(operators) | hidden_operators(vocabulary)
        self._is_chosen = operators is not None
        self.forbidden = self._left_out.difference(map(op_of, chain(*self.primitives.values())))
        """The operators that no child may gain. Those left out may still come as part of a primitive."""
        sensors = [sensor for sensor in sensors if vocabulary.sensors[sensor].name not in idle]
        self.vocabulary, self.sensors = vocabulary, sensors
        self.axes = [index for index, word in enumerate(vocabulary.axes) if word.name not in idle]
        controls = [index for index, word in enumerate(vocabulary.controls) if word.name not in idle]
        lights = range(min(_LIGHTS_TRIED, vocabulary.lights))
        self.starts = [token(Op.START, control) for control in controls]
        self.stops = [token(Op.STOP, control) for control in controls]
        self.actions = [self._uses_of(action, _COARSE) for action in range(len(vocabulary.actions))]
        # In a game without held controls, a wait of more than one frame is never useful.
        waits = (_WAITS if controls else _WAITS[:1]) if vocabulary.waits else ()
        self.waits = [token(Op.WAIT, value=frames) for frames in waits]

        commands = [*([code] for code in self.starts + self.stops), *self.actions]
        for name, times in (favoured or {}).items():
            commands += self._favoured_families(name) * (times - 1)
        switches = [token(op, light) for light in lights for op in (Op.LIGHT_ON, Op.LIGHT_OFF)]
        statements = (*commands * 8, *[self.waits] * (1 + 4 * len(controls)), switches, switches)
        lit = [token(Op.LIGHT, light) for light in lights]
        tests = (*[self.tests_of(sensor) for sensor in sensors] * 4, lit, self._comparisons())
        self.statements, self.tests = list(filter(None, statements)), list(filter(None, tests))
        """Families of tokens, each listed as often as it should be drawn."""

    def _favoured_families(self, name: str) -> list[list[int]]:
        """An action's arguments are listed in inverse proportion to their size."""
        words = self.vocabulary
        families = [[code] for code in self.starts + self.stops if words.controls[word_of(code)].name == name]
        for word, uses in zip(words.actions, self.actions, strict=True):
            if word.name == name:
                sizes = np.abs(list(map(value_of, uses))).clip(1)
                families.append(np.repeat(uses, np.rint(sizes.max() / sizes).astype(int)).tolist())
        return families

    def allows(self, op: int) -> bool:
        """Whether the user lets search write this operator."""
        return op not in self._left_out

    def asks_for(self, op: int) -> bool:
        """Whether the user has named it."""
        return self._is_chosen and self.allows(op)

    @property
    def computes(self) -> bool:
        """Whether the game or the user calls for arithmetic."""
        return bool(self.axes or self.primitives) or any(
            self.asks_for(op_of(code)) for code in ARITHMETIC.values()
        )

    def _uses_of(self, action: int, most: int) -> list[int]:
        word = self.vocabulary.actions[action]
        arguments = dict.fromkeys(int(value) for value in _multiples(word, most) if int(value))
        return [
            token(Op.ACT, action, value)
            for value in (arguments or [int(word.bounds[1])] if word.numeric else [0])
        ]

    def tests_of(self, sensor: int) -> list[int]:
        word = self.vocabulary.sensors[sensor]
        if not word.numeric:
            return [token(Op.SENSOR, sensor)]
        constants = _multiples(word, _COARSE)
        if word.bounds[0] < 0 < word.bounds[1]:
            constants += [Decimal(0)] * (len(constants) // 4)
        return [threshold(sensor, relation, constant) for relation in _RELATIONS for constant in constants]

    def numeric_sensors(self) -> list[tuple[int, Word]]:
        return [
            (sensor, word) for sensor in self.sensors if (word := self.vocabulary.sensors[sensor]).numeric
        ]

    def _comparisons(self) -> list[int]:
        """Comparisons between sensors that have the same range, and so probably the same unit."""
        numeric = self.numeric_sensors()
        return [
            token(Op.COMPARE, one, other, Relation.LESS)
            for one, word in numeric
            for other, other_word in numeric
            if one != other and word.bounds == other_word.bounds
        ]

    def tables(self, statements: Sequence[Family] = (), tests: Sequence[Family] = ()) -> TokenTables:
        """With these families of longer phrases after those of single tokens."""
        numeric_tokens = [
            token(Op.WAIT, value=frames) for frames in range(1, _LONGEST_WAIT + 1) if len(self.waits) > 1
        ]
        for action in range(len(self.actions)):
            numeric_tokens += self._uses_of(action, _FINE)
        for sensor, word in self.numeric_sensors():
            constants = _multiples(word, _FINE)
            numeric_tokens += [
                threshold(sensor, relation, constant) for relation in _RELATIONS for constant in constants
            ]
        statements = [*(tuple(zip(family)) for family in self.statements), *statements]
        tests = [*(tuple(zip(family)) for family in self.tests), *tests] if self.allows(Op.IF) else []
        families = [*statements, *tests]
        distinct = list(dict.fromkeys(families))
        phrases, members = bundle(list(chain.from_iterable(distinct)))
        first_of = dict(zip(distinct, accumulate(map(len, distinct), initial=0), strict=False))
        tables = record(
            TokenTables,
            statement_families=len(statements),
            families=len(families),
            controls=len(self.starts),
            wait_family=self.statements.index(self.waits) if self.waits else -1,
            numeric_token_count=min(len(numeric_tokens), ROOM),
        )
        if max(len(phrases), len(families)) >= ROOM:
            raise InputError(
                self.vocabulary.game, "has too many sensors to search with", "Pick some with --sensors."
            )
        columns: tuple[tuple[list[Any], Any], ...] = (
            (tables.firsts, [first_of[family] for family in families]),
            (tables.counts, list(map(len, families))),
            (tables.members, members),
            (tables.phrases, phrases),
            (tables.numeric_tokens, numeric_tokens[:ROOM]),
            (tables.takes_argument, self.vocabulary.takes_argument),
        )
        for column, values in columns:
            column[: len(values)] = values
        return tables
