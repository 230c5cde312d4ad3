from dataclasses import replace
from random import Random

import pytest

import gpagents
from gpagents.agents import assists_of, looks_ahead
from gpagents.engine.arena import Arena
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.games import get_game
from gpagents.languages.parser import parse
from gpagents.levels.format import parse_level
from gpagents.simplifier.edits import reductions
from gpagents.simplifier.moves import moves_in, without_move
from gpagents.simplifier.naming import named
from gpagents.simplifier.remarks import with_named_moves, with_remarks
from gpagents.simplifier.rolling import Roller
from gpagents.simplifier.shrinking import shrink
from gpagents.testing import random_program

LANGUAGES = ["lisp", "basic"]
WORDS = get_game("platformer2d").vocabulary
MOVES = {
    "on": "wait 7,wait_until on_ground",
    "short_jumping": "start_jumping,wait 3,stop_jumping,wait_until on_ground",
    "long_jumping": "start_jumping,wait 30,stop_jumping,wait_until on_ground",
    "jumping_without_right": "stop_right,start_jumping,wait 9,stop_jumping,start_right",
    "left": "stop_right,start_left,wait 12,stop_left,start_right",
    "without_right": "stop_right,wait 8,start_right",
}
PITS = "game = platformer2d\n[grid]\n" + "\n".join(
    ["." * 24] * 5 + ["S" + "." * 22 + "G", "#######..######..#######"]
)


def chooser(language, names=None):
    """Without `names`, BASIC-like moves have numbers."""
    bodies = [move.split(",") for move in MOVES.values()]
    if language == "lisp":
        marks = [f"\n; {name}\n" for name in names] if names else [" "] * len(bodies)
        moves = "".join(
            f"{mark}(progn ({') ('.join(body)}))" for mark, body in zip(marks, bodies, strict=True)
        )
        text = f"(prog2 start_right (choose{moves}))"
    else:
        labels = names or [str(10 * number) for number in range(1, len(bodies) + 1)]
        lines = ["start_right", f"1 choose {', '.join(labels)}", "goto 1"]
        for label, body in zip(labels, bodies, strict=True):
            lines += [f"{label}:", *body, "return"]
        text = "\n".join(lines)
    return parse(f"steps_per_frame 16\nlate_frames 2\n{text}", language, WORDS)


def names_of(program):
    """As they are read back from its text."""
    read = parse(str(program), program.language, WORDS)
    assert read == program
    if program.language == "basic":
        return [read.labels.jumps[at] for at in moves_in(read)]
    return [read.comments[at][0].replace(" ", "_") for at in moves_in(read)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_moves_are_named_for_what_sets_them_apart(language):
    program = with_named_moves(chooser(language))
    assert program == chooser(language) and names_of(program) == list(MOVES)
    assert str(with_named_moves(program)) == str(program)


def test_of_two_moves_that_press_nothing_one_is_named_for_what_it_waits_for():
    program = parse("(choose (wait_until on_ground) (wait 30))", "lisp", WORDS)
    assert names_of(with_named_moves(program)) == ["until_on_ground", "on"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_given_names_stay_on_their_moves_and_others_are_renewed(language):
    own = ["a", "b", "c", "d", "e", "f"]
    for index, at in enumerate(moves_in(program := chooser(language, own))):
        (tokens,) = without_move(program, at)
        cut = replace(program, tokens=tuple(tokens))
        assert names_of(with_remarks(program, cut)) == own[:index] + own[index + 1 :]
        if index == 1:
            assert names_of(with_remarks(with_named_moves(chooser(language)), cut))[:2] == ["on", "jumping"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_edit_of_a_program_that_chooses_round_trips(language):
    random = Random(0)
    drawn = [random_program(WORDS, language, random, may_choose=True) for _ in range(25)]
    for program in [with_named_moves(one) for one in (chooser(language), *drawn) if moves_in(one)]:
        options = [one for at in list(moves_in(program))[:3] for one in without_move(program, at)]
        options += reductions(program, random.randrange(len(program.tokens)))[:4]
        options += [
            one for repeat in Roller(program).routines()[:1] for one in Roller(program).versions([repeat])
        ]
        for tokens in options:
            edited = named(with_remarks(program, replace(program, tokens=tuple(tokens))))
            assert parse(str(edited), language, WORDS) == edited


@pytest.mark.parametrize("language", LANGUAGES)
def test_under_slips_idle_moves_go_and_steadiness_stays(language):
    with Arena([parse_level(PITS)], 1) as arena:
        judge = Judge(arena, Fitness(arena, {}), slip=0.25)
        before = judge.try_agent(chooser(language))
        after = shrink(before, judge, range(len(WORDS.sensors)))
    assert after.solved == 1 and after.steadiness >= before.steadiness > 0.8
    assert after.size < before.size / 2 and not assists_of(after.agent)
    assert len(names_of(after.agent)) < len(MOVES)


def test_a_route_gains_no_assist():
    level = parse_level("game = pathfinder\n[grid]\nS..#\n##.#\n#..#\n#.##\n#.G#")
    words = {"F": "move_forward", "L": "turn_left", "R": "turn_right"}
    steps = " ".join(words[letter] for letter in "FFRFFRFLFFLF")
    route = parse(f"(progn {steps})", "lisp", get_game("pathfinder").vocabulary)
    found = gpagents.simplify(route, level, jobs=1)
    assert found.solved == 1 and not assists_of(found.program) and not looks_ahead(found.program)


def test_look_ahead_cannot_be_inherited_where_it_is_forbidden(tmp_path):
    with pytest.raises(gpagents.InputError, match="--no-look-ahead forbids"):
        gpagents.evolve(
            "platformer2d/meadow", start_from=chooser("lisp"), look_ahead=False, out=tmp_path / "run"
        )
    assert not (tmp_path / "run").exists()
