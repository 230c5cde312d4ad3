import pytest

from gpagents.games.platformer2d.movers import STOMPS, enemy_at, platform_at
from gpagents.games.shared.platforming import TILE
from gpagents.games.state import Outcome


def places(game, frames, index=0):
    """(x, underside, height) of an enemy in each frame, while the player stands by."""
    return [
        [value / TILE for value in enemy_at(game.hold("", 1).world, index, game.frame)[:3]]
        for _ in range(frames)
    ]


@pytest.mark.parametrize("enemy", "eywY")
def test_an_enemy_kills_from_the_side(play, enemy):
    assert play(f"####### S.....{enemy} #######").hold("", 300).outcome == Outcome.KILLED


@pytest.mark.parametrize(("enemy", "stomps"), [("e", 1), ("w", 1), ("y", 0), ("Y", 0)])
def test_only_enemies_without_spikes_can_be_stomped(play, enemy, stomps):
    game = play(f"S . . . {enemy} #").hold("", 120)
    assert (game.world.s.tally[STOMPS], game.over) == (stomps, not stomps)


def test_a_walker_drops_to_its_floor_and_turns_at_walls_and_edges(play):
    xs, ys, _ = zip(*places(play("S...e... #....... #.#..... #.#####."), 400), strict=True)
    assert (min(xs), max(xs)) == pytest.approx((3.5, 6.5), abs=0.05)
    assert (ys[0], ys[-1]) == (1, 3)


def test_a_winged_enemy_hops_and_stays_over_a_pit(play):
    _, ys, _ = zip(*places(play("..... ..... S...w #...."), 100), strict=True)
    assert (min(ys), max(ys)) == pytest.approx((1, 3), abs=0.02)


def test_an_enemy_sleeps_until_the_player_is_near(play):
    game = play(f"S{'.' * 19}e {'#' * 21}")
    assert places(game, 60)[-1][0] == 20.5
    assert places(game.hold("right", 52), 30)[-1][0] < 20


def test_a_plant_rises_from_the_middle_of_its_pipe_half_of_the_time(play):
    xs, _, heights = zip(*places(play("S..... #..T#."), 180), strict=True)
    assert (set(xs), max(heights)) == ({4}, 1.25)
    assert heights.count(0) == pytest.approx(90, abs=2)


@pytest.mark.parametrize(
    ("row", "outcome"),
    [("S.....C", Outcome.KILLED), ("C.....S", Outcome.KILLED), ("S..#..C", Outcome.PLAYING)],
)
def test_a_cannon_fires_at_the_player_and_walls_stop_its_shots(play, row, outcome):
    assert play(f"{row} #######").hold("", 400).outcome == outcome


def test_a_cannon_fires_again_after_its_shot_is_stomped(play):
    game = play("S.....C #######").hold("", 14).hold("jumping", 40).hold("", 60)
    assert (game.world.s.tally[STOMPS], game.over) == (1, False)
    assert game.hold("", 300).outcome == Outcome.KILLED


def test_a_platform_carries_the_player_there_and_back(play):
    game = play(".S....... ===~~~~~~")
    assert game.hold("", 121).x == pytest.approx(7.5, abs=0.15)
    assert (game.hold("", 120).x, game["on_platform"]) == pytest.approx((1.5, 1), abs=0.1)


def test_a_lift_keeps_the_player_on_it_both_ways(play):
    game = play("S = | | | |", platform_speed=12).hold("", 30)
    rides = [(game.hold("", 1).feet, game["on_platform"]) for _ in range(80)]
    assert all(on for _, on in rides)
    assert (min(rides)[0], max(rides)[0]) == pytest.approx((1, 5), abs=0.01)


def test_the_seed_moves_things_only_where_a_setting_asks(play):
    def spread(**settings):
        games = [play("S.........e.... #=~~~~.########", seed, **settings) for seed in range(5)]
        worlds = [game.world for game in games]
        return len({platform_at(w, 0, 0) for w in worlds}), len({enemy_at(w, 1, 0) for w in worlds})

    assert [spread(), spread(platform_scatter=3), spread(enemy_scatter=2)] == [(1, 1), (5, 1), (1, 5)]


def test_every_enemy_of_a_dense_crowd_wakes_and_the_nearest_is_sensed(play):
    game = play(" ".join(["eeeeeeeee"] * 7 + ["....S....", "#########"]), gravity=5).hold("", 1)
    assert (game.world.marks.values[game.world.rules.mover_marks :: 2] > 0).sum() == 63
    assert game["enemy_distance"] == 0


def test_a_frame_looks_at_no_more_enemies_on_a_longer_level(play):
    def most_in_a_zone(repeats):
        zones = play(f"S{'...e' * repeats} #{'####' * repeats}").world.zones
        return max(zones[1 : zones[0]] - zones[: zones[0] - 1])

    assert most_in_a_zone(2000) == most_in_a_zone(30)
