"""A body that travels at a steady speed through pairs of pipes, as in swimmy and flappy."""

from dataclasses import replace
from random import Random

from gpagents.errors import InputError
from gpagents.games.compiling import compiled
from gpagents.games.settings import TIME_LIMIT, Setting, Settings, time_limit
from gpagents.games.state import DICE_STEP, BaseRules, BaseState, Outcome, scramble
from gpagents.levels.model import Level

PIXEL = 100
"""Units of position in a pixel."""

_LENGTHS = (
    Setting("width", 800, "Of the screen, in pixels. The first pipe starts at its right edge.", 200, 4000),
    Setting("height", 600, "Of the screen.", 100, 4000),
    Setting("player_x", 100, "Where on the screen the player's middle stays.", 0, 4000),
    Setting("player_width", 40, "Of the box that collides.", 2, 200),
    Setting("player_height", 28, "Of the box that collides.", 2, 200),
    Setting("pipe_width", 80, "Of each pipe.", 20, 1000),
    Setting("spacing", 400, "From one pair of pipes to the next.", 50, 4000),
    Setting("speed", 5.0, "Pixels that the pipes move in a frame.", 0.5, 20),
    Setting("gap", 150, "The opening between the pipes of a pair.", 10, 4000),
    Setting("height_step", 15, "The distance between two of those heights.", 0, 4000),
)
_COUNTS = (
    Setting("heights", 20, "How many heights a gap is drawn from, around the screen's middle.", 1, 1000),
    Setting("pipes", 50, "Pairs of pipes to pass for a win.", 1, 100_000),
)


class PipeRules(BaseRules):
    width: int
    height: int
    player_x: int
    player_width: int
    player_height: int
    pipe_width: int
    spacing: int
    speed: int
    gap: int
    height_step: int
    heights: int
    pipes: int
    highest_gap: int
    """The middle of the gap that is nearest the top."""
    progress_a_frame: float


class Traveller(BaseState):
    x: int
    y: int
    """The body's middle: `x` along the whole course, `y` down from the top of the screen."""
    passed: int
    pipe_x: int
    gap_y: int
    """The left edge, and the middle of the gap, of the first pair that the body hasn't left behind."""


def pipe_settings(**defaults: float) -> tuple[Setting, ...]:
    """The settings that both games have, with a game's own defaults."""
    shared = (*_LENGTHS[:-1], _COUNTS[0], _LENGTHS[-1], _COUNTS[1], TIME_LIMIT)
    return tuple(replace(setting, default=defaults.get(setting.name, setting.default)) for setting in shared)


def units(pixels: float) -> int:
    return round(pixels * PIXEL)


def pipe_rules(level: Level, settings: Settings) -> dict[str, float]:
    """The fields of `PipeRules`."""
    spread = (settings["heights"] - 1) * settings["height_step"]
    for name, least, reason in (
        ("height", spread + settings["gap"], "the gap at all its heights"),
        ("gap", settings["player_height"] + 1, "the player"),
        ("spacing", settings["pipe_width"] + settings["player_width"], "a pipe and the player"),
        ("width", settings["player_x"] + settings["player_width"], "the player"),
    ):
        if settings[name] < least:
            raise InputError(
                level.setting_place(name),
                f"a `{name}` of {settings[name]} has no room for {reason}",
                f"Make it at least {least}.",
            )
    lengths = {setting.name: units(settings[setting.name]) for setting in _LENGTHS}
    course = lengths["width"] + (settings["pipes"] - 1) * lengths["spacing"] + lengths["pipe_width"]
    frames = (course + lengths["player_width"] // 2 - lengths["player_x"]) // lengths["speed"] + 1
    return {
        **lengths,
        **{setting.name: settings[setting.name] for setting in _COUNTS},
        "highest_gap": units(settings["height"] - spread) // 2,
        "progress_a_frame": 1 / frames,
        "time_limit": time_limit(settings, frames),
        "varies": True,
    }


def generate_course(game: str, seed: int, difficulty: float, ramps: dict[str, tuple[int, int]]) -> Level:
    """A level with each setting about `difficulty` of the way along its ramp, from easiest to hardest."""
    chance = Random(seed)
    settings = {}
    for name, (easiest, hardest) in ramps.items():
        along = min(1.0, max(0.0, difficulty + chance.uniform(-0.15, 0.15)))
        settings[name] = str(round(easiest + along * (hardest - easiest)))
    return Level(game, f"course-{seed}", settings=settings)


@compiled
def gap_of(s: Traveller, rules: PipeRules, pipe: int) -> int:
    """The middle of a pair's gap. It follows from the episode's seed, so a view can look ahead."""
    # Imagination can't know a pair that wasn't on the screen yet when it began.
    is_unseen = 0 < s.imagined_from * rules.speed <= pipe * rules.spacing
    drawn = (
        scramble((s.imagined_dice if is_unseen else s.random) + (pipe + 1) * DICE_STEP) * rules.heights >> 31
    )
    return rules.highest_gap + drawn * rules.height_step


@compiled
def line_up(s: Traveller, rules: PipeRules) -> None:
    s.x, s.y = rules.player_x, rules.height // 2
    s.pipe_x, s.gap_y = rules.width, gap_of(s, rules, 0)


@compiled
def distance_to_pipe(s: Traveller, rules: PipeRules) -> int:
    """From the body's nose. It is negative between the pipes."""
    return s.pipe_x - s.x - rules.player_width // 2


@compiled
def distance_to_clear(s: Traveller, rules: PipeRules) -> int:
    """How far the body must still go to leave the pair behind."""
    return distance_to_pipe(s, rules) + rules.pipe_width + rules.player_width


@compiled
def miss(s: Traveller, rules: PipeRules) -> int:
    """By how much the body would overlap a pipe at its present height; 0 or less if it fits the gap."""
    return abs(s.y - s.gap_y) - (rules.gap - rules.player_height) // 2


@compiled
def travel(s: Traveller, rules: PipeRules) -> None:
    """Move on by a frame, and hit or pass the next pair."""
    s.x += rules.speed
    s.progress = s.frame * rules.progress_a_frame
    if distance_to_clear(s, rules) < 0:
        s.passed += 1
        s.score = s.place = s.passed
        s.pipe_x, s.gap_y = s.pipe_x + rules.spacing, gap_of(s, rules, s.passed)
    if s.passed == rules.pipes:
        s.outcome = Outcome.WON
    elif distance_to_pipe(s, rules) < 0 and miss(s, rules) > 0:
        s.outcome = Outcome.KILLED
