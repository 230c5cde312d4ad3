"""The words that a game gives its agents. Languages, networks, panels and docs all derive from them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

from gpagents.errors import InputError, suggest

ASSISTS = "assists"
MAX_CONTROLS = 30
"""Trails keep the held controls in 32 bits."""


@dataclass(frozen=True)
class Word:
    """A control, an action or a sensor."""

    description: str
    low: float | None = None
    high: float | None = None
    """The range of a number sensor or of an action's argument; None for yes/no and for bare actions."""
    step: float = 1
    """The spacing of the constants that search tries."""
    group: str = ""
    """Search leaves a grouped sensor alone unless `--sensors` or a level setting of that name asks for it."""
    key: str = ""
    """The keyboard key of a control or action, by its pygame name; several are separated by commas."""
    needs: str = ""
    """What the word is of no use without, so that search can leave it out: a tile's role or name, a setting
    that is on or above 0, or `setting=choice`. Of several, separated by spaces, any one will do."""
    expensive: bool = False
    """Whether a reading imagines frames to come. Search uses such a forecast only if `--sensors` names it."""
    assist: bool = False
    """Whether a sensor plans or aims for the agent. It is then also in the group `assists`."""
    name: str = ""
    optional: bool = False
    """Whether networks and Gymnasium's spaces too have the word only on levels with what it `needs`, and a
    program may use its name for something of its own. Such a sensor also has a group."""

    @property
    def numeric(self) -> bool:
        return self.low is not None

    @property
    def known_as(self) -> set[str]:
        """Its name and its groups."""
        return {self.name, self.group, *[ASSISTS] * self.assist}

    @property
    def bounds(self) -> tuple[float, float]:
        return (0, 1) if self.low is None or self.high is None else (self.low, self.high)


class Words(IntEnum):
    """Declares words once, as `NAME = Word(...)`. To compiled code, members are numbers from 0."""

    word: Word

    def __new__(cls, word: Word) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_ = len(cls.__members__)
        member.word = word
        return member

    @classmethod
    def declared(cls) -> tuple[Word, ...]:
        return tuple(replace(member.word, name=member.name.lower()) for member in cls)


@dataclass(frozen=True)
class Vocabulary:
    game: str
    sensors: tuple[Word, ...]
    controls: tuple[Word, ...] = ()
    """Buttons, held from `start_X` to `stop_X`."""
    actions: tuple[Word, ...] = ()
    """Things done once, at most one a frame."""
    axes: tuple[Word, ...] = ()
    """Real-valued controls, each with a range. One keeps its value until it is set again."""
    binned_actions: bool = False
    """Whether the actions only set the axes to fixed values, so that search does better to leave them out."""
    lights: int = 8
    waits: bool = True
    can_imagine: bool = True
    """Whether the game can be saved and restored in mid-episode, as `choose` needs."""
    one_output: bool = False
    """Whether networks choose among the actions with one output, split in equal parts."""
    network_inputs: tuple[str, ...] = ()
    """The sensors or groups that networks get by default, if not the same as programs."""
    position: str = ""
    """The letters of the last sensors, if the engine added them: see `position.py`."""

    @cached_property
    def sensor_ids(self) -> Mapping[str, int]:
        return {word.name: index for index, word in enumerate(self.sensors)}

    @cached_property
    def takes_argument(self) -> tuple[bool, ...]:
        return tuple(word.numeric for word in self.actions)

    def pick_sensors(self, names: Iterable[str], default: Iterable[int] = ()) -> tuple[int, ...]:
        """The ids of the named sensors and groups, in declared order. The group `""` is the ungrouped ones.

        `default` stands for the ids given as that. A name after a minus is left out, and if all names have
        one, they are left out of the default.
        """
        given = {name.strip().lower() for name in names}
        unwanted = {name[1:] for name in given if name[:1] == "-" and name[1:]}
        wanted = {name for name in given if name[1:] not in unwanted or name[:1] != "-"}
        groups = sorted({word.group for word in self.sensors} - {""})
        known = [*self.sensor_ids, *groups, ASSISTS, "default"]
        for name in sorted((wanted | unwanted) - {"", *known}):
            raise InputError("--sensors", f"{self.game} has no sensor `{name}`", suggest(name, known))
        usual = set(default) if "default" in wanted or (unwanted and not wanted) else set()
        return tuple(
            index
            for index, word in enumerate(self.sensors)
            if (index in usual or word.known_as & wanted) and not word.known_as & unwanted
        )
