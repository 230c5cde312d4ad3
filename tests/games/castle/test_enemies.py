import pytest

from gpagents.games.castle.doors import can_see
from gpagents.games.castle.enemies import has_turn
from gpagents.games.castle.legend import GOLD, Mode, Weapon
from gpagents.games.castle.world import HEARD, room_of
from gpagents.games.state import Outcome


def enemy(player, field, index=0):
    return player.s.enemies[index][field]


@pytest.mark.parametrize("tile", "gosdB")
def test_every_enemy_kills_a_player_who_stands_there(play, tile):
    assert play(f"S.....{tile}").hold("", 1500).outcome == Outcome.KILLED


@pytest.mark.parametrize(("difficulty", "count"), [("easy", 1), ("medium", 3), ("hard", 4)])
def test_difficulty_adds_enemies(play, difficulty, count):
    assert play("S#g128", difficulty=difficulty).world.rules.enemy_count == count


@pytest.mark.parametrize(
    ("row", "orders", "sees"),
    [
        ("S...g", "....<", True),
        ("S...g", "....>", False),
        ("Sg...", ".>...", True),
        ("S.O.g", "....<", True),
        ("S.#.g", "....<", False),
        ("S.D.g", "....<", False),
    ],
)
def test_guards_see_ahead_and_close_by_but_not_through_walls(play, row, orders, sees):
    assert play(row, orders=[orders]).hold("", 8).s.hunters == sees


@pytest.mark.parametrize(
    ("row", "order", "ammo", "hears"),
    [("S...g", ">", 8, True), ("S...g", ">", 0, False), ("S.D.g", ">", 8, False), ("S#..g", "}", 8, False)],
)
def test_shots_are_heard_in_the_room_but_knives_are_not(play, row, order, ammo, hears):
    player = play(row, orders=[f"....{order}"], ammo=ammo, facing="west")
    assert player.hold("fire", 8).s.hunters == hears


@pytest.mark.parametrize(("order", "hunters"), [("<", 1), ("{", 0)])
def test_sound_passes_open_doors_and_lurkers_ignore_it(play, order, hunters):
    player = play("SD..", "###.", "..g.", orders=["", "", f"..{order}"])
    assert player.hold("use", 5).hold("fire", 8).s.hunters == hunters


@pytest.mark.parametrize(("row", "gets_through"), [("S.D.g", True), ("S.D.d", False), ("S.Y.g", False)])
def test_soldiers_open_unlocked_doors_and_dogs_none(play, row, gets_through):
    player = play(row)
    player.s.enemies[0]["mode"] = Mode.CHASING
    assert (player.hold("", 900).s.health < 100) == gets_through


def test_a_patrol_follows_its_arrows(play):
    player = play("S#g...", "##....", "##....", orders=["..)..v", "......", "..^..<"])
    seen = [(enemy(player.hold("", 16), "x") // 256, enemy(player, "y") // 256) for _ in range(84)]
    assert set(seen) == {(x, y) for x in range(2, 6) for y in range(3)} - {(3, 1), (4, 1)}


def test_damage_falls_off_with_distance(play):
    def damage_a_shot(cells):
        player = play("S" + "O" * (cells - 1) + "g", health=10_000, orders=["." * cells + "<"])
        shots = 0
        for _ in range(3000):
            before = enemy(player, "shots")
            shots += enemy(player.hold("", 1), "shots") < before
        return (10_000 - player.s.health) / shots

    assert damage_a_shot(1) > 1.5 * damage_a_shot(3) > 3 * damage_a_shot(8) > 0


def test_the_player_cannot_walk_through_an_enemy(play):
    player = play("S..g...V", enemy_damage=0).hold("forward run", 300)
    assert not player.over and player.s.x < enemy(player, "x")


def test_shots_hit_only_the_nearest_in_the_sights(play):
    rows = ("S.g.g", ".....", "..g..")
    player = play(*rows, guard_health=500).hold("", 4).hold("fire", 1)
    assert [enemy(player, "health", index) < 500 for index in range(3)] == [True, False, False]


@pytest.mark.parametrize(("row", "hits"), [("Sg", 1), ("S..g", 0)])
def test_the_knife_reaches_only_a_neighbour(play, row, hits):
    assert play(row, ammo=0).hold("", 4).hold("fire", 1).s.hits == hits


@pytest.mark.parametrize(
    ("tile", "field", "value"), [("g", "ammo", 11), ("s", "gun", Weapon.MACHINE_GUN), ("B", "keys", GOLD)]
)
def test_the_dead_drop_something(play, tile, field, value):
    player = play(f"S.{tile}.", guard_health=1, ss_health=1, boss_health=1).hold("", 4).hold("fire", 1)
    assert (player.s.kills, player.s.hunters) == (1, 0)
    assert player.hold("forward", 40).s[field] == value


@pytest.mark.parametrize(("vary", "endings"), [("no", 1), ("yes", 4)])
def test_the_seed_matters_only_when_asked(play, vary, endings):
    assert len({play("S....s", seed=seed, vary=vary).hold("", 900).frame for seed in range(4)}) == endings


@pytest.mark.parametrize(("boss_wins", "outcome"), [("yes", "WON"), ("no", "PLAYING")])
def test_killing_the_last_boss_can_win(play, boss_wins, outcome):
    player = play("S.B.B", boss_wins=boss_wins, boss_health=1, enemy_damage=0, ammo=99)
    for kills in (1, 2):
        assert not player.over
        while player.s.kills < kills and not player.over:
            player.hold("fire", 1)
    assert (player.s.kills, player.outcome.name) == (2, outcome)


def test_an_enemy_misses_turns_only_while_it_can_neither_see_nor_hear(play):
    player, missed = play("S.D...g", "##D####", "##.D.g.", orders=["......>"], health=10_000, door_hold=60), 0
    for buttons, frames in (("fire", 30), ("forward use", 40), ("back", 200), ("forward use fire", 100)):
        for _ in range(frames):
            w = player.hold(buttons, 1).world
            for index, enemy in enumerate(w.s.enemies[:2]):
                if enemy.mode != Mode.DEAD and not has_turn(w, index):
                    missed += 1
                    heard = w.marks.values[HEARD + room_of(w, int(enemy.cell))]
                    assert not (enemy.in_view or heard or can_see(w, int(enemy.x), int(enemy.y)))
    assert 370 < missed < 2 * 370
