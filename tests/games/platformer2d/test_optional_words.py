"""The mechanics' words reach only the levels that have a use for them."""

from dataclasses import replace

import pytest

from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.world import Control
from gpagents.gym import GameEnv
from gpagents.languages.parser import parse
from gpagents.languages.scope import readable_names
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network, pack_networks
from gpagents.networks.storage import parse_network

WORDS = GAME.vocabulary
OPTIONAL = {word.name for word in (*WORDS.controls, *WORDS.sensors) if word.optional}


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        ("Soo ###", {}, ""),
        ("Soo ###", {"dash_distance": 3}, "dashing can_dash in_dash"),
        ("Soo ###", {"drop_through": "yes"}, "down on_ledge"),
        ("Soo ###", {"finish": "coins"}, "coin_dx coin_dy coins_left"),
        ("SlL ###", {}, "key_dx key_dy has_blue_key door_ahead"),
    ],
)
def test_search_gets_the_words_that_a_level_needs(level, rows, settings, words):
    made, expected = level(rows, **settings), set(words.split())
    assert (OPTIONAL | {"up", "down"}) - GAME.idle_words([made]) == expected
    sensors = {WORDS.sensors[one].name for one in GAME.search_sensors([made], GAME.hints.reflex_sensors)}
    assert sensors & OPTIONAL == expected - {"dashing", "down"}


def test_gymnasium_spaces_grow_only_with_a_mechanic(level):
    plain, dashing = (GameEnv(level("S....... ########", dash_distance=tiles)) for tiles in (0, 3))
    assert (plain.action_space.shape, plain.observation_space.shape) == ((5,), (38,))
    assert (dashing.action_space.shape, dashing.observation_space.shape) == ((6,), (40,))
    dashing.reset(seed=0)
    assert dashing.step([0, 0, 0, 0, 0, 1])[0][dashing.sensor_names.index("in_dash")]


def test_a_network_has_a_dash_only_if_it_was_given_one():
    plain = Network(Interface(WORDS, (9,)), (Link(0, 7, 1.0), Link(7, 3, 2.0)))
    dashing = plain.with_sensors([9], [Control.DASHING.value])
    assert "dashing" not in str(plain) and '"hold dashing"' in str(dashing)
    assert str(plain).partition('"links"')[2] == str(dashing).partition('"links"')[2]
    assert [parse_network(str(one)).interface for one in (plain, dashing)] == [
        plain.interface,
        dashing.interface,
    ]
    assert len(pack_networks([plain, dashing]).outputs) == 6


def test_a_program_keeps_its_own_names():
    text = "(define start_dashing start_right)\n(if (> thrown 0) start_dashing (set thrown 1))"
    program = parse(text, "lisp", WORDS)
    assert set(program.names.values()) == {"start_dashing", "thrown"}
    assert parse(str(program), "lisp", WORDS).tokens == program.tokens
    dash = parse("(start_dashing)", "lisp", WORDS).tokens
    assert set(readable_names(replace(program, tokens=(*program.tokens, *dash))).values()) == {"thrown"}
