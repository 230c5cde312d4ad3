import ast
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.games import game_names, get_game
from gpagents.languages.exporter import python_source
from gpagents.languages.parser import parse
from gpagents.levels.builtin import builtin_levels
from gpagents.testing import random_program


def assert_plays_alike(program, frames, seed=0):
    module, vocabulary = {}, program.vocabulary
    exec(python_source(program), module)
    levels = builtin_levels(program.game)
    agent, episode = module["Agent"](), Episode(levels[seed % len(levels)], brain_of([program]), seed)
    while not episode.over and episode.frame < frames:
        controls = agent.act(dict(zip(vocabulary.sensor_ids, episode.sensors().tolist(), strict=True)))
        moment = episode.record(1)[0]
        held = {word.name for bit, word in enumerate(vocabulary.controls) if moment["held"] >> bit & 1}
        action = vocabulary.actions[moment["action"]].name if moment["action"] >= 0 else None
        assert controls == (held, action, moment["argument"])


@pytest.mark.parametrize("game", game_names())
@settings(max_examples=16)
@given(language=st.sampled_from(["lisp", "basic"]), seed=st.integers(0, 2**31 - 1))
def test_a_module_plays_like_the_interpreter(game, language, seed):
    assert_plays_alike(random_program(get_game(game).vocabulary, language, Random(seed)), 100, seed)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("lisp", "(if freshest_ahead " * 199 + "move_forward" + " turn_left)" * 199),
        ("lisp", "(if wall_ahead turn_left " * 199 + "move_forward" + ")" * 199),
        (
            "lisp",
            "(if "
            + "(and wall_left (or light0 " * 99
            + "wall_ahead"
            + "))" * 99
            + " turn_left move_forward)",
        ),
        ("basic", "check " + "not " * 198 + "wall_ahead\nturn_left\nmove_forward"),
        ("basic", "turn_left\nmove_forward\n" * 2500),
    ],
    ids=["deep", "chain", "condition", "negations", "long"],
)
def test_the_largest_programs_stay_within_the_limits_of_python(language, text):
    assert_plays_alike(parse(text, language, get_game("pathfinder").vocabulary), 40)


@given(st.sampled_from(["lisp", "basic"]), st.text() | st.just('"""\\\n\rimport os\0{{ 1 }}'))
def test_text_stays_text(toy, language, text):
    plain = parse("walk", language, replace(toy, game=text))
    source = python_source(replace(plain, header=(text,), comments={0: (text, text)}))
    assert ast.dump(ast.parse(source)) == ast.dump(ast.parse(python_source(plain)))
    module = {}
    exec(source, module)
    assert module["GAME"] == text
