from itertools import islice
from pathlib import Path
from threading import Event

import pytest

import gpagents
from benchmarks import repairs
from gpagents.engine.clock import Deadline
from gpagents.games import choose_game, get_game
from gpagents.games.custom.options import check_options
from gpagents.levels.model import Point
from gpagents.playtesting.diagnosing import diagnose, repaired
from gpagents.playtesting.findings import Edit, Finding, Survey

CAVE = Path(__file__).parents[2] / "examples" / "cave.py"


def level_of(game, *layers, **settings):
    header = "".join(f"{name} = {value}\n" for name, value in {"game": game, **settings}.items())
    return gpagents.parse_level(
        header + "".join("[grid]\n" + "\n".join(rows.split()) + "\n" for rows in layers)
    )


def outdoors(rows, game="platformer2d", **settings):
    return level_of(game, ("." * len(rows.split()[0]) + " ") * 6 + rows, **settings)


def diagnosis_of(level, jobs=1, stop=None):
    finding = Finding("unproven", "no win", None, 0, None, [], Survey(), 0)
    found = diagnose(level, get_game(level.game).build(level), finding, 0, jobs, Deadline(stop=stop))
    if found.proof:
        assert gpagents.run(found.proof, repaired(level, found.repair)).solved == 1
    return found


def gap(width, bed="."):
    return f"..S.....{'.' * width}.....G ########{bed * width}######"


def wall(height, thickness=1, tile="#"):
    return (
        f"......{tile * thickness}...... " * (height - 1)
        + f".S....{tile * thickness}....G. "
        + "#" * (12 + thickness)
    )


def test_a_gap_gets_a_tile_in_its_middle_at_floor_level():
    found = diagnosis_of(outdoors(gap(10)))
    assert (found.kind, found.cause) == ("gap", "the gap at 8,7 is 10 wide, and the jump clears 9")
    assert (found.cells, found.repair) == ([Point(x, 7) for x in range(8, 18)], [Edit(Point(12, 7), "#")])


def test_a_wall_loses_its_top():
    found = diagnosis_of(outdoors(wall(5)))
    assert (found.kind, found.cause) == ("wall", "the wall at 6,6 is 5 high, and the jump clears 4")
    assert (found.cells, found.repair) == ([Point(6, y) for y in range(6, 11)], [Edit(Point(6, 6), ".")])


def test_a_seal_of_hazards_is_shown_without_the_walls_around_it():
    found = diagnosis_of(level_of("platformer2d", "#" * 13 + " " + wall(5, tile="^")))
    assert (found.kind, found.cause) == ("sealed", "hazards seal the goal off at 6,5")
    assert (found.cells, found.repair) == ([Point(6, y) for y in range(1, 6)], [Edit(Point(6, 5), ".")])


def mirrored(rows):
    return " ".join(row[::-1] for row in rows.split())


CASES = {
    "leftwards": (
        lambda: outdoors(mirrored(gap(12))),
        "the gap at 17,7 is 12 wide, and the jump clears 9",
        1,
    ),
    "long gap": (lambda: outdoors(gap(24)), "is 24 wide, and the jump clears 9", 2),
    "spikes": (lambda: outdoors(gap(13, "^")), "the stretch of hazards at 8,7 is 13 wide", 1),
    "thick wall": (lambda: outdoors(wall(7, 3)), "is 7 high, and the jump clears 4", 1),
    "high wall": (lambda: outdoors(wall(11, 3)), "is 11 high, and the jump clears 4", 2),
    "roofed": (
        lambda: level_of("platformer2d", wall(4, 2), ceiling="closed"),
        "a wall seals the goal off at 6,3",
        2,
    ),
    "high goal": (
        lambda: outdoors("....G.. " + "....... " * 6 + "S...... #######"),
        "the goal at 4,6 is 7 up",
        1,
    ),
    "hole": (
        lambda: level_of(
            "platformer2d", "...#... ...#... S.....G #######", ceiling="closed", body_height=1.8
        ),
        "the hole at 3,2 is too small: the player needs one 2 high",
        1,
    ),
    "no key": (
        lambda: level_of("platformer2d", "S...L..G ########", ceiling="closed"),
        "the blue door at 4,0 stays locked, as there is no blue key",
        1,
    ),
    "key out of reach": (
        lambda: level_of(
            "platformer2d", "k.....#### " + "#.....#### " * 6 + "#..S...K.G ##########", ceiling="closed"
        ),
        "the wall at 0,1 is 7 high",
        1,
    ),
    "last coin": (
        lambda: level_of("platformer2d", "So..#.o #######", finish="coins", ceiling="closed"),
        "a wall seals a coin off at 4,0",
        1,
    ),
    "two breaks": (
        lambda: outdoors(
            ".....................#.... " * 4 + ".S...................#..G. ######...........#########"
        ),
        "the gap at 6,11 is 11 wide, and the jump clears 9; further on, the wall at 21,6 is 5 high",
        2,
    ),
    "a detour": (
        lambda: level_of(
            "platformer2d",
            "...................G ...################# "
            + "...################# " * 4
            + "..................S. "
            + "#" * 20,
            ceiling="closed",
        ),
        "the ledge at 3,1 is 6 up",
        1,
    ),
    "start over a pit": (
        lambda: outdoors(".S......... .........G. ........###"),
        "no safe ground under it",
        1,
    ),
    "enemy": (
        lambda: level_of("platformer2d", "S...y..G ########", ceiling="closed"),
        "past the spiky at 4,0",
        1,
    ),
    "maze": (
        lambda: level_of("pathfinder", "S.##..# ..##..# ..#...# ..##.G#"),
        "a wall seals the goal off at 2,2",
        1,
    ),
    "two maps": (lambda: level_of("pathfinder", "S.1", "1.#.G"), "a wall seals the goal off at 2,0,1", 1),
    "hunger": (
        lambda: level_of("pathfinder", "S" + "." * 14 + "G", stamina=12, food_value=12),
        "stamina runs out: the cheapest way to the exit takes 29, and there is 12",
        2,
    ),
    "water": (lambda: level_of("pathfinder", "S..~~..G", wading="no"), "past the water at 3,0", 2),
    "chasm": (
        lambda: level_of("platformer3d", "####......###", ".S..........G"),
        "the gap at 4,0,0 is 6 wide, and the jump clears 3",
        1,
    ),
    "cliff": (
        lambda: level_of("platformer3d", "#########", ".S...####", ".....####", "........G"),
        "the wall at 5,0,2 is 2 high, and the jump clears 1",
        1,
    ),
    "castle": (
        lambda: level_of("castle", "######## #S..#.V# ########"),
        "a wall seals the goal off at 4,1",
        1,
    ),
    "castle key": (
        lambda: level_of("castle", "########## #S..Y.y.V# ##########"),
        "the gold door at 4,1 stays locked, as no way was found to the gold key at 6,1",
        1,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_causes_and_the_size_of_their_repairs(name):
    make, cause, tiles = CASES[name]
    found = diagnosis_of(make())
    assert cause in found.cause
    assert found.proof and len(found.repair) == tiles


def test_a_users_game_is_measured_by_its_own_rules():
    choose_game(str(CAVE))
    found = diagnosis_of(outdoors(wall(6), "cave", jump_speed=6.5))
    assert found.cause == "the wall at 6,6 is 6 high, and the jump clears 5"
    assert found.repair == [Edit(Point(6, 6), ".")]


@pytest.mark.parametrize("hook", ["why_impossible", "why_lost"])
def test_a_users_reasons_must_take_a_level_and_a_world(hook):
    with pytest.raises(gpagents.InputError, match="two arguments"):
        check_options(**{hook: lambda w: None})


def test_a_short_time_limit_is_named_with_the_frames_of_a_win():
    found = diagnosis_of(outdoors(gap(20, "#"), time_limit=60))
    words, _, frames = found.cause.rpartition(" ")
    assert (found.kind, words) == ("time", "the time limit of 60 frames is too short: a win takes")
    assert 160 <= int(frames) <= 220 and not found.repair


def test_a_level_that_needs_no_repair_gets_its_proof():
    found = diagnosis_of(outdoors(gap(8)))
    assert (found.kind, found.repair) == ("search", []) and found.proof


def test_the_answer_repeats_with_any_number_of_jobs():
    one, two = (diagnosis_of(outdoors(gap(17)), jobs) for jobs in (1, 2))
    assert (one.cause, one.repair, str(one.proof)) == (two.cause, two.repair, str(two.proof))


def test_work_that_is_stopped_claims_no_repair():
    (stop := Event()).set()
    found = diagnosis_of(outdoors(gap(10)), stop=stop)
    assert (found.kind, found.repair, found.proof) == ("unknown", [], None)


def test_a_repair_changes_a_copy_and_must_fit_the_level():
    level = outdoors(gap(10))
    assert repaired(level, [Edit(Point(12, 7), "#")]) == outdoors(gap(10).replace("#.....", "#....#"))
    assert level == outdoors(gap(10))
    with pytest.raises(gpagents.InputError, match="outside the level"):
        repaired(level, [Edit(Point(-1, 7), "#")])


def test_generated_levels_with_one_break_get_its_cause_and_a_small_repair():
    for broken in islice(repairs.generated("platformer2d", repairs.break_side_view, 0), 2):
        found = diagnosis_of(broken.level)
        assert repairs.is_true(found, broken) and repairs.is_proved(found, broken.level)
