import pytest

import gpagents


@pytest.fixture
def evolve(tmp_path):
    def evolve(levels, name="run", **options):
        return gpagents.evolve(levels, out=tmp_path / name, **{"simplify": False, "slip": 0, **options})

    return evolve
