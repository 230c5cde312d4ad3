import gpagents
from gpagents.agents import parse_agent
from gpagents.engine.episode import Episode
from gpagents.games.flappy import GAME
from gpagents.games.flappy.rules import Action
from gpagents.games.flappy.senses import Sensor
from gpagents.games.state import Outcome

SKIMMER = parse_agent("(if (< lower_pipe_dy 13) flap (wait 1))", ".lisp", GAME)


def start():
    return Episode(gpagents.load_level("flappy/standard"))


def test_a_flap_works_only_while_falling():
    episode, speeds = start(), []
    for _ in range(26):
        episode.press(action=Action.FLAP)
        speeds.append(episode.sensors()[Sensor.FALL_SPEED])
    assert speeds == [(-100 + 4 * frame) / 10 for frame in range(1, 26)] + [-9.6]


def test_the_ground_kills():
    episode = start()
    episode.advance(100)
    assert (episode.outcome, episode.frame) == (Outcome.FELL, 38)


def test_the_ceiling_is_safe_but_no_way_past_a_pipe():
    episode = start()
    while not episode.over:
        episode.press(action=Action.FLAP)
    assert (episode.outcome, episode.frame, episode.world.s.score) == (Outcome.KILLED, 171, 0)


def test_five_hundred_pipes_win():
    results = gpagents.run(SKIMMER, "flappy/standard", seeds=5).results
    assert {(result.outcome, result.score) for result in results} == {("won", 500)}


def test_built_in_and_generated_levels_can_be_won():
    levels = [*gpagents.load_levels("flappy/"), *(GAME.generate(seed, seed % 2) for seed in range(10))]
    assert all(result.won for result in gpagents.run(SKIMMER, levels, seeds=2).results)
