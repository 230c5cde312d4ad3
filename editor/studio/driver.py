"""A person at the controls, in play or after taking over from an agent."""

from collections.abc import Iterator

import pygame

from gpagents.editor.playing.hands import Hands
from gpagents.editor.studio.commands import CONTROL, key_name
from gpagents.editor.studio.desk import Desk
from gpagents.editor.studio.pacing import Pace
from gpagents.games.state import Controls


class Driver:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._pace = desk, Pace()
        self.hands = Hands(desk.game)
        self._uses_ctrl = any("ctrl" in key for binding in self.hands.bindings for key in binding.keys)

    @property
    def hints(self) -> list[tuple[str, str]]:
        return [
            (key_name(binding.keys[0]), binding.label.replace("_", " ")) for binding in self.hands.bindings
        ]

    def handle(self, event: pygame.Event) -> bool:
        """Returns whether the event was a move in the game."""
        host = self._desk.host
        if event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE and host.captured:
                host.capture(False)
                return True
            # Chords are the studio's, unless the game itself uses Ctrl.
            chord = event.mod & CONTROL and not self._uses_ctrl
            return not chord and self.hands.press(pygame.key.name(event.key))
        if event.type == pygame.KEYUP:
            self.hands.release(pygame.key.name(event.key))
        elif event.type == pygame.MOUSEMOTION and host.captured:
            self.hands.move_mouse(event.rel[0])
        elif event.type == pygame.MOUSEBUTTONDOWN and self.hands.looks and not host.captured:
            host.capture(self._desk.stage.area.collidepoint(event.pos))
            return host.captured
        return False

    def frames(self, seconds: float, speed: float = 1) -> Iterator[Controls]:
        """The controls of each frame that is due."""
        for _ in range(self._pace.frames(seconds, self._desk.game.frame_rate * speed)):
            if (controls := self.hands.next_frame()) is not None:
                yield controls

    def let_go(self) -> None:
        self.hands.let_go()
        self._desk.host.capture(False)
