import pytest

from gpagents.games.castle import GAME


def test_neighbours_are_named_from_the_players_side(play):
    player = play(".D.", "#SX", "...")
    assert {"exit_ahead", "door_left"} <= player.senses() and not player.senses("wall_")
    assert {"wall_ahead", "door_right"} <= player.rotate(180).senses()


def test_locked_doors_and_push_walls_look_like_walls(play):
    assert play("yP.", "SY.").hold("", 1).senses("wall_") == {"wall_ahead", "wall_right"}
    assert "wall_ahead" in play("SP.").senses()
    assert "door_ahead" in play("SyY").hold("forward", 15).senses()


def test_the_freshest_cell_is_the_least_visited(play):
    player = play("S.", "#.").hold("forward", 13)
    assert player.senses("freshest") == {"freshest_right"}
    assert player.rotate(90).senses("freshest") == {"freshest_ahead"}
    assert player.senses("visited") == {"visited_right"}


@pytest.mark.parametrize(("angle", "side"), [(0, "ahead"), (40, "left"), (-40, "right"), (-170, "right")])
def test_the_foe_has_one_bearing(play, angle, side):
    sensed = play("S....g").rotate(angle).hold("", 4).senses("enemy")
    assert sensed == {f"enemy_{side}", "enemy_visible", "enemy_distance"}


def test_items_are_sensed_along_open_lines_and_only_if_wanted(play):
    sensed = play("+....", "S..y.", "#....", "a....").senses()
    assert {"key_ahead", "item_ahead", "health_left"} <= sensed
    assert not {"item_left", "ammo_right"} & sensed


def test_the_compass_works_only_where_switched_on(play):
    assert not play("S..", "..V").senses("compass")
    assert play("S..", "..V", compass="yes").senses("compass") == {"compass_ahead", "compass_right"}


def test_recent_moves_fade(play):
    player = play("S....").hold("forward turn_left", 2).hold("", 5)
    assert player.senses("moved") | player.senses("turned") == {"moved_forward", "turned_left"}
    assert not player.hold("", 15).senses("moved")


@pytest.mark.parametrize(("facing", "key", "wall"), [("north", "0_3", "2_1"), ("east", "1_0", "3_2")])
def test_grids_turn_with_the_player(play, facing, key, wall):
    player = play("...y.", ".....", ".#S..", ".....", ".....", facing=facing)
    assert player.senses("grid_key") == {f"grid_key_{key}"}
    assert player.senses("grid_wall") == {f"grid_wall_{wall}"}
    assert len(player.senses("grid_floor")) == 24


def test_each_of_the_eleven_grids_shows_its_own_thing(play):
    sensed = play(".....", ".a+m.", ".$Sg.", ".yDX.", ".....", facing="north").senses("grid_")
    spots = {"ammo_1_1", "health_1_2", "gun_1_3", "treasure_2_1", "visited_2_2", "enemy_2_3", "key_3_1"}
    assert {name[5:] for name in sensed if "floor" not in name} == {*spots, "door_3_2", "exit_3_3"}
    assert len(GAME.vocabulary.pick_sensors(["grids"])) == 11 * 25
