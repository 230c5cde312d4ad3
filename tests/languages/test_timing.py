"""Tiny programs, each with what it must do in a comment.

`frames:` gives each frame's held controls and action, and `steps:` the words that single-stepping runs in it.
"""

import re
from pathlib import Path

import pytest

from gpagents.agents import brain_of, load_agent
from gpagents.engine.episode import Episode
from gpagents.languages.words import spell
from gpagents.levels.format import parse_level

PROGRAMS = sorted((Path(__file__).parent / "programs").iterdir())
GRIDS = {"pathfinder": "S..#G", "platformer2d": f"{'.' * 20}\n....S..............G\n{'#' * 20}"}


def expected(path, key):
    found = re.search(rf"{key}: (.*)", path.read_text())
    return found[1].split() if found else []


def episode_of(program):
    level = parse_level(f"game = {program.game}\n[grid]\n{GRIDS[program.game]}")
    return Episode(level, brain_of([program]))


def described(moment, vocabulary):
    held = [word.name for bit, word in enumerate(vocabulary.controls) if moment["held"] >> bit & 1]
    action = [vocabulary.actions[moment["action"]].name] if moment["action"] >= 0 else []
    return "+".join(held + action) or "-"


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_frames(path):
    program, frames = load_agent(path), expected(path, "frames")
    trail = episode_of(program).record(len(frames))
    assert frames
    assert [described(moment, program.vocabulary) for moment in trail] == frames


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_single_steps_play_the_same_frames(path):
    program, frames, steps = load_agent(path), expected(path, "frames"), expected(path, "steps")
    episode, played, stepped = episode_of(program), [], []
    for _ in frames:
        words = []
        while (
            position := episode.brain.code[episode.brain.memory.position].source
        ) >= 0 and episode.execute():
            words.append(spell(program.tokens[position], program.vocabulary)[0])
        stepped.append(",".join(words) or "-")
        played.append(described(episode.record(1)[0], program.vocabulary))
    assert played == frames
    assert stepped[: len(steps)] == steps
