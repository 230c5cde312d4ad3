"""What a user can do in a mode. One declaration gives the key, the button, the hint and the help."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

CONTROL = pygame.KMOD_CTRL | pygame.KMOD_META
_NAMES = {
    "escape": "Esc",
    "return": "Enter",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "=": "+",
    "left shift": "Shift",
    "right shift": "Shift",
}


@dataclass(frozen=True)
class Command:
    keys: str
    """Chords such as `ctrl+s`, separated by commas. The first is the one that is shown."""
    description: str
    action: Callable[[], object] | None = None
    """None for an entry that only explains, such as a gesture of the mouse."""
    button: str = ""
    """The face of its button in the toolbar, if it has one."""
    hint: str = ""
    """A word or two for the line of keys at the bottom, if it belongs there."""
    lit: Callable[[], bool] = lambda: False
    enabled: Callable[[], bool] = lambda: True
    repeats: bool = False

    @property
    def key_name(self) -> str:
        return key_name(self.keys.split(",")[0]) if self.action else self.keys

    @property
    def explanation(self) -> str:
        return f"{self.description}  ({self.key_name})" if self.keys else self.description


def key_name(chord: str) -> str:
    return "+".join(_NAMES.get(part, part.title()) for part in chord.split("+"))


def chord_of(event: pygame.Event) -> str:
    modifiers = (("ctrl+", CONTROL), ("shift+", pygame.KMOD_SHIFT))
    key = pygame.K_RETURN if event.key == pygame.K_KP_ENTER else event.key
    return "".join(name for name, bits in modifiers if event.mod & bits) + pygame.key.name(key)


def is_shortcut(event: pygame.Event) -> bool:
    """Whether a key is a command even while text is being typed."""
    return (
        bool(event.mod & CONTROL) or event.key == pygame.K_ESCAPE or pygame.K_F1 <= event.key <= pygame.K_F12
    )
