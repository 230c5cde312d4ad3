"""A win that the first search missed, and the diagnosis or the survey found."""

import numpy as np
import pytest

import gpagents
from gpagents.cli import main
from gpagents.levels.caveats import Caveat
from gpagents.playtesting import examining
from gpagents.playtesting.findings import Diagnosis, Finding, Survey
from gpagents.playtesting.verdicts import judge

CORRIDOR = "game = pathfinder\n[grid]\nS.....G\n"
WALKER = gpagents.parse_agent("0 move_forward", game="pathfinder")
TURNER = gpagents.parse_agent("0 turn_left", game="pathfinder")


@pytest.fixture(params=["diagnosis", "survey"])
def late_win(request, monkeypatch):
    """The first search fails, and this step then wins. A survey counts a coin only if it is given a win."""

    def too_short(level, world, earlier, *arguments):
        if earlier:
            return judge(level, world, earlier, *arguments)
        return Finding("unproven", "no win", TURNER, 0, level.start, [], Survey(), 0)

    def survey(level, world, best, *_):
        return Survey(coins=int(best is not TURNER), par=WALKER if request.param == "survey" else None)

    monkeypatch.setattr(examining, "judge", too_short)
    monkeypatch.setattr(examining, "survey", survey)
    if request.param == "survey":
        monkeypatch.setattr(examining, "diagnose", lambda *_: Diagnosis("wall", "a wall seems too high"))


def test_it_is_the_proof_and_the_level_is_surveyed_from_it(late_win):
    level, told = gpagents.parse_level(CORRIDOR), []
    finding = examining.examine(level, jobs=1, on_verdict=told.append)
    assert [each.verdict for each in (*told, finding)] == ["unproven", "beatable", "beatable"]
    assert finding.reason.startswith("won in ") and finding.diagnosis is None
    assert finding.survey.coins == 1 and gpagents.run(finding.agent, level).solved == 1


def test_it_is_no_proof_if_it_passes_through_a_caveat(late_win):
    door = Caveat("left out", "Door", np.array([[3, 0, 0]]), True, False, "'Door' is open", "Say what it is.")
    level = gpagents.parse_level(CORRIDOR).with_origin(caveats=(door,))
    finding = examining.examine(level, seconds=2, jobs=1)
    assert (finding.verdict, finding.depends_on, finding.diagnosis) == ("unproven", ["Door"], None)
    assert finding.reason == "wins if 'Door' is open"


def test_the_command_prints_only_the_last_verdict(late_win, tmp_path, capsys):
    (file := tmp_path / "corridor.level").write_text(CORRIDOR)
    with pytest.raises(SystemExit) as end:
        main(["playtest", str(file), "--out", str(tmp_path / "out")])
    printed = capsys.readouterr().out
    assert not end.value.code and printed.startswith("beatable") and "unproven" not in printed
