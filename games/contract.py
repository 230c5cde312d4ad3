"""What a game declares. Everything else in the package knows games only through this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gpagents.errors import InputError
from gpagents.games import state
from gpagents.games.hints import SearchHints
from gpagents.games.legend import Tile, check_mark, check_tiles, tiles_in
from gpagents.games.mechanics import Mechanic
from gpagents.games.position import with_position
from gpagents.games.settings import Setting, Settings, read_settings
from gpagents.games.state import Controls, World
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.levels.model import Level, Point

Offset = tuple[float, float, float]
COINS = "coins"
"""The name of the fitness term that counts coins, in a game that has one."""


@dataclass(frozen=True)
class Term:
    """A named part of fitness, which the game keeps in `s.tally` at the term's index."""

    name: str
    description: str
    weight: float = 0
    """By default. For scale: progress runs from 0 to 1, and a win adds 1."""


@dataclass(frozen=True, eq=False)
class Game:
    description: str
    vocabulary: Vocabulary
    settings: tuple[Setting, ...]
    world: type
    """The game's own NamedTuple: see `state.World`."""
    prepare: Callable[[Level, Settings], Any]
    """Turns a checked level into a `world`. Plain Python, run once a level."""
    reset: Callable[[Any], None]
    step: Callable[[Any, Controls], None]
    sense: Callable[[Any, int], float]
    """These three are compiled. `sense` must change nothing but `s.sensor_notes`."""
    other_worlds: tuple[type, ...] = ()
    """Subclasses of `world` that `prepare` may return. Each is compiled when a level first needs it."""
    legend: tuple[Tile, ...] = ()
    """Empty for a game without grids."""
    max_grids: int = 1
    grids_are: Literal["maps", "layers", "overlays"] = "maps"
    """Separate places, the slices of one space from the bottom up, or notes on the first grid."""
    has_goal: bool = False
    """Whether a level is won by reaching a place. Such games get route search, `playtest`, `x` and `y`."""
    down: Literal["", "+y", "-z"] = ""
    """The way that the player falls, if it does. A route's comments then say what it passes over."""
    marks: tuple[str, ...] = ()
    """Which of `start` and `goal` a level must have."""
    needs_goal: Callable[[Settings], bool] | None = None
    """Whether a level with these settings must have the goal that `marks` asks for. None is always."""
    scale: int = 1
    """Units of `s.x`, `s.y` and `s.z` in a cell."""
    middle: tuple[float, float] | None = None
    """From the player's position to its middle, in cells, if `to_middle` would guess wrongly."""
    frame_rate: int = 60
    """Frames a second for a person watching or playing."""
    terms: tuple[Term, ...] = ()
    hints: SearchHints = field(default_factory=SearchHints)
    winning_mean: float | None = None
    """If set, a level is won when the mean score over many seeds reaches this, not episode by episode."""
    frame_cost: int = 1
    """In frames of a compiled game. Above 1, search is sparing with episodes, and repeats its seeds."""
    generate: Callable[..., Level] | None = None
    """Makes a level from a seed and a difficulty from 0 to 1."""
    mechanics: tuple[Mechanic, ...] = ()
    """What `generate` can use on request. It gets a keyword for each that is asked for."""
    why_impossible: Callable[[Level, Any], str | None] | None = None
    """A sound reason why nobody can win a level, given also its world, or None."""
    why_lost: Callable[[Level, Any], str | None] | None = None
    """The same for a world in the middle of an episode, from its state and marks. It ignores the clock."""
    body: Callable[[Any], tuple[Offset, Offset]] | None = None
    """Given a world, the corners of the box that the player touches, from its position. None is a point."""
    stands: Callable[[Any], bool] | None = None
    """Compiled: whether a player that can fall has a hold, such as a floor or a ladder, to move on from."""
    open_sides: tuple[str, ...] = ()
    """Where the player can leave the grids and come back: any of `-x`, `+x`, `-y`, `+y`, `-z` and `+z`."""
    physics: tuple[str, ...] = ()
    """The few settings that do most to decide a verdict. `playtest` shows their values."""
    coin_marks: Callable[[Level, Any], Mapping[Point, tuple[int, int]]] | None = None
    """For each coin's cell, the mark that says it was taken: its index, and the bits of it that count."""
    view: str = ""
    """The module that draws the game. It is named, not imported, so that playing needs no graphics."""

    def __post_init__(self) -> None:
        # Numba tells NamedTuples apart by name, and each game calls its own `World`.
        self.world.__name__ = self.name
        for world in (self.world, *self.other_worlds):
            state.RESETS[world], state.STEPS[world], state.SENSES[world] = self.reset, self.step, self.sense
        if self.has_goal:
            axes = "xyz" if self.max_grids > 1 and self.grids_are != "overlays" else "xy"
            words = with_position(self.vocabulary, axes, (setting.name for setting in self.settings))
            object.__setattr__(self, "vocabulary", words)

    @property
    def name(self) -> str:
        return self.vocabulary.game

    @property
    def to_middle(self) -> tuple[float, float, float]:
        """In cells. A position in whole cells names its cell, and a finer one is the player's middle."""
        x, y = self.middle or ((0.5, 0.5) if self.scale == 1 else (0, 0))
        return x, y, 0

    def cells_at(self, positions: NDArray[Any]) -> NDArray[np.int64]:
        """The cells of the player's middle, for rows of x, y and z."""
        return np.asarray(np.floor(positions / self.scale + self.to_middle), np.int64)

    def settings_of(self, level: Level) -> Settings:
        return read_settings(self.settings, level)

    def check(self, level: Level) -> None:
        """Refuse a level whose grids or marks the compiled rules couldn't trust."""
        most = self.max_grids if self.legend else 0
        if not min(1, most) <= len(level.grids) <= most:
            wanted = {0: "no grid", 1: "one grid"}.get(most, f"1 to {most} grids")
            raise InputError(
                level.label, f"has {len(level.grids)} grids", f"Give a {self.name} level {wanted}."
            )
        check_tiles(self.legend, level)
        for name in self.marks_needed(level):
            check_mark(self.legend, level, name, getattr(level, name))

    def marks_needed(self, level: Level) -> tuple[str, ...]:
        is_excused = self.needs_goal and not level.goal and not self.needs_goal(self.settings_of(level))
        return tuple(name for name in self.marks if name != "goal" or not is_excused)

    def build(self, level: Level) -> World:
        self.check(level)
        world: World = self.prepare(level, self.settings_of(level))
        words, rules = self.vocabulary, world.rules
        for limits, declared in ((rules.axis_limits, words.axes), (rules.argument_limits, words.actions)):
            ends = [end for word in declared[: len(limits) // 2] for end in word.bounds]
            limits[: len(ends)] = ends
        rules.first_position_sensor = len(words.sensors) - len(words.position)
        rules.position_scale = self.scale if words.position else 0
        return world

    def idle_words(self, levels: Sequence[Level]) -> set[str]:
        """The controls and sensors that have nothing to work on in any of these levels."""
        words = [word for word in (*self.vocabulary.controls, *self.vocabulary.sensors) if word.needs]
        for level in levels:
            if words:
                present = self._features(level)
                words = [word for word in words if present.isdisjoint(word.needs.split())]
        return {word.name for word in words}

    def _features(self, level: Level) -> set[str]:
        """All that `Word.needs` can name and this level has."""
        tiles, settings = tiles_in(self.legend, level), self.settings_of(level)
        switched_on = (
            f"{name}={value}" if isinstance(value, str) else name for name, value in settings.items() if value
        )
        return {*(tile.role for tile in tiles), *(tile.name for tile in tiles), *switched_on}

    def optional_in_use(self, words: Sequence[Word], levels: Sequence[Level]) -> tuple[int, ...]:
        """The ids of the optional ones of `words` that any of these levels has a use for."""
        optional = [index for index, word in enumerate(words) if word.optional]
        idle = self.idle_words(levels) if optional else set()
        return tuple(index for index in optional if words[index].name not in idle)

    def default_sensors(self, level: Level) -> tuple[int, ...]:
        """The ungrouped sensors, the groups that the level switches on, and the optional ones it needs."""
        settings = self.settings_of(level)
        groups = {word.group for word in self.vocabulary.sensors if settings.get(word.group) is True}
        needed = self.optional_in_use(self.vocabulary.sensors, [level])
        return self.vocabulary.pick_sensors({"", "default", *groups}, needed)

    def search_sensors(
        self, levels: Sequence[Level], names: Sequence[str] | None = None, forecasts: bool = True
    ) -> tuple[int, ...]:
        """The sensors that `--sensors` names, or else the levels' own. Forecasts come only when named."""
        words = self.vocabulary
        usual = {one for level in levels for one in self.default_sensors(level)}
        usual -= {one for one in usual if words.sensors[one].expensive}
        chosen = words.pick_sensors(["default"] if names is None else filter(str.strip, names), usual)
        return tuple(one for one in chosen if forecasts or not words.sensors[one].expensive)
