from pathlib import Path

import numpy as np
import pytest

import gpagents
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.parser import parse
from gpagents.languages.program import Program
from gpagents.program_search.shapes import Constants, Formulas, Outputs, scales_of, terms_of
from gpagents.program_search.tuning import Tuner

CRUISE = str(Path(__file__).parents[1] / "games" / "custom" / "cruise.py")
WORDS = Vocabulary(
    "toy",
    sensors=(Word("", -2, 2, name="tilt"), Word("", 10, 30, name="height"), Word("", name="wet")),
    controls=(Word("", name="brake"),),
    actions=(Word("", name="horn"), Word("", -90, 90, name="turn")),
    axes=(Word("", 0, 1, name="gas"),),
)
SCALES = scales_of(WORDS.sensors)
OUTPUTS = [Outputs([0], [0], [0, 1]), Outputs([0], [], []), Outputs([], [0], []), Outputs([], [], [1, 0])]


@pytest.mark.parametrize("language", ["lisp", "basic"])
@pytest.mark.parametrize("outputs", OUTPUTS)
@pytest.mark.parametrize("max_size", [45, 80])
def test_formulas_fit_the_cap_and_round_trip(language, outputs, max_size):
    shape = Formulas(Program(language, WORDS, ()), outputs, terms_of(range(3), 2), SCALES, max_size)
    assert shape.fits
    random = np.random.default_rng(0)
    for spread in (0, 1e-12, 1, 1, 1, 1e12):
        program = shape.program(spread * random.standard_normal(shape.dimensions))
        assert program.size <= max_size
        assert parse(str(program), language, WORDS) == program


def test_the_weakest_terms_are_left_out():
    shape = Formulas(Program("lisp", WORDS, ()), OUTPUTS[1], terms_of([0, 2], 1), SCALES, 7)
    assert "(set gas (+ (* 1.5 tilt) 0.5))" in str(shape.program(np.array([0, 4.0, 1])))


def test_readings_narrow_a_wide_range_and_centre_a_steady_sensor():
    centres, units = scales_of(WORDS.sensors, np.array([[-0.1, 12, 0], [0.1, 12, 1]]))
    assert (centres.tolist(), units.tolist()) == ([0, 12, 0], [0.2, 5, 0.25])


def test_constants_change_and_nothing_else_does():
    program = parse("(progn (set old (* 2 tilt)) (if (> height 20) horn (set gas old)))", "lisp", WORDS)
    shape = Constants(program)
    assert shape.program(np.zeros(2)) == program
    assert str(shape.program(np.array([1.0, -2]))) == str(program).replace("* 2", "* 3").replace("20", "15")


@pytest.mark.parametrize("agent", ["lisp", "basic"])
def test_a_game_with_axes_is_won_and_its_search_resumes_exactly(evolve, tmp_path, agent):
    options = {"game": CRUISE, "agent": agent, "method": Tuner, "keep_going": True}
    whole = evolve("cruise", "whole", evaluations=1500, **options)
    assert whole.solved
    evolve("cruise", evaluations=1100, **options)
    resumed = gpagents.resume(tmp_path / "run", evaluations=1500, method=Tuner, game=CRUISE)
    assert resumed.logbook.select("best", "fitness") == whole.logbook.select("best", "fitness")


def test_the_constants_of_a_users_program_are_tuned(evolve):
    timid = gpagents.parse_agent("(set throttle (* 0.05 too_slow_by))", game=CRUISE)
    evolved = evolve("cruise", game=CRUISE, start_from=timid, method=Tuner, evaluations=1500)
    assert evolved.solved
    assert evolved.size == timid.size
