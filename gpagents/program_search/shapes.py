"""Shapes: families of programs, in which a vector of real numbers picks one. `tuning` searches them.

Each number is scaled so that 1 is a large change, whatever the units of the game's words.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.limits import MAX_STEPS_PER_FRAME
from gpagents.languages.operators import Language, Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import (
    Relation,
    constant_of,
    constant_token,
    op_of,
    token,
    with_constant,
    word_of,
)

Vector = NDArray[np.float64]
_DIGITS = 3
_NODES_A_TERM = 2
"""The `*` and the weight. Each sensor in it is one more."""


class Shape(Protocol):
    dimensions: int

    def program(self, vector: Vector) -> Program: ...


class Constants:
    """One program with other constants. The vector of zeros gives it as it is."""

    def __init__(self, program: Program) -> None:
        self._base, sensors = program, program.vocabulary.sensors
        tokens = program.tokens
        self._places = [at for at, code in enumerate(tokens) if op_of(code) in (Op.CONSTANT, Op.THRESHOLD)]
        self.dimensions = len(self._places)
        codes = [tokens[at] for at in self._places]
        self._values = np.array([float(constant_of(code)) for code in codes])
        self._scales = np.array(
            [
                _reach(sensors[word_of(code)]) / 4 if op_of(code) == Op.THRESHOLD else abs(value) / 2 or 0.1
                for code, value in zip(codes, self._values, strict=True)
            ]
        )

    def program(self, vector: Vector) -> Program:
        tokens, values = list(self._base.tokens), self._values + vector * self._scales
        for index in np.flatnonzero(vector).tolist():
            at = self._places[index]
            tokens[at] = with_constant(tokens[at], _rounded(values[index]))
        return replace(self._base, tokens=tuple(tokens), spans=(), header=())


class Outputs(NamedTuple):
    """What a program of formulas drives, by index in the vocabulary."""

    axes: Sequence[int]
    controls: Sequence[int]
    actions: Sequence[int]
    """In order of priority."""

    def steps(self, language: Language) -> int:
        """The `steps_per_frame` with which the program is run through once in each frame."""
        if language == "lisp":
            return len(self.axes) + len(self.controls) + bool(self.actions)
        ends_frame = bool(self.controls or self.actions)
        return len(self.axes) + 3 * len(self.controls) + 2 * len(self.actions) + ends_frame


class Scales(NamedTuple):
    """For each sensor, the reading that its weight leaves without effect, and a usual distance from that."""

    centres: Vector
    units: Vector


def scales_of(sensors: Sequence[Word], readings: Vector | None = None) -> Scales:
    """From the declared ranges, or better from `readings[frame, sensor]`, as many ranges are far too wide."""
    centres = np.array([0 if word.bounds[0] <= 0 <= word.bounds[1] else _middle(word) for word in sensors])
    units = np.array([_reach(word) / 2 for word in sensors])
    if readings is None:
        return Scales(centres, units)
    lows, highs = np.array([word.bounds for word in sensors]).T
    seen = np.nan_to_num(readings).clip(lows, highs)
    means, spreads = seen.mean(0), 2 * seen.std(0)
    # The weight of a reading that hardly changes would only compete with the constant.
    is_steady = np.abs(means) > spreads
    keeps_unit = is_steady | (spreads == 0) | [not word.numeric for word in sensors]
    return Scales(
        np.where(is_steady, means, centres), np.where(keeps_unit, units, spreads.clip(units / 100, units))
    )


class Formulas:
    """Reflexes made of weighted sums: one sets each axis, and one decides on each control and action.

    A term is a weight times some sensors. Where all the terms don't fit in `max_size`, every weight shrinks
    towards 0 by the same amount until enough have vanished, so a program changes smoothly with its vector.
    """

    def __init__(
        self,
        blank: Program,
        outputs: Outputs,
        terms: Sequence[tuple[int, ...]],
        scales: Scales,
        max_size: int,
    ) -> None:
        """`blank` gives the language, the vocabulary and the pace."""
        self._blank, self._outputs, self._terms, words = blank, outputs, terms, blank.vocabulary
        # Where there is nothing else to do, the last action needs no test.
        self._always_acts = bool(outputs.actions) and not (words.waits and (outputs.axes or outputs.controls))
        computed = [index for index in outputs.actions if words.actions[index].numeric]
        ranges = [*(words.axes[axis] for axis in outputs.axes), *(words.actions[at] for at in computed)]
        tests = len(outputs.controls) + len(outputs.actions) - self._always_acts
        self._values = len(ranges)
        self._reaches = np.array([*map(_reach, ranges), *[1.0] * tests])
        self._middles = np.array([*map(_middle, ranges), *[0.0] * tests])
        self._units = np.array([scales.units[list(term)].prod() for term in terms])
        self._centres = np.array([scales.centres[term[0]] * (len(term) == 1) for term in terms])
        self._costs = np.tile([_NODES_A_TERM + len(term) for term in terms], len(self._reaches))
        self.dimensions = len(self._reaches) * (len(terms) + 1)
        bare = self._written("lisp", [[token(Op.CONSTANT)]] * len(self._reaches), self._middles)
        # A sum may need its `+`, and an action its argument beside that.
        self._room = (
            max_size - replace(blank, language="lisp", tokens=bare).size - len(ranges) - len(computed)
        )
        self.is_whole = self._costs.sum() <= self._room
        """Whether all its terms fit at once."""
        self.fits = self._room >= 3 * len(self._reaches) > 0 and blank.steps_per_frame <= MAX_STEPS_PER_FRAME
        self.fits &= all(action < MAX_COMPUTED_ACTIONS for action in computed)

    def program(self, vector: Vector) -> Program:
        table = vector.reshape(len(self._reaches), -1)
        weights = self._sparse(table[:, 1:]) / self._units * self._reaches[:, None]
        constants = table[:, 0] * self._reaches + self._middles - weights @ self._centres
        sums = []
        for index, row in enumerate(weights.tolist()):
            parts = [
                [token(Op.MULTIPLY, value=1 + len(term)), code, *(token(Op.READING, one) for one in term)]
                for term, weight in zip(self._terms, row, strict=True)
                if weight and constant_of(code := constant_token(weight, _DIGITS))
            ]
            if index < self._values or not parts:
                parts.append([constant_token(constants[index] * (index < self._values), _DIGITS)])
            joined = [code for part in parts for code in part]
            sums.append([token(Op.ADD, value=len(parts)), *joined] if len(parts) > 1 else joined)
        return replace(self._blank, tokens=self._written(self._blank.language, sums, constants))

    def _sparse(self, weights: Vector) -> Vector:
        sizes = np.abs(weights).ravel()
        order = np.argsort(-sizes, kind="stable")
        kept = np.searchsorted(np.cumsum(self._costs[order]), self._room, side="right")
        cut = sizes[order[kept]] if kept < len(order) else 0
        return np.asarray(np.sign(weights) * (np.abs(weights) - cut).clip(0))

    def _written(self, language: Language, sums: Sequence[list[int]], constants: Vector) -> tuple[int, ...]:
        """`sums` are the values, then the tests without their constants."""
        outputs, words = self._outputs, self._blank.vocabulary
        values = iter(sums[: self._values])
        tests = (
            [token(Op.RELATION, relation=Relation.GREATER), *total, constant_token(-constant, _DIGITS)]
            for total, constant in zip(sums[self._values :], constants[self._values :].tolist(), strict=True)
        )
        settings = [[token(Op.SET_AXIS, axis), *next(values)] for axis in outputs.axes]
        acts = [_act(words, action, values) for action in outputs.actions]
        holds = [(next(tests), token(Op.START, one), token(Op.STOP, one)) for one in outputs.controls]
        otherwise = acts.pop() if self._always_acts else [token(Op.WAIT, value=1)]
        rules = [(next(tests), act) for act in acts]
        if language == "lisp":
            steps = [*settings, *([token(Op.IF), *test, start, stop] for test, start, stop in holds)]
            if outputs.actions:
                steps.append(
                    [*(code for test, act in rules for code in (token(Op.IF), *test, *act)), *otherwise]
                )
            head = [token(Op.SEQUENCE, value=len(steps))] if len(steps) > 1 else []
            return (*head, *(code for step in steps for code in step))
        lines = list(settings)
        for test, start, stop in holds:
            lines += [[stop], [token(Op.CHECK), *test], [start]]
        for test, act in rules:
            fails = [token(Op.CHECK), token(Op.RELATION, relation=Relation.AT_MOST), *test[1:]]
            lines += [fails, [token(Op.GOTO, value=len(lines) + 4)], act, [token(Op.GOTO)]]
        lines += [otherwise] if outputs.actions or holds else []
        return tuple(code for line in lines for code in line)


def terms_of(sensors: Sequence[int], degree: int) -> list[tuple[int, ...]]:
    """Each sensor alone, and the products of up to `degree` different ones."""
    return [term for count in range(1, degree + 1) for term in combinations(sensors, count)]


def _act(vocabulary: Vocabulary, action: int, values: Iterator[list[int]]) -> list[int]:
    if not (word := vocabulary.actions[action]).numeric:
        return [token(Op.ACT, action)]
    argument, (low, high) = next(values), word.bounds
    if len(argument) > 1:
        return [token(Op.ACT_BY, action), *argument]
    return [token(Op.ACT, action, round(min(max(float(constant_of(argument[0])), low), high)))]


def _rounded(number: float) -> Decimal:
    return constant_of(constant_token(number, _DIGITS))


def _middle(word: Word) -> float:
    return sum(word.bounds) / 2


def _reach(word: Word) -> float:
    """How far the word's range goes from its middle."""
    return (word.bounds[1] - word.bounds[0]) / 2 or 1
