"""The mechanics that a game's generator can use on request, and how a request is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gpagents.errors import InputError, Place, suggest
from gpagents.games.settings import Setting


@dataclass(frozen=True)
class Mechanic:
    name: str
    description: str
    setting: Setting | None = None
    """The game's setting that switches it on, if one does. Here its default is what `--with` gives it, and
    its range is what the generator can build for."""

    def settings(self, value: object) -> dict[str, str]:
        """What a level with this mechanic says in its header."""
        text = "yes" if value is True else f"{value:g}" if isinstance(value, float) else str(value)
        return {self.setting.name: text} if self.setting else {}


def _named(game: str, mechanics: Sequence[Mechanic], names: str | Sequence[str]) -> dict[str, Any]:
    wanted = {}
    # People say "springs" as readily as "spring".
    by_stem = {mechanic.name.removesuffix("s"): mechanic for mechanic in mechanics}
    for name in (names if isinstance(names, str) else ",".join(names)).replace(",", " ").split():
        if not (mechanic := by_stem.get(name.lower().replace("-", "_").removesuffix("s"))):
            remedy = (
                suggest(name, [each.name for each in mechanics]) if mechanics else "Leave the option out."
            )
            raise InputError("--with", f"the generator of {game} has no mechanic `{name}`", remedy)
        wanted[mechanic.name] = mechanic.setting.default if mechanic.setting else True
    return wanted


def requested(
    game: str,
    mechanics: Sequence[Mechanic],
    declared: Sequence[Setting],
    names: str | Sequence[str],
    settings: Mapping[str, object],
) -> dict[str, Any]:
    """The value of each mechanic that is named or switched on by a setting; True for one without any."""
    wanted, place = _named(game, mechanics, names), Place("--set")
    own = {setting.name: setting for setting in declared}
    switches = {each.setting.name: (each.name, each.setting) for each in mechanics if each.setting}
    for key, text in ((key.lower(), str(value)) for key, value in settings.items()):
        if key not in own:
            raise InputError(place, f"{game} has no setting `{key}`", suggest(key, own))
        is_off = own[key].read(text, place) == own[key].default
        if key in switches:
            name, setting = switches[key]
            if not is_off:
                wanted[name] = setting.read(text, place)
            elif name in wanted:
                raise InputError(
                    place, f"`{key}={text}` switches off `--with {name}`", "Leave one of them out."
                )
        elif not is_off:
            # The levels might not be winnable under it.
            remedy = "Give it to the command that plays the levels."
            raise InputError(place, f"the generator of {game} can't build for `{key}`", remedy)
    return wanted
