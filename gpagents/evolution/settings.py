"""The settings of a search, from arguments and from a TOML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from gpagents.errors import InputError, Place, suggest
from gpagents.games.settings import Setting, Settings
from gpagents.languages.limits import MAX_DECIDE_EVERY, MAX_STEPS_PER_FRAME, MAX_TOKENS
from gpagents.languages.operator_words import operator_words
from gpagents.levels.flags import Flag, flags_of
from gpagents.levels.toml_files import as_table, as_text, plain_key, read_toml

DEFAULT_SECONDS = 60.0
MAX_POPULATION = 100_000
MAX_PLAIN_POPULATION = 4_000
MAX_SLIP = 0.99
BUDGETS = ("seconds", "evaluations", "frames")
TUNING_TABLES = ("neat", "mlp", "auto")


@dataclass(frozen=True)
class SearchSettings:
    """Checked settings. None stands for no limit, or for the choice of the method or the game.

    Each field is also a flag, a key of `--config` and a keyword of `evolve`, where None leaves the default.
    """

    agent: Annotated[
        str, Flag("lisp (default), basic, neat or mlp.", choices=("lisp", "basic", "neat", "mlp"))
    ] = "lisp"
    method: Annotated[
        str, Flag("auto (default), classic, climb or random.", choices=("auto", "classic", "climb", "random"))
    ] = "auto"
    seed: Annotated[int, Flag("The random seed; 0 by default.", low=0, high=2**31 - 1)] = 0
    seconds: Annotated[
        float | None, Flag("The time to search; 60 unless another budget is given.", low=0.001, high=1e8)
    ] = None
    evaluations: Annotated[int | None, Flag("The budget in candidates, which makes a run repeatable.")] = None
    frames: Annotated[
        int | None,
        Flag(
            "The budget in simulated frames.",
            compare="Simulated frames a run; 20,000,000, or 1,000,000 for gym.",
        ),
    ] = None
    population: Annotated[int | None, Flag("Candidates in a generation.", low=2, high=MAX_POPULATION)] = None
    episodes: Annotated[int | None, Flag("Levels or seeds that each candidate plays.", high=1000)] = None
    max_size: Annotated[int | None, Flag("The most nodes, instructions or links.", high=MAX_TOKENS)] = None
    sensors: Annotated[
        tuple[str, ...] | None,
        Flag(
            "The sensors or groups to use; `default,detail` adds a group, and `-assists` leaves one out.",
            metavar="NAME,...",
            compare="The sensors or groups that every agent gets.",
        ),
    ] = None
    operators: Annotated[
        tuple[str, ...] | None,
        Flag("The operators that programs may use, such as if,+,while; all by default.", metavar="WORD,..."),
    ] = None
    primitives: Annotated[
        Mapping[str, str],
        Flag("A building block for expressions, such as square=a*a.", "--primitive", "NAME=EXPRESSION"),
    ] = field(default_factory=dict)
    decide_every: Annotated[
        int | None,
        Flag(
            "Frames between the agent's decisions.",
            high=MAX_DECIDE_EVERY,
            compare="Frames between every agent's decisions.",
        ),
    ] = None
    steps_per_frame: Annotated[
        int | None, Flag("A program's steps in a frame.", high=MAX_STEPS_PER_FRAME)
    ] = None
    slip: Annotated[
        float | None,
        Flag(
            "The chance in each frame that held controls stay as they were. After its first win, search "
            "looks for a champion that also wins under such slips; 0.25 by default, and 0 stops at once.",
            metavar="P",
            low=0,
            high=MAX_SLIP,
            compare="The chance in each frame that held controls stay as they were; 0 by default.",
        ),
    ] = None
    look_ahead: Annotated[
        bool,
        Flag(
            "Let programs use `choose`, and any forecast sensors; on by default.",
            compare="Let programs use `choose`; off by default, since networks can't.",
        ),
    ] = True
    curriculum: Annotated[bool, Flag("Start on easy generated levels.")] = False
    keep_going: Annotated[bool, Flag("Spend the whole budget, also after a win.")] = False
    keep_generations: Annotated[bool, Flag("Save each generation's best, median and worst agent.")] = False
    simplify: Annotated[bool, Flag("Simplify the champion; on by default.")] = True
    weights: Annotated[Mapping[str, float], Flag("Weigh a fitness term.", "--weight", "TERM=N")] = field(
        default_factory=dict
    )
    tuning: Annotated[
        Mapping[str, Mapping[str, str]],
        Flag("Tune a method.", "--tune", "TABLE.KEY=VALUE", compare="Tune a method."),
    ] = field(default_factory=dict)

    def changed(self) -> dict[str, Any]:
        """The settings that aren't at their defaults."""
        return {name: value for name, value in vars(self).items() if value != getattr(SearchSettings(), name)}

    @property
    def time_limit(self) -> float | None:
        """A budget of work alone lifts the default time limit, so that the run repeats exactly."""
        return self.seconds or (None if self.evaluations or self.frames else DEFAULT_SECONDS)

    def plain_population(self, default: int) -> int:
        """For a method that makes each candidate in plain Python, and can't stop within a generation."""
        return min(self.population or default, MAX_PLAIN_POPULATION)

    def tuned(self, table: str, declared: Sequence[Setting]) -> Settings:
        """A checked value for each of a method's own settings."""
        by_name = {setting.name: setting for setting in declared}
        values = {setting.name: setting.default for setting in declared}
        for name, text in self.tuning.get(table, {}).items():
            if name not in by_name:
                raise InputError(f"[{table}]", f"has no setting `{name}`", suggest(name, by_name))
            values[name] = by_name[name].read(text, Place(f"[{table}]"))
        return values


SEARCH_FLAGS = flags_of(SearchSettings)
COMPARE_FLAGS = {
    name: flag._replace(help=flag.compare) for name, flag in SEARCH_FLAGS.items() if flag.compare
}


def _table(value: object, place: Place) -> dict[str, Any]:
    return {plain_key(name): item for name, item in as_table(value, place).items()}


def _checked(name: str, value: Any, place: Place) -> Any:
    if name == "sensors":
        return tuple(map(str, value)) if isinstance(value, list | tuple) else tuple(str(value).split(","))
    if name == "operators":
        return operator_words(value, place)
    if name == "primitives":
        # The parser loads Numba, which `--help` must not wait for.
        from gpagents.languages.primitives import primitive_texts

        return primitive_texts(value, place)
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
    if name not in SEARCH_FLAGS:
        known = [*(name for name in SEARCH_FLAGS if name != "tuning"), *TUNING_TABLES]
        raise InputError(place, f"there is no setting `{name}`", suggest(name, known))
    flag = SEARCH_FLAGS[name]
    return Setting(name, flag.kind(), flag.help, flag.low, flag.high, flag.choices).read(
        as_text(value), place
    )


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
    for name, flag in SEARCH_FLAGS.items():
        if options.get(name) is not None:
            value = _checked(name, options[name], Place(flag.name))
            values[name] = {**values.get(name, {}), **value} if isinstance(value, dict) else value
    return SearchSettings(**values)
