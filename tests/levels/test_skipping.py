"""In a folder, a file with a level's suffix is read, refused, or named in a warning."""

import shutil
from pathlib import Path

import pytest

from gpagents.loading import load_levels


def read_from(*names, source="mario.txt"):
    for name in names:
        (path := Path("set", name)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy("format-1.level" if name.lower().endswith(".level") else source, path)
    return [Path(level.label).relative_to("set").as_posix() for level in load_levels("set")]


def test_names_that_begin_like_paperwork_are_levels(samples, caplog):
    names = ["authors-pick.txt", "LICENSE.level", "notice me.LEVEL", "Readme-first.TXT"]
    assert read_from(*names) == names
    assert "skipped" not in caplog.text


@pytest.mark.parametrize(
    ("name", "named"),
    [
        (".draft.level", ".draft.level"),
        ("NOTICE.txt", "NOTICE.txt"),
        ("bonus/b.level", "bonus"),
        (".drafts/b.level", ".drafts"),
        ("bonus/deep/er/b.txt", "bonus"),
    ],
)
def test_a_level_that_is_left_out_is_named(samples, caplog, name, named):
    assert read_from("a.level", name) == ["a.level"]
    assert f"{named}: skipped" in caplog.text


def test_a_folder_below_the_subfolders_is_named(samples, caplog):
    assert read_from("one/a.level", "two/deeper/b.level") == ["one/a.level"]
    assert "deeper: skipped" in caplog.text


def test_only_a_map_that_no_scenario_uses_is_named(samples, caplog):
    Path("set/art").mkdir(parents=True)
    shutil.copy("room.scen", "set")
    for name in ("README.txt", "LICENSE-MIT.txt", "art/notes.txt"):
        Path("set", name).write_text("Levels that I like.")
    assert read_from("room.map", "spare.map", source="room.map") == ["room.scen#1", "room.scen#2"]
    assert caplog.text.count("skipped") == 1 and "spare.map: skipped" in caplog.text


def test_a_broken_link_to_a_level_is_an_error(samples, refusal):
    read_from("a.level")
    try:
        Path("set/b.level").symlink_to("gone.level")
    except OSError:
        pytest.skip("needs the right to make links")
    assert "b.level: can't be read" in refusal("set")
