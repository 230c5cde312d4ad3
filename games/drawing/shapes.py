"""Type and small shapes for every game's drawing. None of it needs a display."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import pygame

Colour = tuple[int, int, int] | tuple[int, int, int, int]
Face = Literal["DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"]

WHITE = (255, 255, 255)
SENSE_ON = (255, 224, 90)
SENSE_OFF = (225, 235, 255)
"""For what a sensor touches: where it finds something, and where it doesn't."""


def font_path(face: Face) -> Path:
    """The DejaVu fonts come with matplotlib, which is too slow to import just for them."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{face}.ttf"


@cache
def font(size: int, face: Face = "DejaVuSans") -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(font_path(face), size)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


@lru_cache(4096)
def lettering(text: str, size: int, colour: Colour, face: Face = "DejaVuSans") -> pygame.Surface:
    return font(size, face).render(printable(text[:400]), True, colour)


def write(
    surface: pygame.Surface,
    text: str,
    at: Sequence[float],
    size: int = 14,
    colour: Colour = WHITE,
    anchor: str = "topleft",
    face: Face = "DejaVuSans",
) -> pygame.Rect:
    """Draw a line of text whose `anchor`, a point of a `pygame.Rect`, is `at`. Returns where it went."""
    image = lettering(text, size, colour, face)
    area = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
    surface.blit(image, area)
    return area


def tint(surface: pygame.Surface, colour: Colour, area: pygame.Rect, radius: int = 0) -> None:
    """Fill a rectangle with a colour that may be translucent."""
    if not (area := area.clip(surface.get_rect().inflate(4 * radius, 4 * radius))):
        return
    patch = pygame.Surface(area.size, pygame.SRCALPHA)
    pygame.draw.rect(patch, colour, patch.get_rect(), border_radius=radius)
    surface.blit(patch, area)


def badge(
    surface: pygame.Surface,
    text: str,
    at: Sequence[float] = (8, 8),
    size: int = 13,
    colour: Colour = WHITE,
    anchor: str = "topleft",
) -> pygame.Rect:
    """Like `write`, on a dark plate, so that it reads over any scenery."""
    image = lettering(text, size, colour, "DejaVuSans-Bold")
    plate = image.get_rect().inflate(size + 2, size // 2 + 2)
    setattr(plate, anchor, (round(at[0]), round(at[1])))
    tint(surface, (14, 16, 24, 190), plate, size // 2)
    surface.blit(image, image.get_rect(center=plate.center))
    return plate


def gradient(size: tuple[int, int], top: Colour, bottom: Colour) -> pygame.Surface:
    surface = pygame.Surface(size)
    for y in range(surface.height):
        surface.fill(pygame.Color(top).lerp(bottom, y / surface.height), (0, y, surface.width, 1))
    return surface


def shade(colour: Colour, amount: float) -> tuple[int, int, int]:
    """Towards white for an amount up to 1, towards black for one down to -1."""
    mixed = pygame.Color(colour).lerp("white" if amount > 0 else "black", abs(amount))
    return mixed.r, mixed.g, mixed.b
