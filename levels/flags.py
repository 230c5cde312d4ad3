"""How an option is declared, and the level options. `--help` reads this file, so it imports nothing heavy."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, get_args, get_type_hints


class Flag(NamedTuple):
    """Annotates a keyword that is also a flag of the command line."""

    help: str
    name: str = ""
    """By default the keyword's, as `--max-size` for `max_size`."""
    metavar: str | None = None
    low: float = 1
    high: float = 2**53
    choices: tuple[str, ...] = ()
    compare: str = ""
    """The help in `compare`, for a search option that it gives to every agent."""
    kind: Any = None
    """The keyword's type without `None`, which `flags_of` fills in."""

    def words(self, value: object, key: str = "") -> Iterator[str]:
        """What to type to give this value."""
        if isinstance(value, Mapping):
            for name, item in value.items():
                yield from self.words(item, f"{key}.{name}" if key else str(name))
        elif key:
            yield from (self.name, f"{key}={value}")
        elif isinstance(value, bool):
            yield self.name if value else f"--no-{self.name[2:]}"
        elif value is not None:
            yield from (
                self.name,
                ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value),
            )


def flags_of(options: type) -> dict[str, Flag]:
    """The flags that annotate a class, by keyword."""
    flags = {}
    for keyword, hint in get_type_hints(options, include_extras=True).items():
        kind, flag = get_args(hint)
        kind = get_args(kind)[0] if type(None) in get_args(kind) else kind
        flags[keyword] = flag._replace(name=flag.name or f"--{keyword.replace('_', '-')}", kind=kind)
    return flags


class LevelOptions(TypedDict, total=False):
    game: Annotated[str | None, Flag("The game, where the files leave it open.")]
    settings: Annotated[Mapping[str, object], Flag("Override a level setting.", "--set", "KEY=VALUE")]
    start: Annotated[Sequence[int] | None, Flag("The start, from 0.", metavar="X,Y[,Z]")]
    goal: Annotated[Sequence[int] | None, Flag("The goal, from 0.", metavar="X,Y[,Z]")]
    roles: Annotated[
        Mapping[str, str], Flag("The role of a map's layer, object or colour.", "--map", "NAME=ROLE")
    ]


LEVEL_FLAGS = flags_of(LevelOptions)
