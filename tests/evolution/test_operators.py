from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.agents import parse_agent
from gpagents.games import game_names, get_game
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import Program
from gpagents.languages.tokens import token
from gpagents.program_search import scripts
from gpagents.program_search.operators import ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.program_search.variation.token_tables import Style
from gpagents.simplifier.edits import reductions

LANGUAGES = ["lisp", "basic"]


def operators_for(game, language, seed, sensing=True):
    vocabulary = get_game(game).vocabulary
    return ProgramOperators(
        language, vocabulary, vocabulary.pick_sensors([""]) if sensing else (), Random(seed)
    )


def valid_program(operators, tokens):
    vocabulary = operators.alphabet.vocabulary
    program = Program(operators.language, vocabulary, tuple(tokens))
    assert parse(print_program(program), operators.language, vocabulary) == program
    assert tuple(operators.adopt(tokens).tokens) == program.tokens
    return program


@given(
    st.sampled_from(game_names()),
    st.sampled_from(LANGUAGES),
    st.integers(0, 2**32),
    st.booleans(),
    st.sampled_from(Style),
)
def test_every_operator_yields_a_valid_program(game, language, seed, sensing, style):
    operators, stock = operators_for(game, language, seed, sensing), []
    for parents, partners in [([NOBODY] * 4, NOBODY), *[(range(4), [NOBODY, NOBODY, 3, 0])] * 3]:
        offspring = operators.breed(stock, parents, partners, Recipe(40, 60, style), focuses=seed % 50)
        stock = [offspring.programs.program(index) for index in range(4)]
        assert [valid_program(operators, tokens).size for tokens in stock] == offspring.sizes.tolist()
        assert offspring.sizes.max() <= 40
    for smaller in reductions(valid_program(operators, stock[0]), seed % len(stock[0])):
        valid_program(operators, smaller)


def test_children_are_not_made_twice():
    operators, recipe = operators_for("ant", "lisp", 0), Recipe(20, 35, seen=np.zeros(2**17, np.int32))
    offspring = operators.breed([[token(Op.ACT, 0)]], [0] * 200, NOBODY, recipe)
    assert len({tuple(offspring.programs.program(index)) for index in range(200)}) == 200


@pytest.mark.parametrize(
    ("messy", "tidy"),
    [
        ("(prog2 (prog2 turn_left turn_left) (progn turn_right))", "(prog3 turn_left turn_left turn_right)"),
        ("(if food_ahead (if wall_left turn_left turn_left) turn_left)", "turn_left"),
        (
            "(if food_ahead (if food_ahead move_forward turn_left)"
            " (prog2 (if food_ahead turn_left turn_right) turn_left))",
            "(if food_ahead move_forward (prog2 turn_right turn_left))",
        ),
        ("(if food_ahead (prog2 turn_left (if food_ahead turn_left turn_right)) move_forward)", None),
    ],
)
def test_tidying_takes_out_only_what_cannot_matter(messy, tidy):
    operators = operators_for("pathfinder", "lisp", 0)
    before, after = (
        parse(text, "lisp", operators.alphabet.vocabulary).tokens for text in (messy, tidy or messy)
    )
    assert tuple(operators.tidy([before]).programs.program(0)) == after


def test_jumps_follow_their_targets_when_lines_go():
    vocabulary = get_game("pathfinder").vocabulary
    program = parse("0 turn_left\n1 goto 3\n2 turn_right\n3 move_forward\n4 goto 2", "basic", vocabulary)
    wanted = parse("0 turn_left\n1 goto 2\n2 move_forward\n3 goto 2", "basic", vocabulary)
    assert list(wanted.tokens) in list(reductions(program, 2))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "tokens", [[token(Op.ACT, 3)], [token(Op.SENSOR, 0)], [token(Op.WAIT, value=0)], [31]]
)
def test_unsound_tokens_never_become_an_individual(language, tokens):
    with pytest.raises(ValueError):
        operators_for("pathfinder", language, 0).adopt(tokens)


@given(st.integers(0, 2**32), st.integers(1, 80), st.integers(1, 4))
def test_a_script_is_cut_to_the_frame(seed, frames, steps_per_frame):
    alphabet = operators_for("platformer2d", "basic", seed).alphabet
    script = Random(seed).choices(alphabet.waits + alphabet.starts, k=8)
    cut = scripts.cut(script, frames, steps_per_frame)
    assert scripts.duration(cut, steps_per_frame) == frames
    assert list(cut[:-1]) == script[: len(cut) - 1]


@pytest.mark.parametrize(
    ("untidy", "tidy"),
    [
        ("(not (not wall_ahead)) turn_left turn_right", "wall_ahead turn_left turn_right"),
        ("(not wall_ahead) turn_left turn_right", "wall_ahead turn_right turn_left"),
        (
            "(or wall_left wall_ahead wall_left) turn_left turn_right",
            "(or wall_left wall_ahead) turn_left turn_right",
        ),
        (
            "(or food_ahead (not (and (not wall_left) wall_ahead))) turn_left turn_right",
            "(or food_ahead wall_left (not wall_ahead)) turn_left turn_right",
        ),
    ],
)
def test_tidying_shortens_conditions(untidy, tidy):
    before, after = (parse_agent(f"; game: pathfinder\n(if {text})", ".lisp") for text in (untidy, tidy))
    operators = ProgramOperators("lisp", before.vocabulary, [], Random(0))
    assert operators.tidy([before.tokens]).programs.program(0) == list(after.tokens)
