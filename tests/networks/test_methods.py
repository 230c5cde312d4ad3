from pathlib import Path

import numpy as np
import pytest

import gpagents
from gpagents.agents import load_agent
from gpagents.evolution.settings import search_settings
from gpagents.methods import open_search
from gpagents.networks.evolving.settings import MLP, NEAT

SHORT = {"settings": {"pipes": "3"}}


@pytest.mark.parametrize("agent", ["neat", "mlp"])
def test_learns_swimmy_from_the_classic_inputs(tmp_path, agent):
    evolved = gpagents.evolve("swimmy/lagoon", out=tmp_path, agent=agent, population=50, evaluations=5000)
    network = load_agent(evolved.agent)
    assert (network, network.size) == (evolved.champion, evolved.size)
    assert network.interface.names == ("y", "pipe_x", "pipe_y", "(bias)", "choose action")
    assert sum(result.won for result in gpagents.run(network, "swimmy/lagoon", seeds=20).results) >= 19


@pytest.mark.parametrize(
    ("level", "agent", "method"),
    [
        ("pathfinder/expedition", "neat", "auto"),
        ("swimmy/narrows", "neat", "classic"),
        ("swimmy/narrows", "neat", "climb"),
        ("swimmy/narrows", "neat", "random"),
        ("swimmy/narrows", "mlp", "auto"),
    ],
)
def test_resuming_on_other_threads_changes_nothing(tmp_path, level, agent, method):
    options = {"agent": agent, "method": method, "population": 20, "keep_going": True, "simplify": False}
    options |= {"tuning": {agent: {"restart": 4}}, **(SHORT if "swimmy" in level else {})}
    whole = gpagents.evolve(level, out=tmp_path / "whole", evaluations=400, jobs=1, **options)
    gpagents.evolve(level, out=tmp_path / "parts", evaluations=170, jobs=2, **options)
    parts = gpagents.resume(tmp_path / "parts", evaluations=400, jobs=2)
    assert (parts.agent.read_bytes(), parts.frames) == (whole.agent.read_bytes(), whole.frames)


@pytest.mark.parametrize("agent", ["neat", "mlp"])
def test_going_on_from_a_network_keeps_its_wins_and_its_sensors(tmp_path, agent):
    first = gpagents.evolve("swimmy/lagoon", out=tmp_path / "a", agent="neat", sensors="gap_dy", **SHORT)
    second = gpagents.evolve(
        "swimmy/lagoon", out=tmp_path / "b", agent=agent, start_from=first.agent, sensors="y", **SHORT
    )
    assert (second.solved, second.evaluations, second.champion.sensors_read) == (1, 0, (0,))


def test_generations_can_be_kept_for_replay(tmp_path):
    options = {"out": tmp_path, "agent": "neat", "population": 10, "keep_going": True, **SHORT}
    gpagents.evolve("swimmy/narrows", evaluations=20, keep_generations=True, **options)
    kept = sorted((tmp_path / "generations").iterdir())
    assert [path.stem for path in kept] == [
        f"0000{n}-{name}" for n in (1, 2) for name in ("best", "median", "worst")
    ]
    assert gpagents.run(kept[-1], "swimmy/narrows").levels == 1
    gpagents.evolve("swimmy/narrows", evaluations=10, force=True, **options)
    assert not any(path.exists() for path in kept)


def test_simplifying_prunes_links_and_keeps_the_win(tmp_path):
    evolved = gpagents.evolve("pathfinder/zigzag", out=tmp_path, agent="neat", simplify=False)
    pruned = gpagents.simplify(evolved.agent, "pathfinder/zigzag", out=tmp_path / "small.json")
    assert pruned.size < evolved.size
    assert gpagents.run(tmp_path / "small.json", "pathfinder/zigzag").solved == 1


def test_mlp_redraws_a_fiftieth_of_its_weights():
    settings = search_settings({"agent": "mlp", "evaluations": 16, "tuning": {"mlp": {"hidden": 200}}})
    with open_search(gpagents.load_levels("swimmy/lagoon", **SHORT), settings) as search:
        search.run()
    weights = search.method.pool.table["weight"].reshape(16, -1)
    assert weights.shape[1] == 4 * 200 + 201
    assert np.mean(weights[1:] != weights[0]) == pytest.approx(0.02, abs=0.004)


def test_an_mlp_over_the_size_cap_is_refused(tmp_path):
    with pytest.raises(gpagents.InputError, match="room for 5"):
        gpagents.evolve("swimmy/lagoon", out=tmp_path, agent="mlp", max_size=5)


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "networks.md").read_text("utf-8")
    for setting in (*NEAT, *MLP):
        assert f"| `{setting.name}` | {setting.default:g} | {setting.description} |" in manual
