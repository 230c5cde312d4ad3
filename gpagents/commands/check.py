"""`check`: the contract suite as a command, for the writer of a game."""

from collections.abc import Callable
from pathlib import Path

from gpagents.errors import InputError
from gpagents.games import choose_game
from gpagents.games.contract import Game
from gpagents.games.custom.game import CustomGame
from gpagents.levels.options import LevelSources
from gpagents.loading import load_levels
from gpagents.testing import CHECKS, ContractError, check_game


def _as_input_error(error: ContractError, game: Game, name: str) -> InputError:
    """The level that was made up comes last, so that it can be copied."""
    found = error.__cause__
    if not isinstance(found, InputError):
        place = game.home if isinstance(game, CustomGame) else game.name
        found = InputError(
            place, f"the check `{name}` failed: {error.args[0]}", "Make the game keep this promise."
        )
    return InputError(found.place, found.cause, f"{found.remedy}\n\n{error.level_text}".strip())


def check(
    game: str | Path, levels: LevelSources = (), on_pass: Callable[[str], object] | None = None
) -> list[str]:
    """Try a game on `levels`, or on its own, and return the checks' names. A failure is an `InputError`."""
    chosen = choose_game(game)
    if chosen.winning_mean is not None and not isinstance(chosen, CustomGame):
        raise InputError(
            game, "is an environment of Gymnasium's", "Use gymnasium.utils.env_checker.check_env."
        )
    samples = load_levels(levels, game=chosen.name) if levels else ()
    for name in CHECKS:
        try:
            check_game(chosen, samples, [name])
        except ContractError as error:
            raise _as_input_error(error, chosen, name) from None
        if on_pass:
            on_pass(name)
    return list(CHECKS)
