"""The text of a new `gpagents.toml`.

A line that is in force is the user's word, and verdicts trust it. So whatever was only found or guessed is
written as a comment, for the user to confirm by removing its `#`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from gpagents.errors import InputError, Place, suggest
from gpagents.games import get_game
from gpagents.games.settings import defaults_of
from gpagents.initialising.survey import MARKS, Surveyed, Surveyor
from gpagents.levels.limits import LIMITS
from gpagents.levels.model import Point
from gpagents.levels.names import valid_text
from gpagents.levels.project import address_in
from gpagents.levels.readers.maps.customs import IGNORE, PATHFINDER, PLATFORMER
from gpagents.levels.readers.maps.inventory import Name
from gpagents.levels.readers.maps.palette import Palette

_MOST_NAMES, _MOST_CANDIDATES = 1000, 8
_OPEN_GAME = (
    f'# game = "{PLATFORMER}"  # seen from the side',
    f'# game = "{PATHFINDER}"  # seen from above',
)


def quoted(text: str) -> str:
    """A TOML string on one line, which is also safe in a comment."""
    escaped = valid_text(text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"'


def _likely_game(levels: Sequence[Surveyed]) -> str:
    games = Counter(level.holds.game for level in levels if level.holds.game)
    return games.most_common(1)[0][0] if games else PLATFORMER


def shared_game(levels: Sequence[Surveyed]) -> str | None:
    """The commonest game, once every level's is sure: one map's game says nothing sure of the next."""
    return _likely_game(levels) if all(level.holds.game and not level.is_guess for level in levels) else None


def _game_lines(levels: Sequence[Surveyed]) -> Sequence[str]:
    if game := shared_game(levels):
        return [f"game = {quoted(game)}"]
    if all(level.holds.game for level in levels):
        return [f"# game = {quoted(_likely_game(levels))}  # guessed from the files' characters"]
    return ["# Needed: the game of the maps that don't make it plain. Choose one.", *_OPEN_GAME]


def names_in(levels: Sequence[Surveyed]) -> list[Name]:
    """Each name once. It is sure only if it is sure, and means the same, wherever it stands."""
    uses: dict[str, list[Name]] = defaultdict(list)
    for name in (name for level in levels for name in level.holds.names):
        uses[name.name.casefold()].append(name)
    return [
        replace(
            max(found, key=lambda use: (not use.sure, use.count)),
            count=sum(use.count for use in found),
            sure=all(use.sure and use.role == found[0].role for use in found),
        )
        for found in uses.values()
    ]


def project_text(folder: Path, levels: Sequence[Surveyed], flags: Surveyor) -> str:
    game, likely = shared_game(levels), _likely_game(levels)
    sharing = [level for level in levels if level.holds.game in (None, likely)]
    lines = [
        "# What gpagents needs to know about the levels in this folder and below it. Flags override it.",
        "# A line that starts with # is not in force. Check it against your game, then remove the #.",
        "",
        *_game_lines(levels),
        "",
        "[roles]",
        *_roles(likely, names_in(sharing), flags.roles),
        "",
        "[settings]",
        f"# The physics and rules of {likely}, at their defaults. A verdict holds for these values.",
        *_settings(likely, sharing, flags.settings),
        "",
        "[limits]",
        "# A level that breaks one of these fails its playtest. The values are examples.",
        *(f"# {name} = {limit.example}  # {limit.description}" for name, limit in LIMITS.items()),
        "",
        "# Marks by level. A cell is [x, y], counted from 0 at the top left.",
        '# A level can also have its own game, roles."Name" = "solid", settings.NAME and limits.NAME.',
        '# A playtest flags a win that skips a cell or a box of its required_places = [[5, 1], "7,0 to 9,2"]',
    ]
    for level in levels:
        if own := list(_level(level, game, likely, flags)):
            lines += ["", f"[levels.{quoted(address_in(folder, level.file) + level.pick)}]", *own]
    return "\n".join([*lines, ""])


def _roles(game: str, names: Sequence[Name], given: Mapping[str, str]) -> Iterator[str]:
    if names:
        yield f"# Choose from: {', '.join([*Palette(get_game(game)).roles, *MARKS, IGNORE])}."
    yield from _given_roles(given)
    said = set(map(str.casefold, given))
    left = [name for name in names if name.name.casefold() not in said]
    for sure, heading in (
        (False, "Guessed or not understood. No verdict rests on these until you confirm or correct them."),
        (True, "Read like this already. Correct any that is wrong."),
    ):
        if found := [name for name in left if name.sure == sure]:
            yield from ("", f"# {heading}", *_role_lines(found, ""))


def _given_roles(given: Mapping[str, str]) -> Iterable[str]:
    return {name.casefold(): f"{quoted(name)} = {quoted(role)}" for name, role in given.items()}.values()


def _role_lines(names: Sequence[Name], prefix: str) -> Iterator[str]:
    for name in sorted(names, key=lambda name: -name.count)[:_MOST_NAMES]:
        about = f"{name.kind}, {name.count:,} in all{'' if name.role else '; left out for now'}"
        yield f"# {prefix}{quoted(name.name)} = {quoted(name.role or IGNORE)}  # {about}"
    if len(names) > _MOST_NAMES:
        yield f"# There are {len(names) - _MOST_NAMES:,} rarer names."


def _settings(game: str, levels: Sequence[Surveyed], given: Mapping[str, str]) -> Iterator[str]:
    defaults = defaults_of(get_game(game).settings, given, game)
    for setting in get_game(game).settings:
        in_use = {level.settings.get(setting.name, str(defaults[setting.name])) for level in levels}
        text = given.get(setting.name, in_use.pop() if len(in_use) == 1 else str(defaults[setting.name]))
        value = setting.read(text, Place("--set"))
        shown = quoted(value) if isinstance(value, str) else str(value).lower()
        choices = f" Give {setting.expects}." if setting.choices else ""
        line = f"{setting.name} = {shown}  # {setting.description}{choices}"
        yield line if setting.name in given else f"# {line}"
    declared = [setting.name for setting in get_game(game).settings]
    for name in given.keys() - declared:
        raise InputError("--set", f"{game} has no setting `{name}`", suggest(name, declared))


def _level(level: Surveyed, game: str | None, likely: str, flags: Surveyor) -> Iterator[str]:
    holds = level.holds
    if level.is_map and holds.game not in (None, game):
        yield f"game = {quoted(holds.game or '')}"
    for name in MARKS:
        if given := getattr(flags, name):
            yield f"{name} = {_cell(given)}"
        elif name in level.open_marks:
            yield from _open_mark(level, name)
        elif level.is_map:
            yield from (
                f"# {name} = {_cell(cell)}  # the map's own, {quoted(own)}" for own, cell in level.marks(name)
            )
    if holds.advice and level.open_marks:
        yield f"# {' '.join(holds.advice.split())}"
    if holds.game not in (None, likely):
        yield from _role_lines(names_in([level]), "roles.")
        yield from (f"roles.{line}" for line in _given_roles(flags.roles))


def _open_mark(level: Surveyed, name: str) -> Iterator[str]:
    several = level.marks(name)
    yield f"# Needed: the {name}. The level has {len(several) or 'none'}."
    candidates = (several or level.holds.lookalikes)[:_MOST_CANDIDATES]
    yield from (f"# {name} = {_cell(cell)}  # at {quoted(thing)}" for thing, cell in candidates)
    if not candidates:
        yield f"# {name} = [x, y]"


def _cell(cell: Point) -> str:
    return str(list(cell if cell.z else cell[:2]))
