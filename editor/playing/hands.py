"""From keys and the mouse to a game's controls, by its vocabulary alone."""

from collections import deque
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from gpagents.games.contract import Game
from gpagents.games.state import NO_ACTION, Controls

LOOK = "rotate_x"
"""The action that the mouse gives."""
DEGREES_A_PIXEL = 0.2
_LOOK_DEGREES_A_FRAME = 3
_SPARE_KEYS = "1234567890" + ascii_lowercase.replace("p", "").replace("r", "")


class Binding(NamedTuple):
    """Keys by their pygame names, and what they do while they are down."""

    keys: tuple[str, ...]
    label: str
    controls: Controls


def _unbound(game: Game) -> Iterator[Binding]:
    """A number action gets two bindings, for less and for more, which share its keys by turns."""
    vocabulary = game.vocabulary
    for index, word in enumerate((*vocabulary.controls, *vocabulary.actions)):
        keys = tuple(filter(None, map(str.strip, word.key.lower().split(","))))
        action = index - len(vocabulary.controls)
        if action < 0:
            yield Binding(keys, word.name, Controls(1 << index))
        elif not word.numeric:
            yield Binding(keys, word.name, Controls(0, action))
        elif word.name == LOOK:
            keys = keys or ("left", "right")
            yield Binding(keys[::2], "turn left", Controls(0, action, -_LOOK_DEGREES_A_FRAME))
            yield Binding(keys[1::2], "turn right", Controls(0, action, _LOOK_DEGREES_A_FRAME))
        else:
            for side, amount in enumerate(map(int, word.bounds)):
                yield Binding(keys[side::2], f"{word.name} {amount}", Controls(0, action, amount))


def bindings_of(game: Game) -> list[Binding]:
    """A key goes to the first word that asks for it, and a word that asks for none gets a spare one."""
    wanted = list(_unbound(game))
    asked = {key for binding in wanted for key in binding.keys}
    spare = (key for key in _SPARE_KEYS if key not in asked)
    taken: set[str] = set()
    bindings = []
    for binding in wanted:
        keys = binding.keys or (next(spare, ""),)
        if keys := tuple(key for key in keys if key and key not in taken):
            taken.update(keys)
            bindings.append(binding._replace(keys=keys))
    return bindings


class Hands:
    """A key that is tapped between two frames still counts for one."""

    def __init__(self, game: Game) -> None:
        self.bindings = bindings_of(game)
        self.turn_based = bool(game.legend) and not game.vocabulary.controls
        """Such a game stands still until the player moves."""
        actions = game.vocabulary.actions
        self._look = next(((at, word) for at, word in enumerate(actions) if word.name == LOOK), None)
        self._by_key = {key: binding.controls for binding in self.bindings for key in binding.keys}
        self._down: dict[str, Controls] = {}
        self._tapped = 0
        self._actions: deque[Controls] = deque()
        self._degrees = 0.0

    @property
    def looks(self) -> bool:
        """Whether the mouse turns the player."""
        return self._look is not None

    def press(self, key: str) -> bool:
        """Returns whether the key is one of the game's. Call it again while a key repeats."""
        if (controls := self._by_key.get(key)) is None:
            return False
        repeated = key in self._down
        self._down[key] = controls
        self._tapped |= controls.held
        if controls.action != NO_ACTION and (not repeated or (self.turn_based and not self._actions)):
            self._actions.append(controls)
        return True

    def release(self, key: str) -> None:
        self._down.pop(key, None)

    def let_go(self) -> None:
        self._down.clear()
        self._actions.clear()
        self._tapped, self._degrees = 0, 0

    def move_mouse(self, pixels: float) -> None:
        self._degrees += pixels * DEGREES_A_PIXEL

    def next_frame(self) -> Controls | None:
        """None while a turn-based game waits for the player."""
        if self.turn_based:
            return self._actions.popleft() if self._actions else None
        held, self._tapped, acting = self._tapped, 0, Controls()
        for controls in self._down.values():
            held |= controls.held
            acting = controls if controls.action != NO_ACTION else acting
        if self._actions:
            acting = self._actions.popleft()
        elif self._look and acting.action == NO_ACTION:
            action, word = self._look
            if degrees := int(min(max(self._degrees, word.bounds[0]), word.bounds[1])):
                self._degrees -= degrees
                acting = Controls(0, action, degrees)
        return acting._replace(held=held)
