from pathlib import Path

import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.evolution.settings import search_settings
from gpagents.games.state import NO_ACTION
from gpagents.languages.operators import Op
from gpagents.languages.program import SUFFIXES, Program
from gpagents.languages.tokens import op_of, token, word_of
from gpagents.methods import open_search
from gpagents.program_search.latching import latched_listing, latched_tree
from gpagents.program_search.lexicase import Explorer

KAREL = str(Path(__file__).parents[2] / "examples" / "karel.py")
LEFT, RIGHT, PICK, PUT = range(1, 5)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("lisp", "(prog2 turn_left turn_right)", [LEFT, RIGHT, PICK, RIGHT, PICK]),
        ("basic", "1 turn_left\n2 turn_right", [LEFT, RIGHT, PICK, RIGHT, PICK]),
        ("basic", "1 goto 3\n2 turn_left\n3 turn_right\n4 goto 2", [RIGHT, LEFT, RIGHT, PICK, RIGHT]),
        ("basic", "1 check markers_present\n2 turn_left\n3 put_marker", [PUT, LEFT, PUT, PICK, PUT]),
        ("basic", "1 put_marker\n2 check not markers_present\n3 turn_left", [PUT] * 5),
        ("basic", "1 turn_left\n2 turn_right\n3 check markers_present", [LEFT, *[RIGHT] * 4]),
    ],
)
def test_a_latched_action_is_done_once_and_then_gives_way(language, text, expected):
    program = gpagents.parse_agent(text, SUFFIXES[language], game=KAREL)
    rewrite = latched_tree if language == "lisp" else latched_listing
    tokens = rewrite(program.tokens, program.tokens.index(token(Op.ACT, LEFT)), token(Op.ACT, PICK), 3)
    child = gpagents.parse_agent(str(Program(language, program.vocabulary, tuple(tokens))), game=KAREL)
    trail = Episode(gpagents.load_level("karel/snake", game=KAREL), brain_of([child])).record(24)
    assert [action for action in trail["action"] if action != NO_ACTION][:5] == expected


@pytest.mark.parametrize(("options", "expected"), [({}, True), ({"operators": "none"}, False)])
def test_search_adds_latches_within_its_limits(options, expected):
    settings = search_settings({"max_size": 20, **options})
    with open_search(gpagents.load_levels("karel/doorkey", game=KAREL), settings, 1) as search:
        method = Explorer(search.problem)
    # Other mutations write only the first two lights, so the third can only come from a latch.
    parents = [
        method.operators.individual(gpagents.parse_agent(text, game=KAREL).tokens)
        for text in (f"(progn (light_on light0) (light_on light1) {'move ' * count})" for count in (1, 14))
    ]
    programs, sizes = method.offspring(parents * 100)
    children = [method.factory.program(programs.program(index)) for index in range(200)]
    assert [child.size for child in children] == sizes.tolist()
    assert max(sizes) <= 20
    assert any(op_of(code) == Op.LIGHT and word_of(code) == 2 for code in programs.tokens) == expected
