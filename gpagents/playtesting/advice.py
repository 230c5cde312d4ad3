"""What a designer should fix, in words. The terminal, the report and the studio all show these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from gpagents.agents import Agent
from gpagents.games import get_game
from gpagents.levels.caveats import cells_in
from gpagents.levels.model import EMPTY, Level, Point
from gpagents.playtesting.findings import Edit, Finding, Way
from gpagents.playtesting.limits import broken_limits
from gpagents.wording import counted

Kind = Literal[
    "cause",
    "repair",
    "no_win",
    "guess",
    "limit",
    "trap",
    "leaves_map",
    "skips_required",
    "tight_window",
    "coins_at_a_cost",
    "coins_missed",
    "coins_not_looked_for",
    "incomplete",
]
"""From the most important to the least."""

_TIGHT_SECONDS = 0.1
"""A window that is shorter than this is worth a designer's look."""
_MOST_CELLS_NAMED, _MOST_CELLS_OF_A_GUESS = 3, 1000


@dataclass(frozen=True)
class Advice:
    kind: Kind
    clause: str
    """Without a capital or a full stop, so that several fit in a line."""
    cells: list[Point] = field(default_factory=list)
    agent: Agent | None = None
    """A program that shows it. That of a repair plays the repaired level."""
    way: Way = field(default_factory=list)
    file: str = ""
    """The key of that program in `Playtested.files`."""

    @property
    def sentence(self) -> str:
        return f"{self.clause[:1].upper()}{self.clause[1:].removesuffix('.')}."


def _listed(level: Level, cells: Sequence[Point]) -> str:
    more = len(cells) - _MOST_CELLS_NAMED
    return " ".join(map(level.spelt, cells[:_MOST_CELLS_NAMED])) + (f" and {more:,} more" if more > 0 else "")


def _repair(level: Level, edits: Sequence[Edit]) -> str:
    names = {tile.char: tile.name.replace("_", " ") for tile in get_game(level.game).legend}

    def edit_with(tile: str) -> str:
        cells = [level.spelt(edit.at) for edit in edits if edit.tile == tile]
        if tile == chr(EMPTY):
            return f"clearing {' '.join(cells)}"
        return f"putting the {names.get(tile, 'marking')} tile `{tile}` at {' '.join(cells)}"

    return f"{' and '.join(map(edit_with, dict.fromkeys(edit.tile for edit in edits)))} makes it beatable"


def _on_limits(level: Level, finding: Finding) -> Iterator[Advice]:
    broken = broken_limits(level, finding)
    yield from (Advice("limit", str(each), each.cells) for each in broken if each.found is not None)
    if names := [each.name for each in broken if each.found is None]:
        yield Advice("limit", f"the limit{'s' * (len(names) > 1)} {', '.join(names)} couldn't be checked")


def _on_the_verdict(level: Level, finding: Finding) -> Iterator[Advice]:
    if diagnosis := finding.diagnosis:
        yield Advice("cause", diagnosis.cause, diagnosis.cells)
        if edits := diagnosis.repair:
            cells = [edit.at for edit in edits]
            yield Advice("repair", _repair(level, edits), cells, diagnosis.proof, file="repair")
    elif finding.verdict != "beatable":
        stopped = [finding.furthest] if finding.furthest and finding.progress < 1 else []
        yield Advice("no_win", finding.reason, stopped, finding.agent, finding.route)
    for remedy in finding.remedies:
        guessed = cells_in(each for each in finding.caveats if each.remedy == remedy)[:_MOST_CELLS_OF_A_GUESS]
        yield Advice("guess", remedy, list(map(Point._make, guessed.clip(0).tolist())))


def _on_routes(level: Level, finding: Finding) -> Iterator[Advice]:
    for number, trap in enumerate(finding.survey.traps, 1):
        what = f"{'a' if trap.shown else 'a likely'} trap of {counted(len(trap.cells), 'cell')}"
        clause = f"{what} at {level.spelt(trap.cells[0])}: {trap.reason}"
        yield Advice("trap", clause, trap.cells, trap.agent, trap.way, f"trap-{number}")
    for number, flag in enumerate(finding.flags, 1):
        yield Advice(flag.kind, flag.remark, flag.cells, flag.agent, flag.way, f"flag-{number}")
    for at, frames, to in sorted(finding.survey.windows, key=lambda window: window.frames):
        if frames < _TIGHT_SECONDS * get_game(level.game).frame_rate:
            move = f"the move from {level.spelt(at)} to {level.spelt(to)}"
            yield Advice("tight_window", f"{move} has a window of only {counted(frames, 'frame')}", [at, to])


def _on_coins(level: Level, finding: Finding) -> Iterator[Advice]:
    survey = finding.survey
    kinds: tuple[tuple[Kind, list[Point], str], ...] = (
        ("coins_at_a_cost", survey.coins_at_a_cost, "reached only at the cost of the run"),
        ("coins_missed", survey.coins_missed, "never reached"),
        ("coins_not_looked_for", survey.coins_not_looked_for, "not looked for"),
    )
    for kind, cells, how in kinds:
        if cells:
            clause = f"{len(cells):,} of {counted(survey.coins, 'coin')} {how}, at {_listed(level, cells)}"
            yield Advice(kind, clause, cells)


def what_to_fix(level: Level, finding: Finding) -> list[Advice]:
    """The most important comes first. Empty for a level with nothing to fix."""
    advice = [
        *_on_the_verdict(level, finding),
        *_on_limits(level, finding),
        *_on_routes(level, finding),
        *_on_coins(level, finding),
    ]
    return advice + [Advice("incomplete", "the survey couldn't cover the whole level")] * (
        not finding.survey.complete
    )


def figures(level: Level, finding: Finding) -> list[str]:
    """A clause each for the difficulty, the tightest window and the par, where a win gave them."""
    survey, clauses = finding.survey, []
    if survey.difficulty is not None and (finding.verdict == "beatable" or survey.par):
        clauses.append(f"difficulty {survey.difficulty:.2f}")
    if tightest := survey.tightest:
        clauses.append(f"tightest window {counted(tightest.frames, 'frame')} at {level.spelt(tightest.at)}")
    if survey.par_frames is not None:
        clauses.append(f"par {counted(survey.par_frames, 'frame')}")
    return clauses
