"""Every text format gives the same result however people and their editors save it."""

import re
import shutil
from pathlib import Path

import pytest

from gpagents.agents import load_agent
from gpagents.errors import InputError
from gpagents.levels.files import read_text
from gpagents.loading import load_levels

TESTS = Path(__file__).parent
FORMATS = {
    "format-1.level": load_levels,
    "mario.txt": load_levels,
    "trail.txt": load_levels,
    "trail.trl": load_levels,
    "maze.txt": lambda path: load_levels(path, game="pathfinder"),
    "room.map": load_levels,
    "room.scen": load_levels,
    "side.tmx": lambda path: load_levels(path, game="platformer2d"),
    "side.tmj": lambda path: load_levels(path, game="platformer2d"),
    "world.ldtk": lambda path: load_levels(path, game="platformer2d"),
    "Cellar.ldtkl": lambda path: load_levels(path, game="platformer2d"),
    "format-1.lisp": load_agent,
    "format-1.bas": load_agent,
    "version-1.json": load_agent,
}
MARKUP = (".tmx", ".tsx", ".tx", ".tmj", ".json", ".ldtk", ".ldtkl")
BARE = (".txt", ".trl")


def capitals(text, suffix):
    """Tiles and the editors' own names have a letter case, and everything else may have any."""
    if suffix in (".lisp", ".bas", ".json"):
        return text.upper()
    keywords = r"(?m)^(\w+ =|\[grid\]|type.*|height|width|map|version)|= pathfinder"
    return re.sub(keywords, lambda found: found[0].upper(), text)


def tabs(text, suffix):
    if suffix in (".lisp", ".bas", ".map", ".scen"):
        return text.replace(" ", "\t")
    return re.sub(r"(?m) (?==)|(?<==) |(?<=^5) |^ +(?=[<\"{[])", "\t", text)


def blank_lines(text, suffix):
    if suffix not in BARE:
        text = re.sub(r"(?m)^(?![#1.]\S)(?=.)", "\n", text)
    return f"\n \n{text}\n\t\n\n"


def titled(title):
    """XML and JSON forbid a title, and one word above a program could be an instruction."""
    return lambda text, suffix: (
        text if suffix in MARKUP or (suffix in (".lisp", ".bas") and " " not in title) else title + text
    )


EDITS = {
    "crlf": lambda text, _: text.replace("\n", "\r\n"),
    "cr": lambda text, _: text.replace("\n", "\r"),
    "trailing blanks": lambda text, _: text.replace("\n", " \t\n"),
    "no last line end": lambda text, _: text.rstrip(),
    "blank lines": blank_lines,
    "tabs": tabs,
    "capitals": capitals,
    "title": titled("My café, number 2\n"),
    "title and a gap": titled("Map of the underground\n\n"),
    "one-word title": titled("Underground\n"),
}
ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}
CHANGES = {name: ([name], None) for name in EDITS} | {name: ([], name) for name in ENCODINGS}
CHANGES["all at once"] = (
    ["tabs", "capitals", "blank lines", "title", "trailing blanks", "crlf"],
    "utf-16-be",
)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    for part in ("levels", "languages", "networks"):
        shutil.copytree(TESTS / part / "samples", folder, dirs_exist_ok=True)
    (folder / "maze.txt").write_text("#####\n#S.G#\n#####\n")
    (folder / "scene.vox").unlink()
    return folder


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", FORMATS)
def test_untidy_files_give_the_same_result(clean, tmp_path, name, change):
    (folder := tmp_path / "mes niveaux d'été").mkdir()
    edits, encoding = CHANGES[change]
    for path in clean.iterdir():
        text = path.read_text()
        for edit in edits:
            text = EDITS[edit](text, path.suffix)
        (folder / f"{path.stem}{path.suffix.upper()}").write_bytes(ENCODINGS.get(encoding, str.encode)(text))
    stem, suffix = name.split(".")
    assert FORMATS[name](folder / f"{stem}.{suffix.upper()}") == FORMATS[name](clean / name)


@pytest.mark.parametrize(
    "name", ["format-1.level", "mario.txt", "room.scen", "format-1.bas", "version-1.json"]
)
def test_a_files_own_name_may_have_spaces_and_accents(clean, name):
    renamed = shutil.copy(clean / name, clean.parent / f"mon été 2{Path(name).suffix}")
    shutil.copy(clean / "room.map", clean.parent)
    found, expected = FORMATS[name](renamed), FORMATS[name](clean / name)
    if isinstance(found, list):
        found, expected = ([(one.grids[0].tolist(), one.goal) for one in each] for each in (found, expected))
    assert found == expected


@pytest.mark.parametrize("word", ["€", "Ж", "é", "日本"])
def test_utf_8_above_a_grid_isnt_taken_for_another_encoding(tmp_path, word):
    for path in (TESTS.parent / "levels").glob("*/*.level"):
        text = f"; {word}\n{path.read_text()}"
        (tmp_path / "a.level").write_bytes(text.encode())
        assert read_text(tmp_path / "a.level") == text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("side.tmj", ":1:1: broken JSON"), ("world.ldtk", ":1:1: broken JSON"), ("side.tmx", ":1: broken XML")],
)
def test_a_title_above_markup_is_pointed_at(clean, tmp_path, name, cause):
    (tmp_path / name).write_text(f"My map\n{(clean / name).read_text()}")
    with pytest.raises(InputError, match=cause):
        load_levels(tmp_path / name)
