"""The function behind `gpagents init`."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Unpack

from gpagents.errors import InputError
from gpagents.games import choose_game
from gpagents.initialising.survey import Surveyed, Surveyor
from gpagents.initialising.template import names_in, project_text, shared_game
from gpagents.levels.files import find_file, noting_reads, write_file
from gpagents.levels.guard import FileKind, WouldOverwrite, check_output
from gpagents.levels.options import LevelOptions
from gpagents.levels.project import PROJECT_FILE, address_in, find_project
from gpagents.levels.toml_files import MAX_BYTES

_KIND = FileKind("a project file", (".toml",))

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Initialised:
    path: Path
    game: str | None
    """None if some map leaves it open."""
    levels: list[str]
    """As the file calls them."""
    needed: dict[str, list[str]]
    """For each level that can't be played yet, what it lacks: `game`, `start` or `goal`."""
    guesses: dict[str, str | None]
    """The names whose roles aren't sure, each with its guess if there is one."""


@noting_reads()
def init(
    levels: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    force: bool = False,
    **options: Unpack[LevelOptions],
) -> Initialised:
    """Write a commented `gpagents.toml` in the folder that holds `levels`, which are files or folders.

    `options` are written as lines in force. Guesses are written as comments, so they stay guesses.
    """
    paths = [Path(each) for each in ([levels] if isinstance(levels, str | PathLike) else levels)]
    if game := options.get("game"):
        options["game"] = choose_game(game).name
    folder, surveyor = _common_folder(paths), Surveyor(options)
    for path in paths:
        surveyor.find(path)
    surveyed = [level for in_file in surveyor.surveyed.values() for level in in_file]
    if not surveyed:
        raise InputError(folder, "holds no level files", "Name your maps, or their folder.")
    path = find_file(folder / PROJECT_FILE) or folder / PROJECT_FILE
    _write(path, project_text(folder, surveyed, surveyor), force)
    _point_out_other_projects(path, surveyed)
    addresses = [address_in(folder, level.file) + level.pick for level in surveyed]
    lacks = (list(_lacks(level, surveyor)) for level in surveyed)
    needed = {address: lacked for address, lacked in zip(addresses, lacks, strict=True) if lacked}
    guesses = {name.name: name.role for name in names_in(surveyed) if not name.sure}
    return Initialised(path, shared_game(surveyed), addresses, needed, guesses)


def _common_folder(paths: Sequence[Path]) -> Path:
    for path in paths or [Path("LEVEL")]:
        if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on overlong names)
            raise InputError(path, "isn't a file or a folder", "Name your own maps, or their folder.")
    folders = {each.resolve(): each for each in (path if path.is_dir() else path.parent for path in paths)}
    here = Path().resolve()
    for parent in (first := next(iter(folders)), *first.parents):
        if all(folder.is_relative_to(parent) for folder in folders):
            if parent in folders:
                return folders[parent]
            if parent.is_relative_to(here):
                return parent.relative_to(here)
            break
    remedy = "Run init for each folder, or from the folder that holds them all."
    raise InputError("LEVEL", "these levels lie in separate folders", remedy)


def _write(path: Path, text: str, force: bool) -> None:
    content = text.encode()
    if len(content) > MAX_BYTES:
        cause = f"would be over the limit of {MAX_BYTES / 2**20:g} MB"
        raise InputError(path, cause, "Split the levels among folders, and run init for each.")
    try:
        check_output(path, _KIND, force)
    except WouldOverwrite:
        if path.stat().st_size != len(content) or path.read_bytes() != content:
            remedy = "Edit it, or add --force to start it afresh, which drops your changes."
            raise WouldOverwrite(path, "already exists", remedy) from None
    write_file(path, content)


def _point_out_other_projects(path: Path, surveyed: Sequence[Surveyed]) -> None:
    folder = path.parent.resolve()
    if folder != folder.parent and (above := find_project(folder.parent)):
        log.warning("%s no longer applies to these levels: only the nearest file does.", above)
    for nearest in {find_project(each) for each in {level.file.parent for level in surveyed}}:
        if nearest and not nearest.samefile(path):
            log.warning("%s is nearer to some of these levels, and applies to them instead.", nearest)


def _lacks(level: Surveyed, flags: Surveyor) -> Iterator[str]:
    if not level.holds.game:
        yield "game"
    yield from (name for name in level.open_marks if not getattr(flags, name))
