"""What the fish can sense: the next gap relative to itself, and the three classic screen positions."""

from gpagents.games.compiling import compiled
from gpagents.games.shared.pipes import PIXEL, distance_to_pipe
from gpagents.games.swimmy.rules import World, is_in_gap, is_on_collision_course
from gpagents.games.vocabulary import Word, Words


class Sensor(Words):
    GAP_DY = Word("Pixels down to the middle of the next gap; negative if it is above.", -300, 300, 10)
    PIPE_DX = Word("Pixels from the nose to the next pipe; 0 between the pipes.", 0, 400, 20)
    IN_GAP = Word("The fish is between two pipes.")
    COLLISION_COURSE = Word("A pipe is near, and the fish would hit it at this height.")
    Y = Word("The fish's distance from the top of the screen.", 0, 600, 20, "classic")
    PIPE_X = Word("The next pipe's distance from the left of the screen.", 0, 800, 20, "classic")
    PIPE_Y = Word("The distance of the next gap's middle from the top of the screen.", 0, 600, 20, "classic")


@compiled
def sense(w: World, sensor: int) -> float:
    s = w.s
    if sensor == Sensor.IN_GAP:
        return is_in_gap(w)
    if sensor == Sensor.COLLISION_COURSE:
        return is_on_collision_course(w)
    if sensor == Sensor.GAP_DY:
        length = s.gap_y - s.y
    elif sensor == Sensor.PIPE_DX:
        length = max(0, distance_to_pipe(s, w.rules))
    elif sensor == Sensor.Y:
        length = s.y
    elif sensor == Sensor.PIPE_X:
        length = max(0, s.pipe_x - s.x + w.rules.player_x)
    else:
        length = s.gap_y
    return length / PIXEL
