"""Tuning a program's constants with DEAP's CMA-ES.

Search goes in rounds. One fits a program of formulas from scratch, and the next tunes the constants of the
champion, whoever bred it.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from deap import cma

from gpagents.agents import brain_of, parse_agent
from gpagents.engine.episode import Episode
from gpagents.evolution.method import Batch, Nominee, Problem, Scores
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.seeds import BREEDING
from gpagents.evolution.state import Count, Finite, Stored, require
from gpagents.games.state import NEVER
from gpagents.languages.machine import pack
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import op_of
from gpagents.program_search.breeding import ProgramFactory
from gpagents.program_search.rationing import Ration
from gpagents.program_search.shapes import (
    Constants,
    Formulas,
    Outputs,
    Scales,
    Shape,
    scales_of,
    terms_of,
)

_MOST_DIMENSIONS = 400
"""CMA-ES takes time in the cube of this."""
_MOST_WITH_PRODUCTS = 40
"""About the most dimensions that a shape with products of sensors may have."""
_FIRST_SPREAD, _SPREAD_OF_CONSTANTS = 0.5, 0.3
_PATIENCE, _GAIN = 25, 0.01
_PROBES, _PROBED_FRAMES, _FRAMES_A_READING = 8, 120, 3
_CHEAP_SHARE = 0.1
"""Where frames are cheap, making a candidate costs far more than the work that is counted for it."""
_FIELDS = ("centroid", "sigma", "C", "pc", "ps", "B", "diagD", "BD", "update_count")


class _Point(list[float]):
    fitness: float


class Tuner:
    polishes = True
    restarts: Stored[Restarts]
    _tuned: Stored[str]
    """The source of the program whose constants this round tunes, or nothing in a round of formulas."""
    _rounds_of_formulas: Stored[Count]
    _ration: Stored[Ration]

    @staticmethod
    def share(problem: Problem) -> float:
        game, ancestor = problem.game, problem.ancestor
        if ancestor:
            # In a fast game, breeding moves a threshold well enough.
            suits = isinstance(ancestor, Program) and (
                _is_tunable(ancestor) and (game.frame_cost > 1 or Op.CONSTANT in map(op_of, ancestor.tokens))
            )
        else:
            measures = any(game.vocabulary.sensors[sensor].step < 1 for sensor in problem.sensors)
            suits = bool(game.vocabulary.axes or (game.frame_cost > 1 and measures))
            suits = suits and _can_write_formulas(problem)
        if not suits or problem.customise:
            return 0
        return _CHEAP_SHARE if game.frame_cost == 1 else 8 if game.vocabulary.axes else 2

    def __init__(self, problem: Problem) -> None:
        self._problem, self._factory = problem, ProgramFactory(problem, "formulas")
        self.restarts, self._rounds_of_formulas = Restarts(), 0
        self._begin_round(self._factory.ancestor)

    @cached_property
    def _scales(self) -> Scales:
        """From what a few random programs of formulas see."""
        problem, sensors = self._problem, self._factory.vocabulary.sensors
        shape = _formulas(self._factory, problem, 0, scales_of(sensors))
        random, readings = np.random.default_rng(problem.settings.seed), []
        for seed in BREEDING[:_PROBES]:
            brain = brain_of([shape.program(_FIRST_SPREAD * random.standard_normal(shape.dimensions))])
            episode = Episode(problem.arena.levels[0], brain, seed, problem.arena.world(0))
            readings.append(episode.sensors())
            while not episode.over and episode.frame < _PROBED_FRAMES:
                episode.advance(_FRAMES_A_READING)
                readings.append(episode.sensors())
        return scales_of(sensors, np.array(readings))

    def _begin_round(self, tuned: Program | None) -> None:
        self._tuned, self._ration = str(tuned or ""), Ration()
        self._shape: Shape = (
            Constants(tuned)
            if tuned
            else _formulas(self._factory, self._problem, self._rounds_of_formulas, self._scales)
        )
        dimensions = self._shape.dimensions
        # Twice the usual population, and more in later rounds, gets past more local optima.
        usual = int((8 + 4 * np.log(dimensions)) * (1 + min(self._rounds_of_formulas, 8) / 4))
        size = max(4, self._problem.settings.plain_population(usual) - 1)
        spread = _SPREAD_OF_CONSTANTS if tuned else _FIRST_SPREAD
        self._strategy = cma.Strategy(np.zeros(dimensions), spread, lambda_=size)
        self._draw()

    def _draw(self) -> None:
        """The middle of the distribution, and then a sample of it."""
        strategy = self._strategy
        random = np.random.default_rng([self._problem.settings.seed, self.restarts.count, self.restarts.age])
        steps = random.standard_normal((1 + strategy.lambda_, strategy.dim)) @ strategy.BD.T
        steps[0] = 0
        self._vectors = strategy.centroid + strategy.sigma * steps
        self._programs = [self._shape.program(vector) for vector in self._vectors]

    def ask(self) -> Batch:
        programs, first = self._programs, self._programs[0]
        return Batch(
            pack([program.tokens for program in programs], first.steps_per_frame, first.decide_every),
            len(programs),
            programs.__getitem__,
            sizes=[program.size for program in programs],
            episodes=round(self._ration.episodes),
            allowances=[NEVER, *[self._ration.horizon] * (len(programs) - 1)],
            more_cases=self._ration.cases_again,
            nominee=Nominee(0, self._ration.expected),
        )

    def tell(self, scores: Scores) -> None:
        self._ration.learn_from(scores)
        means = scores.fitness.mean(0)
        points = [_Point(vector) for vector in self._vectors[1:].tolist()]
        for point, fitness in zip(points, means[1:].tolist(), strict=True):
            point.fitness = fitness
        with np.errstate(all="ignore"):
            self._strategy.update(points)
        spreads = self._strategy.sigma * self._strategy.diagD
        is_spent = not (spreads.min() > 1e-9 and 1e-3 < spreads.max() < 1e6)
        due = self.restarts.is_due(self._ration.expected or 0, _PATIENCE, _GAIN, scores.crowned)
        if is_spent and not due:
            self.restarts = Restarts(self.restarts.count + 1)
        if not (due or is_spent):
            return self._draw()
        best = scores.champion
        champion = best if isinstance(best, Program) and _is_tunable(best) else None
        self._rounds_of_formulas += not self._tuned
        if self._factory.ancestor:
            return self._begin_round(champion or self._factory.ancestor)
        return self._begin_round(None if self._tuned else champion)

    @property
    def _distribution(self) -> Stored[dict[str, list[Finite]]]:
        return {name: np.ravel(getattr(self._strategy, name)).astype(float).tolist() for name in _FIELDS}

    @_distribution.setter
    def _distribution(self, stored: dict[str, list[float]]) -> None:
        kept = self._ration
        tuned: Any = self._tuned and parse_agent(self._tuned, None, self._problem.game, "checkpoint")
        require(not tuned or (isinstance(tuned, Program) and _is_tunable(tuned)), "nothing to tune")
        self._begin_round(tuned or None)
        self._ration = kept
        levels = range(len(self._problem.arena.levels))
        require(all(case.level in levels for case in kept.hard_cases), "a case of no level")
        for name in _FIELDS:
            setattr(
                self._strategy, name, np.reshape(stored[name], np.shape(getattr(self._strategy, name)))[()]
            )
        self._draw()


def _is_tunable(program: Program) -> bool:
    return 0 < Constants(program).dimensions <= _MOST_DIMENSIONS


def _can_write_formulas(problem: Problem) -> bool:
    factory = ProgramFactory(problem, "formulas")
    shape = _formulas(factory, problem, 0, scales_of(factory.vocabulary.sensors))
    if not shape.fits:
        return False
    needed = {Op.ADD, Op.MULTIPLY, *map(op_of, shape.program(np.zeros(shape.dimensions)).tokens)}
    return all(map(factory.operators.alphabet.allows, needed))


def _formulas(factory: ProgramFactory, problem: Problem, round_number: int, scales: Scales) -> Formulas:
    """Rounds take turns with and without products, and begin with them if all of them fit."""
    words, idle = factory.vocabulary, problem.game.idle_words(problem.arena.levels)
    axes, controls, actions = (
        [index for index, word in enumerate(kind) if word.name not in idle]
        for kind in (words.axes, words.controls, () if words.binned_actions else words.actions)
    )
    random = np.random.default_rng([problem.settings.seed, round_number])
    outputs = Outputs(axes, controls, random.permutation(actions).tolist() if round_number else actions[::-1])
    room = max(1, _MOST_DIMENSIONS // max(1, len(axes) + len(controls) + 2 * len(actions)) - 1)
    sensors = sorted(random.permutation(problem.sensors)[:room].tolist())
    blank = factory.program(())
    blank = replace(blank, steps_per_frame=problem.settings.steps_per_frame or outputs.steps(blank.language))
    plain = Formulas(blank, outputs, terms_of(sensors, 1), scales, factory.max_size)
    if plain.dimensions * (len(sensors) + 1) > 2 * _MOST_WITH_PRODUCTS:
        return plain
    products = Formulas(blank, outputs, terms_of(sensors, 2), scales, factory.max_size)
    return products if (round_number + products.is_whole) % 2 else plain
