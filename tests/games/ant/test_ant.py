import pytest

from gpagents.agents import brain_of, parse_agent
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games.ant import GAME
from gpagents.games.state import NEVER, Outcome
from gpagents.levels.format import parse_level
from gpagents.loading import load_level, load_levels

TEXTBOOK = """
(if food_ahead
    move_forward
    (prog3
      turn_left
      (prog2 (if food_ahead move_forward turn_right) (prog2 turn_right (prog2 turn_left turn_right)))
      (prog2 (if food_ahead move_forward turn_left) move_forward)))"""
LOOKS_BOTH_WAYS = """
(if food_ahead
    move_forward
    (prog2
      turn_left
      (if food_ahead
          move_forward
          (prog3 turn_right turn_right (if food_ahead move_forward (prog2 turn_left move_forward))))))"""


def played(text, level, suffix=".lisp"):
    episode = Episode(level, brain_of([parse_agent(text, suffix, GAME)]))
    episode.advance(NEVER)
    return episode.outcome, episode.world.s.moves, episode.world.s.score


def trail(rows, settings=""):
    return parse_level(f"game = ant\n{settings}\n[grid]\n" + rows.replace("/", "\n"))


@pytest.mark.parametrize(("file", "moves"), [("deap/santafe_trail.txt", 538), ("ecj/santafe.trl", 545)])
def test_the_textbook_program_on_santa_fe(data, file, moves):
    assert played(TEXTBOOK, load_level(data / "ant" / file)) == (Outcome.WON, moves, 89)


@pytest.mark.parametrize(
    ("rows", "script", "moves"),
    [
        ("f.S", "", 1),
        ("S.f", "turn_left turn_left", 3),
        ("S/./f", "turn_left", 2),
        ("f/./S", "turn_right", 2),
        ("../f.", "turn_right", 2),
    ],
)
def test_the_grid_wraps_and_right_is_clockwise(rows, script, moves):
    assert played(f"(progn {script} move_forward)", trail(rows)) == (Outcome.WON, moves, 1)


def test_food_is_eaten_once_and_moves_run_out():
    assert played("move_forward", trail("ff./..f", "max_moves = 9")) == (Outcome.TIMEOUT, 9, 2)


def test_the_last_move_can_win():
    assert played("move_forward", trail("S.f", "max_moves = 2")) == (Outcome.WON, 2, 1)


def test_checks_and_jumps_cost_no_moves():
    assert played("0 check food_ahead\n1 move_forward\n2 goto 0", trail("Sff"), ".bas") == (Outcome.WON, 2, 2)


def test_a_start_outside_the_grid_is_refused():
    with pytest.raises(InputError, match="outside"):
        GAME.build(trail(".f", "start = 2,0"))


def test_generated_and_built_in_trails_can_be_followed():
    generated = [GAME.generate(seed, seed % 5 / 4) for seed in range(40)]
    assert {played(LOOKS_BOTH_WAYS, level)[0] for level in generated + load_levels("ant/")} == {Outcome.WON}
