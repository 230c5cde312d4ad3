import pytest

from gpagents.games.castle import GAME
from gpagents.games.castle.legend import CLIP, GOLD, Weapon
from gpagents.games.castle.player import RADIUS
from gpagents.games.castle.world import DROPPED
from gpagents.games.marks import set_mark
from gpagents.games.state import Outcome

HALL = (".....", ".....", "..S..", ".....", ".....")


@pytest.mark.parametrize(
    ("buttons", "moved"),
    [
        ("forward", (200, 0)),
        ("back", (-200, 0)),
        ("strafe_left", (0, -200)),
        ("strafe_right", (0, 200)),
        ("forward run", (360, 0)),
        ("forward strafe_right", (140, 140)),
        ("back strafe_left", (-140, -140)),
        ("forward back", (0, 0)),
    ],
)
def test_buttons_move_at_one_speed_in_every_direction(play, buttons, moved):
    s = play(*HALL).hold(buttons, 10).s
    assert (s.x - 640, s.y - 640) == moved


def test_turns_and_rotation_add_up(play):
    assert play(*HALL).hold("turn_right", 10).s.angle == 30
    assert play(*HALL).hold("turn_left", 10).rotate(-180).s.angle == 150


@pytest.mark.parametrize("obstacle", "#OTQDXP")
def test_obstacles_stop_the_body_short(play, obstacle):
    player = play(f"S.{obstacle}.").hold("forward run", 40)
    assert 512 - RADIUS - 36 <= player.s.x < 512 - RADIUS
    assert "blocked" in player.senses()


def test_the_player_slides_along_a_wall(play):
    assert play("S.....").rotate(30).hold("forward", 60).spot == (4, 0)


def test_a_door_opens_on_use_and_shuts_later(play):
    player = play("SD..").hold("use", 1).hold("forward", 38)
    assert player.spot == (0, 0)
    assert player.hold("forward", 40).spot == (3, 0)
    assert player.hold("", 400).hold("back", 60).spot == (2, 0)


def test_a_door_never_shuts_on_the_player(play):
    player = play("SD..").hold("use", 45).hold("forward", 13).hold("", 900)
    assert player.spot == (1, 0)
    assert player.hold("forward", 30).spot == (3, 0)


@pytest.mark.parametrize(
    ("row", "opens"), [("S.YV", False), ("SzYV", False), ("SyYV", True), ("SyZV", False), ("SzZV", True)]
)
def test_a_locked_door_needs_its_own_key(play, row, opens):
    assert (play(row).hold("forward use", 120).outcome == Outcome.WON) == opens


@pytest.mark.parametrize(("row", "reached"), [("SP....", 2), ("SP.#..", 1), ("SP#...", 0), ("SP.y..", 1)])
def test_a_push_wall_slides_two_cells_once_and_spares_keys(play, row, reached):
    assert play(row).hold("forward use", 400).spot == (reached, 0)


@pytest.mark.parametrize("taken", [False, True])
def test_a_push_wall_neither_destroys_nor_restores_what_it_passes(play, taken):
    player = play("SP$..", ".....")
    if taken:
        for buttons in ("strafe_right", "forward", "forward", "strafe_left", "strafe_right", "back", "back"):
            player.hold(buttons, 13)
        assert player.hold("strafe_left", 13).s.score == 100
    assert player.hold("forward use", 300).spot == (2, 0) and player.s.score == 100


def test_a_switch_wins_only_when_used(play):
    player = play("S.X").hold("forward", 30)
    assert not player.over and player.s.progress < 1
    assert player.hold("use", 1).outcome == Outcome.WON


@pytest.mark.parametrize(("sides", "wins"), [("any", True), ("east_west", False)])
def test_imported_switches_work_only_from_east_and_west(play, sides, wins):
    assert play("S", "X", facing="south", switch_sides=sides).hold("use", 1).over == wins


def test_pickups_count_once(play):
    s = play("Say$kmi.").hold("forward", 100).hold("back", 100).s
    assert (s.ammo, s.keys, s.score, s.gun, s.pickups) == (8 + 8 + 6 + 4, GOLD, 5100, Weapon.MACHINE_GUN, 6)


def test_an_unwanted_clip_hides_no_key(play):
    player = play("Sy.", ammo=99)
    set_mark(player.world.marks, DROPPED + player.s.cell + 1, CLIP)
    assert player.hold("forward", 20).s.keys == GOLD


def test_marks_tell_which_treasure_was_taken(play):
    player = play("S$.k").hold("forward", 20)
    marks = GAME.coin_marks(player.level, player.world)
    taken = {point.x: player.world.marks.values[index] != 0 for point, (index, _) in marks.items()}
    assert taken == {1: True, 3: False}


def test_health_and_ammunition_are_capped_and_left_when_full(play):
    player = play("Saa+h.", ammo=95)
    player.s.health = 80
    s = player.hold("forward", 70).s
    assert (s.ammo, s.health, s.pickups) == (99, 100, 2)


@pytest.mark.parametrize(("weapon", "shots"), [("pistol", 2), ("machine_gun", 4), ("chain_gun", 8)])
def test_better_guns_fire_faster(play, weapon, shots):
    assert play("S.", weapon=weapon, ammo=20).hold("fire", 48).s.ammo == 20 - shots
