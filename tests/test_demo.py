"""The demo's level needs a program that watches the game, and the README shows one."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import gpagents
from gpagents.agents import brain_of
from gpagents.commands.demo import LEVEL
from gpagents.engine.arena import Arena, Case
from gpagents.games.state import Outcome
from gpagents.languages.operators import Op
from gpagents.languages.tokens import token

RUN, HOP = "(wait 2)", "start_jumping (wait 3) stop_jumping"


def blind_loops():
    """Each holds right, runs for up to 2 s and holds a jump for up to 1 s, in either order."""
    for steps in (f"{RUN} {HOP}", f"{HOP} {RUN}"):
        loop = gpagents.parse_agent(f"; game: platformer2d\nsteps_per_frame 4\n(progn start_right {steps})")
        for frames in product(range(1, 121), range(1, 61)):
            waits = {
                token(Op.WAIT, value=old): token(Op.WAIT, value=new) for old, new in enumerate(frames, 2)
            }
            yield replace(loop, tokens=tuple(waits.get(code, code) for code in loop.tokens))


def test_blind_hopping_wins_an_easy_level_but_not_the_demos():
    loops = list(blind_loops())
    with Arena(gpagents.load_levels(["platformer2d/first_steps", LEVEL]), jobs=1) as arena:
        easy, demos = arena.play(brain_of(loops), len(loops), [Case(0), Case(1)])["outcome"] == Outcome.WON
    assert easy.any() and not demos.any()


def test_the_readmes_program_does_what_its_header_says():
    readme = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    source = re.search(r"```lisp champion.lisp\n(.*?)```", readme, re.DOTALL)[1]
    champion = gpagents.parse_agent(source)
    assert f"Made by: gpagents evolve {LEVEL} " in source and champion.size <= 60
    assert gpagents.run(champion, LEVEL).solved
    wins = gpagents.run(champion, LEVEL, seeds=200, slip=0.25).results
    assert f"Wins {sum(result.won for result in wins)} of 200 episodes with --slip 0.25" in source
