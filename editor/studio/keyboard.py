"""Keys that repeat while they are held, alike in pygame's window and in pyglet's."""

import time
from collections.abc import Iterable, Iterator

import pygame

_DELAY, _INTERVAL = 0.4, 0.04
"""In seconds."""


class Keyboard:
    def __init__(self) -> None:
        self._down: set[int] = set()
        self._latest: pygame.Event | None = None
        self._due = 0.0

    def with_repeats(self, events: Iterable[pygame.Event]) -> Iterator[pygame.Event]:
        """The events, where each press of a key says whether it is a `repeat`."""
        now = time.monotonic()
        for event in events:
            if event.type == pygame.KEYDOWN:
                if event.key in self._down:
                    continue
                self._down.add(event.key)
                event.repeat = False
                self._latest, self._due = event, now + _DELAY
            elif event.type == pygame.KEYUP:
                self._down.discard(event.key)
            elif event.type == pygame.WINDOWFOCUSLOST:
                self._down.clear()
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button not in (
                1,
                2,
                3,
            ):
                continue  # SDL also reports the wheel as buttons
            yield event
        if self._latest and self._latest.key in self._down and now >= self._due:
            self._due = now + _INTERVAL
            yield pygame.Event(pygame.KEYDOWN, {**self._latest.dict, "repeat": True})
