"""A run from start to end: searching with checkpoints, simplifying, and testing on unseen levels."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from gpagents.agents import Agent, agent_text, assists_of, looks_ahead
from gpagents.engine.arena import Arena
from gpagents.engine.clock import Deadline, Schedule, now
from gpagents.evolution.exam import examine, play_levels, steadiness_of
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.search import LONG_PATIENCE, Generation, Search
from gpagents.evolution.seeds import exam_seeds, seeds_a_level
from gpagents.evolution.settings import SearchSettings
from gpagents.evolution.standing import Standing, finished, is_long_to_finish
from gpagents.evolution.state import restore, state_of
from gpagents.evolution.steadying import slip_of
from gpagents.games import get_game
from gpagents.languages.claims import MADE_BY
from gpagents.languages.program import Program
from gpagents.levels.model import Level
from gpagents.methods import head_start, start_method
from gpagents.shell import command_text
from gpagents.simplifier.landmarks.rewriting import readable
from gpagents.simplifier.remarks import with_named_moves
from gpagents.simplifier.shrinking import shrink
from gpagents.training.folder import CHECKPOINT, RunFolder
from gpagents.training.generation_files import keep_front, keep_generation
from gpagents.training.interface import Evolved, FirstWin, Hooks
from gpagents.training.interrupting import ctrl_c_sets
from gpagents.training.level_sample import LevelSample
from gpagents.training.provenance import claim, made_by, traits, with_header

log = logging.getLogger("gpagents")

_SAVE_EVERY = 2.0
_LAST_LOOK = 0.5
"""Both in seconds."""
_GHOSTS = 40
_WORTH_KEEPING = 0.3
"""A champion that wins under this share of its episodes with slips wins them by luck."""
_LEVELS_IN_PASSING = 8
"""How many stay prepared while one agent is played on them all."""


class Run:
    """Use it in a `with` block. It writes to `folder` only in `finish`."""

    def __init__(
        self,
        folder: RunFolder,
        levels: Sequence[Level],
        unseen: Sequence[Level],
        settings: SearchSettings,
        ancestor: Agent | None,
        hooks: Hooks,
        began: float,
        checkpoint: dict[str, Any] | None = None,
        saved_champion: Agent | None = None,
    ) -> None:
        """`began` is when the command started. `saved_champion` gives way only to one that is as good."""
        self._folder, self._unseen, self._ancestor, self._hooks = folder, unseen, ancestor, hooks
        self._stop = hooks.get("stop") or threading.Event()
        self._sample, self._open = LevelSample(levels, settings.seed), ExitStack()
        self._command: str | None = None
        self._on_first_win = hooks.get("on_first_win")
        """None once it has been called."""
        self._earlier = saved_champion
        """An earlier champion, with its header, that the search's own hasn't been shown to match."""
        self._first_winner: Agent | None = None
        """It is saved again if a steadier champion turns out to lose a rare episode."""
        self._last_on_all: Standing | None = None
        self._simplified_champion: list[Standing] = []
        log.info("Preparing levels")
        with folder.reading(CHECKPOINT):
            limit, used = settings.time_limit, checkpoint["tally"]["seconds"] if checkpoint else 0
            self._schedule = Schedule(limit and limit - used, began, self._stop)
            if checkpoint:
                restore(self._sample, checkpoint["sample"])
        with nullcontext() if hooks.get("method") else head_start(settings, hooks.get("jobs")):
            if checkpoint:
                self._sample.prepare_again(self._schedule.finishing)
            else:
                self._sample.pick(self._schedule.preparing)
            is_plain = not (hooks.get("method") or hooks.get("fitness") or settings.weights)
            self._slip = slip_of(settings, get_game(levels[0].game, levels[0].label), is_plain)
            # A lone level is won soonest without slips. Other searches may never come to a first win.
            slips_at_once = bool(settings.slip) and (len(levels) > 1 or not is_plain)
            is_steadying = slips_at_once or bool(checkpoint and checkpoint.get("is_steadying"))
            self.search = self._new_search(settings, self._slip * is_steadying)
        if checkpoint:
            with folder.reading(CHECKPOINT):
                restore(self.search, checkpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.search.__exit__()
        self._open.close()

    def _new_search(self, settings: SearchSettings, slip: float) -> Search:
        sample, hooks = self._sample, self._hooks
        return Search(
            hooks.get("method") or start_method,
            sample.levels,
            settings,
            hooks.get("jobs"),
            self._ancestor,
            hooks.get("fitness"),
            hooks.get("toolbox"),
            stop=self._schedule.searching,
            hard_cases=sample.hard_cases,
            prepared=sample.hand_over_worlds(),
            slip=slip,
        )

    def _go_on_with(self, slip: float) -> None:
        """Carry the search over to the sample's present cases, under this slip."""
        search = self.search
        search.__exit__()
        self.search = self._new_search(search.settings, slip)
        self.search.ends_at_win = search.ends_at_win and not slip
        # Fitness on the old cases doesn't compare with that on the new ones, so the front starts again.
        restore(self.search, {key: part for key, part in search.checkpoint().items() if key != "front"})

    @cached_property
    def _fitness_on_all(self) -> Fitness:
        """On an arena of every level, which shares the search's worlds if that has them all."""
        search, levels = self.search, self._sample.everything
        prepared = (
            {} if self._sample.is_sample else dict(enumerate(map(search.arena.world, range(len(levels)))))
        )
        arena = Arena(levels, search.arena.jobs, len(prepared) or _LEVELS_IN_PASSING, prepared)
        return Fitness(self._open.enter_context(arena), search.settings.weights, self._hooks.get("fitness"))

    def _all_levels_until(self, deadline: Deadline) -> Fitness:
        self._fitness_on_all.arena.should_stop = deadline.is_set
        return self._fitness_on_all

    def _observe(self, generation: Generation) -> None:
        search, report = self.search, self._hooks.get("on_progress")
        if search.settings.keep_generations:
            keep_generation(generation, self._folder.files)
        if report:
            report(search.progress(generation, _GHOSTS)._replace(is_sample=self._sample.is_sample))

    def _made_by(self) -> str | None:
        search, settings = self.search, self.search.settings
        if not self._command or self._sample.is_cut_by_time:
            return None
        budget = f"--evaluations {max(1, search.tally.evaluations)}"
        if search.ran_out_of_frames:
            # Only the same budgets cut the last generation short at the same place.
            budget = f"--frames {settings.frames}"
            budget += f" --evaluations {settings.evaluations}" if settings.evaluations else ""
        return f"{MADE_BY}{self._command} {budget}"

    def _save(self, champion: Agent) -> Path:
        search = self.search
        state = {
            **search.checkpoint(),
            "sample": state_of(self._sample),
            "is_steadying": search.judge.slip > 0,
        }
        path = self._folder.save(state, search.logbook, agent_text(champion), champion.suffix)
        search.logbook.clear()
        return path

    def _save_the_search(self) -> None:
        search, earlier = self.search, self._earlier
        if earlier == search.champion.agent:
            self._earlier = None
        elif earlier and not self._sample.is_sample and not self._stop.is_set():
            standing = search.judge.try_agent(earlier, LONG_PATIENCE)
            if not standing.not_played and not self._is_better(standing, search.champion):
                self._earlier = None
        path = self._save(self._earlier or self._headed_champion())
        if (report := self._on_first_win) and search.champion.wins_all_levels:
            self._on_first_win, tally = None, search.tally
            is_sure = not (self._sample.is_sample or search.judge.may_miss_losses)
            report(FirstWin(path, tally.won_seconds or 0, tally.won_evaluations or 0, is_sure))

    def _headed_champion(self) -> Agent:
        champion = self.search.champion
        words = claim(champion, self.search.levels, "{}, which chose it", len(self._sample.everything))
        return with_header(champion.agent, words, *traits(champion.agent), self._made_by())

    def _is_better(self, one: Standing, other: Standing) -> bool:
        """Size doesn't count, so that a resumed run ends like an unbroken one wherever nothing is lost."""

        def rank(standing: Standing) -> tuple[int, float]:
            wins = standing.won.all() if self.search.judge.fitness.shaped else standing.solved
            return int(wins), float(standing.fitness.mean())

        return rank(one) > rank(other)

    def _search_and_save(self) -> None:
        log.info("Steadying" if self.search.judge.slip else "Searching")
        search, next_save = self.search, time.perf_counter() + _SAVE_EVERY
        with ctrl_c_sets(self._stop):
            for _ in search.generations(self._observe, self._schedule.searching):
                is_news = self._on_first_win and search.champion.wins_all_levels and not search.satisfied
                if ((began := time.perf_counter()) >= next_save or is_news) and search.spent < 1:
                    self._save_the_search()
                    next_save = began + max(_SAVE_EVERY, 30 * (time.perf_counter() - began))
            self._save_the_search()
            keep_front(search.front, self._folder.files)

    def _on_all(self, agent: Agent, patience: int, seeds: Sequence[int], deadline: Deadline) -> Standing:
        fitness = self._all_levels_until(deadline)
        self._last_on_all = self._known(agent) or play_levels(agent, fitness, seeds, patience)
        return self._last_on_all

    def _known(self, agent: Agent) -> Standing | None:
        """Where no level varies, an agent that was just played on all of them needn't be played again."""
        last = self._last_on_all
        is_known = last and last.agent == agent and last.played.all() and len(last.cases) == len(last.won)
        return last if is_known else None

    def _search_until_confirmed(self) -> None:
        """A search that is won goes on while its champion loses other levels, or rarer seeds."""
        while True:
            self._search_and_save()
            search, began = self.search, now()
            if not (
                search.satisfied
                and search.spent < 1
                and (self._sample.is_sample or search.judge.may_miss_losses)
            ):
                return
            log.info("Trying the champion on all levels and more seeds")
            champion, deadline = search.champion, self._schedule.searching.share(0.5)
            standing = self._on_all(champion.agent, champion.patience, search.judge.many_seeds, deadline)
            if self._stop.is_set() or not self._sample.take_in(standing, search.tally.generation):
                return
            search.tally.seconds += now() - began
            if search.judge.slip:
                self._earlier = self._earlier or self._first_winner
            else:
                search.tally.won_evaluations = search.tally.won_frames = search.tally.won_seconds = None
            self._go_on_with(search.judge.slip)

    def _offer_route(self) -> None:
        """The first winner's path, rewritten to wait for landmarks, is the champion to beat under slips."""
        search, began = self.search, now()
        if search.settings.simplify and not self._sample.is_sample:
            route = readable(search.champion, search.judge, search.settings)
            search.offer(route, now() - began)

    def _search_and_steady(self) -> None:
        if self._slip and not self.search.judge.slip:
            self.search.ends_at_win = True
            self._search_until_confirmed()
            if not self.search.satisfied or self.search.spent >= 1 or self._schedule.searching.is_set():
                return
            self._first_winner = self._headed_champion()
            self._go_on_with(self._slip)
            self._offer_route()
        self._search_until_confirmed()

    def finish(self, command: str | None) -> Evolved:
        """`command` goes into the champion's header."""
        self._command = command
        try:
            self._search_and_steady()
            if earlier := self._earlier_if_better():
                return self._report(earlier, LONG_PATIENCE, made_by(earlier))
            standing = self._simplified()
            self._simplified_champion = [standing]
            agent = (
                with_named_moves(standing.agent) if isinstance(standing.agent, Program) else standing.agent
            )
            return self._report(agent, standing.patience, self._made_by())
        except KeyboardInterrupt:
            again = command_text(["gpagents", "resume", str(self._folder.path)])
            raise KeyboardInterrupt(f"The work is saved; go on with: {again}") from None

    def _earlier_if_better(self) -> Agent | None:
        """The earlier champion stays if it is better, or if there is no time to show that it isn't."""
        if not (earlier := self._earlier):
            return None
        log.info("Comparing the champion with the one that was saved")
        champion, seeds, deadline = (
            self.search.champion,
            self.search.judge.seeds,
            self._schedule.finishing.share(0.5),
        )
        fitness = self._all_levels_until(deadline)
        old, new = (
            self._on_all(agent, patience, seeds, deadline)
            for agent, patience in ((earlier, LONG_PATIENCE), (champion.agent, champion.patience))
        )
        if not (old.played.all() and new.played.all()):
            return earlier
        return earlier if self._is_better(finished(old, fitness), finished(new, fitness)) else None

    def _simplified(self) -> Standing:
        """Simplifying on a sample is far quicker, and will do if the result wins as much."""
        search, judge, deadline = self.search, self.search.judge, self._schedule.finishing.share(0.6)
        standing, search.arena.should_stop = search.champion, deadline.is_set
        if (
            not search.settings.simplify
            or getattr(search.method, "keeps_structure", False)
            or deadline.is_set()
        ):
            return standing
        log.info("Simplifying")
        if judge.slip and (standing.steadiness or 0) < _WORTH_KEEPING:
            judge = judge.without_slips()
            standing = judge.try_agent(standing.agent, standing.patience)
            if not standing.played.all():
                return search.champion
        if not is_long_to_finish(standing):
            # Some episodes that look stuck may yet win, and the simplifier must keep those wins too.
            standing = finished(standing, judge.fitness)
        smaller = shrink(
            standing, judge, search.problem.sensors, deadline.share(0.8), operators=search.settings.operators
        )
        if smaller is standing or not self._sample.is_sample:
            return readable(smaller, search.judge, search.settings)
        before, after = (
            self._on_all(one.agent, one.patience, judge.seeds, deadline.share(share))
            for one, share in ((search.champion, 0.5), (smaller, 1))
        )
        both = ~(before.any_by_level(~before.played) | after.any_by_level(~after.played))
        return smaller if after.won[both].sum() >= before.won[both].sum() else standing

    def _report(self, agent: Agent, patience: int, origin: str | None) -> Evolved:
        log.info("Playing the champion")
        search, sample, seeds = self.search, self._sample, exam_seeds(self.search.settings.seed)
        # Even a run that was stopped gets a moment to show what its champion does.
        deadline = (
            Deadline(_LAST_LOOK)
            if self._stop.is_set()
            else self._schedule.finishing.share(0.5 if self._unseen else 1)
        )
        fitness = self._all_levels_until(deadline)
        standing = self._known(agent) or examine(agent, fitness, seeds, len(search.judge.seeds), patience)
        standing = finished(standing, fitness)
        steadiness = (
            steadiness_of(agent, fitness.arena, seeds[0], self._slip, patience) if self._slip else None
        )
        champion = with_header(
            agent, claim(standing, sample.everything, "{}"), *traits(agent, steadiness), origin
        )
        path = self._save(champion)
        front = search.front_with(search.front, self._simplified_champion)
        keep_front(front, self._folder.files)
        results = standing.level_results(fitness.arena)
        tested, test_results = None, []
        if self._unseen:
            log.info("Playing the test levels")
            with Arena(self._unseen, search.arena.jobs, _LEVELS_IN_PASSING) as arena:
                arena.should_stop, plain = self._schedule.finishing.is_set, Fitness(arena, {})
                count = seeds_a_level(len(self._unseen))
                tested = finished(examine(agent, plain, seeds, count, patience), plain)
                test_results = tested.level_results(arena)
        return Evolved(
            agent=path,
            champion=champion,
            solved=standing.solved,
            levels=len(sample.everything),
            size=standing.size,
            evaluations=search.tally.evaluations,
            frames=search.tally.frames,
            seconds=round(search.tally.seconds, 3),
            results=results,
            validation=sorted(sample.picked[slot] for slot in search.sampler.held_out.nonzero()[0]),
            test_solved=tested.solved if tested else 0,
            test_results=test_results,
            interrupted=self._stop.is_set(),
            mean_score=standing.mean_score,
            not_played=standing.not_played,
            test_not_played=tested.not_played if tested else 0,
            logbook=self._folder.log.logbook(),
            front=front,
            looks_ahead=looks_ahead(agent),
            assists=assists_of(agent),
            steadiness=steadiness,
            first_win_seconds=search.tally.won_seconds and round(search.tally.won_seconds, 3),
            first_win_evaluations=search.tally.won_evaluations,
        )
