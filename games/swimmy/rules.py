"""Swimmy's rules: the fish's three strokes, and the shaping that guides search."""

from typing import NamedTuple

from gpagents.games.compiling import by_reference, compiled
from gpagents.games.contract import Term
from gpagents.games.marks import Marks, new_marks
from gpagents.games.records import record
from gpagents.games.settings import Setting, Settings
from gpagents.games.shared import pipes
from gpagents.games.state import Controls, Outcome
from gpagents.games.vocabulary import Word, Words
from gpagents.levels.model import Level

_LENGTHS = (
    Setting("swim_speed", 6.0, "Pixels up in a frame of swimming.", 0, 100),
    Setting("drift_speed", 3.0, "Pixels down in a frame of drifting.", 0, 100),
    Setting("dive_speed", 6.0, "Pixels down in a frame of diving.", 0, 100),
    Setting("warning", 225, "How near a pipe must be for a collision course to count.", 0, 4000),
)
_SHAPING = (
    Setting("gap_reward", 15.0, "Shaping won in each frame inside a gap.", 0, 1000),
    Setting("course_penalty", 1.0, "Shaping lost in each frame on a collision course.", 0, 1000),
)
SETTINGS = (*pipes.pipe_settings(), *_LENGTHS, *_SHAPING)

TERMS = (Term("shaping", "Rewards for frames in a gap, less penalties for a collision course.", 0.00002),)
SHAPING = 0


class Action(Words):
    SWIM = Word("Swim up for a frame.", key="up,w,space")
    DRIFT = Word("Sink slowly for a frame, as the fish does when left alone.")
    DIVE = Word("Dive for a frame.", key="down,s")


class Rules(pipes.PipeRules):
    swim_speed: int
    drift_speed: int
    dive_speed: int
    warning: int
    gap_reward: float
    course_penalty: float


class Fish(pipes.Traveller):
    sinking: int
    """How far down the last frame took it."""


@by_reference
class World(NamedTuple):
    s: Fish
    rules: Rules
    marks: Marks


def prepare(level: Level, settings: Settings) -> World:
    rules = record(
        Rules,
        **pipes.pipe_rules(level, settings),
        **{setting.name: pipes.units(settings[setting.name]) for setting in _LENGTHS},
        **{setting.name: settings[setting.name] for setting in _SHAPING},
    )
    return World(record(Fish), rules, new_marks())


@compiled
def reset(w: World) -> None:
    pipes.line_up(w.s, w.rules)


@compiled
def is_in_gap(w: World) -> bool:
    return pipes.distance_to_pipe(w.s, w.rules) < 0 and pipes.miss(w.s, w.rules) <= 0


@compiled
def is_on_collision_course(w: World) -> bool:
    return pipes.distance_to_pipe(w.s, w.rules) <= w.rules.warning and pipes.miss(w.s, w.rules) > 0


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules = w.s, w.rules
    if controls.action == Action.SWIM:
        s.sinking = -rules.swim_speed
    elif controls.action == Action.DIVE:
        s.sinking = rules.dive_speed
    else:
        s.sinking = rules.drift_speed
    s.y += s.sinking
    pipes.travel(s, rules)
    if s.y < rules.player_height // 2 or s.y > rules.height - rules.player_height // 2:
        s.outcome = Outcome.KILLED
    if is_in_gap(w):
        s.tally[SHAPING] += rules.gap_reward
    elif is_on_collision_course(w):
        s.tally[SHAPING] -= rules.course_penalty
