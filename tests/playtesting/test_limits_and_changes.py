"""Limits, the files of a playtest's folder, and what a rerun says. The findings here are made by hand."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from gpagents import InputError, Point, load_level
from gpagents.cli import main
from gpagents.commands import playtest as command
from gpagents.levels.model import Box
from gpagents.levels.required import places_moved
from gpagents.playtesting.advice import what_to_fix
from gpagents.playtesting.findings import Diagnosis, Edit, Finding, Flag, Survey, Trap, Window
from gpagents.playtesting.limits import broken_limits, limits_of

TEXT = "game = platformer2d\n{}\n[grid]\n.........\nS.......G\n#########\n"
RUNNER = gpagents.parse_agent("start_right\n", game="platformer2d")
CLEAN = Survey(difficulty=0.3, par_frames=50, par=RUNNER, windows=[Window(Point(2, 1), 8, Point(5, 1))])
WON = Finding("beatable", "won", RUNNER, 1, None, [], CLEAN, 0)
GAP = Diagnosis("gap", "the gap is too wide", [Point(3, 2)], [Edit(Point(4, 0), "#")], RUNNER)
LOST = Finding("unproven", "no win", RUNNER, 0.5, Point(2, 1), [], Survey(), 0, diagnosis=GAP)


def won(**changes):
    return replace(WON, survey=replace(CLEAN, **changes))


def trap(*columns):
    return Trap([Point(x, 1) for x in columns], True, "it is too deep", False, RUNNER, [])


@pytest.fixture(autouse=True)
def levels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("maps").mkdir()
    for name in "ab":
        Path(f"maps/{name}.level").write_text(TEXT.format(""))


@pytest.fixture
def finds(monkeypatch):
    def finds(finding, meanwhile=lambda: None):
        def examine(level, on_verdict, **_):
            if on_verdict:
                on_verdict(replace(finding, survey=Survey()))
            meanwhile()
            return finding

        monkeypatch.setattr(command, "examine", examine)
        monkeypatch.setattr(command, "report_page", lambda *_, **__: "")

    return finds


@pytest.fixture
def playtest(finds):
    def playtest(finding, level="maps/a.level"):
        finds(finding)
        return gpagents.playtest(level, out="out", jobs=1).results[0]

    return playtest


def status_of(*arguments):
    with pytest.raises(SystemExit) as end:
        main(["playtest", *arguments, "--out", "out", "--jobs", "1"])
    return end.value.code or 0


@pytest.mark.parametrize(
    ("line", "finding", "found"),
    [
        ("max_traps = 0", WON, []),
        ("max_traps = 1", won(traps=[trap(1), trap(3)], complete=False), [2]),
        ("max_traps = 0", won(complete=False), [None]),
        ("max_traps = 0", LOST, [None]),
        ("min_window = 8", WON, []),
        ("min_window = 9", WON, [8]),
        ("min_window = 9", won(windows=[]), []),
        ("min_window = 9", won(windows=[], difficulty=None), [None]),
        ("min_difficulty = 0.4", WON, [0.3]),
        ("max_difficulty = 0.3", WON, []),
        ("max_difficulty = .2", WON, [0.3]),
        ("max_difficulty = 1", won(difficulty=None), [None]),
        ("max_flags = 0", replace(WON, flags=(Flag("leaves_map", "", [], RUNNER, []),)), [1]),
        ("max_lost_coins = 1", won(coins_at_a_cost=[Point(1, 1)], coins_missed=[Point(2, 1)]), [2]),
        ("max_lost_coins = 0", won(coins_not_looked_for=[Point(1, 1)]), [None]),
    ],
)
def test_a_limit_passes_only_if_it_is_shown_to_be_kept(line, finding, found):
    level = gpagents.parse_level(TEXT.format(f"limits.{line}"))
    assert [each.found for each in broken_limits(level, finding)] == found


def test_limits_of_a_flag_a_file_a_table_and_a_folder_count_in_that_order(finds, capsys):
    Path("maps/a.level").write_text(TEXT.format("Limits.Min-Window = 9"))
    Path("maps/gpagents.toml").write_text(
        "[Limits]\nmin_window = 1\nmax_traps = 0\nmax_flags = 2\n"
        '[levels."a.level"]\nlimits = { min_window = 2, max_traps = "None" }\n'
    )
    assert limits_of(load_level("maps/a.level")) == {"min_window": 9, "max_flags": 2}
    assert limits_of(load_level("maps/b.level")) == {"min_window": 1, "max_traps": 0, "max_flags": 2}
    assert "limits" not in gpagents.format_level(load_level("maps/b.level"))
    finds(WON)
    assert status_of("maps") == 1
    assert capsys.readouterr().out.count("breaks the limit min_window = 9 with 8") == 1
    assert status_of("maps", "--limit", "min_window=8") == 0


@pytest.mark.parametrize(
    "typed",
    [
        '[[5, 1], "7,0 to 8,2"]',
        "[[5, 1], [[8, 0], [7, 2]]]",
        '"(5, 1), (7, 0) TO (8, 2)"',
        '"5,1 7,0-8,2 5,1"',
    ],
)
def test_required_places_are_read_as_typed_and_outlast_a_conversion(typed):
    Path("maps/gpagents.toml").write_text(
        f'[levels."a.level"]\nrequired_places = {typed}\nlimits.max_flags = 0\n'
    )
    gpagents.convert("maps/a.level", "c.level")
    level = load_level("c.level")
    assert level.required_places == (Box(Point(5, 1), Point(5, 1)), Box(Point(7, 0), Point(8, 2)))
    assert (level.limits, level.settings) == ({"max_flags": 0}, {})


def test_required_places_follow_a_resize():
    level = gpagents.parse_level(TEXT.format("required_places = 0,0 1,0 to 3,2 8,1"))
    moved = places_moved(level, [level.grids[0][:, 2:7]], lambda cells: cells - (2, 0, 0))
    assert moved == (Box(Point(0, 0), Point(1, 2)),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[limits]\nno_traps = true", r":2: there is no limit `no_traps`\nDid you mean `max_traps`"),
        ("[limits]\nmax_traps = false", r":2: `max_traps` can't be `false`\nGive a whole number"),
        ("[limits]\nmax_difficulty = 70", r":2: .*\nGive a number from 0 to 1"),
        ("[limits]\nmax_difficulty = nan", r":2: .*\nGive a number from 0 to 1"),
        ("[limits]\nmin_difficulty = 0.6\nmax_difficulty = 0.5", r":3: .* no level could pass"),
        ("max_traps = 0", r":1: .*\nPut it under the heading \[limits\]"),
        ("required_places = [1, 1]", r":1: .*\nPut it under a heading such as"),
        ('[levels."a.level"]\nrequired_places = "1,1, 2,1, 3,1"', r":2: .* isn't a cell or a box"),
        ('[levels."a.level"]\nrequired_places = [[1.5, 1]]', r":2: .* isn't a cell or a box"),
        ('[levels."a.level"]\nrequired_places = [[10, 1]]', r":2: .* is outside"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(text, message):
    Path("maps/gpagents.toml").write_text(text)
    with pytest.raises(InputError, match=rf"gpagents.toml{message}"):
        gpagents.playtest("maps", out="out")
    assert not Path("out").exists()


def test_what_to_fix_leads_with_what_matters_most():
    level = gpagents.parse_level(TEXT.format("limits.max_traps = 0"))
    tight = [Window(Point(2, 1), 2, Point(5, 1))]
    advice = what_to_fix(level, won(traps=[trap(3, 4)], windows=tight, coins=1, coins_missed=[Point(1, 0)]))
    assert [each.kind for each in advice] == ["limit", "trap", "tight_window", "coins_missed"]
    assert advice[1].sentence == "A trap of 2 cells at 3,1: it is too deep."
    assert what_to_fix(level, WON) == []


def test_the_verdict_is_printed_before_the_findings_that_end_its_line(finds, capsys):
    printed = []
    finds(won(traps=[trap(3)]), lambda: printed.append(capsys.readouterr().out))
    assert status_of("maps/a.level") == 0
    assert printed == ["beatable   maps/a.level:"]
    rest = (
        " won; a trap of 1 cell at 3,1: it is too deep; difficulty 0.30; "
        "tightest window 8 frames at 2,1; par 50"
    )
    assert capsys.readouterr().out.startswith(rest)


def test_evidence_is_kept_until_a_rerun_outdates_it(playtest, caplog):
    summary = json.loads(json.dumps(playtest(LOST).summary()))
    assert (summary["cause"], summary["repair"]) == (GAP.cause, [{"at": [4, 0], "tile": "#"}])
    assert load_level(summary["repaired_level"]).grids[0][0, 4] == ord("#")
    assert gpagents.run(summary["repair_agent"], summary["repaired_level"]).solved == 1
    assert len(gpagents.load_levels(".")) == 2 and "this folder's levels" not in caplog.text
    files = playtest(won(traps=[trap(1), trap(3)])).files
    assert not list(Path("out/attempts").iterdir())
    files["trap-2"].write_text("mine")
    playtest(WON)
    left = {path.name.partition("-")[0]: path.read_text() for path in files["par"].parent.iterdir()}
    assert left.keys() == {"par.bas", "trap"} and left["trap"] == "mine"


def test_a_rerun_says_what_changed_also_after_a_run_of_other_levels(playtest):
    assert playtest(won(traps=[trap(1, 2), trap(4)])).changes is None
    assert playtest(WON, "maps/b.level").changes is None
    after = won(traps=[trap(2, 3), trap(6)], difficulty=0.5, windows=[], coins_missed=[Point(1, 0)])
    assert playtest(after, "./maps/../maps/a.level").changes == [
        "1 trap new at 6,1",
        "1 trap gone at 4,1",
        "tightest window 8 -> none",
        "difficulty 0.30 -> 0.50",
        "coins never reached 0 -> 1",
    ]
    assert playtest(after).changes == []
    assert playtest(won(complete=False)).changes == []
    Path("maps/b.level").write_text(TEXT.format("jump_height = 2"))
    assert playtest(LOST, "maps/b.level").changes == ["verdict beatable -> unproven", "jump_height 4.4 -> 2"]


RELEASED = {
    "level": str(Path("maps/a.level")),
    "verdict": "beatable",
    "survey_complete": True,
    "difficulty": 0.9,
}


@pytest.mark.parametrize(
    ("stored", "changes"),
    [
        ({"results": [RELEASED]}, []),
        ({"results": [RELEASED | {"verdict": "unproven"}]}, ["verdict unproven -> beatable"]),
        ({"results": [RELEASED | {"traps": [[], 1], "tightest": 3, "assumed": {"gravity": []}}, 7]}, []),
        ({"results": 1}, None),
        ([], None),
        ("{", None),
    ],
)
def test_released_and_damaged_results_give_no_false_changes(playtest, stored, changes):
    playtest(WON)
    Path("out/results.json").write_text(stored if isinstance(stored, str) else json.dumps(stored))
    assert playtest(WON).changes == changes
