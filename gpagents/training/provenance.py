"""The header of a champion's file: what it won, and how to evolve it again."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from gpagents.agents import Agent, AgentSource, assists_of, looks_ahead
from gpagents.errors import Place
from gpagents.evolution.exam import Steadiness
from gpagents.evolution.settings import BUDGETS, SEARCH_FLAGS, SearchSettings
from gpagents.evolution.standing import Standing
from gpagents.languages.claims import LOOKS_AHEAD, MADE_BY, USES_ASSISTS, is_claim
from gpagents.languages.program import Program
from gpagents.levels.flags import LEVEL_FLAGS
from gpagents.levels.model import Level
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.shell import command_text

_MOST_NAMED = 4
_SET = Place("--set")
_CLAIMED_SLIP = re.compile(r"episodes with --slip (0\.\d+|\d(\.\d+)?e-\d+)$")


def command_line(
    sources: LevelSources, options: LevelOptions, settings: SearchSettings, ancestor: AgentSource | None
) -> str | None:
    """The command that repeats a run, but for its budget. None if something exists only in memory."""
    listed = [sources] if isinstance(sources, str | os.PathLike | Level) else sources
    if not all(isinstance(source, str | os.PathLike) for source in (*listed, ancestor or "")):
        return None
    words = ["gpagents", "evolve", *map(str, listed)]
    level: dict[str, Any] = dict(options)
    for name in sorted(LEVEL_FLAGS, key=lambda name: isinstance(level.get(name), Mapping)):
        words += LEVEL_FLAGS[name].words(level.get(name))
    for name, flag in SEARCH_FLAGS.items():
        if name in ("agent", "seed", *settings.changed()) and name not in BUDGETS:
            words += flag.words(getattr(settings, name))
    words += ["--from", str(ancestor)] if ancestor else []
    return command_text(words)


def _seeds_of(standing: Standing) -> str:
    """The first run of seeds on which the levels that vary were played."""
    counts = np.bincount(standing.level_of, standing.deciding)
    shown = compress(standing.cases, ~standing.handicapped)
    seeds = sorted({case.seed for case in shown if counts[case.level] > 1 and not case.slip})
    run = [seed for index, seed in enumerate(seeds) if seed == seeds[0] + index]
    return f"seeds {run[0]} to {run[-1]}" if run else ""


def claim(standing: Standing, levels: Sequence[Level], seeds: str = "", sample_of: int = 0) -> str:
    """What `standing` shows, and no more. `seeds` describes its seeds, with `{}` for their range."""
    words = f"Wins {standing.solved} of {len(levels)} level{'s' * (len(levels) > 1)}"
    if sample_of > len(levels):
        words += f", a sample of {sample_of},"
    played = _seeds_of(standing)
    if described := seeds.format(played) if played or "{}" not in seeds else "":
        words += f" on {described}"
    places = levels[0].origin.setting_places
    given = {key: value for key, value in levels[0].settings.items() if places.get(key) == _SET}
    if given:
        words += f" with {', '.join(f'{key}={value}' for key, value in given.items())}"
    names = [level.name for level, won in zip(levels, standing.won, strict=True) if won]
    words = words.rstrip(",") + (f": {', '.join(names)}" if 0 < len(names) <= _MOST_NAMED else "")
    if standing.winning_mean is not None and standing.mean_score is not None:
        words += f"; mean score {standing.mean_score:.4g}"
    elif played and not standing.won.all():
        plain = standing.deciding
        words += f"; {standing.wins[plain].sum()} of {standing.played[plain].sum()} episodes won"
    return words + (f"; {standing.not_played} not played to the end" if standing.not_played else "")


def traits(agent: Agent, steadiness: Steadiness | None = None) -> list[str]:
    """The header's lines on slips, look-ahead and assists."""
    lines = [f"Wins {steadiness}"] if steadiness else []
    lines += [LOOKS_AHEAD] * looks_ahead(agent)
    return lines + [f"{USES_ASSISTS}{', '.join(assists)}" for assists in [assists_of(agent)] if assists]


def _claims_of(agent: Agent) -> list[str]:
    return [line.strip() for line in agent.header if is_claim(line)] if isinstance(agent, Program) else []


def made_by(agent: Agent) -> str | None:
    return next((line for line in _claims_of(agent) if line.startswith(MADE_BY)), None)


def claimed_slip(agent: Agent) -> float:
    """The slip under which its header says that it was measured, or 0."""
    return next((float(found[1]) for found in map(_CLAIMED_SLIP.search, _claims_of(agent)) if found), 0)


def with_header(agent: Agent, *lines: str | None) -> Agent:
    """The program with these lines in place of any earlier claims. The user's own comments stay."""
    if not isinstance(agent, Program):
        return agent
    own = [line for line in agent.header if not is_claim(line)]
    return replace(agent, header=(*(" ".join(line.splitlines()) for line in lines if line), *own))
