"""`evolve` and `resume`: checking what they are given, and setting a run going in its folder."""

import re
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from gpagents.agents import AgentSource, agent_text, kind_of, kinds_of, load_agent, looks_ahead
from gpagents.engine.arena import check_one_game
from gpagents.engine.clock import now
from gpagents.errors import InputError
from gpagents.evolution.settings import BUDGETS, SEARCH_FLAGS, search_settings
from gpagents.games import choose_game, get_game
from gpagents.levels.files import noting_reads
from gpagents.levels.flags import LEVEL_FLAGS
from gpagents.levels.options import LevelSources
from gpagents.loading import load_levels
from gpagents.shell import command_text
from gpagents.slipping import checked_slip
from gpagents.training.folder import CHECKPOINT, SETTINGS, RunFolder, free_folders
from gpagents.training.interface import Evolved, Hooks
from gpagents.training.migration import settings_from_format_1
from gpagents.training.provenance import command_line
from gpagents.training.run import Run


@noting_reads()
def evolve(
    levels: LevelSources,
    *,
    out: str | PathLike[str] | None = None,
    test: LevelSources | None = None,
    start_from: AgentSource | None = None,
    config: str | PathLike[str] | None = None,
    force: bool = False,
    **options: Any,
) -> Evolved:
    """Search for an agent that wins `levels`, and save it in the run folder `out`.

    `options` are the search options, `LevelOptions` and `Hooks`.
    """
    if unknown := options.keys() - {*SEARCH_FLAGS, *LEVEL_FLAGS, *Hooks.__optional_keys__}:
        raise TypeError(f"evolve() got an unexpected keyword argument {min(unknown)!r}")
    began = now()
    level_options: Any = {name: value for name, value in options.items() if name in LEVEL_FLAGS}
    training = load_levels(levels, **level_options)
    unseen = load_levels(test, **level_options) if test else []
    game = get_game(training[0].game, training[0].label)
    ancestor = load_agent(start_from, game) if start_from else None
    # `method` is either a setting that names a built-in method, or the user's own factory.
    factory = options.pop("method") if callable(options.get("method")) else None
    settings = search_settings(
        options, Path(config) if config else None, kind_of(ancestor) if ancestor else None
    )
    if settings.slip:
        settings = replace(settings, slip=checked_slip(settings.slip, game))
    if ancestor and settings.agent not in kinds_of(ancestor):
        cause = f"this is a {kind_of(ancestor)} agent, but --agent is {settings.agent}"
        raise InputError("--from", cause, "Leave --agent out.")
    if ancestor and not settings.look_ahead and looks_ahead(ancestor):
        cause = "this agent looks ahead, by `choose` or a forecast sensor, which --no-look-ahead forbids"
        raise InputError("--from", cause, "Leave --no-look-ahead out, or start from another agent.")
    if out:
        RunFolder(Path(out)).check(force)
    name = f"{training[0].name if len(training) == 1 else game.name}-{settings.agent}"
    folder = RunFolder(Path(out)) if out else RunFolder(next(free_folders(name)), free_folders(name))
    check_one_game([*training, *unseen])
    for level in unseen:
        game.check(level)
        game.settings_of(level)

    ancestor_file = f"ancestor{ancestor.suffix}" if ancestor else None
    given: Any = options | {"method": factory}
    hooks = [name for name in ("fitness", "toolbox", "method") if given.get(name)]
    command = None if hooks else command_line(levels, level_options, settings, start_from)
    record = {
        "settings": asdict(settings),
        "command": command,
        "ancestor": ancestor_file,
        "hooks": hooks,
        "training_levels": len(training),
    }
    extras = {ancestor_file: agent_text(ancestor)} if ancestor and ancestor_file else {}
    with (
        Run(folder, training, unseen, settings, ancestor, given, began) as run,
        folder.create(record, [*training, *unseen], extras, force),
    ):
        return run.finish(command)


def resume(
    folder: str | PathLike[str],
    *,
    seconds: float | None = None,
    evaluations: int | None = None,
    frames: int | None = None,
    game: str | None = None,
    **hooks: Unpack[Hooks],
) -> Evolved:
    """Go on from a run folder's checkpoint: for `seconds` more, or up to `evaluations` or `frames` in all."""
    began = now()
    if game:
        choose_game(game)
    budget = {"seconds": seconds, "evaluations": evaluations, "frames": frames}
    renewed = any(value is not None for value in budget.values())
    store = RunFolder(Path(folder))
    with store.reopen() as record:
        saved, levels = store.read_checkpoint(record), store.read_levels(record)
        with store.reading(SETTINGS):
            settings = search_settings({**record["settings"], **(budget if renewed else {})})
            training, unseen = levels[: record["training_levels"]], levels[record["training_levels"] :]
            found, command = get_game(training[0].game, str(folder)), record["command"]
            if command and record["ancestor"]:
                # Version 0.1.0 named the folder's copy by its bare name, which is found from nowhere.
                copy = command_text([str(store.path / record["ancestor"])])
                command = re.sub(rf"(?<= --from ){re.escape(record['ancestor'])}$", lambda _: copy, command)
            if record["format"] == 1:
                stored, settings = vars(settings), settings_from_format_1(settings, found)
                added = [
                    word
                    for name, value in vars(settings).items()
                    for word in SEARCH_FLAGS[name].words(value)
                    if value != stored[name]
                ]
                command = command and f"{command} {command_text(added)}"
            ancestor = record["ancestor"] and load_agent(store.path / Path(record["ancestor"]).name, found)
            for name in set(record["hooks"]) - {name for name, hook in hooks.items() if hook}:
                remedy = f"Pass it again: gpagents.resume(folder, {name}=...)."
                raise InputError(folder, f"this run was given a Python function as `{name}`", remedy)
            if hooks.get("method") and "method" not in record["hooks"]:
                raise InputError(
                    "method", "a run can't change its method", "Leave it out, or start a new run."
                )
        with store.reading(CHECKPOINT):
            limit, used = settings.time_limit, saved["tally"]["seconds"] if saved else 0
            if limit and (renewed or used >= limit):
                settings = replace(settings, seconds=used + limit)
        champion = store.saved_champion(found)
        with Run(store, training, unseen, settings, ancestor or None, hooks, began, saved, champion) as run:
            if renewed:
                record["settings"] |= {name: getattr(settings, name) for name in BUDGETS}
                store.write_settings(record)
            return run.finish(command)
