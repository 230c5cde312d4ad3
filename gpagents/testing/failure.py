"""How a check fails, and how it shows a level that the user has never seen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from random import Random

from gpagents.errors import InputError
from gpagents.games.contract import Game
from gpagents.levels.format import format_level
from gpagents.levels.model import Level, Origin

Check = Callable[[Game, Sequence[Level], Random], None]

_MADE_UP = "a level that the check made up"
_MOST_SHOWN = 20_000


class ContractError(AssertionError):
    """A game broke a promise that the rest of the package relies on."""

    level_text = ""
    """Says which level was made up, if it failed on one."""

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [super().__str__(), self.level_text]))


def require(holds: object, subject: str, promise: str) -> None:
    if not holds:
        raise ContractError(f"{subject}: {promise}")


def made_up(level: Level, how: str) -> Level:
    return level.with_origin(**vars(Origin(f"{_MADE_UP} ({how})")))


@contextmanager
def showing(level: Level) -> Iterator[None]:
    """Any failure on a level that was made up becomes a `ContractError` that holds the level."""
    try:
        yield
    except Exception as error:
        if not level.label.startswith(_MADE_UP):
            raise
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        failure = error if isinstance(error, ContractError) else ContractError(f"{kind}{error}")
        text = format_level(level).rstrip()
        shown = f" Save this as a .level file to try it:\n\n{text}" * (len(text) <= _MOST_SHOWN)
        failure.level_text = f"That was on {level.label}.{shown}"
        if failure is error:
            raise
        raise failure from error


def on_each_level(check: Callable[[Game, Level, Random], None]) -> Check:
    @wraps(check)
    def check_all(game: Game, levels: Sequence[Level], random: Random) -> None:
        for level in levels:
            with showing(level):
                check(game, level, random)

    return check_all
