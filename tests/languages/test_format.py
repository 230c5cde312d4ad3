"""Programs that were stored in format 1 keep their meaning."""

from pathlib import Path

import pytest

from gpagents.agents import agent_text, load_agent, parse_agent
from gpagents.errors import InputError
from gpagents.languages.words import spell

SAMPLES = Path(__file__).parent / "samples"
MEANINGS = {
    "format-1.lisp": (
        ("pathfinder", 2, 3),
        "if, and, food_ahead, not, light0, or, >= stamina 20.5, < cost_left cost_right, "
        "prog2, light_on light0, move_forward, progn, turn_right, wait 3, light_off light0, turn_left",
    ),
    "format-1.bas": (
        ("platformer3d", 2, 1),
        "start_up, check, or, not, on_ground, light1, goto 1, rotate_x -15, wait 20, "
        "light_on light1, stop_up, end",
    ),
}


@pytest.mark.parametrize("name", MEANINGS)
def test_frozen_samples(name):
    program = load_agent(SAMPLES / name)
    words = ", ".join(" ".join(spell(code, program.vocabulary)) for code in program.tokens)
    assert ((program.game, program.steps_per_frame, program.decide_every), words) == MEANINGS[name]
    assert agent_text(program).split() == (SAMPLES / name).read_text().split()


@pytest.mark.parametrize("name", MEANINGS)
def test_a_newer_format_is_refused_before_anything_else(name):
    text = (SAMPLES / name).read_text().replace("format: 1", "format: 2").replace("game: p", "game: new_p")
    with pytest.raises(InputError, match="program format 2, and this gpagents reads up to format 1"):
        parse_agent(f"{text}[new syntax]", Path(name).suffix)
