"""The bar that shows where in its run the debugger stands, and that scrubs through it."""

from bisect import bisect_left

import pygame

from gpagents.editor.debugging.timeline import Timeline
from gpagents.editor.studio import theme
from gpagents.games.drawing.shapes import write
from gpagents.games.state import Outcome

HEIGHT = 30
_LABEL = 150


class TimelineBar:
    def __init__(self) -> None:
        self.area = pygame.Rect(0, 0, 1, 1)
        self._scale: int | None = None
        """While dragging: the frames across the bar, which mustn't change under the pointer."""

    @property
    def track(self) -> pygame.Rect:
        return pygame.Rect(self.area.left + 14, self.area.centery - 3, self.area.width - _LABEL - 28, 6)

    def scrubbed_to(self, event: pygame.Event, timeline: Timeline) -> int | None:
        """The frame that the mouse asks for, if it does."""
        if event.type == pygame.MOUSEBUTTONDOWN and self.track.inflate(24, HEIGHT - 6).collidepoint(
            event.pos
        ):
            self._scale = timeline.furthest
        elif event.type == pygame.MOUSEBUTTONUP:
            self._scale = None
        if self._scale is None or event.type not in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            return None
        share: float = min(1, max(0, (event.pos[0] - self.track.left) / self.track.width))
        return round(share * self._scale)

    def draw(self, surface: pygame.Surface, timeline: Timeline) -> None:
        track, length, ending = self.track, max(1, self._scale or timeline.furthest), timeline.ending
        surface.fill(theme.BACK, self.area)
        pygame.draw.rect(surface, theme.RAISED, track, border_radius=3)
        done = min(track.width, track.width * timeline.frame // length)
        pygame.draw.rect(surface, theme.BLUE, (track.topleft, (done, track.height)), border_radius=3)
        if pressed := timeline.pressed_frames:
            for x in range(0, track.width, 2):
                first, last = (length * (x + step) // track.width for step in (0, 2))
                if bisect_left(pressed, first) < bisect_left(pressed, max(last, first + 1)):
                    surface.fill(theme.GREEN, (track.left + x, track.top, 2, track.height))
        colour = theme.DIM if not ending else theme.GREEN if ending.outcome == Outcome.WON else theme.RED
        if ending:
            surface.fill(colour, (track.right - 1, track.top - 4, 3, track.height + 8))
        pygame.draw.aacircle(surface, theme.TEXT, (track.left + done, track.centery), 7)
        label = (
            f"{ending.outcome.name.lower()} at {ending.frame:,}"
            if ending
            else f"{timeline.furthest:,} so far"
        )
        write(surface, label, (self.area.right - theme.GAP, track.centery), theme.SMALL, colour, "midright")
