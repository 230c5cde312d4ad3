"""Whatever happens to a run folder, nothing is lost, and nothing unsound reaches compiled code."""

import csv
import hashlib
import json
import shutil
from pathlib import Path
from random import Random

import pytest

import gpagents
from gpagents import InputError
from gpagents.evolution.settings import SearchSettings
from gpagents.games import get_game
from gpagents.training.folder import RunFolder
from gpagents.training.migration import settings_from_format_1


def test_nothing_is_overwritten_unasked(evolve, tmp_path):
    evolved = evolve("ant/faint", evaluations=300)
    with pytest.raises(InputError, match="--force"):
        evolve("ant/faint", evaluations=300)
    evolved.agent.write_text("move_forward ; my edit")
    gpagents.resume(tmp_path / "run", evaluations=600)
    gpagents.resume(tmp_path / "run", evaluations=900)
    assert [path.read_text() for path in (tmp_path / "run").glob("champion.edited*")] == [
        "move_forward ; my edit"
    ]


def test_two_runs_cannot_share_a_folder(evolve, tmp_path):
    evolve("ant/faint", evaluations=300)
    with RunFolder(tmp_path / "run").reopen(), pytest.raises(InputError, match="another run"):
        gpagents.resume(tmp_path / "run")


def test_an_unwritable_folder_is_found_before_the_search(evolve, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="can't be written"):
        evolve("ant/faint", "file/run", on_progress=pytest.fail)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("checkpoint.json", b'"generation":', b'"generation":1', "checksum"),
        ("checkpoint.json", b"}\n", b"", "damaged"),
        ("levels.npz", b"PK", b"pk", "checksum"),
        ("settings.json", b'"format": 2', b'"format": 3', "format 3"),
        ("settings.json", b'"training_levels"', b'"other"', "damaged"),
        ("settings.json", b'"population": null', b'"population": -1', "was edited"),
        ("settings.json", b'"population": null', b'"population": 50', "only these may change"),
        ("settings.json", b'"agent": "lisp"', b'"agent": "basic"', "only these may change"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(evolve, tmp_path, name, old, new, message):
    evolve("ant/faint", evaluations=500)
    path = tmp_path / "run" / name
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message):
        gpagents.resume(tmp_path / "run")


@pytest.mark.parametrize(
    "name", sorted(path.name for path in Path(__file__).parent.glob("samples/format1-*"))
)
def test_a_stored_run_folder_goes_on(tmp_path, name):
    folder = shutil.copytree(Path(__file__).parent / "samples" / name, tmp_path / "run")
    stored = json.loads((folder / "checkpoint.json").read_text())["saved"]["search"]["tally"]["evaluations"]
    first_row = next(csv.DictReader((folder / "log.csv").read_text().splitlines()))
    assert stored < gpagents.resume(folder, evaluations=stored + 600).evaluations <= stored + 600
    assert first_row.items() <= next(csv.DictReader((folder / "log.csv").read_text().splitlines())).items()
    assert not list(folder.glob("*edited*"))


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("samples/format1-*")), ids=lambda path: path.name
)
def test_a_stored_population_survives_the_migration(tmp_path, folder):
    def strings(value):
        """Every long list in a method's state, as text."""
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        own = (
            {json.dumps(value)}
            if isinstance(value, list) and len(value) > 8 and isinstance(value[0], int | float)
            else set()
        )
        return own.union(*map(strings, parts))

    old = json.loads((folder / "checkpoint.json").read_text())["saved"]["search"]
    run = shutil.copytree(folder, tmp_path / "run")
    gpagents.resume(run, evaluations=old["tally"]["evaluations"])
    new = json.loads((run / "checkpoint.json").read_text())["saved"]["search"]
    sizes = {json.dumps(part.get("sizes")) for part in old["method"].get("methods", [old["method"]])}
    assert strings(old["method"]) and strings(old["method"]) - sizes <= strings(new["method"])


def test_a_run_of_format_1_goes_on_without_slips_or_choose(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "samples/format1-two-levels", tmp_path / "run")
    for evaluations in (300, 400):
        resumed = gpagents.resume(folder, evaluations=evaluations)
        saved = json.loads((folder / "checkpoint.json").read_text())["saved"]["search"]
        assert resumed.steadiness is None and "moves" not in saved["method"]["methods"]
        assert resumed.source.count(" --slip 0 --no-look-ahead ") == 1


def test_a_run_of_format_1_keeps_the_forecasts_that_it_named():
    game = get_game("platformer2d")
    forecast = next(word.name for word in game.vocabulary.sensors if word.expensive)
    settings = settings_from_format_1(SearchSettings(sensors=(forecast,)), game)
    assert (settings.look_ahead, settings.tuning) == (True, {"auto": {"moves": "no"}})


def test_the_budget_may_be_edited_in_any_editor(evolve, tmp_path):
    evolve("ant/faint", evaluations=400, keep_going=True)
    path = tmp_path / "run" / "settings.json"
    text = path.read_text().replace('"evaluations": 400', '"evaluations": 800').replace("\n", " \r\n\t")
    path.write_bytes(text.encode("utf-16"))
    assert gpagents.resume(path.parent).evaluations == 800


def test_runs_that_start_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    others = []

    def overtake(toolbox):
        others.append(others or gpagents.evolve("ant/faint", evaluations=10, simplify=False))

    slower = gpagents.evolve("ant/faint", evaluations=10, simplify=False, toolbox=overtake)
    assert [run.agent.parent.name for run in (others[0], slower)] == ["faint-lisp", "faint-lisp-2"]


def test_a_disk_that_fills_up_leaves_the_last_checkpoint_whole(evolve, tmp_path):
    resource = pytest.importorskip("resource")
    whole = evolve("ant/faint", "whole", evaluations=1600)
    folder = evolve("ant/faint", evaluations=800).agent.parent
    before, usual = (folder / "checkpoint.json").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, usual[1]))
    try:
        with pytest.raises(InputError, match=r"checkpoint.json: can't be written"):
            gpagents.resume(folder, evaluations=1600)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (folder / "checkpoint.json").read_bytes() == before
    (folder / f".{'0' * 32}.part").touch()
    assert gpagents.resume(folder).source == whole.source
    assert not list(folder.glob(".*.part"))


def forge(folder, saved):
    checksum = hashlib.sha256(json.dumps(saved, separators=(",", ":")).encode()).hexdigest()
    (folder / "checkpoint.json").write_text(json.dumps({"sha256": checksum, "saved": saved}))


@pytest.mark.parametrize("node", [2**31 - 1, -(2**31) - 1])
def test_a_node_whose_successors_would_overflow_is_refused(evolve, node):
    folder = evolve("ant/faint", agent="neat", evaluations=300).agent.parent
    saved = json.loads((folder / "checkpoint.json").read_text())["saved"]
    saved["search"]["method"]["population"]["stored_pool"]["source"][0] = node
    forge(folder, saved)
    with pytest.raises(InputError, match="damaged"):
        gpagents.resume(folder)


@pytest.mark.parametrize(("offset", "value"), [(6, 99), (8, 1), (8, 32), (10, 14), (20, 1), (23, 1)])
def test_an_archive_with_a_false_header_and_a_new_checksum_is_refused(evolve, offset, value):
    """The version, flags, method and packed size in the zip's directory."""
    folder = evolve("ant/faint", evaluations=1).agent.parent
    archive, settings = bytearray((folder / "levels.npz").read_bytes()), folder / "settings.json"
    old = hashlib.sha256(archive).hexdigest()
    archive[archive.rindex(b"PK\1\2") + offset] = value
    archive[archive.rindex(b"PK\1\2") + 16] ^= 1
    (folder / "levels.npz").write_bytes(archive)
    settings.write_text(settings.read_text().replace(old, hashlib.sha256(archive).hexdigest()))
    with pytest.raises(InputError, match=r"levels\.npz: is damaged"):
        gpagents.resume(folder)


def slip(values, random):
    """Change one value somewhere inside nested JSON."""
    key = random.choice(list(values) if isinstance(values, dict) else range(len(values)))
    if isinstance(values[key], list | dict) and values[key] and random.random() < 0.85:
        slip(values[key], random)
    elif random.random() < 0.15:
        del values[key]
    else:
        values[key] = random.choice(
            [-1, 0, 1, 77, 10**6, 2**40, -(2**70), 0.5, float("nan"), None, "x", [], {}]
        )


@pytest.mark.parametrize(
    ("levels", "options"),
    [
        ("pathfinder/larder", {"agent": "basic"}),
        ("platformer2d/", {}),
        ("ant/faint", {"method": "classic"}),
        ("pathfinder/larder", {"agent": "neat"}),
        ("ant/faint", {"agent": "mlp"}),
    ],
)
def test_a_checkpoint_edited_with_a_new_checksum_is_refused_or_safe(evolve, tmp_path, levels, options):
    folder = evolve(levels, evaluations=400, population=12, keep_going=True, **options).agent.parent
    clean, refused = (folder / "checkpoint.json").read_text(), 0
    for seed in range(25):
        saved = json.loads(clean)["saved"]
        slip(saved["search"], Random(seed))
        forge(folder, saved)
        try:
            assert gpagents.resume(folder, evaluations=1500 if "larder" in levels else 500).size >= 0
        except InputError as error:
            refused += "checkpoint" in str(error)
    assert refused
