"""The castle's settings, and the numbers that tell its enemies apart."""

from typing import NamedTuple

from gpagents.games.castle.legend import DIFFICULTIES, DIRECTIONS, Breed, Weapon
from gpagents.games.settings import TIME_LIMIT, Setting

MAX_AMMO = 99


class Traits(NamedTuple):
    """Times are in frames, and speeds in 256ths of a cell a frame."""

    health: int
    patrol_speed: int
    chase_speed: int
    reaction: int
    """The longest pause between noticing the player and giving chase."""
    windup: int
    """From stopping to the first shot or bite."""
    burst: int
    interval: int
    """After each shot of a burst."""
    marksman: bool
    """Shoots as if from two thirds of the distance."""
    points: int


TRAITS = {
    Breed.GUARD: Traits(25, 2, 6, 56, 36, 1, 16, False, 100),
    Breed.OFFICER: Traits(50, 2, 10, 4, 24, 1, 8, False, 400),
    Breed.SS: Traits(100, 2, 8, 36, 36, 4, 16, True, 500),
    Breed.DOG: Traits(1, 6, 12, 28, 16, 1, 24, False, 200),
    Breed.BOSS: Traits(950, 2, 6, 4, 28, 6, 8, True, 5000),
}

SETTINGS = (
    Setting("difficulty", "easy", "Which of the level's enemies appear.", choices=DIFFICULTIES),
    Setting("facing", "east", "The heading at the start.", choices=DIRECTIONS[::2]),
    Setting("health", 100, "Health at the start, and the most that the player can have.", 1, 10_000),
    Setting("ammo", 8, "Rounds at the start.", high=MAX_AMMO),
    Setting("weapon", "pistol", "The gun at the start.", choices=tuple(w.name.lower() for w in Weapon)[1:]),
    Setting("walk_speed", 20, "In 256ths of a cell a frame.", 1, 64),
    Setting("run_speed", 36, "In 256ths of a cell a frame.", 1, 64),
    Setting("turn_speed", 3, "Degrees a frame while a turn is held.", 1, 90),
    Setting("door_time", 40, "Frames that a door takes to slide.", 1, 600),
    Setting("door_hold", 260, "Frames that a door stays open after its last use.", 60, 100_000),
    Setting("switch_sides", "any", "From where exit switches work.", choices=("any", "east_west")),
    Setting("boss_wins", False, "Whether killing every boss wins."),
    Setting("sight", 20, "How many cells the player and the enemies see and shoot.", 2, 64),
    Setting("enemy_damage", 100, "What enemies' hits cost, in per cent.", high=1000),
    Setting("enemy_speed", 100, "How fast enemies move, in per cent.", 25, 400),
    *(
        Setting(f"{breed.name.lower()}_health", traits.health, "The damage that kills this enemy.", 1, 30_000)
        for breed, traits in TRAITS.items()
    ),
    Setting("vary", False, "Whether hits, damage and enemies' choices depend on the episode's seed."),
    Setting("compass", False, "Whether the `compass` sensors work."),
    Setting("start_time", 3600, "Frames on the clock at the start, unless `time_limit` is set.", low=1),
    Setting("progress_time", 120, "Frames added for each step nearer the exit than ever.", high=10_000),
    Setting("explore_time", 90, "Frames added for each cell first stood on.", high=10_000),
    TIME_LIMIT,
)
