"""A network's inputs and outputs, derived from the game's vocabulary."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from gpagents.games.records import Record, records
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.networks.genes import Frame

BIAS_NAME = "(bias)"


class Role(IntEnum):
    HOLD = 0
    """Holds its control while above a half."""
    DO = 1
    """Competes for its action. The output with the highest summed input (its bid) is the one done."""
    SET = 2
    """Gives the argument of its action, from the lowest at 0 to the highest at 1."""
    CHOOSE = 3
    """Picks among all the actions, with an equal part of 0 to 1 for each."""
    AXIS = 4
    """Sets its axis, from the low end at 0 to the high end at 1."""


class Input(Record):
    """A sensor's reading becomes `(reading - zero) * gain`."""

    sensor: int
    zero: float
    gain: float


class Output(Record):
    role: int
    word: int
    choices: int
    low: int
    step: int
    """An output with several choices picks `low + step * part`."""
    least: float
    span: float
    """An axis is set to `least + span * activation`."""


class _Use(NamedTuple):
    name: str
    role: Role
    word: int
    choices: int = 1
    low: int = 0
    step: int = 1
    least: float = 0
    span: float = 0


def _argument(action: Word, index: int) -> _Use:
    low, high, step = math.ceil(action.bounds[0]), math.floor(action.bounds[1]), max(1, round(action.step))
    return _Use(f"set {action.name}", Role.SET, index, (high - low) // step + 1, low, step)


def _axis(axis: Word, index: int) -> _Use:
    low, high = axis.bounds
    return _Use(f"set {axis.name}", Role.AXIS, index, least=low, span=high - low)


@dataclass(frozen=True)
class Interface:
    vocabulary: Vocabulary
    sensors: tuple[int, ...]
    """The ids of the sensors that are the inputs."""
    uses_bins: bool = False
    """Whether an environment's Box is played through its binned actions, in place of its axes."""
    optional_controls: tuple[int, ...] = ()
    """The ids of those of the optional controls that have an output."""

    @cached_property
    def frame(self) -> Frame:
        return Frame(len(self.sensors), len(self.sensors) + 1 + len(self._uses))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the inputs, the bias and the outputs. No two can be the same."""
        inputs = (self.vocabulary.sensors[sensor].name for sensor in self.sensors)
        return (*inputs, BIAS_NAME, *(use.name for use in self._uses))

    def name_of(self, node: int) -> str:
        return self.names[node] if node < len(self.names) else f"node {node - len(self.names) + 1}"

    @property
    def least_bid(self) -> float:
        """Where doing nothing is a move, an action needs a bid above 0. Otherwise one is always taken."""
        return 0.0 if self._can_idle or len(self.vocabulary.actions) == 1 else -math.inf

    @cached_property
    def inputs(self) -> list[Input]:
        """Each range becomes 0 to 1; one that spans zero keeps its sign, and lies within -1 to 1."""
        inputs = records(Input, len(self.sensors))
        for scaled, sensor in zip(inputs, self.sensors, strict=True):
            low, high = self.vocabulary.sensors[sensor].bounds
            scaled.sensor, scaled.zero = sensor, max(low, 0)
            scaled.gain = 1 / (max(high - scaled.zero, -low) or 1)
        return inputs

    @cached_property
    def outputs(self) -> list[Output]:
        outputs = records(Output, len(self._uses))
        for output, use in zip(outputs, self._uses, strict=True):
            _, output.role, output.word, output.choices, output.low, output.step = use[:6]
            output.least, output.span = use.least, use.span
        return outputs

    @property
    def _axes(self) -> tuple[Word, ...]:
        return () if self.uses_bins else self.vocabulary.axes

    @property
    def _can_idle(self) -> bool:
        return bool(self.vocabulary.controls or self._axes)

    @cached_property
    def _uses(self) -> tuple[_Use, ...]:
        controls, actions = self.vocabulary.controls, self.vocabulary.actions
        axes = [_axis(word, i) for i, word in enumerate(self._axes)]
        if axes and self.vocabulary.binned_actions:
            return tuple(axes)
        holds = [
            _Use(f"hold {word.name}", Role.HOLD, i)
            for i, word in enumerate(controls)
            if not word.optional or i in self.optional_controls
        ]
        arguments = [_argument(word, i) for i, word in enumerate(actions) if word.numeric]
        # One output is enough to choose between two actions, or to give a lone action its argument.
        if self.vocabulary.one_output or (not self._can_idle and len(actions) == 2):
            bids = [_Use("choose action", Role.CHOOSE, 0, len(actions))]
        elif not self._can_idle and len(actions) == len(arguments) == 1:
            bids = []
        else:
            bids = [_Use(f"do {word.name}", Role.DO, i) for i, word in enumerate(actions)]
        return (*holds, *bids, *arguments, *axes)

    @cached_property
    def always_acts(self) -> bool:
        """Whether the game's one action is taken in every frame, and the network only gives its argument."""
        return all(use.role == Role.SET for use in self._uses)
