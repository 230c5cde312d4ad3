"""Gravity and jumping in fixed point, as both platformers have them."""

from math import isqrt

from gpagents.games.compiling import compiled, rarely
from gpagents.games.settings import Setting, Settings
from gpagents.games.state import NEVER, BaseRules, BaseState

SHIFT = 16
TILE = 1 << SHIFT
"""Units in a tile, so `position >> SHIFT` is a cell. The largest level still fits 32 bits."""
FRAME_RATE = 60


def jump_settings(
    height: float, gravity: float, highest: float = 10, strongest: float = 150
) -> tuple[Setting, ...]:
    """Within the default ranges nothing moves a whole tile in a frame, so nothing can pass through one."""
    return (
        Setting("gravity", float(gravity), "Downward acceleration, in tiles a second squared.", 5, strongest),
        Setting(
            "jump_height", float(height), "Tiles that a jump rises when it is held to the top.", 0, highest
        ),
        Setting("hop_height", 0.5, "The most tiles that a jump still rises once it is let go.", 0, highest),
        Setting("fall_speed", 24.0, "The fastest fall, in tiles a second.", 2, 50),
        Setting("ledge_frames", 3, "Frames after leaving a ledge in which a jump still works.", 0, 12),
        Setting("early_frames", 5, "Frames before landing in which a press still counts.", 0, 30),
    )


class JumpRules(BaseRules):
    """Speeds are in units a frame."""

    gravity: int
    jump_speed: int
    hop_speed: int
    fall_speed: int
    ledge_frames: int
    early_frames: int


class Jumper(BaseState):
    x: int
    y: int
    z: int
    rise: int
    """Upward speed, whichever way the game's axis points."""
    on_ground: bool
    """The game keeps this: whether there is something to jump from."""
    footing: int
    """Frames left in which a jump is allowed."""
    pressed: int
    """Frames left in which the last press still counts."""


def units(tiles: float) -> int:
    return round(tiles * TILE)


def speed(tiles_a_second: float) -> int:
    return round(tiles_a_second * TILE / FRAME_RATE)


def acceleration(tiles_a_second_squared: float) -> int:
    return round(tiles_a_second_squared * TILE / FRAME_RATE**2)


def launch_speed(tiles: float, gravity: int) -> int:
    """The speed that rises this many tiles when it loses `gravity` each frame, after moving."""
    return (isqrt(gravity * gravity + 8 * gravity * units(tiles)) - gravity) // 2


def jump_rules(settings: Settings) -> dict[str, int]:
    """The fields of `JumpRules`, from the values of `jump_settings`."""
    gravity = acceleration(settings["gravity"])
    return {
        "gravity": gravity,
        "jump_speed": launch_speed(settings["jump_height"], gravity),
        "hop_speed": launch_speed(settings["hop_height"], gravity),
        "fall_speed": speed(settings["fall_speed"]),
        "ledge_frames": settings["ledge_frames"],
        "early_frames": settings["early_frames"],
    }


@compiled
def pull_down(rules: JumpRules, rise: int) -> int:
    """An upward speed after a frame of gravity."""
    return max(rise - rules.gravity, -rules.fall_speed)


@compiled
def jump_or_fall(s: Jumper, rules: JumpRules, holding: bool, held_before: bool) -> bool:
    """Set this frame's `s.rise`, before moving by it, and say whether a jump began.

    Each jump needs a press of its own: holding the button through a landing doesn't jump again.
    """
    s.footing = rules.ledge_frames + 1 if s.on_ground else max(s.footing - 1, 0)
    s.pressed = rules.early_frames + 1 if holding and not held_before else max(s.pressed - 1, 0)
    if rarely((s.pressed > 0) & (s.footing > 0)):
        s.rise, s.footing, s.pressed, s.on_ground = rules.jump_speed, 0, 0, False
        return True
    # Without a branch, as the button is hard to guess: holding it lifts the limit.
    s.rise = min(pull_down(rules, s.rise), rules.hop_speed + NEVER * holding)
    return False


@compiled
def approach(value: int, target: int, change: int) -> int:
    """`value`, moved at most `change` towards `target`."""
    return min(max(target, value - change), value + change)


@compiled
def shuttle(travelled: int, length: int) -> int:
    """Where something is along a track of `length`, which it runs out and back."""
    return length - abs(travelled % (2 * length) - length) if length > 0 else 0
