from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.evolution.programs import scripts
from gpagents.evolution.programs.alphabet import Alphabet
from gpagents.evolution.programs.breeding import GENOMES
from gpagents.games import game_names, get_game
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import Program
from gpagents.languages.tokens import Op, token
from gpagents.simplifier.edits import reductions


def genome_for(game, language, seed, sensing=True):
    vocabulary = get_game(game).vocabulary
    sensors = vocabulary.pick_sensors([""]) if sensing else ()
    return GENOMES[language](Alphabet(vocabulary, sensors, Random(seed)))


def assert_valid(genome, individual):
    size, vocabulary = genome.measure(individual), genome.alphabet.vocabulary
    program = Program(genome.language, vocabulary, tuple(map(int, genome.tokens(individual))))
    assert parse(print_program(program), genome.language, vocabulary) == program
    assert size == program.size
    assert genome.adopt(program.tokens) == individual


@given(st.sampled_from(game_names()), st.sampled_from(list(GENOMES)), st.integers(0, 2**32), st.booleans())
def test_every_operator_yields_a_valid_program(game, language, seed, sensing):
    genome = genome_for(game, language, seed, sensing)
    one = genome.individual(30)
    assert_valid(genome, one)
    for _ in range(4):
        for mutate in (genome.mutate, genome.mutate, genome.mutate_classically):
            assert_valid(genome, mutate(one)[0])
        for mate in (genome.mate, genome.mate_classically):
            assert_valid(genome, mate(one, genome.individual(30))[0])
    for smaller in reductions(genome, one, seed % len(one), 1):
        assert_valid(genome, smaller)


def test_jumps_follow_their_targets_through_insertion_and_deletion():
    genome = genome_for("pathfinder", "basic", 0)
    vocabulary = genome.alphabet.vocabulary

    def listing(text):
        return genome.adopt(parse(text, "basic", vocabulary).tokens)

    lines = listing("0 turn_left\n1 goto 3\n2 turn_right\n3 move_forward\n4 goto 2")
    genome.splice(lines, 1, 1, listing("wait 1"))
    assert lines == listing("0 turn_left\n1 wait 1\n2 goto 4\n3 turn_right\n4 move_forward\n5 goto 3")
    genome.splice(lines, 3, 4, [])
    assert lines == listing("0 turn_left\n1 wait 1\n2 goto 3\n3 move_forward\n4 goto 3")


@pytest.mark.parametrize("language", list(GENOMES))
@pytest.mark.parametrize(
    "tokens", [[token(Op.ACT, 3)], [token(Op.SENSOR, 0)], [token(Op.WAIT, value=0)], [31]]
)
def test_unsound_tokens_never_become_an_individual(language, tokens):
    with pytest.raises(ValueError):
        genome_for("pathfinder", language, 0).adopt(tokens)


@given(st.integers(0, 2**32), st.integers(1, 80), st.integers(1, 4))
def test_a_script_is_cut_to_the_frame(seed, frames, steps_per_frame):
    alphabet = genome_for("platformer2d", "basic", seed).alphabet
    script = [alphabet.statement() for _ in range(8)]
    cut = scripts.cut(script, frames, steps_per_frame)
    assert scripts.duration(cut, steps_per_frame) == frames
    assert list(cut[:-1]) == script[: len(cut) - 1]
