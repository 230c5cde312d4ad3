"""Where an agent goes in an episode."""

import numpy as np

from gpagents.engine.clock import Stop
from gpagents.engine.episode import Episode
from gpagents.games.contract import Game
from gpagents.levels.model import Level, Point
from gpagents.playtesting.findings import Way

_MOST_POINTS = 4000


def way_of(episode: Episode, frames: int, stop: Stop, progress: float = np.inf) -> Way:
    """From where the episode stands, until its frame is `frames` or it has got to `progress`."""
    stride, s, scale = max(1, frames // _MOST_POINTS), episode.world.s, episode.game.scale
    positions = [(s.x, s.y, s.z)]
    while not episode.over and episode.frame < frames and s.progress < progress and not stop.is_set():
        episode.advance(min(stride, frames - episode.frame))
        positions.append((s.x, s.y, s.z))
    return [(x / scale, y / scale, z / scale) for x, y, z in np.array(positions, float).tolist()]


def last_cell(level: Level) -> Point:
    height, width = (max((grid.shape[axis] for grid in level.grids), default=1) for axis in (0, 1))
    return Point(width - 1, height - 1, max(len(level.grids) - 1, 0))


def cell_at(game: Game, last: Point, x: float, y: float, z: float) -> Point:
    """The cell of the player's middle, for a position in cells; the nearest one if it is outside."""
    right, down, _ = game.to_middle
    return Point(
        *(
            min(max(int(value // 1), 0), most)
            for value, most in zip((x + right, y + down, z), last, strict=True)
        )
    )
