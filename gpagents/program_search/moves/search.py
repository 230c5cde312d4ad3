"""Evolving the moves of a `choose`, by racing children against their parents."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from random import Random
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from gpagents.evolution.method import Batch, Problem, Scores
from gpagents.evolution.restarts import Restarts
from gpagents.evolution.state import Finite, Stored, require
from gpagents.evolution.steadying import SHORT
from gpagents.games.contract import Game
from gpagents.languages.limits import MAX_LATE_FRAMES, MAX_MOVES
from gpagents.languages.machine import pack
from gpagents.languages.operator_words import forbidden_operators
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.words import hidden_operators
from gpagents.program_search.breeding import ProgramFactory
from gpagents.program_search.moves.mutation import MoveMutator
from gpagents.program_search.moves.repertoire import STEPS_PER_FRAME, Repertoire, repertoire_in, tokens_of
from gpagents.program_search.races import NO_PARENT, Elite, Race, Rules

_RULES = Rules((), parsimony=0.0005, most_elites=12, min_distance=0.04)
_STAGES = (
    (0.6, 8, ((1, 0.3), (3, 0.1))),
    (1.5, 30, ((1, 0.4), (3, 0.18), (8, 0.08), (16, 0.04))),
    (math.inf, 500, ((2, 0.35), (6, 0.14), (16, 0.06), (40, 0.025))),
)
"""Up to a fitness of the best elite: the size of the pool, and the heats. Early gains show on few cases."""
_POPULATION, _FIRST_DRAW = 80, 4
"""A search starts from so many generations' worth of random programs."""
_MAX_SIZE = 100
_FIRST_ELITES = 6
_PATIENCE, _GAIN = 60, 0.02
"""It starts afresh after at least so many generations without this gain."""
_TRIES = 20


class _Parent(NamedTuple):
    repertoire: Repertoire
    scores: list[Finite]


def share_in(game: Game) -> float:
    """Of the work, beside the other parts of `auto`. At 0, `choose` isn't evolved in this game."""
    if game.hints.look_ahead_share is not None:
        return game.hints.look_ahead_share
    # It pays most where a player reaches a goal by held controls, and a wrong press is costly.
    return (0, 0.25, 24)[game.has_goal + bool(game.vocabulary.controls)]


class MoveSearch:
    episodes = 2
    random: Stored[Random]
    _restarts: Stored[Restarts]
    _stage: Stored[Annotated[int, msgspec.Meta(ge=0, lt=len(_STAGES))]]
    _race: Stored[Race]
    _elites: Stored[list[_Parent]]
    _runners: Stored[list[Repertoire]]

    @staticmethod
    def share(problem: Problem) -> float:
        game, settings = problem.game, problem.settings
        barred = forbidden_operators(settings.operators) | hidden_operators(game.vocabulary)
        needed = {Op.CHOOSE, *[Op.CHOOSE_LINE, Op.RETURN] * (settings.agent == "basic")}
        if problem.single or not settings.look_ahead or problem.customise or barred & needed:
            return 0
        return share_in(game)

    def __init__(self, problem: Problem) -> None:
        settings, factory = problem.settings, ProgramFactory(problem, "moves")
        self._problem, self._operators, self.random = problem, factory.operators, factory.random
        self._pace = settings.steps_per_frame or STEPS_PER_FRAME, settings.decide_every or 1
        self._count, self._max_size = (
            settings.plain_population(_POPULATION),
            settings.max_size or (_MAX_SIZE if len(problem.arena.levels) > 1 else SHORT),
        )
        landmarks = problem.game.hints.landmarks
        self._mutator = MoveMutator(self._operators.alphabet, landmarks, problem.slip > 0, self.random)
        self._size_of_token = cache(lambda code: self._program([code]).size)
        self._sized = lru_cache(4 * self._count + 2 * _FIRST_DRAW * self._count)(self._program_and_size)
        self._restarts = Restarts()
        self._start(repertoire_in(factory.ancestor) if factory.ancestor else None)

    def _program(self, tokens: Sequence[int]) -> Program:
        return Program(self._operators.language, self._problem.game.vocabulary, tuple(tokens), *self._pace)

    def _program_and_size(self, repertoire: Repertoire) -> tuple[Program, int]:
        tokens = tokens_of(repertoire, self._operators.language)
        return self._program(tokens), sum(map(self._size_of_token, tokens))

    def _size(self, repertoire: Repertoire) -> int:
        return self._sized(repertoire)[1]

    def _within_size(self, repertoire: Repertoire) -> Repertoire:
        while self._size(repertoire) > self._max_size and len(repertoire.moves) > 1:
            repertoire = self._mutator.without_a_move(repertoire)
        return repertoire

    def _start(self, ancestor: Repertoire | None = None) -> None:
        drawn = [self._mutator.newcomer() for _ in range(_FIRST_DRAW * self._count)]
        self._runners = [self._within_size(one) for one in ([ancestor] if ancestor else []) + drawn]
        self._race, self._elites, self._stage = Race(), [], 0

    def _standings(self, elites: Sequence[_Parent]) -> list[Elite]:
        return [Elite(one.scores, self._size(one.repertoire)) for one in elites]

    def ask(self) -> Batch:
        programs, sizes = zip(*map(self._sized, self._runners), strict=True)
        brain = pack([one.tokens for one in programs], *self._pace, is_hasty=True)
        batch = Batch(brain, len(programs), programs.__getitem__, sizes=sizes, episodes=self.episodes)
        if not self._race.pool:
            return batch
        rules = _RULES._replace(heats=_STAGES[self._stage][2])
        race = partial(self._race.run, rules, self._standings(self._elites), np.array(sizes))
        return batch._replace(cases=self._race.first_heat(rules), race=race)

    def _pick(self) -> int:
        """An elite: one of the few best, or the best on a few random cases."""
        if self.random.random() < 0.5:
            return min(int(self.random.expovariate(0.5)), len(self._elites) - 1)
        cases = self.random.choices(range(len(self._race.pool)), k=3)
        return max(
            range(len(self._elites)), key=lambda at: sum(self._elites[at].scores[case] for case in cases)
        )

    def _child_of(self, parent: int, taken: set[Repertoire]) -> Repertoire:
        for _ in range(_TRIES):
            partner = self.random.choice(self._elites).repertoire
            child = self._within_size(self._mutator.child(self._elites[parent].repertoire, partner))
            if child not in taken:
                break
        taken.add(child)
        return child

    def tell(self, scores: Scores) -> None:
        if finish := scores.finish:
            rows = zip(finish.candidates, finish.fitness.T.tolist(), strict=True)
            everyone = [_Parent(self._runners[index], row) for index, row in rows] + self._elites
            self._elites = [everyone[at] for at in _RULES.survivors(self._standings(everyone))]
            if self._restarts.is_due(_RULES.merit(self._standings(self._elites)[0]), _PATIENCE, _GAIN):
                self._start()
                return
            self._stage += np.mean(self._elites[0].scores).item() > _STAGES[self._stage][0]
        entrants, pool = [], scores.pool()
        pool = pool[:: -(-len(pool) // _STAGES[self._stage][1])]
        if not self._elites:
            leaders = np.argsort(-scores.fitness.mean(0), kind="stable")[:_FIRST_ELITES].tolist()
            entrants = [self._runners[index] for index in leaders]
        elif pool != self._race.pool:
            entrants, self._elites = [one.repertoire for one in self._elites], []
        self._race = Race(pool, self.random.sample(range(len(pool)), len(pool)))
        parents = [self._pick() for _ in range(self._count if self._elites else 0)]
        taken = {one.repertoire for one in self._elites}
        self._race.parents = [NO_PARENT] * len(entrants) + parents
        self._runners = entrants + [self._child_of(parent, taken) for parent in parents]

    def check_state(self) -> None:
        controls = len(self._problem.game.vocabulary.controls)
        for one in (*self._runners, *(elite.repertoire for elite in self._elites)):
            held = [0, *(phase.held for move in one.moves for phase in move)]
            is_sound = 0 < len(one.moves) <= MAX_MOVES and all(one.moves) and not max(held) >> controls
            require(is_sound and one.late_frames <= MAX_LATE_FRAMES, "a set of moves is damaged")
            self._operators.adopt(tokens_of(one, self._operators.language))
        levels, elites = len(self._problem.arena.levels), self._standings(self._elites)
        require(
            self._runners and self._race.fits(levels, elites, len(self._runners)),
            "a race doesn't match its pool or its runners",
        )
