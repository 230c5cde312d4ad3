"""What the bird can sense: the next pair of pipes, and its own fall."""

from gpagents.games.compiling import compiled
from gpagents.games.flappy.rules import World, is_falling
from gpagents.games.shared.pipes import PIXEL, distance_to_clear
from gpagents.games.vocabulary import Word, Words


class Sensor(Words):
    PIPE_DX = Word("Pixels until the bird has left the next pipe behind.", 0, 400, 20)
    LOWER_PIPE_DY = Word("Pixels from the bird's feet down to the top of the next lower pipe.", -200, 200, 5)
    GAP_DY = Word("Pixels down to the middle of the next gap; negative if it is above.", -200, 200, 5)
    FALL_SPEED = Word("Pixels down in a frame; negative while rising.", -10, 10)
    FALLING = Word("The bird isn't rising, so a flap would work.")


@compiled
def sense(w: World, sensor: int) -> float:
    s = w.s
    if sensor == Sensor.FALLING:
        return is_falling(s)
    if sensor == Sensor.PIPE_DX:
        length = distance_to_clear(s, w.rules)
    elif sensor == Sensor.LOWER_PIPE_DY:
        length = s.gap_y - s.y + (w.rules.gap - w.rules.player_height) // 2
    elif sensor == Sensor.GAP_DY:
        length = s.gap_y - s.y
    else:
        length = s.fall_speed
    return length / PIXEL
