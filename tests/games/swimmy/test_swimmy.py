import pytest

import gpagents
from gpagents.agents import brain_of, parse_agent
from gpagents.engine.episode import Episode
from gpagents.games.shared.pipes import PIXEL, gap_of
from gpagents.games.state import NO_ACTION, Outcome
from gpagents.games.swimmy import GAME
from gpagents.games.swimmy.rules import SHAPING, Action
from gpagents.games.swimmy.senses import Sensor

FOLLOWER = parse_agent("(if (< gap_dy 0) swim dive)", ".lisp", GAME)


def start(brain=None, seed=0, **settings):
    typed = {name: str(value) for name, value in settings.items()}
    return Episode(gpagents.load_level("swimmy/standard", settings=typed), brain, seed)


def hover(episode, frames):
    for frame in range(frames):
        episode.press(action=(Action.SWIM, Action.DIVE)[frame % 2])


@pytest.mark.parametrize(
    ("action", "pixels"), [(Action.SWIM, -6), (Action.DRIFT, 3), (NO_ACTION, 3), (Action.DIVE, 6)]
)
def test_strokes(action, pixels):
    episode = start()
    episode.press(action=action)
    readings = episode.sensors()
    assert (readings[Sensor.Y], readings[Sensor.PIPE_X]) == (300 + pixels, 795)
    assert readings[Sensor.GAP_DY] == readings[Sensor.PIPE_Y] - readings[Sensor.Y]


@pytest.mark.parametrize("action", [Action.SWIM, Action.DIVE])
def test_leaving_the_screen_kills(action):
    episode = start()
    while not episode.over:
        episode.press(action=action)
    assert (episode.outcome, episode.frame) == (Outcome.KILLED, 48)


def test_gaps_come_at_twenty_heights_by_the_seed():
    def gaps(seed):
        w = start(seed=seed).world
        return [gap_of(w.s, w.rules, pipe) / PIXEL for pipe in range(300)]

    assert sorted(set(gaps(1))) == [157.5 + 15 * step for step in range(20)]
    assert gaps(1) == gaps(1) != gaps(2)


def test_each_frame_in_a_gap_is_rewarded():
    episode = start(heights=1)
    hover(episode, 170)
    assert (episode.world.s.score, episode.world.s.tally[SHAPING]) == (1, 15 * 24)


def test_a_collision_course_costs_from_225_away_and_ends_at_the_pipe():
    episode = start(heights=1)
    for _ in range(20):
        episode.press(action=Action.DIVE)
    hover(episode, 200)
    assert (episode.outcome, episode.frame) == (Outcome.KILLED, 137)
    assert episode.world.s.tally[SHAPING] == -(225 // 5 + 2)


def test_fifty_pipes_win():
    episode = start(brain_of([FOLLOWER]))
    episode.advance(10_000)
    assert (episode.outcome, episode.world.s.score) == (Outcome.WON, 50)


def test_built_in_and_generated_levels_can_be_won():
    levels = [*gpagents.load_levels("swimmy/"), *(GAME.generate(seed, seed % 2) for seed in range(20))]
    assert all(result.won for result in gpagents.run(FOLLOWER, levels, seeds=10).results)


@pytest.mark.parametrize(("name", "value"), [("height", 400), ("gap", 28), ("spacing", 100)])
def test_a_course_without_room_is_refused(name, value):
    with pytest.raises(gpagents.InputError, match=f"`{name}` of {value} has no room"):
        start(**{name: value})
