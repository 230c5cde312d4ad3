from dataclasses import replace
from random import Random

import pytest

from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.program import Program
from gpagents.languages.tokens import bundle, op_of
from gpagents.program_search.operators import ProgramOperators, Recipe
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.program_search.variation.token_tables import Style
from gpagents.testing.random_programs import random_program

LANGUAGES = ["lisp", "basic"]
SENSORS = (Word("", -3, 3, 0.5, name="tilt"), Word("", 0, 90, name="speed"), Word("", name="wet"))
BOAT = Vocabulary(
    "boat",
    SENSORS,
    controls=(Word("", name="rowing"),),
    actions=(Word("", name="shout"), Word("", -5, 5, name="lean")),
    axes=(Word("", -1, 1, name="rudder"),),
)
RAFT = Vocabulary("raft", SENSORS, axes=(Word("", 0, 2, name="sail"),), lights=0, waits=False)


def operators_for(language, vocabulary=BOAT, **limits):
    return ProgramOperators(language, vocabulary, range(len(vocabulary.sensors)), Random(1), **limits)


def sound(operators, tokens):
    program = Program(operators.language, operators.alphabet.vocabulary, tuple(tokens))
    assert are_programs(bundle([tokens]))[0]
    assert parse(str(program), program.language, program.vocabulary) == program
    return program


def generations(operators, stock, count, recipe):
    """Every child of some generations without selection, checked."""
    everyone, random = [], Random(2)
    for _ in range(count):
        parents = range(len(stock)) if stock else [NOBODY] * 40
        partners = [random.choice([NOBODY, random.choice(parents)]) for _ in parents]
        programs, sizes = operators.breed(stock, parents, partners, recipe)
        stock = [programs.program(index) for index in range(len(sizes))]
        assert [sound(operators, tokens).size for tokens in stock] == sizes.tolist()
        assert sizes.max() <= recipe.max_size
        everyone += stock
    return everyone


def ops_in(programs):
    return {op_of(code) for tokens in programs for code in tokens}


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("language", LANGUAGES)
def test_offspring_of_programs_with_every_construct_round_trip(language, style):
    random = Random(0)
    stock = [random_program(game, language, random).tokens for game in (BOAT, replace(BOAT, axes=())) * 20]
    children = generations(operators_for(language), stock, 4, Recipe(150, 50, style))
    assert {Op.SET, Op.DIVIDE, Op.CALL if language == "lisp" else Op.WEND} <= ops_in(children[40:])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_game_with_only_an_axis_gets_programs_that_steer(language):
    children = generations(operators_for(language, RAFT), [], 2, Recipe(40, 35))
    assert sum({Op.SET_AXIS, Op.READING} <= ops_in([tokens]) for tokens in children) > len(children) / 2


@pytest.mark.parametrize("words", [["none"], ["+", "if", "not"], ["while", "/"]])
@pytest.mark.parametrize("language", LANGUAGES)
def test_search_writes_only_the_operators_that_are_allowed(language, words):
    operators = operators_for(language, operators=words)
    assert all(map(operators.alphabet.allows, ops_in(generations(operators, [], 3, Recipe(40, 35)))))
    assert not operators.alphabet.allows(Op.MULTIPLY)
