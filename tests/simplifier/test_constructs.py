from dataclasses import replace
from random import Random

import pytest

import gpagents
from gpagents.games import get_game
from gpagents.languages.parser import parse
from gpagents.simplifier import shrinker, shrinking
from gpagents.simplifier.algebra import folded
from gpagents.simplifier.edits import reductions
from gpagents.simplifier.naming import named
from gpagents.simplifier.remarks import with_remarks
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
    for _ in range(12):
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
