import pytest

from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.pathfinder import GAME
from gpagents.games.shared.walking import Action
from gpagents.games.state import NO_ACTION, Outcome
from gpagents.levels.format import parse_level

KEYS = {"f": Action.MOVE_FORWARD, "l": Action.TURN_LEFT, "r": Action.TURN_RIGHT, "-": NO_ACTION}


def level_of(maps, **settings):
    """Rows are separated by `/`, and maps by a space."""
    grids = "".join(f"[grid]\n{rows}\n" for rows in maps.split()).replace("/", "\n")
    return parse_level("game = pathfinder\n" + "".join(f"{k} = {v}\n" for k, v in settings.items()) + grids)


def walked(maps, keys, seed=0, **settings):
    episode = Episode(level_of(maps, **settings), seed=seed)
    for key in keys:
        episode.press(action=KEYS[key])
    return episode


def readings(episode):
    """Those that aren't zero, apart from the position."""
    pairs = zip(GAME.vocabulary.sensor_ids, episode.sensors(), strict=True)
    return {name: reading for name, reading in pairs if reading and name not in GAME.vocabulary.position}


@pytest.mark.parametrize(("tile", "cost"), [(".", 2), ("_", 1), (":", 4), ("%", 6), ("~", 8), ("#", 0)])
def test_only_a_step_costs_stamina(tile, cost):
    assert walked(f"S{tile}G", "lr-f-").world.s.stamina == 100 - cost


def test_food_is_eaten_once_and_never_overfills():
    assert walked("S~f.G", "ff", food_value=4).world.s.stamina == 94
    s = walked("Sf..G", "ffllf").world.s
    assert (s.stamina, s.score) == (96, 1)


@pytest.mark.parametrize(
    ("maps", "settings", "outcome"),
    [
        ("S..G", {"stamina": 4}, Outcome.STARVED),
        ("S.fG", {"stamina": 4}, Outcome.WON),
        ("S.G", {"stamina": 4}, Outcome.WON),
        ("S~~G", {"stamina": 1, "hunger": "no"}, Outcome.WON),
        ("S..G", {"max_moves": 2}, Outcome.TIMEOUT),
        ("S..G", {"max_moves": 3}, Outcome.WON),
    ],
)
def test_endings(maps, settings, outcome):
    assert walked(maps, "fff", **settings).outcome == outcome


def test_doors_lead_both_ways_and_keep_the_heading():
    s = walked("S1 ../1./.G", "ff").world.s
    assert (s.x, s.y, s.z) == (1, 1, 1)
    s = walked("S1 ../1./.G", "ffllf").world.s
    assert (s.x, s.y, s.z) == (1, 0, 0)


def test_a_door_needs_its_twin():
    with pytest.raises(InputError, match="door 1 stands in 1 place"):
        GAME.build(level_of("S1G"))


def test_chance_food_follows_the_seed():
    assert 10 <= sum(walked("S?.G", "f", seed).world.s.score for seed in range(40)) <= 30


def test_sensors_turn_with_the_walker():
    assert readings(walked(".f/.S/.G", "r")) == {
        "wall_left": 1,
        "exit_ahead": 1,
        "freshest_ahead": 1,
        "freshest_right": 1,
        "cost_ahead": 2,
        "cost_right": 2,
        "stamina": 100,
    }


def test_footprints_count_the_cell_behind_too():
    seen = readings(walked("G.S.", "fllfll"))
    assert seen["visits_ahead"] == 1
    assert "freshest_ahead" not in seen


def test_the_compass_works_only_where_it_is_switched_on():
    assert {"compass_ahead", "compass_right"} <= readings(walked("S../..G", "", compass="yes")).keys()
    assert not any(name.startswith("compass") for name in readings(walked("S../..G", "")))


@pytest.mark.parametrize(("maps", "is_sealed"), [("S#G", True), ("S. .G", True), ("S1#1G", False)])
def test_a_sealed_exit_is_impossible(maps, is_sealed):
    level = level_of(maps)
    assert bool(GAME.why_impossible(level, GAME.build(level))) == is_sealed


def test_without_wading_water_is_a_wall_to_a_walker_on_land():
    assert walked("S~G", "ff").outcome == Outcome.WON
    ashore = walked("S~G", "ff", wading="no")
    assert (ashore.world.s.x, "wall_ahead" in readings(ashore)) == (0, True)
    assert not {"cost_ahead", "freshest_ahead"} & readings(ashore).keys()
    assert walked("~~.G", "fff", wading="no", start="0,0").outcome == Outcome.WON
