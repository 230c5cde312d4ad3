"""Run, playtest and comparison folders are locked, and lose nothing that a user put there."""

import csv
import shutil
from pathlib import Path

import pytest

import gpagents
from gpagents import InputError
from gpagents.evolution.progress import LOG_COLUMNS
from gpagents.output_folder import LEDGER

LEVEL, OUT = "pathfinder/first-steps", Path("out")
STORED_RUN = Path(__file__).parent / "evolution" / "samples" / "format1-one-level"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evolve(**options):
    budget = {"agent": "basic", "evaluations": 60, "population": 10, "keep_going": True, "simplify": False}
    return gpagents.evolve(LEVEL, out=OUT, **budget | options)


def playtest(**options):
    return gpagents.playtest(LEVEL, out=OUT, jobs=1, **options)


def compare(**options):
    return gpagents.compare(
        LEVEL, out=OUT, agents="basic", seeds=1, frames=9000, jobs=1, replays=False, **options
    )


def contents():
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


def copies():
    return sorted(path.read_text() for path in OUT.rglob("*.edited-*"))


def logged_generations(name="log.csv"):
    return [int(row["generation"]) for row in csv.DictReader((OUT / name).read_text().splitlines())]


@pytest.mark.parametrize("command", [evolve, playtest, compare])
def test_a_folder_of_the_users_is_refused_untouched(command):
    (OUT / "proofs").mkdir(parents=True)
    for name in ("report.html", "proofs/README.txt", "settings.json", "log.csv", "terms.json"):
        (OUT / name).write_text(f"my {name}")
    before = contents()
    with pytest.raises(InputError, match="holds other files"):
        command(force=command is evolve)
    assert contents() == before
    if command is not evolve:
        command(force=True)
        assert "my report.html" in copies()
        assert set(before.values()) <= set(contents().values())


@pytest.mark.parametrize("command", [evolve, playtest, compare])
def test_our_own_files_are_replaced_and_edited_ones_are_kept(command):
    command()
    command(force=True, seed=1)
    assert not copies()
    files = [path for path in contents() if not path.name.startswith(".")]
    for path in files:
        path.write_text(f"my {path.name}")
    command(force=True)
    assert {f"my {path.name}".encode() for path in files} <= set(contents().values())


def test_a_folder_of_another_kind_is_refused():
    evolve()
    with pytest.raises(InputError, match="is a run folder"):
        playtest(force=True)


@pytest.mark.parametrize(("command", "hook"), [(playtest, "on_result"), (compare, "on_run")])
def test_one_command_at_a_time_holds_a_folder(command, hook):
    refusals = []

    def intrude(*_):
        with pytest.raises(InputError) as refusal:
            command(force=True)
        refusals.append(refusal.value.cause)

    command(**{hook: intrude})
    assert set(refusals) == {"another run is using this folder"}


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_run_is_not_replaced_by_one_that_starts_from_its_champion(has_ledger):
    champion = evolve().agent
    if not has_ledger:
        (OUT / LEDGER).unlink()
    before = contents()
    with pytest.raises(InputError, match="is an input"):
        evolve(start_from=champion, force=True)
    assert contents() == before


def test_a_forced_run_clears_the_earlier_one_but_not_the_users_files():
    evolve(keep_generations=True)
    (OUT / "generations" / "00001-best.txt").write_text("notes")
    evolve(force=True, agent="lisp")
    assert [path.name for path in OUT.glob("generations/*")] == ["00001-best.txt"]
    assert [path.name for path in OUT.glob("champion*")] == ["champion.lisp"]


def test_a_ledger_cannot_name_files_outside_its_folder():
    evolve()
    shutil.copy(OUT / "log.csv", "log.csv")
    (OUT / LEDGER).write_text((OUT / LEDGER).read_text().replace('"log.csv"', '"../log.csv"') + '["cut sh')
    evolve(force=True)
    assert Path("log.csv").exists()


@pytest.mark.parametrize("has_ledger", [True, False])
def test_an_edited_proof_that_still_wins_is_left_as_it_is(has_ledger):
    proof = playtest().results[0].agent
    proof.write_text(text := proof.read_text().replace("\n", "  \n\n"))
    if not has_ledger:
        (OUT / LEDGER).unlink()
    assert "earlier proof" in playtest().results[0].finding.reason
    assert proof.read_text() == text


@pytest.mark.parametrize("has_ledger", [True, False])
def test_an_edited_champion_of_a_comparison_is_kept(has_ledger):
    compare()
    (OUT / "champions" / "basic.bas").write_text("mine")
    if not has_ledger:
        (OUT / LEDGER).unlink()
    compare(on_run=pytest.fail)
    assert copies() == ["mine"] if has_ledger else "mine" in copies()


def test_levels_of_one_name_get_a_proof_each():
    levels = [gpagents.parse_level(f"game = pathfinder\n[grid]\n{row}\n") for row in ("S...G", "G\n.\nS")]
    for _ in range(2):
        results = gpagents.playtest(levels, out=OUT, jobs=1).results
        assert results[0].agent != results[1].agent
        assert [gpagents.run(one.agent, one.level).solved for one in results] == [1, 1]
    assert all("earlier proof" in one.finding.reason for one in results)


def test_a_playtest_may_lie_beside_its_levels():
    OUT.mkdir()
    gpagents.save_level(gpagents.load_level(LEVEL), OUT / "a.level")
    for force in (True, False):
        assert gpagents.playtest(OUT, out=OUT, jobs=1, force=force).all_beatable


def test_a_log_that_a_spreadsheet_holds_gets_its_rows_later(monkeypatch, caplog):
    def refusing(method, position):
        def call(*arguments, **options):
            is_read = arguments[1:2] == ("rb",) or options.get("mode") == "rb"
            if Path(arguments[position]).name == "log.csv" and not is_read:
                raise PermissionError(13, "Permission denied")
            return method(*arguments, **options)

        return call

    evolve(method="classic")
    first = logged_generations()
    with monkeypatch.context() as windows:
        windows.setattr(Path, "open", refusing(Path.open, 0))
        windows.setattr(Path, "replace", refusing(Path.replace, 1))
        for evaluations in (120, 180, 240):
            gpagents.resume(OUT, evaluations=evaluations)
    held = logged_generations("log.pending.csv")
    assert logged_generations() == first and len(held) > len(first) and "log.pending.csv" in caplog.text
    gpagents.resume(OUT, evaluations=300)
    final = logged_generations()
    assert final == list(range(1, len(final) + 1)) and len(final) > len(held)
    assert not copies() and not (OUT / "log.pending.csv").exists()


def test_a_log_that_a_spreadsheet_saved_is_kept():
    evolve()
    (OUT / "log.csv").write_text(text := (OUT / "log.csv").read_text().replace("\n", ",note\n"))
    gpagents.resume(OUT, evaluations=120)
    assert copies() == [text] and logged_generations()[:2] == [1, 2]


def test_a_stored_log_gains_the_columns_that_it_lacks(monkeypatch):
    monkeypatch.setattr("gpagents.training.run_log.LOG_COLUMNS", columns := (*LOG_COLUMNS, "newer"))
    shutil.copytree(STORED_RUN, OUT)
    old = list(csv.DictReader((OUT / "log.csv").read_text().splitlines()))
    old.pop()  # The budget cut that generation short, so it is played again.
    gpagents.resume(OUT, evaluations=int(old[-1]["evaluations"]) + 600)
    new = list(csv.DictReader((OUT / "log.csv").read_text().splitlines()))
    assert len(new) > len(old) and new[: len(old)] == [dict.fromkeys(columns, "") | row for row in old]
    assert not copies()
