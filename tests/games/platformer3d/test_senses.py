import pytest

from gpagents.games.platformer3d import GAME

SIDES = ("ahead", "left", "right")


def felt(game, side):
    kinds = ("floor", "wall", "step", "gap", "landing")
    return {kind for kind in kinds if game.senses(f"{kind}_{side}")}


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        (("#####", "S...G"), {"floor"}),
        (("#####", "S#..G"), {"step"}),
        (("#####", "S#..G", ".#..."), {"wall"}),
        (("#..##", "S...G"), {"gap", "landing"}),
        (("#^^##", "S...G"), {"gap", "landing"}),
        (("#...#", "S...G"), {"gap"}),
        (("#####", "#....", "S...G"), {"floor"}),
    ],
)
def test_each_side_feels_the_next_cube(play, layers, expected):
    for side, heading in zip(SIDES, (0, 90, -90), strict=True):
        assert felt(play(*layers, heading=heading), side) == expected


def test_collisions_on_every_side(play):
    def touching(game):
        return {
            side for side in ("front", "back", "left", "right", "above") if game.senses(f"collide_{side}")
        }

    layers = ("#### #### ####", "###G #S#. ###.", ".... .#.. ....")
    assert touching(play(*layers)) == set()
    for held, side in {"up": "front", "down": "back", "left": "left", "right": "right"}.items():
        assert touching(play(*layers, heading=90).hold(held, 4)) == {side}
    assert touching(play(*layers).hold("jumping", 1)) == {"above"}


def test_distances_ahead(play):
    game = play("###.#####", "S.....#.G")
    assert (game.senses("gap_distance"), game.senses("wall_distance")) == (2.5, 5.5)
    assert play("###.#", "S#..G").senses("gap_distance") == 8


def test_the_freshest_way_is_the_least_trodden(play):
    game = play("##### #####", "S.... ....G").hold("up", 10)
    assert [game.senses(f"freshest_{side}") for side in SIDES] == [1, 0, 1]
    assert [game.turn(180).senses("freshest_ahead"), game.senses("freshest_left")] == [0, 1]


def test_turning_on_the_spot_while_walking_leaves_no_new_footprints(play):
    game = play("##### ##### #####", "....G S.... .....").hold("up", 9)
    for _ in range(8):
        game.press(1, 0, 90)
    assert game.world.marks.values.sum() == 2


def test_a_way_is_closed_while_an_enemy_stands_on_it(play):
    game = play("####", "Se.G", enemy_speed=0)
    assert (game.senses("freshest_ahead"), game.senses("enemy_ahead"), game.senses("enemy_left")) == (0, 1, 0)
    assert game.senses("enemy_distance") == 1


@pytest.mark.parametrize(("between", "seen"), [(".", 1), ("+", 1), ("#", 0), ("." * 12, 0)])
def test_the_goal_is_seen_through_glass_and_only_nearby(play, between, seen):
    game = play("#" * 14, f"S{between}G", heading=90)
    assert (game.senses("goal_visible"), game.senses("goal_left"), game.senses("goal_ahead")) == (
        seen,
        seen,
        0,
    )


def test_the_compass_works_only_where_it_is_switched_on(play):
    compass = GAME.vocabulary.sensor_ids["compass_ahead"]
    for switch in ("yes", "no"):
        game = play("###", "S#G", compass=switch)
        assert (
            game.senses("compass_ahead") == (compass in GAME.default_sensors(game.level)) == (switch == "yes")
        )


def test_no_sensor_reveals_the_route(play):
    floor, far = "#" * 41, "." * 19
    left, right = play(floor, f"G{far}S{far}."), play(floor, f".{far}S{far}G")
    assert left.sensors().tolist() == right.sensors().tolist()
