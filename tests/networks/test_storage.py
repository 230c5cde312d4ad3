import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gpagents
from gpagents.agents import load_agent
from gpagents.games import get_game
from gpagents.networks.storage import format_network, parse_network

FROZEN = Path(__file__).parent / "samples" / "version-1.json"
FISH = json.loads(FROZEN.read_text())


def edited(**changes):
    return json.dumps(FISH | changes)


def test_the_frozen_sample_round_trips_and_plays():
    network = load_agent(FROZEN)
    assert format_network(network) == FROZEN.read_text()
    assert gpagents.run(network, "swimmy/standard").solved == 1


def test_order_case_and_idle_nodes_make_no_difference():
    links = [
        [a.upper(), b.replace("1", "7"), w] if a != "node 1" else ["node 7", b, w]
        for a, b, w in FISH["links"]
    ]
    untidy = edited(sensors=["PIPE_Y", "y"], hidden=9, links=[["y", "node 2", 1], *reversed(links)])
    assert parse_network(untidy) == parse_network(edited())


def test_a_network_for_another_game_is_refused():
    with pytest.raises(gpagents.InputError, match="plays swimmy, not flappy"):
        load_agent(parse_network(edited()), get_game("flappy"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"format": }', ":2:11: isn't valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "isn't a network"),
        (edited(version=2), "version 2"),
        (edited(game="swimy"), "no game `swimy`"),
        (edited(Hidden=1), '"Hidden" is given twice'),
        (edited(hiden=1), "Did you mean `hidden`"),
        (edited(hidden=10**9), "`hidden` can't be"),
        (edited(decide_every=0), "`decide_every` can't be 0"),
        (edited(decide_every=True), "`decide_every` can't be true"),
        (edited(sensors=["y", "Y"]), "different names"),
        (edited(sensors=["pipe_z"]), 'no sensor "pipe_z"'),
        (edited(outputs=["do flap"]), "choose action"),
        (edited(hidden=0), 'link 1: there is no node "node 1"'),
        (edited(links=[["node 1", "y", 1]]), "leads into an input"),
        (edited(links=[["y", "node 1", 1]] * 2), "link 2: joins the same nodes"),
        (edited(links=[["y", "node 1", float("nan")]]), "weight can't be NaN"),
        (edited(links=[["y", "node 1", 10**400]]), "weight can't be"),
        (edited(links=[[0, 3, 1]]), "Write it as"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(text, cause):
    with pytest.raises(gpagents.InputError) as refusal:
        parse_network(text)
    assert cause in str(refusal.value)


NAMES = st.sampled_from(["y", "pipe_y", "(bias)", "choose action", "node 1", "node 0", "swimmy"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text("ab\n") | NAMES, st.lists, max_leaves=8
)
LINKS = st.lists(st.tuples(NAMES, NAMES, st.floats(-1e6, 1e6)), max_size=3)


@given(st.dictionaries(st.sampled_from(list(FISH)), VALUES, max_size=1), LINKS)
def test_any_file_is_refused_or_plays(changes, links):
    with suppress(gpagents.InputError):
        network = parse_network(edited(**{"links": links, **changes}))
        assert gpagents.run(network, "swimmy/lagoon").levels == 1
