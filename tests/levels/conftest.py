import shutil
from pathlib import Path

import pytest

from gpagents.errors import InputError
from gpagents.loading import load_levels


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """The working folder, holding copies of the sample files. Its name has a space and an accent."""
    folder = shutil.copytree(Path(__file__).parent / "samples", tmp_path / "my café")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def rows():
    return lambda level, z=0: [row.tobytes().decode() for row in level.grids[z]]


@pytest.fixture
def edit(samples):
    def replace_in(name, old, new):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new, 1))

    return replace_in


@pytest.fixture
def refusal():
    def message(sources, **options):
        with pytest.raises(InputError) as caught:
            load_levels(sources, **options)
        return str(caught.value)

    return message
