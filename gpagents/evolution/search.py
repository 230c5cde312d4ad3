"""The one driver: it scores what a method asks, keeps the champion, and minds budgets and stopping."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self, cast

import numpy as np
from deap import tools
from numpy.typing import NDArray

from gpagents.agents import Agent, agent_text, parse_agent
from gpagents.engine.arena import Arena, Case
from gpagents.engine.clock import Deadline, Stop, now
from gpagents.engine.episode import Episode
from gpagents.engine.runner import Results, Stopped
from gpagents.evolution.fitness import Fitness, FitnessFunction
from gpagents.evolution.judging import Judge
from gpagents.evolution.method import Batch, Finish, Method, Problem, Scores
from gpagents.evolution.progress import LOG_COLUMNS, Progress, Tally
from gpagents.evolution.sampling import Sampler, curriculum_levels, varied_copies
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.evolution.state import Count, Stored, state_of
from gpagents.games import get_game
from gpagents.games.state import Outcome, World
from gpagents.languages.program import SUFFIXES, Language
from gpagents.levels.model import Level
from gpagents.methods import start_method
from gpagents.program_search.warming import compile_operators_beside

_CONTENDERS = 8
_TRIAL_SHARE = 0.12
"""Of all frames, about the most that goes to trials of agents that lost some of their own cases."""
_NEAR_MISS = 0.004
"""A finisher this close to the champion may yet beat it, by its size or on the validation levels."""
LONG_PATIENCE = 1_000_000
"""The frames for which an agent that the user gave may stand still, before search calls it stuck."""
_TAIL_ATTEMPTS = 7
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


class _Verdict(NamedTuple):
    """What the scores of a batch lead to, and the frames that races and trials took to show it."""

    fitness: NDArray[np.float64]
    ranking: list[int]
    finish: Finish | None
    champion: Standing
    race_frames: int = 0
    trial_frames: int = 0


def _best_win_rate(results: Results, fitness: NDArray[np.float64]) -> float:
    return float((results["outcome"][:, fitness.mean(0).argmax()] == Outcome.WON.value).mean())


class Search:
    """A search held in memory. Use it in a `with` block. `evolve` adds a run folder and simplifying."""

    tally: Stored[Tally]
    sampler: Stored[Sampler]
    method: Stored[Method]

    def __init__(
        self,
        levels: Sequence[Level],
        settings: SearchSettings,
        jobs: int | None = None,
        ancestor: Agent | None = None,
        fitness: FitnessFunction | None = None,
        toolbox: Callable[[Any], None] | None = None,
        only_seed: int | None = None,
        stop: Stop | None = None,
        hard_cases: Sequence[Case] = (),
        prepared: Mapping[int, World] | None = None,
    ) -> None:
        """With `only_seed`, levels that vary are played on that seed alone. `stop` can end a first trial."""
        game = get_game(levels[0].game, levels[0].label)
        lessons = curriculum_levels(game, settings.seed) if settings.curriculum else []
        self.settings, self.levels = settings, list(levels)
        copies = varied_copies(game, levels)
        self.arena = Arena(
            [*levels, *copies, *lessons],
            jobs,
            len(levels) + len(copies) + len(lessons) if prepared else None,
            prepared,
        )
        if stop:
            self.arena.should_stop = stop.is_set
        if settings.agent in SUFFIXES and self.arena.jobs > 1:
            compile_operators_beside(
                cast(Language, settings.agent), lambda: Episode(levels[0], world=self.arena.world(0))
            )
        self.judge = Judge(
            self.arena,
            Fitness(self.arena, settings.weights, fitness),
            len(levels),
            only_seeds=None if only_seed is None else [only_seed],
            seed=settings.seed,
            hard_cases=hard_cases,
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
        self.champion = self.judge.try_agent(
            ancestor or self.method.ask().agent(0), LONG_PATIENCE if ancestor else 0
        )
        self.untried = 0
        """The last candidates, if the budget of frames left no room to hold a trial for any of them."""
        self._before_the_tail: dict[str, Any] | None = None
        self._note_win()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.arena.__exit__()

    @property
    def spent(self) -> float:
        """The share that is used of the budget that is nearest its end."""
        if self._before_the_tail:
            return 1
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

    def run(self, observe: Callable[[Generation], None] | None = None, stop: Stop | None = None) -> Standing:
        """Search until a win, the end of the budget or `stop`, and return the champion."""
        for _ in self.generations(observe, stop):
            pass
        return self.champion

    def generations(
        self, observe: Callable[[Generation], None] | None = None, stop: Stop | None = None
    ) -> Iterator[None]:
        """Like `run`, pausing after each generation, where the search may be saved."""
        began, usual = now() - self.tally.seconds, self.arena.should_stop
        limit = self.settings.time_limit
        self.arena.should_stop = Deadline(limit and limit - self.tally.seconds, stop).is_set
        try:
            while not self.satisfied and self.spent < 1:
                self._generation(observe, began)
                yield
        except Stopped:
            self.tally.seconds = now() - began
        finally:
            self.arena.should_stop = usual

    def _generation(self, observe: Callable[[Generation], None] | None, began: float) -> None:
        """Nothing changes until all the playing is done, so a generation that is stopped leaves no trace."""
        tally, batch = self.tally, self.method.ask()
        count = min(batch.size, (self.settings.evaluations or 2**62) - tally.evaluations)
        cases = batch.cases or self.sampler.draw(tally.generation, self.champion)
        results = self._play(batch, count, cases)
        verdict = self._verdict_in_budget(batch, cases, results)
        count = len(verdict.ranking)
        is_whole = count == batch.size and not self.untried
        if not is_whole:
            # The budget ends inside this generation. A longer run would play it whole, and so must a resume.
            self._before_the_tail = self.checkpoint()
        if not count:
            return
        results, (fitness, ranking, finish, champion, *_) = results[:, :count], verdict
        frames = int(results["frames"].sum()) + verdict.race_frames
        crowned, self.champion = champion is not self.champion, champion
        tally.generation += 1
        tally.evaluations += count
        tally.trial_frames += verdict.trial_frames
        tally.frames += frames + verdict.trial_frames
        tally.seconds = now() - began
        self._note_win()
        means = np.sort(fitness.mean(0))[::-1]
        spread = [round(float(means[at]), 6) for at in (0, count // 2, -1)]
        row = (tally.generation, tally.evaluations, tally.frames, round(tally.seconds, 3), *spread)
        standing = champion.size, champion.solved, round(champion.mean_score or 0, 6)
        self.logbook.record(**dict(zip(LOG_COLUMNS, (*row, *standing), strict=True)))
        pool = partial(self.sampler.pool, tally.generation, champion)
        scores = Scores(
            cases, results, fitness, self.sampler.repeats, champion.agent, crowned, frames, finish, pool
        )
        if observe:
            observe(Generation(self, batch, scores, ranking))
        if is_whole:
            self.sampler.note_wins(_best_win_rate(results, fitness))
            self.method.tell(scores)

    def _verdict_in_budget(self, batch: Batch, cases: Sequence[Case], results: Results) -> _Verdict:
        """Of as many of the first candidates as the budget of frames has room for, with their trial."""
        fitness = self.judge.fitness(cases, results)
        left, costs = (self.settings.frames or 2**62) - self.tally.frames, results["frames"].sum(0).cumsum()
        affordable = count = int(np.searchsorted(costs, left, "right"))
        best, fits, too_many = None, 0, count + 1
        for _ in range(_TAIL_ATTEMPTS):
            if count == fits:
                break
            verdict = self._verdict(batch, results[:, :count], fitness[:, :count])
            if costs[count - 1] + verdict.race_frames + verdict.trial_frames <= left:
                best, fits = verdict, count
            else:
                too_many = count
            count = (fits + too_many) // 2
        if best:
            return best
        self.untried, fitness = affordable, fitness[:, :affordable]
        return _Verdict(fitness, np.argsort(-fitness.mean(0), kind="stable").tolist(), None, self.champion)

    def _verdict(self, batch: Batch, results: Results, fitness: NDArray[np.float64]) -> _Verdict:
        means, before = fitness.mean(0), self.arena.frames
        ranking = np.argsort(-means, kind="stable").tolist()
        finish = batch.race(fitness, partial(self._play_on, batch)) if batch.race else None
        if finish:
            ranking = list(dict.fromkeys(finish.candidates + ranking))
        raced, best = self.arena.frames, results[0, ranking[0]]
        # A route may pause for as long as it likes on its way.
        patience = int(best["first_frame"] + best["frames"]) if batch.tasks else 0
        swept = _best_win_rate(results, fitness) == 1
        champion = self._hold_trial(batch, ranking, means[ranking[0]], swept, finish, patience)
        return _Verdict(fitness, ranking, finish, champion, raced - before, self.arena.frames - raced)

    def _play(self, batch: Batch, count: int, cases: Sequence[Case]) -> Results:
        if not batch.tasks:
            return self.arena.play(batch.brain, count, cases, patience=0)
        tasks, left = [], count
        for task in batch.tasks:
            tasks.append(task._replace(results=task.results[:left]))
            left -= len(tasks[-1].results)
        self.arena.perform(batch.brain, tasks)
        return np.concatenate([task.results for task in tasks], dtype=tasks[0].results.dtype)[None]

    def _play_on(
        self, batch: Batch, candidates: NDArray[np.int64], cases: Sequence[Case]
    ) -> NDArray[np.float64]:
        return self.judge.fitness(cases, self.arena.play(batch.brain, candidates, cases, patience=0))

    def _hold_trial(
        self, batch: Batch, ranking: list[int], best: float, swept: bool, finish: Finish | None, patience: int
    ) -> Standing:
        champion = self.champion
        if self.sampler.repeats:
            lead = best - champion.fitness.mean()
            promising = (
                lead > 1e-9
                or (swept and not champion.wins_all_levels)
                or (champion.wins_all_levels and lead > -1e-9)
            )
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
        return self.judge.race([batch.agent(index) for index in ranking[:contenders]], champion, patience)

    def _note_win(self) -> None:
        tally = self.tally
        if self.champion.wins_all_levels and tally.won_evaluations is None:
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
            ending=self.judge.worst_result(champion),
            level=self.arena.levels[generation.scores.cases[0].level],
            seed=generation.scores.cases[0].seed,
            ghosts=[generation.batch.agent(index) for index in shown],
            species=generation.batch.species,
            difficulty=self.sampler.difficulty,
            mean_score=champion.mean_score,
        )

    def checkpoint(self) -> dict[str, Any]:
        """JSON values from which a restored search goes on exactly as this one would with a larger budget."""
        return self._before_the_tail or dict(state_of(self))

    @property
    def _best(self) -> Stored[tuple[str, Count]]:
        return agent_text(self.champion.agent), self.champion.patience

    @_best.setter
    def _best(self, stored: tuple[str, int]) -> None:
        agent = parse_agent(stored[0], self.champion.agent.suffix, self.arena.game, "checkpoint")
        self.champion = self.judge.try_agent(agent, stored[1])
