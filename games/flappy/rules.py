"""Flappy's rules: gravity, flapping, the ground and the ceiling."""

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

_MOTION = (
    Setting("gravity", 0.4, "Downward speed gained in a frame, in pixels a frame.", 0.01, 10),
    Setting("flap_speed", 10.0, "Upward speed after a flap.", 0, 100),
)
# A flap lifts the bird 120 pixels, so it needs a little more room and time than swimmy's fish.
SETTINGS = (*pipes.pipe_settings(pipes=500, gap=160, speed=4.0, player_width=34, player_height=24), *_MOTION)

TERMS = (Term("clearance", "Pixels by which it cleared the nearest pipe; negative for a miss.", 0.000004),)
CLEARANCE = 0


class Action(Words):
    FLAP = Word("Flap upwards. It works only while the bird falls.", key="space,up,w")


class Rules(pipes.PipeRules):
    gravity: int
    flap_speed: int


class Bird(pipes.Traveller):
    fall_speed: int


@by_reference
class World(NamedTuple):
    s: Bird
    rules: Rules
    marks: Marks


def prepare(level: Level, settings: Settings) -> World:
    motion = {setting.name: pipes.units(settings[setting.name]) for setting in _MOTION}
    return World(record(Bird), record(Rules, **pipes.pipe_rules(level, settings), **motion), new_marks())


@compiled
def reset(w: World) -> None:
    pipes.line_up(w.s, w.rules)
    w.s.tally[CLEARANCE] = w.rules.gap / 2 / pipes.PIXEL


@compiled
def is_falling(s: Bird) -> bool:
    return s.fall_speed >= 0


@compiled
def step(w: World, controls: Controls) -> None:
    s, rules = w.s, w.rules
    if controls.action == Action.FLAP and is_falling(s):
        s.fall_speed = -rules.flap_speed
    s.fall_speed += rules.gravity
    s.y = max(s.y + s.fall_speed, rules.player_height // 2)
    pipes.travel(s, rules)
    if s.y > rules.height - rules.player_height // 2:
        s.outcome = Outcome.FELL
    if pipes.distance_to_pipe(s, rules) < 0 or s.outcome == Outcome.FELL:
        s.tally[CLEARANCE] = min(s.tally[CLEARANCE], -pipes.miss(s, rules) / pipes.PIXEL)
