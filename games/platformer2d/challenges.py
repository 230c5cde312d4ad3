"""The stretches that the generator adds on request, which need a mechanic.

Each is sized so that no other mechanic of the level gets the player past it.
"""

from typing import NamedTuple

from gpagents.games.mechanics import Mechanic
from gpagents.games.platformer2d.course import JUMP_HEIGHT, ROOF, Course, Stretch
from gpagents.games.settings import Setting

_MOST_JUMPS_NEEDED = 3
_SPRING_HEIGHT = 8
_OUT_OF_GRIP = 6
"""A player who falls short of a ledge flies less than this much further, to a wall that it might climb."""


def _leap(course: Course, width: int) -> None:
    course.air(width=width // 2)
    course.air("....o")
    course.air(width=(width - 1) // 2)
    course.air("-", _OUT_OF_GRIP * ("wall_jump" in course.mechanics))


def _air_gap(course: Course) -> None:
    jumps = min(course.mechanics["air_jumps"], _MOST_JUMPS_NEEDED)
    _leap(course, course.reach(air_jumps=jumps - 1) + course.size(2, 3, 6))


def _dash_gap(course: Course) -> None:
    _leap(course, course.reach(dash=0) + course.size(2, 2, int(course.mechanics["dash"]) - 1))


def _highest_jump(course: Course) -> int:
    return int(JUMP_HEIGHT * (1 + course.mechanics.get("air_jumps", 0)))


def _tower(course: Course, height: int) -> None:
    """With room to come down behind it."""
    for above in ("", "o", ""):
        course.land("#" * height + above)
    course.land(width=3)


def _high_wall(course: Course) -> None:
    _tower(course, course.size(5, 6, 8))


def _chimney(course: Course) -> None:
    """Its far wall may have a thorn to jump past."""
    height, doorway = _highest_jump(course) + course.size(2, 3, 8), course.body + 2
    if course.random.random() > course.difficulty / 2:
        course.land("." * doorway + "#" * (height - doorway))
        course.land(width=course.size(3, 3, 5))
    face = ["#"] * height
    if course.random.random() < course.difficulty - 0.3:
        face[course.random.randrange(doorway, height - 2)] = "^"
    course.land("".join(face))
    _tower(course, height)


def _spring(course: Course) -> None:
    """Thorns keep wall jumps off its cliff."""
    highest = int(_SPRING_HEIGHT + JUMP_HEIGHT * course.mechanics.get("air_jumps", 0))
    least = _highest_jump(course) + 2
    height, pit = course.size(least, least, highest), course.size(0, 0, 4)
    course.land("s")
    course.land(width=5 - pit)
    course.air(width=pit)
    course.land(("^" if "wall_jump" in course.mechanics else "#") * height)
    _tower(course, height)


def _crumbling_bridge(course: Course) -> None:
    end = len(course.columns) + course.reach() + _OUT_OF_GRIP + course.size(1, 2, 12)
    while len(course.columns) < end:
        course.air("c", 6 - course.size(0, 1, 4))
        course.air(width=course.size(0, 0, 4))


def _block_ferry(course: Course) -> None:
    course.air("%", 4 - course.size(0, 0, 2))
    course.air("~", course.reach() + _OUT_OF_GRIP + course.size(0, 1, 6))


def _saws(course: Course) -> None:
    for _ in range(course.size(1, 1, 3)):
        if course.random.random() < 0.5:
            course.land("x" + "|" * 4)
        else:
            course.land("~", course.random.randint(3, 5))
            course.land("x")
        course.land(width=3)


def _crawlway(course: Course) -> None:
    """Too low for the player, who must go over it."""
    course.land("." * (course.body - 1) + "#" * course.size(1, 1, 5 - course.body), course.size(2, 3, 6))


def _perch(course: Course, prize: str) -> None:
    """On the ground or up some ledges, which lead away from the goal."""
    steps = course.size(0, 1, 3)
    for step in range(steps, 0, -1):
        ledge = "." * (3 * step - 1) + "-"
        for above in ("", prize * (step == steps), ""):
            course.land(ledge + above)
        course.land()
    course.land(prize * (not steps))
    course.land(width=3)


def _unused(course: Course, chars: str) -> str:
    """The first that the level lacks, if any."""
    laid = "".join(course.columns)
    return next((char for char in chars if char not in laid), "")


def _locked_door(course: Course) -> None:
    key = _unused(course, "klm")
    _perch(course, key or "o")
    if key:
        course.land(key.upper() * (course.body + 1) + ROOF)


def _teleport(course: Course) -> None:
    digit = _unused(course, "123456789")
    _perch(course, digit or "o")
    if digit:
        course.land(ROOF, 2)
        course.land()
        course.land(digit)


def _brick_roof(course: Course) -> None:
    """The way on is up through the roof of a dead end."""
    room, bricks = "." * max(course.body, 2), 4 - course.size(0, 0, 2)
    course.land(room + ROOF)
    for roof in course.random.sample(["B" * bricks, "#" * (4 - bricks)], 2):
        for char in roof:
            course.land(room + char)
    course.land("#" * (len(room) + 1) + "o", 2)


def _trapdoor(course: Course) -> None:
    """The way on is down through a ledge."""
    room, ledge = "." * max(course.body, 2), 4 - course.size(0, 0, 3)
    course.land("#" * (len(room) + 1), 2)
    course.land(room + "-", ledge)
    course.land(room + "#", 4 - ledge)
    course.land(room + ROOF)


class Challenge(NamedTuple):
    mechanic: Mechanic
    stretches: tuple[Stretch, ...] = ()
    """Every level with the mechanic has the first."""
    is_leap: bool = False
    """Whether a start from somewhere higher might get past that one without the mechanic."""
    is_roofed: bool = False
    """Whether it has a wall up to the top, which takes a closed ceiling."""


def _challenge(
    name: str, adds: str, *stretches: Stretch, setting: Setting | None = None, **traits: bool
) -> tuple[str, Challenge]:
    return name, Challenge(Mechanic(name, adds, setting), stretches, **traits)


CHALLENGES = dict(
    (
        _challenge(
            "air_jumps",
            "Gaps and walls too big for one jump.",
            _air_gap,
            _high_wall,
            setting=Setting("air_jumps", 1, "", 1, 9),
            is_leap=True,
        ),
        _challenge(
            "wall_jump",
            "Chimneys and sheer walls.",
            _chimney,
            setting=Setting("wall_jump", True, ""),
            is_leap=True,
        ),
        _challenge(
            "dash",
            "Gaps too wide to jump.",
            _dash_gap,
            setting=Setting("dash_distance", 5.0, "", 3, 30),
            is_leap=True,
        ),
        _challenge(
            "drop_through",
            "Dead ends with a ledge for a floor.",
            _trapdoor,
            setting=Setting("drop_through", True, ""),
            is_roofed=True,
        ),
        _challenge("spring", "Cliffs with a spring before them.", _spring, is_leap=True),
        _challenge("key", "Up to three doors, each after its key.", _locked_door, is_roofed=True),
        _challenge("teleport", "Walls that only a teleport passes.", _teleport, is_roofed=True),
        _challenge("breakable", "Dead ends with a roof of bricks.", _brick_roof, is_roofed=True),
        _challenge("crumbling", "Bridges that give way.", _crumbling_bridge, is_leap=True),
        _challenge("block_platform", "Pits with a solid ferry.", _block_ferry, is_leap=True),
        _challenge("saw", "Saws on tracks.", _saws),
        _challenge(
            "tall_body",
            "Crawlways that the player must go over.",
            _crawlway,
            setting=Setting("body_height", 1.75, "", 1.01, 3),
        ),
        _challenge(
            "ceiling", "A closed ceiling.", setting=Setting("ceiling", "closed", "", choices=("closed",))
        ),
        _challenge(
            "coins",
            "Every coin to take, in place of a goal.",
            setting=Setting("finish", "coins", "", choices=("coins",)),
        ),
    )
)
MECHANICS = tuple(challenge.mechanic for challenge in CHALLENGES.values())
