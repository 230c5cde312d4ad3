"""What the rollout loop needs from a kind of agent."""

from collections.abc import Callable
from typing import Any, Protocol

from gpagents.games.compiling import resolve_by_class
from gpagents.games.records import Record
from gpagents.games.state import Controls, World
from gpagents.languages import machine


class Brain(Protocol):
    """A NamedTuple that holds many agents of one kind in read-only arrays, and plays one at a time."""

    @property
    def memory(self) -> Record | Any:
        """All that changes as an agent plays: one record, or one array."""

    @property
    def decide_every(self) -> int: ...


_BEGINS: dict[type, Callable[[Any, int, int], None]] = {}
_DECIDES: dict[type, Callable[[Any, World], Controls]] = {}
_POSITIONS: dict[type, Callable[[Any, int], int]] = {}


def register_brain(
    cls: type,
    begin: Callable[[Any, int, int], None],
    decide: Callable[[Any, World], Controls],
    position: Callable[[Any, int], int],
) -> None:
    _BEGINS[cls], _DECIDES[cls], _POSITIONS[cls] = begin, decide, position


def begin(brain: Brain, agent: int, held: int) -> None:
    """Make `agent` the one that plays, with a clean memory and these controls held."""
    _BEGINS[type(brain)](brain, agent, held)


def decide(brain: Brain, w: World) -> Controls:
    return _DECIDES[type(brain)](brain, w)


def position(brain: Brain, agent: int) -> int:
    """The index of the instruction that the agent is running, so that search can mutate near it."""
    return _POSITIONS[type(brain)](brain, agent)


resolve_by_class(begin, _BEGINS)
resolve_by_class(decide, _DECIDES)
resolve_by_class(position, _POSITIONS)
register_brain(machine.Programs, machine.begin, machine.decide, machine.position)
