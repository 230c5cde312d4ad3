"""Springs: touching one throws the player `spring_height` above it, whether or not jump is held."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.world import World
from gpagents.games.shared.platforming import pull_down


@compiled
def spring(w: World) -> bool:
    s = w.s
    if w.rules.spring_speed:
        # Gravity acts before the next move.
        s.rise, s.thrown = w.rules.spring_speed + w.rules.gravity, True
        s.air_jumps_used, s.has_dashed, s.dash_left = 0, False, 0
        s.on_ground, s.climbing, s.riding, s.footing, s.carry_y = False, False, False, 0, 0
    return w.rules.spring_speed > 0


@compiled
def keep_rising(w: World, rise_before: int) -> None:
    """Letting go of jump cuts a jump short, but not a throw."""
    s = w.s
    s.thrown &= rise_before > 0
    if s.thrown:
        s.rise = pull_down(w.rules, rise_before)
