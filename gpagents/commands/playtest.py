"""`playtest`: verdicts on many levels, kept in a folder from one run to the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.agents import Agent
from gpagents.displayed import Displayed
from gpagents.engine.arena import default_jobs
from gpagents.errors import Place
from gpagents.evolution.settings import search_settings
from gpagents.levels.files import noting_reads
from gpagents.levels.limits import Limits, check_range, read_limits
from gpagents.levels.model import Box, Level
from gpagents.levels.options import LevelOptions, LevelSources
from gpagents.levels.required import REQUIRED_KEY, read_places
from gpagents.loading import load_levels
from gpagents.output_folder import OutputFolder
from gpagents.parallel import spread
from gpagents.playtesting.examining import examine
from gpagents.playtesting.findings import Finding
from gpagents.playtesting.flags import check_places
from gpagents.playtesting.keeping import PLAYTEST_FOLDER, Keeper
from gpagents.playtesting.limits import limits_of
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested as Playtested
from gpagents.playtesting.verdicts import DEFAULT_SECONDS, game_with_goal

DEFAULT_FOLDER = Path("runs", "playtest")
_REPORT = "report.html"
_LIMIT_FLAG, _REQUIRE_FLAG = Place("--limit"), Place("--require")


@dataclass(frozen=True)
class Playtest(Displayed):
    results: list[Playtested]
    report: Path

    @property
    def all_beatable(self) -> bool:
        return all(result.finding.verdict == "beatable" for result in self.results)

    @property
    def passed(self) -> bool:
        """Whether every level is beatable, and is shown to keep all its limits."""
        return all(result.passed for result in self.results)


def _checked(level: Level, limits: Limits, places: tuple[Box, ...]) -> Level:
    """The level with the command's own limits and required places."""
    level = replace(level, limits={**level.limits, **limits})
    if places:
        stated = {**level.origin.setting_places, REQUIRED_KEY: _REQUIRE_FLAG}
        level = replace(level, required_places=places).with_origin(setting_places=stated)
    game = game_with_goal(level)
    check_places(game, level, game.build(level))
    check_range(limits_of(level), level.label)
    return level


def _examine(
    task: tuple[Level, Agent | None],
    threads: int,
    seconds: float,
    seed: int,
    on_verdict: Callable[[Level, Finding], None] | None,
) -> Finding:
    level, earlier = task
    tell = partial(on_verdict, level) if on_verdict else None
    return examine(level, earlier=earlier, seconds=seconds, seed=seed, jobs=threads, on_verdict=tell)


@noting_reads()
def playtest(
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    limits: Mapping[str, object] | None = None,
    required_places: str | Sequence[object] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_verdict: Callable[[Level, Finding], None] | None = None,
    on_result: Callable[[Playtested], None] | None = None,
    **options: Unpack[LevelOptions],
) -> Playtest:
    """Find out whether each level can be beaten, searching for up to `seconds` a level, and what to fix.

    `on_result` is called in the order of the levels. Where they run one by one in this process,
    `on_verdict` first gets each verdict as soon as it is known. An `unproven` level gets a second one
    if the diagnosis or the survey finds a win.
    """
    given = read_limits({name: (value, _LIMIT_FLAG) for name, value in (limits or {}).items()})
    places = read_places(required_places or (), _REQUIRE_FLAG)
    loaded = load_levels(levels, **options)
    search_settings({"seconds": seconds, "seed": seed})
    loaded = [_checked(level, given, places) for level in loaded]
    is_one_by_one = not scheduler and min(jobs or default_jobs(), len(loaded)) == 1
    work = partial(_examine, seconds=seconds, seed=seed, on_verdict=on_verdict if is_one_by_one else None)
    results, waiting = list[Playtested](), dict[int, Playtested]()
    with OutputFolder(Path(out or DEFAULT_FOLDER), PLAYTEST_FOLDER).opened(force) as folder:
        folder.check_file(_REPORT)
        keeper = Keeper(folder, loaded)
        tasks = [(level, keeper.earlier_agent(index)) for index, level in enumerate(loaded)]
        with spread(work, tasks, (level.game for level in loaded), jobs, scheduler) as findings:
            for index, finding in findings:
                waiting[index] = keeper.keep(index, finding)
                while len(results) in waiting:
                    results.append(waiting.pop(len(results)))
                    if on_result:
                        on_result(results[-1])
        keeper.write_results(results)
        report = folder.write(_REPORT, report_page(results, seed))
    return Playtest(results, report)
