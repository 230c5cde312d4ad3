"""Playing an agent on levels without a window."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from gpagents.agents import AgentSource, assists_of, brain_of, load_agent, looks_ahead
from gpagents.displayed import Displayed
from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.engine.outcomes import EpisodeResult, describe
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.files import noting_reads
from gpagents.levels.guard import GIF_FILE, check_output
from gpagents.levels.options import LevelOptions, LevelSource, LevelSources
from gpagents.loading import load_level, load_levels
from gpagents.replays import REPLAY_FILE, check_replay_size, save_replay, trace_lines
from gpagents.slipping import checked_slip

MAX_EPISODES = 1_000_000


@dataclass(frozen=True)
class RunResult(Displayed):
    solved: int
    """Levels won on every seed; for `gym:`, by mean return."""
    levels: int
    results: list[EpisodeResult]
    """Level by level, and within a level seed by seed."""
    slip: float
    looks_ahead: bool
    assists: list[str]
    """The agent's sensors that plan or aim for it."""


@noting_reads()
def run(
    agent: AgentSource,
    levels: LevelSources,
    *,
    seed: int = 0,
    seeds: int = 1,
    slip: float = 0,
    trace: Callable[[str], object] | None = None,
    gif: str | PathLike[str] | None = None,
    replay: str | PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    **options: Unpack[LevelOptions],
) -> RunResult:
    """Play each level on `seeds` seeds from `seed` up. `trace` gets a line for each frame of each episode,
    the file `replay` (.json or .csv) a row, and `gif` a film of the first episode. `slip` is the chance in
    each frame that held controls stay as they were."""
    with Arena(load_levels(levels, **options), jobs, keep=2) as arena:
        player, count = load_agent(agent, arena.game), len(arena.levels)
        if gif:
            check_output(Path(gif), GIF_FILE, force)
        if replay:
            check_output(Path(replay), REPLAY_FILE, force)
        if not 0 < seeds <= MAX_EPISODES // count:
            cause = f"{seeds:,} seeds on {count:,} levels can't be played"
            raise InputError("--seeds", cause, f"Ask for 1 to {MAX_EPISODES:,} episodes in all.")
        slip = checked_slip(slip, arena.game)
        cases = [Case(level, seed + index, slip) for level in range(count) for index in range(seeds)]
        brain = brain_of([player])
        played = arena.play(brain, 1, cases)[:, 0]

        def episodes() -> Iterator[Episode]:
            return (Episode(arena.levels[at], brain, one, arena.world(at), slip) for at, one, _ in cases)

        if replay:
            check_replay_size(int(played["frames"].sum()))
            save_replay(arena.game, episodes(), Path(replay))
        if trace:
            for line in (line for episode in episodes() for line in trace_lines(episode, player)):
                trace(line)
        if gif:
            from gpagents.editor.gif import save_gif

            save_gif(next(episodes()), Path(gif))
    results = [
        describe(arena.game, arena.levels[case.level], one) for case, one in zip(cases, played, strict=True)
    ]
    if arena.game.winning_mean is None:
        won = np.reshape([result.won for result in results], (count, seeds)).all(1)
    else:
        won = played["score"].reshape(count, seeds).mean(1) >= arena.game.winning_mean
    return RunResult(int(won.sum()), count, results, slip, looks_ahead(player), assists_of(player))


def replay(
    agent: AgentSource, level: LevelSource, *, seed: int = 0, slip: float = 0, **options: Unpack[LevelOptions]
) -> Episode:
    """An agent's episode on a level, at its first frame. A notebook plays it inline."""
    loaded = load_level(level, **options)
    game = get_game(loaded.game, loaded.label)
    return Episode(loaded, brain_of([load_agent(agent, game)]), seed, slip=checked_slip(slip, game))
