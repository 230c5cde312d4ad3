import pytest

import gpagents
from gpagents.agents import parse_agent

WALKER = "(if freshest_ahead move_forward turn_left)"


def simplified(text, suffix, levels):
    game = gpagents.load_levels(levels)[0].game
    agent = parse_agent(f"{';' if suffix == '.lisp' else '#'} game: {game}\n{text}", suffix)
    found = gpagents.simplify(agent, levels)
    before, after = (gpagents.run(one, levels).results for one in (agent, found.program))
    assert all(new.won for old, new in zip(before, after, strict=True) if old.won)
    return found


def test_dead_and_useless_code_goes():
    bloated = f"(if (and (> stamina -5) (not light3)) (prog2 (wait 1) {WALKER}) (progn turn_left turn_left))"
    found = simplified(bloated, ".lisp", "pathfinder/")
    assert found.size <= 4 < found.size_before
    assert found.source.splitlines()[1].startswith(f"; Wins {found.solved} of {found.levels} levels")


def test_a_memorised_route_shrinks(tmp_path):
    level = "platformer2d/meadow"
    route = gpagents.evolve(
        level,
        out=tmp_path / "run",
        agent="basic",
        simplify=False,
        slip=0,
        tuning={"auto": {"reflexes": "no"}},
    )
    assert simplified(route.source.split("\n", 1)[1], ".bas", level).size < route.size / 3


def test_a_patient_winner_keeps_its_win():
    found = simplified(f"(prog2 (wait 60) {WALKER})", ".lisp", "pathfinder/first-steps")
    assert (found.solved, found.size <= 4) == (1, True)


def test_a_loser_keeps_its_progress():
    text, level = "(progn move_forward (if food_ahead move_forward turn_left) turn_right)", "ant/faint"
    found = simplified(text, ".lisp", level)
    before = gpagents.run(parse_agent(f"; game: ant\n{text}", ".lisp"), level).results[0]
    assert gpagents.run(found.program, level).results[0].score >= before.score > 0


def test_the_output_is_checked_before_the_work(tmp_path):
    (tmp_path / "a.lisp").write_text(WALKER)
    for out, message in (("a.lisp", "is an input"), ("b.bas", r"\.lisp")):
        with pytest.raises(gpagents.InputError, match=message):
            gpagents.simplify(tmp_path / "a.lisp", "pathfinder/first-steps", out=tmp_path / out)
    assert (tmp_path / "a.lisp").read_text() == WALKER
