import re
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

import gpagents
from gpagents.engine.arena import Arena
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.games import get_game
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.tokens import op_of, token
from gpagents.program_search import scripts
from gpagents.simplifier import shrinker, shrinking
from gpagents.simplifier.algebra import folded
from gpagents.simplifier.edits import reductions
from gpagents.simplifier.naming import named
from gpagents.simplifier.remarks import with_remarks
from gpagents.simplifier.rolling import Roller
from gpagents.testing.random_programs import random_program

LANGUAGES = ["lisp", "basic"]


def program_of(text, language="lisp", game="pathfinder"):
    return parse(text, language, get_game(game).vocabulary)


def round_trips(program):
    return parse(str(program), program.language, program.vocabulary) == program


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(shrinker, "_GENERATIONS", 0)
    monkeypatch.setattr(shrinking, "_REFLEX_EVALUATIONS", 1)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_edit_of_a_random_program_round_trips(language):
    random = Random(0)
    for game in ["pathfinder", "platformer2d"] * 20:
        program = random_program(get_game(game).vocabulary, language, random)
        for tokens in reductions(program, random.randrange(len(program.tokens)))[:5]:
            assert round_trips(named(with_remarks(program, replace(program, tokens=tuple(tokens)))))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_random_program_gets_no_larger_and_plays_no_worse(language, no_search):
    random, level = Random(1), gpagents.load_level("pathfinder/first-steps")
    for _ in range(8):
        program = random_program(get_game("pathfinder").vocabulary, language, random)
        smaller = gpagents.simplify(program, level, jobs=1).program
        before, after = (gpagents.run(one, level).results[0] for one in (program, smaller))
        assert round_trips(smaller) and smaller.size <= program.size
        assert after.won or (not before.won and after.progress >= before.progress - 1e-6)


@pytest.mark.parametrize(
    ("language", "messy", "tidy"),
    [
        ("lisp", "(+ (* 1 stamina) 0 (* 0 a) (- 5 2))", "(+ stamina 3)"),
        ("lisp", "(* 2 (* stamina (- (- 3))))", "(* 6 stamina)"),
        ("lisp", "(+ a (* -2 stamina))", "(- a (* 2 stamina))"),
        ("lisp", "(* 2 (+ (* 3 a) (* 4 stamina)))", "(+ (* 6 a) (* 8 stamina))"),
        ("lisp", "(+ (* a stamina) (* stamina a) a (- a))", "(* 2 a stamina)"),
        ("lisp", "(max (abs (- a)) (max 1 2) (/ a 0))", "(max (abs a) 2)"),
        ("lisp", "(/ a 1 stamina)", "(/ a stamina)"),
        ("basic", "1 + a + -2 * stamina", "a + 1 - 2 * stamina"),
    ],
)
def test_algebra_folds(language, messy, tidy):
    form = "(set a {})" if language == "lisp" else "let a = {}"
    before, after = (program_of(form.format(text), language) for text in (messy, tidy))
    assert folded(before.tokens, before) == after.tokens


@pytest.mark.parametrize(
    ("messy", "tidy"),
    [
        ("(> (+ (* -2 stamina) 8) 0)", "(if (< stamina 4) turn_left turn_right)"),
        ("(and food_ahead (> 2 1))", "(if food_ahead turn_left turn_right)"),
        ("(and food_ahead (not (= stamina stamina)) (< (- stamina stamina) 0))", "turn_right"),
    ],
)
def test_comparisons_fold(messy, tidy):
    before = program_of(f"(if {messy} turn_left turn_right)")
    assert folded(before.tokens, before) == program_of(tidy).tokens


def test_names_labels_and_comments_stay(no_search):
    text = """# game: pathfinder
let spare = stamina * 2
goto Walk
turn_right  # never reached
Walk:
check freshest_ahead  # look first
goto onward
turn_left
goto Walk
onward:
move_forward  # one step
goto Walk
"""
    source = gpagents.simplify(program_of(text, "basic"), "pathfinder/hedge-maze", jobs=1).source
    assert "spare" not in source and "never reached" not in source
    assert "# look first" in source and "# one step" in source and "onward:" in source
    assert "goto Walk" in source or "goto onward" in source


def test_invented_names_tell_what_they_hold_and_given_ones_stay():
    program = named(
        program_of(
            "(define routine4 turn_left move_forward) (define routine1 routine4 turn_left)"
            "(define hop move_forward) (progn (set var3 stamina) (set mine (+ var3 1)) routine4 routine1 hop)"
        )
    )
    wanted = ["turn_left_and_move_forward", "turn_left_and_move_forward_v2", "hop", "last_stamina", "mine"]
    assert list(program.names.values()) == wanted and round_trips(program)


def route(language, steps, game="platformer2d"):
    text = f"(progn {' '.join(f'({step})' for step in steps)})" if language == "lisp" else "\n".join(steps)
    return program_of(text, language, game)


def timeline(tokens):
    """The frame of each press and release."""
    steps = scripts.opening(tokens, token(Op.WAIT, value=1))
    ends = scripts.frame_ends(steps, 1)
    return [(frame, steps[end - 1]) for end, frame in ends if op_of(steps[end - 1]) != Op.WAIT]


@pytest.mark.parametrize("language", LANGUAGES)
def test_repeats_roll_up_and_keep_their_timing(language):
    hop, dodge = ["start_jumping", "wait 9", "stop_jumping"], ["start_left", "wait 2", "stop_left", "wait 6"]
    hops = [step for gap in (3, 7, 11, 5) for step in (f"wait {gap}", *hop)]
    program = route(
        language, ["start_right", "wait 4", *dodge * 4, "stop_right", *hops, "wait 8", "start_left"]
    )
    for find in (Roller.loops, lambda roller: roller.routines()[:1]):
        roller = Roller(program)
        rolled = replace(program, tokens=tuple(roller.versions(find(roller))[0]))
        assert rolled.size < program.size and timeline(rolled.tokens) == timeline(program.tokens)
        program = named(with_remarks(program, rolled))
        assert round_trips(program)
    assert "repeat 4" in str(program) and str(program).count("tap_jumping") >= 4


@pytest.mark.parametrize("language", LANGUAGES)
def test_random_routes_roll_into_the_same_steps(language):
    random = Random(2)
    for _ in range(20):
        steps = random.choices(["move_forward", "move_forward", "turn_left", "turn_right"], k=80)
        program = route(language, steps, "pathfinder")
        wanted = scripts.opening(program.tokens)
        for turn in range(3):
            roller = Roller(program)
            repeats = roller.routines()[:1] if turn else roller.loops()
            rolled = replace(program, tokens=tuple(roller.versions(repeats)[-1]))
            assert rolled.size <= program.size and scripts.opening(rolled.tokens) == wanted
            program = rolled


def test_constants_are_rounded_without_losing_score(no_search):
    game = gpagents.load_level("gym:CartPole-v1?sensors=x,v,a,w&actions=l,r").game
    text = "(if (> (+ (* 1.0312345 a) (* 0.51234567 w) (* -0.0000123 x) (* 0.0712345 v)) 0.0000123) r l)"
    program = parse(text, "lisp", get_game(game).vocabulary)
    with Arena(gpagents.load_levels(game), 1) as arena:
        judge = Judge(arena, Fitness(arena, {}), only_seeds=range(2))
        before = judge.try_agent(program)
        after = shrinking.shrink(before, judge, range(4))
        assert after.size < before.size and not re.search(r"[1-9]\d\d", str(after.agent).split("\n", 1)[1])
        assert judge.try_agent(after.agent).mean_score == after.mean_score >= 0.999 * before.mean_score


@pytest.mark.parametrize(("operators", "rolls"), [(None, True), (("if",), False)])
def test_rolling_keeps_to_the_operators_allowed(operators, rolls):
    program = route("lisp", ["move_forward"] * 9, "pathfinder")
    checker = SimpleNamespace(work=0, last_trial=None, has_slips=False, levels=1)
    checker.passing = lambda options: range(len(options))
    rolling = shrinker.Shrinker(checker, program, [], operators)
    rolling.roll()
    assert rolling.program == (program_of("(repeat 9 move_forward)") if rolls else program)
