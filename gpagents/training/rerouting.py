"""Other ways through a level, for a champion that stays shaky under slips.

How steady a route can be made depends mostly on the way that it takes, which for the first win is chance.
"""

from dataclasses import replace

from gpagents.agents import looks_ahead
from gpagents.engine.clock import Stop
from gpagents.evolution.search import Search
from gpagents.evolution.standing import Standing
from gpagents.languages.program import Program
from gpagents.methods import open_search
from gpagents.program_search import auto
from gpagents.program_search.routes import Routes
from gpagents.simplifier.landmarks.rewriting import readable
from gpagents.simplifier.shrinking import shrink

_FRAMES_BETWEEN, _FRAMES_TO_WIN = 20_000_000, 15_000_000
_MOST_ROUTES = 6
"""Each takes about a second, which steadying's frames don't count."""
_STEADY_ENOUGH = 0.9


def routes_due(search: Search) -> int:
    """How many other routes the frames of steadying so far have earned."""
    tally = search.tally
    since = 0 if tally.won_frames is None else tally.frames - tally.won_frames
    return min(since // _FRAMES_BETWEEN, _MOST_ROUTES)


def _would_help(search: Search) -> bool:
    champion, settings, judge = search.champion, search.settings, search.judge
    is_one_episode = len(judge.varies) == 1 and not any(judge.varies)
    return bool(
        is_one_episode
        and champion.steadiness is not None
        and champion.steadiness < _STEADY_ENOUGH
        and isinstance(champion.agent, Program)
        and not (looks_ahead(champion.agent) or judge.fitness.shaped or search.problem.customise)
        and settings.simplify
        and settings.method == "auto"
        and settings.tuned("auto", auto.SETTINGS)["routes"]
        and Routes.share(search.problem)
    )


def another_route(search: Search, stop: Stop) -> Standing | None:
    """A new winning route that waits for landmarks. Like all simplifying, it is charged only as time."""
    if not _would_help(search):
        return None
    own, arena = search.settings, search.arena
    settings = replace(
        own,
        seed=(own.seed + 7919 * routes_due(search)) % 2**31,
        seconds=None,
        evaluations=None,
        frames=_FRAMES_TO_WIN,
        keep_going=False,
        tuning={"auto": {"reflexes": "no", "formulas": "no"}},
    )
    with open_search(
        arena.levels[:1], settings, arena.jobs, stop=stop, prepared={0: arena.world(0)}
    ) as fresh:
        route = fresh.run(stop=stop)
        if not route.wins_all_levels:
            return None
        route = shrink(
            route, fresh.judge, fresh.problem.sensors, stop, thorough=False, operators=own.operators
        )
    # The first rewriting changes the path a little, which gives the second new landmarks to wait for.
    route = readable(readable(route, search.judge, own), search.judge, own)
    return route if route.cases == search.judge.cases and route.played.all() else None
