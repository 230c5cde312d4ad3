"""Opening another level, following files that change, and playing from somewhere else."""

from pathlib import Path

import pytest

import gpagents
from gpagents.editor import LevelEditor
from gpagents.editor.studio.app import Studio
from gpagents.editor.studio.desk import Mode

ROOM = "game = pathfinder\n[grid]\nS...G\n.....\n"
TILESET = '<tileset name="t" tilewidth="16" tileheight="16"><tile id="0" type="{}"/></tileset>'
MAP = """<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../tiles.tsx"/>
<layer name="things" width="3" height="1"><data encoding="csv">0,1,0</data></layer></map>"""
MARKS = {"start": (0, 0), "goal": (2, 0)}


@pytest.fixture
def room(sit):
    Path("room.level").write_text(ROOM)
    return lambda mode=Mode.EDIT, *more, **options: sit("room.level", mode, *more, **options)


def open_typed(seat, address):
    seat.keys("ctrl+o")
    seat.type(address)
    seat.keys("return")


def test_open_asks_before_it_drops_work_and_a_wrong_name_drops_nothing(room):
    seat = room()
    mine = seat.desk.editor
    mine.paint((1, 0), "~")
    open_typed(seat, "pathfinder/zigzig")
    assert "Did you mean `zigzag`" in seat.desk.dialog.message
    seat.type("pathfinder/zigzag")
    seat.keys("return", "escape")
    assert seat.desk.editor is mine and mine.unsaved
    open_typed(seat, "pathfinder/zigzag")
    seat.keys("s")
    assert (seat.desk.editor.level.name, "S~..G" in Path("room.level").read_text()) == ("zigzag", True)


def test_open_lists_folders_and_takes_a_map_for_the_game_in_hand(room):
    seat = room()
    Path("maps").mkdir()
    Path("maps/a.tmx").write_text(MAP)
    Path("tiles.tsx").write_text(TILESET.format("solid"))
    seat.keys("ctrl+o")
    for name in ("maps/", "a.tmx"):
        (item,) = (item for item in seat.desk.dialog.offers.item_list if item["text"] == name)
        seat.click(item["button_element"].rect.center)
        seat.tick()
        seat.keys("return")
    assert seat.desk.editor.pick((1, 0)) == "#"


def test_a_level_of_another_game_gets_a_new_window(room, monkeypatch):
    seat, games = room(), []
    open_typed(seat, "ant/#1")
    successor = seat.desk.successor

    def run(studio):
        games.append(studio.desk.game.name)
        studio.desk.successor = successor if len(games) == 1 else None

    monkeypatch.setattr(Studio, "run", run)
    gpagents.edit("room.level")
    assert games == ["pathfinder", "ant"]


def test_a_changed_file_is_reloaded_with_the_options_and_its_old_verdict_goes(room):
    seat = room(settings={"stamina": 77})
    seat.keys("ctrl+f6", "f6")
    seat.until(lambda: seat.desk.playtester.finished)
    Path("room.level").write_text(ROOM.replace("S...G\n.....", "S.#.G\n..#..") + "; walled\n")
    seat.until(lambda: seat.desk.editor.pick((2, 0)) == "#")
    assert (seat.desk.editor.level.settings, seat.desk.editor.unsaved) == ({"stamina": "77"}, False)
    assert "beatable" not in seat.screen.playtest.headline[0].lower()
    assert not seat.screen.canvas.markings.lines
    seat.keys("ctrl+f6")
    seat.until(lambda: seat.screen.playtest.headline[0].startswith("Impossible"))


def test_a_tileset_and_a_project_file_that_appears_are_followed(sit):
    Path("maps").mkdir()
    Path("maps/a.tmx").write_text(MAP)
    Path("tiles.tsx").write_text(TILESET.format("solid"))
    seat = sit("maps/a.tmx", Mode.PLAY, game="pathfinder", **MARKS)
    Path("tiles.tsx").write_text(TILESET.format("food"))
    seat.until(lambda: seat.screen.episode.level.grids[0][0, 1] == ord("f"))
    Path("gpagents.toml").write_text('game = "pathfinder"\n[settings]\nstamina = 9\n')
    seat.until(lambda: seat.screen.episode.level.settings.get("stamina") == "9")


@pytest.mark.parametrize("answer", ["k", "r"])
def test_unsaved_edits_outlast_a_change_on_disk(room, answer):
    seat = room()
    editor = seat.desk.editor
    editor.paint((1, 0), "~")
    Path("room.level").write_text(theirs := ROOM + "fffff\n")
    seat.until(lambda: seat.desk.dialog)
    seat.keys(answer)
    seat.tick(8)
    assert (seat.desk.dialog, editor.pick((0, 2))) == (None, {"k": None, "r": "f"}[answer])
    if answer == "r":
        seat.keys("ctrl+z")
    else:
        seat.keys("ctrl+s")
        assert seat.desk.dialog.title == "Replace the file?"
    assert (editor.pick((1, 0)), editor.unsaved, Path("room.level").read_text()) == ("~", True, theirs)


def test_a_file_that_breaks_keeps_the_level_and_says_so_until_it_is_mended(room):
    seat = room(Mode.WATCH, "turn_left")
    before = seat.desk.editor.level
    Path("room.level").write_text("game = pathfinder\n[grid\n")
    seat.until(lambda: seat.desk.unreadable)
    assert seat.desk.editor.level is before
    Path("room.level").write_text(ROOM + "fffff\n")
    seat.until(lambda: seat.screen.debugger.level.grids[0].shape == (3, 5))
    assert seat.desk.unreadable is None


def test_only_another_programs_finished_change_counts(tmp_path):
    (path := tmp_path / "room.level").write_text(ROOM)
    editor = LevelEditor.open(path)
    editor.paint((1, 0), "~")
    editor.save()
    assert [editor.files.changed() for _ in range(2)] == [False, False]
    path.write_text(ROOM + "; more\n")
    assert [editor.files.changed() for _ in range(2)] == [False, True]
    loaded = gpagents.load_level(path, settings={"stamina": 5})
    assert LevelEditor(loaded).files.read() == loaded


def test_playing_from_here_leaves_the_level_alone_and_its_run_says_where_it_began(room):
    seat = room()
    seat.point(seat.cell(3, 0))
    seat.keys("p", "left", "r", "up")
    assert (seat.mode, seat.screen.episode.outcome.name) == (Mode.PLAY, "WON")
    assert (seat.desk.editor.level.start, seat.desk.editor.history.can_undo) == ((0, 0, 0), False)
    assert "--start 3,0" in str(seat.screen.program().header)
    assert gpagents.run(seat.screen.program(), "room.level", start=(3, 0), jobs=1).solved
    seat.keys("f2")
    assert (seat.screen.episode.world.s.x, seat.screen.frames) == (0, [])
    seat.keys("f4")
    seat.click(seat.cell(2, 1))
    seat.keys("p")
    assert (seat.mode, "2,1 is solid" in seat.desk.notice.text) == (Mode.EDIT, True)
