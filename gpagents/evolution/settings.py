"""The settings of a search, from arguments and from a TOML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypedDict

from gpagents.errors import InputError, Place, suggest
from gpagents.games.settings import Setting, Settings
from gpagents.languages.program import MAX_DECIDE_EVERY, MAX_STEPS_PER_FRAME, MAX_TOKENS
from gpagents.levels.toml_files import as_table, as_text, plain_key, read_toml

DEFAULT_SECONDS = 60.0
MAX_POPULATION = 100_000
BUDGETS = ("seconds", "evaluations", "frames")
_MOST = 2**53


class SearchOptions(TypedDict, total=False):
    """Keyword arguments that set up a search. None leaves a setting at its default."""

    agent: str | None
    method: str | None
    seed: int | None
    seconds: float | None
    evaluations: int | None
    frames: int | None
    population: int | None
    episodes: int | None
    max_size: int | None
    sensors: Sequence[str] | str | None
    decide_every: int | None
    steps_per_frame: int | None
    curriculum: bool | None
    keep_going: bool | None
    keep_generations: bool | None
    simplify: bool | None
    weights: Mapping[str, float | str] | None
    tuning: Mapping[str, Mapping[str, object]] | None


SCALARS = (
    Setting("agent", "lisp", "The kind of agent.", choices=("lisp", "basic", "neat", "mlp")),
    Setting("method", "auto", "How to search.", choices=("auto", "classic", "climb", "random")),
    Setting("seed", 0, "The random seed.", high=2**31 - 1),
    Setting("seconds", 0.0, "The time budget.", low=0.001, high=1e8),
    Setting("evaluations", 0, "The budget in candidates scored.", low=1, high=_MOST),
    Setting("frames", 0, "The budget in frames simulated.", low=1, high=_MOST),
    Setting("population", 0, "Candidates in a generation.", low=2, high=MAX_POPULATION),
    Setting("episodes", 0, "Episodes that each candidate plays.", low=1, high=1000),
    Setting("max_size", 0, "The most nodes, instructions or links.", low=1, high=MAX_TOKENS),
    Setting("decide_every", 0, "Frames between an agent's decisions.", low=1, high=MAX_DECIDE_EVERY),
    Setting("steps_per_frame", 0, "A program's steps in a frame.", low=1, high=MAX_STEPS_PER_FRAME),
    Setting("curriculum", False, "Start on easy generated levels, and raise their difficulty."),
    Setting("keep_going", False, "Spend the whole budget, also after a win."),
    Setting("keep_generations", False, "Save each generation's best, median and worst agent."),
    Setting("simplify", True, "Simplify the champion at the end."),
)
TUNING_TABLES = ("neat", "mlp", "auto")


@dataclass(frozen=True)
class SearchSettings:
    """Checked settings. None stands for no limit, or for the choice of the method or the game."""

    agent: str = "lisp"
    method: str = "auto"
    seed: int = 0
    seconds: float | None = None
    evaluations: int | None = None
    frames: int | None = None
    population: int | None = None
    episodes: int | None = None
    max_size: int | None = None
    sensors: tuple[str, ...] | None = None
    decide_every: int | None = None
    steps_per_frame: int | None = None
    curriculum: bool = False
    keep_going: bool = False
    keep_generations: bool = False
    simplify: bool = True
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of named fitness terms."""
    tuning: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """A table of values as typed for each method that has settings of its own."""

    @property
    def time_limit(self) -> float | None:
        """A budget of work alone lifts the default time limit, so that the run repeats exactly."""
        return self.seconds or (None if self.evaluations or self.frames else DEFAULT_SECONDS)

    def tuned(self, table: str, declared: Sequence[Setting]) -> Settings:
        """A checked value for each of a method's own settings."""
        by_name = {setting.name: setting for setting in declared}
        values = {setting.name: setting.default for setting in declared}
        for name, text in self.tuning.get(table, {}).items():
            if name not in by_name:
                raise InputError(f"[{table}]", f"has no setting `{name}`", suggest(name, by_name))
            values[name] = by_name[name].read(text, Place(f"[{table}]"))
        return values


def _table(value: object, place: Place) -> dict[str, Any]:
    return {plain_key(name): item for name, item in as_table(value, place).items()}


def _checked(name: str, value: Any, place: Place) -> Any:
    if name == "sensors":
        return tuple(map(str, value)) if isinstance(value, list | tuple) else tuple(str(value).split(","))
    if name == "weights":
        return {
            term: Setting(term, 0.0, "", -1e9, 1e9).read(str(weight), place)
            for term, weight in _table(value, place).items()
        }
    if name == "tuning":
        for table in _table(value, place).keys() - TUNING_TABLES:
            raise InputError(place, f"there are no settings for `{table}`", suggest(table, TUNING_TABLES))
        return {
            table: {key: str(item) for key, item in _table(items, place).items()}
            for table, items in _table(value, place).items()
        }
    scalars = {setting.name: setting for setting in SCALARS}
    if name not in scalars:
        known = [*scalars, "sensors", "weights", *TUNING_TABLES]
        raise InputError(place, f"there is no setting `{name}`", suggest(name, known))
    return scalars[name].read(as_text(value), place)


def read_config(path: Path) -> dict[str, Any]:
    file = read_toml(path, '`seconds = 30` and `agent = "basic"`')
    values = _table(file.values, Place(path))
    values["tuning"] = {table: values.pop(table) for table in TUNING_TABLES if table in values}
    places = {plain_key(name): file.place(name) for name in file.values}
    return {name: _checked(name, value, places.get(name, Place(path))) for name, value in values.items()}


def search_settings(
    options: Mapping[str, Any], config: Path | None = None, agent: str | None = None
) -> SearchSettings:
    """Settings from those `options` that are search options, which override the file's.

    `agent` is the kind to take if neither names one.
    """
    values: dict[str, Any] = {"agent": agent} if agent else {}
    values |= read_config(config) if config else {}
    for name in (setting.name for setting in fields(SearchSettings)):
        if options.get(name) is not None:
            value = _checked(name, options[name], Place(f"--{name.replace('_', '-')}"))
            values[name] = {**values.get(name, {}), **value} if isinstance(value, dict) else value
    return SearchSettings(**values)
