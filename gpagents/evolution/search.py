"""The one driver: it scores what a method asks, keeps the champion, and minds budgets and stopping."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from threading import Event
from typing import Any, NamedTuple, Self, cast

import numpy as np
from deap import tools
from numpy.typing import NDArray

from gpagents.agents import Agent, agent_text, parse_agent
from gpagents.engine.arena import Arena, Case, Stopped
from gpagents.engine.episode import Episode
from gpagents.engine.table import Results
from gpagents.evolution.fitness import Fitness, FitnessFunction
from gpagents.evolution.judging import Judge, Standing
from gpagents.evolution.method import Batch, Finish, Problem, Scores
from gpagents.evolution.methods import start_method
from gpagents.evolution.programs.warming import compile_operators_beside
from gpagents.evolution.progress import LOG_COLUMNS, Progress, Tally
from gpagents.evolution.restoring import restored
from gpagents.evolution.sampling import Sampler, curriculum_levels, varied_copies
from gpagents.evolution.settings import SearchSettings
from gpagents.games import get_game
from gpagents.games.state import Outcome
from gpagents.languages.program import SUFFIXES, Language
from gpagents.levels.model import Level

_CONTENDERS = 8
_TRIAL_SHARE = 0.12
"""Of all frames, about the most that goes to trials of agents that lost some of their own cases."""
_NEAR_MISS = 0.004
"""A finisher this close to the champion may yet beat it, by its size or on the validation levels."""
_POLISH = 20_000
_POLISH_FRAMES = 100_000_000
"""After a win on many cases, the search for a better winner ends at either of these."""


class Generation(NamedTuple):
    """What observers are shown after each generation, before the method breeds the next."""

    search: "Search"
    batch: Batch
    scores: Scores
    ranking: Sequence[int]
    """The batch's candidates, best first."""


class Search:
    """A search held in memory. Use it in a `with` block. `evolve` adds a run folder and simplifying."""

    def __init__(
        self,
        levels: Sequence[Level],
        settings: SearchSettings,
        jobs: int | None = None,
        ancestor: Agent | None = None,
        fitness: FitnessFunction | None = None,
        toolbox: Callable[[Any], None] | None = None,
        only_seed: int | None = None,
    ) -> None:
        """With `only_seed`, levels that vary are played on that seed alone."""
        game = get_game(levels[0].game, levels[0].label)
        lessons = curriculum_levels(game, settings.seed) if settings.curriculum else []
        self.settings, self.levels = settings, list(levels)
        copies = varied_copies(game, levels)
        self.arena = Arena([*levels, *copies, *lessons], jobs)
        if settings.agent in SUFFIXES and self.arena.jobs > 1:
            compile_operators_beside(cast(Language, settings.agent), lambda: Episode(levels[0]))
        self.judge = Judge(
            self.arena, Fitness(self.arena, settings.weights, fitness), len(levels), only_seed=only_seed
        )
        if settings.sensors is None:
            sensors = tuple(sorted({sensor for level in levels for sensor in game.default_sensors(level)}))
        else:
            sensors = game.vocabulary.pick_sensors(filter(str.strip, settings.sensors))
        single = self.judge.cases[0] if len(self.judge.cases) == 1 and not lessons else None
        self.problem = Problem(
            self.arena, settings, sensors, single, self.judge.fitness.shaped, ancestor, toolbox
        )
        self.method = start_method(self.problem)
        self.sampler = Sampler(
            self.judge, settings.episodes or self.method.episodes, settings.seed, len(copies)
        )
        self.tally = Tally()
        self.logbook = tools.Logbook()
        # Trying a first agent also compiles the rollout loop, before any clock runs.
        self.champion: Standing = self.judge.try_agent(ancestor or self.method.ask().agent(0), not ancestor)
        self._before_the_tail: dict[str, Any] | None = None
        self._note_win()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.arena.__exit__()

    @property
    def spent(self) -> float:
        """The share that is used of the budget that is nearest its end."""
        settings, tally = self.settings, self.tally
        limits = (settings.time_limit, settings.evaluations, settings.frames)
        used = (tally.seconds, tally.evaluations, tally.frames)
        return min(1, max(amount / limit for amount, limit in zip(used, limits, strict=True) if limit))

    @property
    def satisfied(self) -> bool:
        """Whether the champion wins everything, and has been polished where that is worth it."""
        tally, settings = self.tally, self.settings
        if tally.won_evaluations is None or tally.won_frames is None or settings.keep_going:
            return False
        many = len(self.judge.cases) > 1 and settings.method == "auto" and settings.agent in SUFFIXES
        return (
            not (many or self.judge.fitness.shaped)
            or tally.evaluations >= tally.won_evaluations + _POLISH
            or tally.frames >= tally.won_frames + _POLISH_FRAMES // self.arena.game.frame_cost
        )

    def run(self, observe: Callable[[Generation], None] | None = None, stop: Event | None = None) -> Standing:
        """Search until a win, the end of the budget or `stop`, and return the champion."""
        for _ in self.generations(observe, stop):
            pass
        return self.champion

    def generations(
        self, observe: Callable[[Generation], None] | None = None, stop: Event | None = None
    ) -> Iterator[None]:
        """Like `run`, pausing after each generation, where the search may be saved."""
        began = time.perf_counter() - self.tally.seconds
        deadline = began + (self.settings.time_limit or float("inf"))
        self.arena.should_stop = lambda: time.perf_counter() > deadline or bool(stop and stop.is_set())
        try:
            while not self.satisfied and self.spent < 1:
                self._generation(observe, began)
                yield
        except Stopped:
            self.tally.seconds = time.perf_counter() - began
        finally:
            self.arena.should_stop = lambda: False

    def _generation(self, observe: Callable[[Generation], None] | None, began: float) -> None:
        """Nothing changes until all the playing is done, so a generation that is stopped leaves no trace."""
        tally, batch = self.tally, self.method.ask()
        count = min(batch.size, (self.settings.evaluations or 2**62) - tally.evaluations)
        cases, frames_at_first = (
            batch.cases or self.sampler.draw(tally.generation, self.champion),
            self.arena.frames,
        )
        results = self._play(batch, count, cases)
        fitness = self.judge.fitness(cases, results)
        means = fitness.mean(0)
        ranking = np.argsort(-means, kind="stable").tolist()
        best_win_rate = float((results["outcome"][:, ranking[0]] == Outcome.WON.value).mean())
        spread = [round(float(means[ranking[at]]), 6) for at in (0, count // 2, -1)]
        finish = batch.race(fitness, partial(self._play_on, batch)) if batch.race else None
        if finish:
            ranking = list(dict.fromkeys(finish.candidates + ranking))
        frames_before = self.arena.frames
        champion = self._hold_trial(batch, ranking, means[ranking[0]], best_win_rate == 1, finish)

        if count < batch.size:
            # The budget ends inside this generation. A longer run would play it whole, and so must a resume.
            self._before_the_tail = self.save()
        crowned, self.champion = champion is not self.champion, champion
        tally.generation += 1
        tally.evaluations += count
        tally.trial_frames += self.arena.frames - frames_before
        tally.frames += self.arena.frames - frames_at_first
        tally.seconds = time.perf_counter() - began
        self._note_win()
        row = (tally.generation, tally.evaluations, tally.frames, round(tally.seconds, 3), *spread)
        self.logbook.record(**dict(zip(LOG_COLUMNS, (*row, champion.size, champion.solved), strict=True)))
        pool, frames = partial(self.sampler.pool, tally.generation, champion), frames_before - frames_at_first
        scores = Scores(
            cases, results, fitness, self.sampler.repeats, champion.agent, crowned, frames, finish, pool
        )
        if observe:
            observe(Generation(self, batch, scores, ranking))
        if count == batch.size:
            self.sampler.note_wins(best_win_rate)
            self.method.tell(scores)

    def _play(self, batch: Batch, count: int, cases: Sequence[Case]) -> Results:
        if not batch.tasks:
            return self.arena.play(batch.brain, count, cases, impatient=True)
        tasks, left = [], count
        for task in batch.tasks:
            tasks.append(task._replace(results=task.results[:left]))
            left -= len(tasks[-1].results)
        self.arena.perform(batch.brain, tasks)
        return np.concatenate([task.results for task in tasks], dtype=tasks[0].results.dtype)[None]

    def _play_on(
        self, batch: Batch, candidates: NDArray[np.int64], cases: Sequence[Case]
    ) -> NDArray[np.float64]:
        return self.judge.fitness(cases, self.arena.play(batch.brain, candidates, cases, impatient=True))

    def _hold_trial(
        self, batch: Batch, ranking: list[int], best: float, swept: bool, finish: Finish | None
    ) -> Standing:
        champion = self.champion
        if self.sampler.repeats:
            lead = best - champion.fitness.mean()
            promising = lead > 1e-9 or (swept and not champion.sure) or (champion.sure and lead > -1e-9)
            contenders = 1 if batch.tasks or not swept else _CONTENDERS
        elif finish and (known := self.judge.fitness_on(champion, finish.cases)) is not None:
            promising, contenders = finish.fitness[:, 0].mean() > known - _NEAR_MISS, 1
        else:
            share = _TRIAL_SHARE * (2 if swept else 1)
            promising, contenders = (
                self.tally.trial_frames <= share * self.tally.frames,
                2 if batch.race else _CONTENDERS,
            )
        if not promising:
            return champion
        # A route may pause for as long as it likes.
        return self.judge.race(
            [batch.agent(index) for index in ranking[:contenders]], champion, not batch.tasks
        )

    def _note_win(self) -> None:
        tally = self.tally
        if self.champion.sure and tally.won_evaluations is None:
            tally.won_evaluations, tally.won_frames = tally.evaluations, tally.frames
            tally.won_seconds = tally.seconds

    def progress(self, generation: Generation, ghosts: int = 0) -> Progress:
        tally, champion, latest = self.tally, self.champion, self.logbook[-1]
        shown = generation.ranking[:: max(1, len(generation.ranking) // ghosts)][:ghosts] if ghosts else ()
        return Progress(
            tally.generation,
            tally.evaluations,
            tally.seconds,
            self.spent,
            latest["best"],
            latest["median"],
            latest["worst"],
            champion=champion.agent,
            solved=champion.solved,
            levels=len(self.levels),
            ending=self.judge.worst_episode(champion),
            level=self.arena.levels[generation.scores.cases[0].level],
            seed=generation.scores.cases[0].seed,
            ghosts=[generation.batch.agent(index) for index in shown],
            species=generation.batch.species,
            difficulty=self.sampler.difficulty,
        )

    def save(self) -> dict[str, Any]:
        """JSON values from which `load` goes on exactly as this search would with a larger budget."""
        return self._before_the_tail or {
            "tally": asdict(self.tally),
            "climb": asdict(self.sampler.climb),
            "champion": agent_text(self.champion.agent),
            "impatient": self.champion.impatient,
            "method": self.method.save(),
        }

    def load(self, saved: dict[str, Any]) -> None:
        self.tally = restored(Tally, saved["tally"])
        self.sampler.load(saved["climb"])
        self.method.load(saved["method"])
        agent = parse_agent(saved["champion"], self.champion.agent.suffix, self.arena.game, "checkpoint")
        self.champion = self.judge.try_agent(agent, bool(saved["impatient"]))
