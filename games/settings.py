"""The settings that a game declares, and how a level's values for them are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gpagents.errors import InputError, Place, suggest

if TYPE_CHECKING:
    from gpagents.levels.model import Level

Settings = Mapping[str, Any]

_YES_NO = {"yes": True, "true": True, "on": True, "1": True}
_YES_NO |= {"no": False, "false": False, "off": False, "0": False}


@dataclass(frozen=True)
class Setting:
    name: str
    default: bool | int | float | str
    """Its type is the setting's type."""
    description: str
    low: float = 0
    high: float = 1_000_000
    choices: tuple[str, ...] = ()

    @property
    def expects(self) -> str:
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, str):
            return f"one of {', '.join(self.choices)}"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.low:.12g} to {self.high:.12g}"

    def read(self, text: str, place: Place) -> bool | int | float | str:
        word = text.strip().lower()
        try:
            if isinstance(self.default, bool):
                return _YES_NO[word]
            if isinstance(self.default, str):
                return self.choices[self.choices.index(word)]
            if self.low <= (number := type(self.default)(word)) <= self.high:
                return number
        except (KeyError, ValueError):
            pass
        raise InputError(place, f"`{self.name}` can't be `{text}`", f"Give {self.expects}.")


TIME_LIMIT = Setting(
    "time_limit", 0, "Frames before the episode times out; 0 fits it to the level.", high=2_000_000_000
)


def time_limit(settings: Settings, fitted: int) -> int:
    """The level's own limit, or else `fitted`. Both fit in 32 bits, so a mark can hold any frame."""
    return int(settings[TIME_LIMIT.name] or min(fitted, TIME_LIMIT.high))


def read_settings(declared: Sequence[Setting], level: "Level") -> Settings:
    """A checked value for every declared setting."""
    by_name = {setting.name: setting for setting in declared}
    values = {setting.name: setting.default for setting in declared}
    for name, text in level.settings.items():
        place = level.setting_place(name)
        if name not in by_name:
            raise InputError(place, f"{level.game} has no setting `{name}`", suggest(name, by_name))
        values[name] = by_name[name].read(text, place)
    return values
