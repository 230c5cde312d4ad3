"""The settings that a game declares, and how a level's values for them are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from gpagents.errors import InputError, Place, suggest

if TYPE_CHECKING:
    from gpagents.levels.model import Level

Settings = Mapping[str, Any]
Value = bool | int | float | str

YES_NO = {"yes": True, "true": True, "on": True, "1": True}
YES_NO |= {"no": False, "false": False, "off": False, "0": False}


@dataclass(frozen=True)
class Setting:
    name: str
    default: Value
    """Its type is the setting's type."""
    description: str
    low: float = 0
    high: float = 1_000_000
    choices: tuple[str, ...] = ()
    presets: Mapping[str, Settings] = field(default_factory=dict, hash=False)
    """By choice, the values that replace the defaults of other settings."""
    heading: str = ""
    """The editors fold this setting away under it, with those that follow, up to the next heading."""

    @property
    def expects(self) -> str:
        if isinstance(self.default, bool):
            return "yes or no"
        if isinstance(self.default, str):
            return f"one of {', '.join(self.choices)}"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.low:.12g} to {self.high:.12g}"

    def read(self, text: str, place: Place) -> Value:
        word = text.strip().lower()
        try:
            if isinstance(self.default, bool):
                return YES_NO[word]
            if isinstance(self.default, str):
                return self.choices[self.choices.index(word)]
            if self.low <= (number := type(self.default)(word)) <= self.high:
                return number
        except (KeyError, ValueError):
            pass
        raise InputError(place, f"`{self.name}` can't be `{text}`", f"Give {self.expects}.")


def preset_setting(description: str, presets: Mapping[str, Settings]) -> Setting:
    """The setting `preset`, which gives many others their defaults at once. The first is the usual one."""
    return Setting("preset", next(iter(presets)), description, choices=tuple(presets), presets=presets)


def headed(heading: str, first: Setting, *others: Setting) -> tuple[Setting, ...]:
    """Settings that games share, under a heading of this game's."""
    return replace(first, heading=heading), *others


def spelt(value: Value) -> str:
    """A value as people type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:.12g}"


TIME_LIMIT = Setting(
    "time_limit", 0, "Frames before the episode times out; 0 fits it to the level.", high=2_000_000_000
)


def time_limit(settings: Settings, fitted: int) -> int:
    """The level's own limit, or else `fitted`. Both fit in 32 bits, so a mark can hold any frame."""
    return int(settings[TIME_LIMIT.name] or min(fitted, TIME_LIMIT.high))


def _read(declared: Sequence[Setting], name: str, text: str, game: str, place: Place) -> Value:
    for setting in declared:
        if setting.name == name:
            return setting.read(text, place)
    names = [setting.name for setting in declared]
    raise InputError(place, f"{game} has no setting `{name}`", suggest(name, names))


def defaults_of(declared: Sequence[Setting], chosen: Settings, game: str) -> Settings:
    """Every setting's default, under the preset that `chosen` names. Its letter case doesn't count."""
    values = {setting.name: setting.default for setting in declared}
    for setting in declared:
        choice = str(chosen.get(setting.name, setting.default)).strip().lower()
        for name, value in setting.presets.get(choice, {}).items():
            values[name] = _read(declared, name, spelt(value), game, Place(f"the preset {choice}"))
    return values


def read_settings(declared: Sequence[Setting], level: "Level") -> Settings:
    """A checked value for every declared setting: the level's own, else its preset's, else the default."""
    stated = {
        name: _read(declared, name, text, level.game, level.setting_place(name))
        for name, text in level.settings.items()
    }
    return {**defaults_of(declared, stated, level.game), **stated}
