"""Batches of generated levels."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from gpagents.errors import InputError
from gpagents.games import choose_game
from gpagents.games.mechanics import requested
from gpagents.levels.files import noting_reads
from gpagents.levels.format import SUFFIX, save_levels
from gpagents.levels.model import Level

MAX_COUNT = 100_000
MAX_SEED = 2**31 - 1


@noting_reads()
def generate(
    game: str,
    count: int = 1,
    *,
    seed: int = 0,
    difficulty: float = 0.5,
    mechanics: str | Sequence[str] = (),
    settings: Mapping[str, object] | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
) -> list[Level]:
    """Make levels, and save them in the folder `out` if it is given.

    A larger `count` extends the same batch. Batches of different seeds never share a level's own seed, so one
    can be for training and another for testing.

    The levels need the `mechanics` that are named, and those that `settings` switch on.
    """
    for option, value, low, high in (
        ("--count", count, 1, MAX_COUNT),
        ("--seed", seed, 0, MAX_SEED),
        ("--difficulty", difficulty, 0, 1),
    ):
        if not low <= value <= high:
            raise InputError(option, f"can't be {value}", f"Give a number from {low} to {high}.")
    chosen = choose_game(game)
    if not chosen.generate:
        raise InputError(
            game, "has no level generator", f"`gpagents games {game}` lists its levels and settings."
        )
    wanted = requested(chosen.name, chosen.mechanics, chosen.settings, mechanics, settings or {})
    levels = [chosen.generate(seed * MAX_COUNT + index, difficulty, **wanted) for index in range(count)]
    if out is None:
        return levels
    paths = [Path(out, f"{chosen.name}-{seed}-{number}{SUFFIX}") for number in range(1, count + 1)]
    save_levels(dict(zip(paths, levels, strict=True)), force)
    return [level.with_origin(address=str(path)) for level, path in zip(levels, paths, strict=True)]
