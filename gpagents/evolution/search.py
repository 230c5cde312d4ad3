"""The driver: it scores a method's candidates, keeps the champion, and enforces the budgets."""

import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from deap import tools
from numpy.typing import NDArray

from gpagents.agents import Agent, load_agent, parse_agent, play_agents
from gpagents.engine.arena import Arena, Case
from gpagents.engine.clock import Deadline, Stop, now
from gpagents.engine.outcomes import EpisodeResult
from gpagents.engine.runner import Results, Stopped, frames_spent
from gpagents.evolution import steadying
from gpagents.evolution.fitness import Fitness, FitnessFunction
from gpagents.evolution.front import FrontMember, with_member
from gpagents.evolution.judging import Judge
from gpagents.evolution.last_generation import within_budget
from gpagents.evolution.method import Batch, Finish, MethodFactory, Problem, Scores
from gpagents.evolution.progress import Ghosts, Progress, Tally, log_row
from gpagents.evolution.sampling import Sampler, curriculum_levels, varied_copies
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.evolution.state import Count, Finite, Stored, is_holder, state_of
from gpagents.games import get_game
from gpagents.games.state import NEVER, Outcome, World
from gpagents.languages.program import SUFFIXES
from gpagents.levels.model import Level

_CONTENDERS = 8
_TRIAL_SHARE = 0.12
"""Of all frames, about the most that goes to trials of agents that lost some of their own cases."""
_NEAR_MISS = 0.004
"""A finisher this close to the champion may yet beat it, by its size or on the validation levels."""
LONG_PATIENCE = 1_000_000
"""The frames for which an agent that the user gave may stand still, before search calls it stuck."""
_EPISODES = 10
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


def _best_win_rate(results: Results, fitness: NDArray[np.float64]) -> float:
    return float((results["outcome"][:, fitness.mean(0).argmax()] == Outcome.WON.value).mean())


class Search:
    """A search held in memory. Use it in a `with` block. `evolve` adds a run folder and simplifying."""

    tally: Stored[Tally]
    sampler: Stored[Sampler]

    def __init__(
        self,
        start_method: MethodFactory,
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
        slip: float = 0,
    ) -> None:
        """With `only_seed`, levels that vary are played on that seed alone. `stop` can end a first trial.

        With a `slip`, candidates play under it, and a champion must win both with and without.
        """
        game = get_game(levels[0].game, levels[0].label)
        lessons = curriculum_levels(game, settings.seed) if settings.curriculum else []
        self.settings, self.levels = settings, list(levels)
        # Fitness that the user has shaped is meant for the levels as they are.
        is_usual = settings.agent in SUFFIXES and not (settings.weights or fitness)
        handicap = game.hints.handicap if is_usual else {}
        copies = varied_copies(game, levels, handicap)
        self.arena = Arena(
            [*levels, *copies, *lessons],
            jobs,
            len(levels) + len(copies) + len(lessons) if prepared else None,
            prepared,
        )
        if stop:
            self.arena.should_stop = stop.is_set
        self.judge = Judge(
            self.arena,
            Fitness(self.arena, settings.weights, fitness),
            len(levels),
            only_seeds=None if only_seed is None else [only_seed],
            seed=settings.seed,
            hard_cases=hard_cases,
            slip=slip,
            has_handicap=bool(handicap and copies),
        )
        names = settings.sensors
        if names is None and len(levels) + len(lessons) > 1 and settings.agent in SUFFIXES:
            names = game.hints.reflex_sensors
        sensors = game.search_sensors(levels, names, settings.look_ahead)
        single = self.judge.cases[0] if len(self.judge.cases) == 1 and not lessons else None
        self.problem = Problem(
            self.arena, settings, sensors, single, self.judge.fitness.shaped, ancestor, toolbox, slip
        )
        self.method = start_method(self.problem)
        self.sampler = Sampler(
            self.judge,
            settings.episodes or getattr(self.method, "episodes", _EPISODES),
            settings.seed,
            len(copies),
        )
        self.tally = Tally()
        self.logbook = tools.Logbook()
        # Trying a first agent also compiles the rollout loop, before any clock runs.
        self.champion = self.judge.try_agent(
            ancestor or Batch.of(self.method.ask()).agent(0), LONG_PATIENCE if ancestor else 0
        )
        self.front = self.front_with([], [self.champion])
        self.ends_at_win = False
        """Whether another search follows, which is the one to keep going."""
        self.ran_out_of_frames = False
        """Whether the budget of frames cut the last generation short."""
        self._before_last_generation: dict[str, Any] | None = None
        self._ghosts: list[weakref.ref[Ghosts]] = []
        self._ending: tuple[Standing, EpisodeResult] | None = None
        self._note_win()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.arena.__exit__()

    @property
    def spent(self) -> float:
        """The share that is used of the budget that is nearest its end."""
        if self._before_last_generation:
            return 1
        settings, tally = self.settings, self.tally
        limits = (settings.time_limit, settings.evaluations, settings.frames)
        used = (tally.seconds, tally.evaluations, tally.frames)
        return min(1, max(amount / limit for amount, limit in zip(used, limits, strict=True) if limit))

    @property
    def satisfied(self) -> bool:
        """Whether the champion wins everything, and any further search for a better winner is over."""
        tally, settings = self.tally, self.settings
        if (
            tally.won_evaluations is None
            or tally.won_frames is None
            or (settings.keep_going and not self.ends_at_win)
        ):
            return False
        if self.judge.slip:
            return self.champion.wins_all_levels and steadying.is_over(tally)
        many = len(self.judge.cases) > 1 and getattr(self.method, "polishes", False)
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
        tally, batch = self.tally, Batch.of(self.method.ask())
        count = min(batch.size, (self.settings.evaluations or 2**62) - tally.evaluations)
        cases = batch.cases or self.sampler.draw(
            tally.generation, self.champion, 0 if self.settings.episodes else batch.episodes
        )
        cases = [*cases, *batch.more_cases] if batch.more_cases else cases
        results = self._play(batch, count, cases)
        fitness, before = self.judge.fitness(cases, results), self.arena.frames
        means = fitness.mean(0)
        ranking = np.argsort(-means, kind="stable").tolist()
        finish = batch.race(fitness, partial(self._play_on, batch)) if batch.race else None
        if finish:
            ranking = list(dict.fromkeys(finish.candidates + ranking))
        raced, win_rate = self.arena.frames, _best_win_rate(results, fitness)
        finishers = self._hold_trial(batch, ranking, results, means[ranking[0]], win_rate == 1, finish)
        champion = max([self.champion, *finishers], key=self.judge.merit)
        frames, trial_frames = int(frames_spent(results).sum()) + raced - before, self.arena.frames - raced
        left = (self.settings.frames or 2**62) - tally.frames
        if frames + trial_frames > left:
            champion, frames, count = within_budget(
                self.judge, batch, results, fitness, self.champion, frames + trial_frames, left
            )
            if champion is not self.champion and not champion.played.all():
                raise Stopped
            results, fitness, means = results[:, :count], fitness[:, :count], means[:count]
            ranking, finishers, trial_frames = [at for at in ranking if at < count], [champion], 0
            self.ran_out_of_frames, finish = True, None
        is_whole = count == batch.size and not self.ran_out_of_frames
        if not is_whole:
            # A longer run would play this generation whole, and so must a resumed one.
            self._before_last_generation = self.checkpoint()
        crowned, self.champion = champion is not self.champion, champion
        self.front = self.front_with(self.front, finishers)
        tally.generation += 1
        tally.evaluations += count
        tally.trial_frames += trial_frames
        tally.frames += frames + trial_frames
        tally.seconds = now() - began
        self._note_win()
        self.logbook.record(**log_row(tally, means, batch.sizes, champion))
        pool = partial(self.sampler.pool, tally.generation, champion)
        scores = Scores(
            cases, results, fitness, self.sampler.repeats, champion.agent, crowned, frames, finish, pool
        )
        if observe:
            observe(Generation(self, batch, scores, ranking))
        # Ghosts that an observer has kept must be made before the method replaces its candidates.
        while self._ghosts:
            if kept := self._ghosts.pop()():
                kept.make()
        if is_whole:
            self.sampler.note_wins(win_rate)
            self.method.tell(scores)

    def offer(self, standing: Standing, seconds: float) -> None:
        """Try for champion an agent that took so long to make elsewhere. It counts as one evaluation."""
        self.champion = max(self.champion, standing, key=self.judge.merit)
        self.tally.evaluations += 1
        self.tally.seconds += seconds
        self._note_win()

    def front_with(self, front: list[FrontMember], standings: Sequence[Standing]) -> list[FrontMember]:
        for standing in standings:
            if standing.played.all() and standing.cases == self.judge.cases:
                front = with_member(
                    front, FrontMember(standing.size, float(standing.fitness.mean()), standing.agent)
                )
        return front

    def _play(self, batch: Batch, count: int, cases: Sequence[Case]) -> Results:
        if batch.brain is None:
            agents = [load_agent(batch.agent(index), self.arena.game) for index in range(count)]
            return play_agents(self.arena, agents, cases, patience=0)
        if not batch.tasks:
            allowance = batch.allowances[:count] or NEVER
            return self.arena.play(batch.brain, count, cases, patience=0, allowance=allowance)
        tasks, left = [], count
        for task in batch.tasks:
            tasks.append(task._replace(results=task.results[:left]))
            left -= len(tasks[-1].results)
        self.arena.perform(batch.brain, tasks)
        return np.concatenate([task.results for task in tasks], dtype=tasks[0].results.dtype)[None]

    def _play_on(
        self, batch: Batch, candidates: NDArray[np.int64], cases: Sequence[Case]
    ) -> NDArray[np.float64]:
        assert batch.brain is not None
        return self.judge.fitness(cases, self.arena.play(batch.brain, candidates, cases, patience=0))

    def _hold_trial(
        self,
        batch: Batch,
        ranking: list[int],
        results: Results,
        best: float,
        swept: bool,
        finish: Finish | None,
    ) -> list[Standing]:
        """Try promising candidates on all cases. `swept` says that the best one won all it played."""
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
        elif finish and self.judge.has_handicap:
            promising = finish.fitness[:, 0].mean() > champion.fitness[champion.handicapped].mean()
            contenders = 1
        elif finish and self.judge.slip:
            promising, contenders = finish.fitness[:, 0].mean() > champion.fitness.mean() - _NEAR_MISS, 1
            promising &= self.tally.trial_frames <= 2 * _TRIAL_SHARE * self.tally.frames
        elif batch.nominee:
            expected, ranking, contenders = batch.nominee.expected_fitness, [batch.nominee.candidate], 1
            promising = (
                expected is not None
                and expected > champion.fitness.mean() - _NEAR_MISS
                and self.tally.trial_frames <= 2 * _TRIAL_SHARE * self.tally.frames
            )
        else:
            share = _TRIAL_SHARE * (2 if swept else 1)
            promising, contenders = (
                self.tally.trial_frames <= share * self.tally.frames,
                2 if batch.race else _CONTENDERS,
            )
        if not promising:
            return []
        patience = batch.patience(results[0, ranking[0]])
        return self.judge.race([batch.agent(index) for index in ranking[:contenders]], champion, patience)

    def _note_win(self) -> None:
        tally = self.tally
        if self.champion.wins_all_levels and tally.won_evaluations is None:
            tally.won_evaluations, tally.won_frames = tally.evaluations, tally.frames
            tally.won_seconds = tally.seconds
        is_steady = self.champion.wins_all_levels and steadying.worth(self.champion) == 1
        if is_steady and tally.steady_frames is None:
            tally.steady_evaluations, tally.steady_frames = tally.evaluations, tally.frames

    def progress(self, generation: Generation, ghosts: int = 0) -> Progress:
        tally, champion, latest = self.tally, self.champion, self.logbook[-1]
        shown = generation.ranking[:: max(1, len(generation.ranking) // ghosts)][:ghosts] if ghosts else ()
        lazy = Ghosts(generation.batch.agent, shown)
        self._ghosts.append(weakref.ref(lazy))
        if not self._ending or self._ending[0] is not champion:
            self._ending = champion, self.judge.worst_result(champion)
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
            ending=self._ending[1],
            level=self.arena.levels[generation.scores.cases[0].level],
            seed=generation.scores.cases[0].seed,
            ghosts=lazy,
            species=generation.batch.species,
            difficulty=self.sampler.difficulty,
            mean_score=champion.mean_score,
            slip=self.judge.slip,
            steadiness=champion.steadiness,
        )

    def checkpoint(self) -> dict[str, Any]:
        """JSON values from which a restored search goes on exactly as this one would with a larger budget."""
        return self._before_last_generation or dict(state_of(self))

    @property
    def _best(self) -> Stored[tuple[str, Count]]:
        return str(self.champion.agent), self.champion.patience

    @_best.setter
    def _best(self, stored: tuple[str, int]) -> None:
        agent = parse_agent(stored[0], None, self.arena.game, "checkpoint")
        self.champion = self.judge.try_agent(agent, stored[1])
        self.front = self.front_with([], [self.champion])

    @property
    def _front(self) -> Stored[list[tuple[Finite, str]]]:
        return [(member.fitness, str(member.agent)) for member in self.front]

    @_front.setter
    def _front(self, stored: list[tuple[float, str]]) -> None:
        agents = [
            (fitness, parse_agent(text, None, self.arena.game, "checkpoint")) for fitness, text in stored
        ]
        self.front = [FrontMember(agent.size, fitness, agent) for fitness, agent in agents]

    @property
    def _method(self) -> Stored[Any]:
        """A method that declares no state starts afresh when its run is resumed."""
        return self.method if is_holder(self.method) else None

    @_method.setter
    def _method(self, _: object) -> None:
        """State is restored in place, so this is reached only by a method that has none."""
