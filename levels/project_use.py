"""Laying project files over the levels that are read, and pointing out their lines that match nothing.

The order is: flags, what a `.level` file states, a level's own section, and the shared one.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gpagents.errors import InputError, Place, suggest
from gpagents.levels.files import files_read, find_file, identity_of
from gpagents.levels.model import Level
from gpagents.levels.project import CheckGame, Entry, Project, Section, find_project, level_key, read_project
from gpagents.levels.readers import Source
from gpagents.levels.required import REQUIRED_KEY

log = logging.getLogger(__name__)


class Projects:
    """Finds each level's project file, and reads it once."""

    def __init__(self, check_game: CheckGame) -> None:
        self.check_game = check_game
        self._read_earlier = set(files_read())
        """By an earlier load of the same command, which has already told the user of them."""
        self._by_folder: dict[Path, Project | None] = {}
        self._by_path: dict[Path, Project] = {}
        self._maps: dict[Path, set[str]] = defaultdict(set)
        """For each project file, the addresses of the maps that were read with it."""
        self._matched: dict[Path, set[str]] = defaultdict(set)

    def of(self, file: Path) -> Project | None:
        if file.parent not in self._by_folder:
            path = find_project(file.parent)
            if path and path not in self._by_path:
                project = self._by_path[path] = read_project(path, self.check_game)
                if identity_of(path) not in self._read_earlier:
                    log.warning("Using %s", path)
                    _point_out_missing_files(project)
            self._by_folder[file.parent] = self._by_path[path] if path else None
        return self._by_folder[file.parent]

    def inform(self, source: Source) -> Source:
        """`source`, which holds the flags, with what the project file adds for the reader."""
        project = self.of(source.path)
        if not project:
            return source
        return replace(source, narrow=partial(_informed, project, source)).for_map("")

    def finish(self, level: Level, file: Path, marks: bool) -> Level:
        """The level with the project's settings, and with its marks too if the reader didn't place them."""
        if not (project := self.of(file)):
            return level
        own, shared = project.own_sections(file, level.name), project.shared
        is_map = level.origin.interpreted
        is_shared = level.game == shared.game if shared.game else is_map
        if is_map:
            self._note_roles(project, file, level, own, is_shared)
        if (named := _last_with(own, "game")) and named.game != level.game and not is_map:
            cause = f"{level.label} is read as a level of {level.game}, not of {named.game}"
            raise InputError(named.place, cause, "Remove the `game` line under this heading.")
        sections = [shared, *own] if is_shared else own
        stated = {} if level.origin.imported else level.settings
        entries = {
            key: entry for each in sections for key, entry in each.settings.items() if key not in stated
        }
        level = replace(level, settings={**level.settings, **{key: e.value for key, e in entries.items()}})
        for mark in ("start", "goal") if marks else ():
            if (section := _last_with(own, mark)) and (level.origin.imported or not getattr(level, mark)):
                level = replace(level, **{mark: getattr(section, mark)})
        places = {key: entry.place for key, entry in entries.items()}
        if (section := _last_with(own, REQUIRED_KEY)) and not level.required_places:
            level = replace(level, required_places=section.required_places)
            places[REQUIRED_KEY] = section.required_line or section.place
        limits = {name: value for each in own for name, value in each.limits.items()}
        return replace(level, limits={**limits, **level.limits}).with_origin(
            setting_places={**level.origin.setting_places, **places}, folder_limits=shared.limits
        )

    def _note_roles(
        self, project: Project, file: Path, level: Level, own: Sequence[Section], is_shared: bool
    ) -> None:
        self._maps[project.path].add(project.address_of(file))
        for section in [project.shared, *own] if is_shared else own:
            matched = section.roles.keys() - set(level.origin.unused_roles)
            self._matched[project.path] |= {f"{section.heading}\n{name}" for name in matched}

    def point_out_missing_levels(self, file: Path, names: Callable[[], Iterable[str]]) -> None:
        """The sections for `FILE#NAME` where the file has no such level."""
        if not (project := self.of(file)):
            return
        prefix = level_key(f"{project.address_of(file)}#")
        sections = {key: section for key, section in project.levels.items() if key.startswith(prefix)}
        known = dict.fromkeys(map(level_key, names())) if sections else {}
        for key, section in sections.items():
            if (name := key.removeprefix(prefix)) not in known:
                _warn(section.place, f"{file} holds no level called `{name}`", suggest(name, known))

    def point_out_unused_roles(self, maps_under: Callable[[Path], Iterable[Path]]) -> None:
        """A shared role is unused only if no map has its name, so this waits until all of them are read."""
        for path, maps in self._maps.items():
            project, matched = self._by_path[path], self._matched[path]
            read = set(map(level_key, maps))
            sections = [section for key, section in project.levels.items() if key in read]
            unused = _unused(project.shared, matched)
            if unused and not all(project.address_of(file) in maps for file in maps_under(path.parent)):
                unused = []
            for entry in [*unused, *(entry for section in sections for entry in _unused(section, matched))]:
                cause = f"nothing in the maps that were read is called `{entry.name[:60]}`"
                _warn(entry.place, cause, "Check its spelling, or remove the line.")


def _unused(section: Section, matched: set[str]) -> list[Entry]:
    return [entry for name, entry in section.roles.items() if f"{section.heading}\n{name}" not in matched]


def _last_with(sections: Sequence[Section], key: str) -> Section | None:
    return next((section for section in reversed(sections) if getattr(section, key)), None)


def _informed(project: Project, flags: Source, source: Source, name: str, stated_game: str) -> Source:
    """`stated_game` is the one that a map names itself, which the shared section doesn't override."""
    own, shared = project.own_sections(source.path, name), project.shared
    given = {
        key: getattr(flags, key) or getattr(_last_with(own, key), key, None)
        for key in ("game", "start", "goal")
    }
    game = given["game"] or stated_game or shared.game
    sections = [shared, *own] if shared.game in (None, game) else own
    roles = {key: entry for section in sections for key, entry in section.roles.items()}
    # The reader of a file with several maps passes on those names of --map that one map may lack.
    passed_on = {name.casefold(): role for name, role in flags.roles.items() if name not in source.roles}
    return replace(
        source,
        game=game,
        start=given["start"],
        goal=given["goal"],
        project_roles={key: entry.value for key, entry in roles.items()} | passed_on,
        role_places={
            key: entry.place for key, entry in roles.items() if key not in map(str.casefold, flags.roles)
        },
    )


def _point_out_missing_files(project: Project) -> None:
    for section in project.levels.values():
        address = section.heading.strip().replace("\\", "/")
        files = (address, address.rpartition("#")[0].strip())
        if not any(find_file(project.path.parent / file) for file in files if file):
            remedy = "Give its path from this folder, with the suffix, or remove the heading."
            _warn(section.place, f"there is no level `{section.heading[:200]}`", remedy)


def _warn(place: Place, cause: str, remedy: str) -> None:
    log.warning("%s: %s. %s", place, cause, remedy)
