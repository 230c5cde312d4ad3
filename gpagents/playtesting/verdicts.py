"""The verdict on one level."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gpagents.agents import Agent, brain_of, looks_ahead
from gpagents.engine.clock import Deadline, Schedule, now
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.evolution.progress import Progress
from gpagents.evolution.search import LONG_PATIENCE, Generation, Search
from gpagents.evolution.settings import search_settings
from gpagents.evolution.standing import Standing, finished
from gpagents.games import get_game
from gpagents.games.contract import Game
from gpagents.games.settings import spelt
from gpagents.games.state import World
from gpagents.levels.caveats import Caveat, conditions_of
from gpagents.levels.model import Level
from gpagents.methods import open_search
from gpagents.playtesting.dependence import Footprint, possible_helps
from gpagents.playtesting.detours import Win, clearest_win
from gpagents.playtesting.findings import Finding, Survey
from gpagents.playtesting.ways import cell_at, last_cell, way_of
from gpagents.simplifier.shrinking import shrink
from gpagents.training.provenance import claim, with_header
from gpagents.wording import percent

DEFAULT_SECONDS = 20.0


def assumed_physics(level: Level) -> str:
    """The settings that do most to decide a verdict, as `--set` takes them."""
    game = get_game(level.game, level.label)
    values = game.settings_of(level)
    # Whatever presets differ in is physics too, and is worth naming where it isn't as usual.
    varied = {name for each in game.settings for preset in each.presets.values() for name in preset}
    changed = [each for each in game.settings if values[each.name] != each.default]
    unusual = [each.name for each in changed if each.presets or each.name in varied]
    return ", ".join(f"{name}={spelt(values[name])}" for name in dict.fromkeys([*game.physics, *unusual]))


def game_with_goal(level: Level) -> Game:
    game = get_game(level.game, level.label)
    if not game.has_goal:
        remedy = "Playtest levels of a game with a goal, or use `gpagents evolve`."
        raise InputError(level.label, f"{game.name} has no goal to reach", remedy)
    return game


def _without_search(game: Game, level: Level, reason: str) -> Finding:
    """The level as it was read can't be won. That is a verdict only if no caveat could open a way."""
    if helps := tuple(possible_helps(game, level)):
        reason = f"as imported, {reason}; there may be a way if {conditions_of(helps, 'or')}"
    return Finding(
        "unproven" if helps else "impossible", reason, None, 0, None, [], Survey(difficulty=1), 0, helps
    )


def _simplified(search: Search, best: Standing, schedule: Schedule) -> Standing:
    tidying = schedule.finishing.share(0.3)
    search.arena.should_stop = tidying.is_set
    best = shrink(best, search.judge, search.problem.sensors, tidying.share(0.8), thorough=False)
    return finished(best, search.judge.fitness)


def _prove(
    search: Search,
    world: World,
    earlier: Agent | None,
    seed: int,
    jobs: int | None,
    schedule: Schedule,
    on_proof: Callable[[Standing], None],
) -> tuple[Standing, list[Caveat]]:
    """After a search: its best agent, and for a win the caveats that no win was found to keep clear of."""
    level, best = search.levels[0], search.champion
    doubts = [caveat for caveat in level.origin.caveats if caveat.may_hinder]
    if not (doubts and best.wins_all_levels):
        if best.wins_all_levels:
            on_proof(best)
        return best if best.agent is earlier else _simplified(search, best, schedule), []

    def replay(agent: Agent) -> Win:
        footprint = Footprint(level, world, agent, seed, schedule.finishing)
        # A replay that time cut short shows nothing about the rest of the route.
        return Win(agent, footprint, footprint.hindrances(doubts) if footprint.won else doubts)

    win = replay(best.agent)
    if win.hindrances:
        deadline = Deadline((search.settings.seconds or 0) - search.tally.seconds, schedule.searching)
        began = now()
        detour = clearest_win(search.arena.game, level, win, replay, seed, jobs, deadline)
        search.tally.seconds += now() - began
        search.arena.should_stop = schedule.finishing.is_set
        if (
            detour is not win
            and (tried := search.judge.try_agent(detour.agent, LONG_PATIENCE)).wins_all_levels
        ):
            best, win = tried, detour
    if not win.hindrances:
        on_proof(best)
    if best.agent is not earlier:
        shorter = _simplified(search, best, schedule)
        if shorter.wins_all_levels and set(touched := replay(shorter.agent).hindrances) <= set(
            win.hindrances
        ):
            return shorter, touched
    return best, win.hindrances


def judge(
    level: Level,
    world: World,
    earlier: Agent | None,
    seconds: float,
    seed: int,
    jobs: int | None,
    schedule: Schedule,
    on_progress: Callable[[Progress], None] | None = None,
    on_proof: Callable[[Finding], None] | None = None,
) -> Finding:
    """The verdict alone, with an empty survey. `on_proof` hears of a sure win before that is simplified."""
    game = game_with_goal(level)
    if game.why_impossible and (reason := game.why_impossible(level, world)):
        return _without_search(game, level, reason)

    def observe(generation: Generation) -> None:
        if on_progress and generation.search.tally.generation % 16 == 1:
            on_progress(generation.search.progress(generation))

    # A proof must hold without the engine's help, so that it can be followed in the user's own game.
    earlier = None if earlier and looks_ahead(earlier) else earlier
    settings = search_settings({"agent": "basic", "seconds": seconds, "seed": seed, "look_ahead": False})
    with open_search(
        [level], settings, jobs, earlier, only_seed=seed, stop=schedule.searching, prepared={0: world}
    ) as search:
        search.run(observe, schedule.searching)
        finding = partial(_finding, search, world, earlier, seconds, seed, schedule)

        def tell(proof: Standing) -> None:
            if on_proof:
                on_proof(finding(proof, []))

        return finding(*_prove(search, world, earlier, seed, jobs, schedule, tell))


def _finding(
    search: Search,
    world: World,
    earlier: Agent | None,
    seconds: float,
    seed: int,
    schedule: Schedule,
    best: Standing,
    caveats: list[Caveat],
) -> Finding:
    level, game = search.levels[0], search.arena.game
    result = search.judge.worst_result(best)
    episode = Episode(level, brain_of([best.agent]), seed, world)
    route = way_of(
        episode, result.frames, schedule.finishing.share(0.3), np.inf if result.won else result.progress
    )
    furthest = cell_at(game, last_cell(level), *route[-1])
    on_seed = f" on seed {seed}" if world.rules.varies else ""
    header = claim(best, [level], f"seed {seed}" if on_seed else "")
    if result.won and caveats:
        conditions = conditions_of(caveats, "and")
        reason = f"wins{on_seed} if {conditions}"
        header += f"; only as imported, and in the game itself only if {conditions}"
        # Where the route passes through something that is known to be there, the real way may be another.
        if not all(caveat.may_help for caveat in caveats):
            if helps := [each for each in possible_helps(game, level) if each not in caveats]:
                reason += f"; there may be another way if {conditions_of(helps, 'or')}"
            caveats += helps
    elif result.won:
        how = "the earlier proof still wins" if best.agent is earlier else "won"
        reason = f"{how}{on_seed} in {result.frames:,} frames"
    else:
        cell, share = level.spelt(furthest), max(result.progress, 0)
        reason = (
            f"no win{on_seed} in {seconds:g} s; the furthest point was {cell}, {percent(share)} of the way"
        )
        if caveats := possible_helps(game, level):
            reason += f"; there may be a way if {conditions_of(caveats, 'or')}"
    return Finding(
        "beatable" if result.won and not caveats else "unproven",
        reason,
        with_header(best.agent, header),
        result.progress,
        furthest,
        route,
        Survey(),
        round(search.tally.seconds, 3),
        tuple(caveats),
    )
