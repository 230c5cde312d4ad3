"""Search likes to pause for a frame with a press that changes nothing. This writes `wait 1` there."""

from dataclasses import replace

import numpy as np

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import op_of, token
from gpagents.simplifier.landmarks.trials import RouteTrials

_PAUSE = token(Op.WAIT, value=1)
_MOST_FRAMES = 1_000_000


def without_fillers(trials: RouteTrials) -> Program:
    """The program holds the same controls in every frame of the episode."""
    program = trials.route
    presses = [at for at, code in enumerate(program.tokens) if op_of(code) in (Op.START, Op.STOP)]
    # With more steps in a frame, a press takes no time.
    if program.steps_per_frame > 1 or len(presses) * trials.frames > _MOST_FRAMES:
        return program
    before = trials.replay(program)
    for at in reversed(presses):
        paused = replace(program, tokens=(*program.tokens[:at], _PAUSE, *program.tokens[at + 1 :]))
        if all(map(np.array_equal, before, trials.replay(paused))):
            program = paused
    return program
