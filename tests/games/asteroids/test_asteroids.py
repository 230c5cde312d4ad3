import math
from pathlib import Path

import numpy as np
import pygame
import pytest

from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.asteroids import GAME
from gpagents.games.asteroids.rules import POINTS, SCALED_POINTS, SURVIVAL, TIME_TO_CLEAR, Control
from gpagents.games.asteroids.world import PIXEL, SETTINGS
from gpagents.games.drawing.shapes import SENSE_ON
from gpagents.games.drawing.view import view_of
from gpagents.games.state import Outcome
from gpagents.languages.machine import pack
from gpagents.languages.parser import parse
from gpagents.loading import load_level

BASELINES = sorted((Path(__file__).parents[3] / "examples" / "asteroids").glob("*.lisp"))
THRUST, LEFT, RIGHT, FIRE = (1 << control for control in Control)
GUNNER = "(prog2 start_fire (if aim_left (prog2 stop_right start_left) (prog2 stop_left start_right)))"


def standard(**settings):
    return load_level("asteroids/standard", settings=settings)


def brain(source):
    return pack([parse(source, "lisp", GAME.vocabulary).tokens])


def staged(*rocks, **settings):
    """An episode one frame in, with rocks at (dx, dy, vx, vy) in pixels from a ship that points up."""
    episode = Episode(standard(rocks=len(rocks), **settings))
    for rock, (dx, dy, vx, vy) in zip(episode.world.s.rocks, rocks, strict=False):
        rock.dx, rock.dy, rock.vx, rock.vy = (round(n * PIXEL) for n in (dx - vx, dy - vy, vx, vy))
    episode.press()
    return episode


def hold(episode, controls, frames):
    for _ in range(frames):
        episode.press(controls)
    return episode.world.s


def readings(episode):
    return dict(zip(GAME.vocabulary.sensor_ids, episode.sensors(), strict=True))


def win_rate(source, seeds):
    with Arena([standard()], jobs=1) as arena:
        results = arena.play(brain(source), 1, [Case(0, seed) for seed in range(seeds)])
    return np.mean(results["outcome"] == Outcome.WON)


def test_both_baselines_win_under_a_tenth_and_aiming_wins_most():
    assert [path.stem for path in BASELINES] == ["do_nothing", "spin_and_fire"]
    assert max(win_rate(path.read_text(), 400) for path in BASELINES) < 0.1
    assert win_rate(GUNNER, 100) > 0.7


def test_the_ship_coasts_wraps_and_comes_to_rest():
    episode = staged((300, 0, 0, 0))
    s = hold(episode, THRUST, 200)
    assert (s.vx, s.vy) == (0, -6 * PIXEL)
    before = s.y
    hold(episode, 0, 1)
    assert 5.9 * PIXEL < (before - s.y) % (600 * PIXEL) < 6 * PIXEL
    hold(episode, 0, 500)
    assert (s.vx, s.vy) == (0, 0)
    assert 0 <= s.y < 600 * PIXEL
    assert (s.y + s.rocks[0].dy) % (600 * PIXEL) == 300 * PIXEL


def test_left_is_anticlockwise_and_both_turns_cancel():
    assert [hold(staged((300, 0, 0, 0)), held, 2).heading for held in (LEFT, RIGHT, LEFT | RIGHT)] == [
        260,
        280,
        270,
    ]


def test_a_shot_splits_a_rock_in_two():
    episode = staged((0, -200, 0, 0))
    episode.press(FIRE)
    s = hold(episode, 0, 20)
    assert (s.score, s.rock_count, s.shot_count, s.progress) == (20, 2, 0, 1 / 7)
    assert [rock.generation for rock in s.rocks[:2]] == [1, 1]


def test_the_gun_reloads_and_holds_few_shots():
    episode = staged((300, 0, 0, 0), shot_life=100)
    assert [hold(episode, FIRE, 10).shot_count for _ in range(6)] == [1, 2, 3, 4, 4, 4]
    assert not readings(episode)["can_fire"]


def test_shots_hit_across_the_edge():
    episode = staged((0, 270, 0, 0), splits=0)
    assert hold(episode, FIRE, 45).outcome == Outcome.WON


def test_a_win_and_a_death_fill_the_fitness_terms():
    won = hold(staged((0, -200, 0, 0), splits=0, time_limit=100), FIRE, 50)
    assert won.outcome == Outcome.WON
    assert list(won.tally[[POINTS, SURVIVAL, SCALED_POINTS, TIME_TO_CLEAR]]) == [1, 1, 1, 1 - won.frame / 100]
    dead = hold(staged((0, -100, 0, 0), (98.5, 0, -1, 0), splits=0, time_limit=100), FIRE, 60)
    assert (dead.outcome, dead.frame) == (Outcome.KILLED, 50)
    assert list(dead.tally[[POINTS, SURVIVAL, SCALED_POINTS, TIME_TO_CLEAR]]) == [0.5, 0.5, 0.25, 0]


@pytest.mark.parametrize(("exponential", "expected"), [("no", 0.5), ("yes", (math.sqrt(40) - 1) / 39)])
def test_a_whisker_reads_nearness(exponential, expected):
    sensed = readings(staged((140, 0, 0, 0), exponential=exponential))
    whiskers = {name: value for name, value in sensed.items() if name.startswith("whisker") and value}
    assert whiskers == {"whisker_right": pytest.approx(expected, abs=1e-6)}


def test_the_nearest_rocks_are_in_order_and_in_the_ships_frame():
    sensed = readings(staged((0, 250, 0, 0), (-100, -50, 1, 2)))
    facts = ("ahead", "right", "speed_ahead", "speed_right", "radius")
    assert [sensed[f"rock1_{fact}"] for fact in facts] == [50, -100, -2, 1, 40]
    assert [sensed[f"rock2_{fact}"] for fact in facts] == [-250, 0, 0, 0, 40]
    assert [sensed[f"rock3_{fact}"] for fact in facts] == [0] * 5


def test_the_gunsight_leads_a_moving_rock():
    sensed = readings(staged((-10, -240, 3, 0)))
    assert (sensed["aim_left"], sensed["aim_right"], sensed["on_target"]) == (0, 1, 0)
    assert sensed["aim_error"] * 180 == pytest.approx(math.degrees(math.atan2(80, 240)), abs=5)
    assert readings(staged((-90, -240, 3, 0)))["on_target"]


def test_danger_is_the_rock_on_course_and_not_the_nearest():
    sensed = readings(staged((80, 0, 1, 0), (-150, 20, 2, 0)))
    assert [sensed[f"danger{side}"] for side in ("", "_left", "_right", "_ahead")] == [1, 1, 0, 0]
    assert not readings(staged((-300, 20, 2, 0)))["danger"]


def test_too_many_pieces_are_refused():
    with pytest.raises(InputError, match="at most 32 rocks"):
        GAME.build(standard(rocks=33))


@pytest.mark.parametrize("seed", range(12))
def test_extreme_settings_keep_everything_on_the_field(seed):
    chance = np.random.default_rng(seed)
    numbers = [s for s in SETTINGS if not isinstance(s.default, bool)]
    settings = {s.name: (s.low, s.high)[chance.integers(2)] for s in numbers} | {"time_limit": 500}
    settings["rocks"] = min(settings["rocks"], 128 >> settings["splits"])
    episode = Episode(standard(**settings), brain("(prog3 start_fire start_thrust start_left)"), seed)
    episode.advance(500)
    s, rules = episode.world.s, episode.world.rules
    assert episode.over and 0 <= s.x < rules.width and 0 <= s.y < rules.height
    assert all(abs(rock.dx) <= rules.width / 2 for rock in s.rocks[: s.rock_count])
    assert np.isfinite(episode.sensors()).all()


def test_the_generator_climbs_from_one_slow_rock_to_the_standard_level():
    fields = [GAME.build(GAME.generate(3, difficulty / 10)).rules for difficulty in range(11)]
    hits = [rules.all_hits for rules in fields]
    assert hits == sorted(hits) and hits[0] == 1
    assert fields[-1] == GAME.build(standard()).rules


def test_the_overlay_draws_a_touching_whisker():
    episode, surface = staged((140, 0, 0, 0)), pygame.Surface((800, 600))
    for senses in (False, True):
        view_of(GAME, episode.level).draw(surface, episode.world, senses)
        assert (surface.get_at((500, 300))[:3] == SENSE_ON) == senses


FAST = {"rock_speed": 8, "split_speedup": 2, "splits": 4, "rock_radius": 5, "shot_speed": 16}


@pytest.mark.parametrize("distance", range(100, 116, 3))
def test_a_fast_shot_never_passes_through_a_small_rock(distance):
    episode = staged((0, -distance, 0, 0), reload=600, **FAST)
    for _ in range(9):
        episode.press(FIRE)
    assert episode.world.s.hits == 1


@pytest.mark.parametrize(("aside", "outcome"), [(0, Outcome.KILLED), (16, Outcome.PLAYING)])
def test_a_fast_rock_never_passes_through_the_ship(aside, outcome):
    episode = staged((-50, aside, 100, 0), **FAST)
    episode.press()
    assert episode.outcome == outcome
