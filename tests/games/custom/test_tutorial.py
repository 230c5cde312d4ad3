import re
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import gpagents
from gpagents.engine.episode import Episode

TOP = Path(__file__).parents[3]
DOUBLE_POLE = str(TOP / "examples" / "double_pole.py")


def test_the_tutorials_game_is_learnt(tmp_path):
    source = re.search(
        r"```python catch.py\n(.*?)```", (TOP / "docs" / "adding-a-game.md").read_text(), re.DOTALL
    )[1]
    (tmp_path / "catch.py").write_text(source.replace('"catch"', '"tutorial"'))
    game = str(tmp_path / "catch.py")
    evolved = gpagents.evolve("tutorial", game=game, out=tmp_path / "run", evaluations=4000, simplify=False)
    assert evolved.solved == 1


def test_the_double_pole_follows_lagranges_equations():
    """Derived independently of the example, and without its tiny frictions."""
    masses, halves = np.array([0.1, 0.01]), np.array([0.5, 0.05])

    def rates(_, y):
        angles, spins, moments = y[2::2], y[3::2], masses * halves
        inertia = np.diag([1 + masses.sum(), *(4 / 3 * moments * halves)])
        inertia[0, 1:] = inertia[1:, 0] = moments * np.cos(angles)
        forces = [2 + (moments * spins**2 * np.sin(angles)).sum(), *(9.8 * moments * np.sin(angles))]
        return np.column_stack([y[1::2], np.linalg.solve(inertia, forces)]).ravel()

    episode = Episode(gpagents.load_level("double_pole", game=DOUBLE_POLE))
    for _ in range(5):
        episode.press(action=0, argument=20)
    expected = solve_ivp(rates, (0, 0.1), [0, 0, np.radians(1), 0, 0, 0], rtol=1e-9, atol=1e-12).y[:, -1]
    assert episode.sensors() == pytest.approx(expected, rel=0.01)


def test_neat_balances_the_double_pole(tmp_path):
    evolved = gpagents.evolve(
        "double_pole",
        game=DOUBLE_POLE,
        agent="neat",
        out=tmp_path / "run",
        evaluations=30_000,
        simplify=False,
    )
    assert (evolved.results[0].outcome, evolved.results[0].frames) == ("won", 100_000)
    assert len(Path(DOUBLE_POLE).read_text().splitlines()) < 120
