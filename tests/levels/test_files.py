import os
from pathlib import Path

import pytest

from gpagents.agents import load_agent
from gpagents.errors import InputError
from gpagents.loading import load_levels


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("load", [load_levels, load_agent])
def test_a_pipe_is_refused_rather_than_waited_for(samples, load):
    os.mkfifo("pipe.bas")
    with pytest.raises(InputError, match="a pipe or a device"):
        load("pipe.bas")


def test_a_file_past_the_limit_is_refused(samples, refusal):
    os.truncate("mario.txt", 64 * 2**20 + 1)
    assert "over the limit of 64 MB" in refusal(Path("mario.txt"))
