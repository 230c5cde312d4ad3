"""The header of a champion's file: what it won, and how to evolve it again."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import fields, replace

from gpagents.agents import Agent
from gpagents.evolution.judging import Standing
from gpagents.evolution.settings import BUDGETS, SearchSettings
from gpagents.languages.program import Program
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSources

_MOST_NAMED = 4


def command_line(
    sources: LevelSources, options: LevelOptions, settings: SearchSettings, ancestor_file: str | None
) -> str | None:
    """The command that repeats a run, but for its budget. None where the levels exist only in memory."""
    listed = [sources] if isinstance(sources, str | os.PathLike | Level) else sources
    if any(isinstance(source, Level) for source in listed):
        return None
    words = ["gpagents", "evolve", *map(str, listed)]
    given = [("game", options.get("game")), ("start", options.get("start")), ("goal", options.get("goal"))]
    given += [("set", f"{key}={value}") for key, value in options.get("settings", {}).items()]
    given += [("map", f"{key}={value}") for key, value in options.get("roles", {}).items()]
    for setting in fields(settings):
        name, value = setting.name, getattr(settings, setting.name)
        if name == "weights":
            given += [("weight", f"{term}={weight!r}") for term, weight in value.items()]
        elif name == "tuning":
            given += [
                ("tune", f"{table}.{key}={text}") for table in value for key, text in value[table].items()
            ]
        elif name in ("agent", "seed") or (value != setting.default and name not in BUDGETS):
            given.append((name.replace("_", "-"), value))
    for flag, value in [*given, ("from", ancestor_file)]:
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            words += [
                f"--{flag}",
                ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value),
            ]
    return shlex.join(words)


def with_header(
    standing: Standing, levels: Sequence[Level], command: str | None = None, evaluations: int = 0
) -> Agent:
    if not isinstance(standing.agent, Program):
        return standing.agent
    names = [level.name for level, won in zip(levels, standing.won, strict=True) if won]
    won = f"Wins {len(names)} of {len(levels)} level{'s' * (len(levels) > 1)}"
    lines = [f"{won}: {', '.join(names)}" if 0 < len(names) <= _MOST_NAMED else won]
    if command:
        lines.append(f"Made by: {command} --evaluations {max(1, evaluations)}")
    return replace(standing.agent, header=tuple(" ".join(line.splitlines()) for line in lines))
