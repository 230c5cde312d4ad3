from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.agents import parse_agent
from gpagents.evolution.programs import scripts
from gpagents.evolution.programs.genome import Genome, Recipe
from gpagents.evolution.programs.variation.broods import NOBODY
from gpagents.evolution.programs.variation.letters import Style
from gpagents.games import game_names, get_game
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import Program
from gpagents.languages.tokens import Op, token
from gpagents.simplifier.edits import reductions

LANGUAGES = ["lisp", "basic"]


def genome_for(game, language, seed, sensing=True):
    vocabulary = get_game(game).vocabulary
    return Genome(language, vocabulary, vocabulary.pick_sensors([""]) if sensing else (), Random(seed))


def valid_program(genome, tokens):
    vocabulary = genome.alphabet.vocabulary
    program = Program(genome.language, vocabulary, tuple(tokens))
    assert parse(print_program(program), genome.language, vocabulary) == program
    assert tuple(genome.adopt(tokens).nodes) == program.tokens
    return program


@given(
    st.sampled_from(game_names()),
    st.sampled_from(LANGUAGES),
    st.integers(0, 2**32),
    st.booleans(),
    st.sampled_from(Style),
)
def test_every_operator_yields_a_valid_program(game, language, seed, sensing, style):
    genome, stock = genome_for(game, language, seed, sensing), []
    for parents, partners in [([NOBODY] * 4, NOBODY), *[(range(4), [NOBODY, NOBODY, 3, 0])] * 3]:
        brood = genome.brood(stock, parents, partners, Recipe(40, 60, style), focuses=seed % 50)
        stock = [brood.programs.program(index) for index in range(4)]
        assert [valid_program(genome, tokens).size for tokens in stock] == brood.sizes.tolist()
        assert brood.sizes.max() <= 40
    for smaller in reductions(valid_program(genome, stock[0]), seed % len(stock[0])):
        valid_program(genome, smaller)


def test_children_are_not_made_twice():
    genome, recipe = genome_for("ant", "lisp", 0), Recipe(20, 35, seen=np.zeros(2**17, np.int32))
    brood = genome.brood([[token(Op.ACT, 0)]], [0] * 200, NOBODY, recipe)
    assert len({tuple(brood.programs.program(index)) for index in range(200)}) == 200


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
    genome = genome_for("pathfinder", "lisp", 0)
    before, after = (
        parse(text, "lisp", genome.alphabet.vocabulary).tokens for text in (messy, tidy or messy)
    )
    assert tuple(genome.tidy([before]).programs.program(0)) == after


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
        genome_for("pathfinder", language, 0).adopt(tokens)


@given(st.integers(0, 2**32), st.integers(1, 80), st.integers(1, 4))
def test_a_script_is_cut_to_the_frame(seed, frames, steps_per_frame):
    alphabet = genome_for("platformer2d", "basic", seed).alphabet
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
    genome = Genome("lisp", before.vocabulary, [], Random(0))
    assert genome.tidy([before.tokens]).programs.program(0) == list(after.tokens)
