import pytest

from gpagents.editor import LevelEditor, blank_level
from gpagents.editor.documents import history
from gpagents.editor.documents.reshaping import with_another_grid
from gpagents.editor.documents.saving import WouldOverwrite
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.levels.format import format_level
from gpagents.levels.model import Level, Point, grid_of
from gpagents.loading import load_level

ROOMS = ["..#..", "..#..", "..#.."]


@pytest.fixture
def editor():
    return LevelEditor(Level("pathfinder", "rooms", (grid_of(ROOMS),), Point(0, 0), Point(4, 2)))


def rows(editor, z=0):
    return [row.tobytes().decode() for row in editor.level.grids[z]]


def test_a_drag_leaves_no_gaps_and_is_undone_as_one(editor):
    editor.paint((0, 1), "~", "drag")
    editor.line((0, 1), (9, 1), "~", "drag")
    assert rows(editor) == ["..#..", "~~~~~", "..#.."]
    editor.undo()
    assert rows(editor) == ROOMS
    assert not editor.unsaved
    editor.redo()
    assert rows(editor)[1] == "~~~~~"


def test_a_box_is_cut_to_the_level(editor):
    editor.box((3, 9), (-4, 1), ":")
    editor.box((-9, -9), (-2, -2), "f")
    assert rows(editor) == ["..#..", "::::.", "::::."]


def test_a_flood_stays_in_its_patch(editor):
    editor.flood((4, 0), "~")
    assert rows(editor) == ["..#~~"] * 3


def test_a_mark_moves_and_clears_the_wall_under_it(editor):
    editor.paint((2, 1), "S")
    assert (editor.level.start, editor.pick((2, 1)), rows(editor)[1]) == (Point(2, 1), "S", ".....")
    assert (editor.pick((2, 0)), editor.pick((5, 0)), editor.pick((-1, 0))) == ("#", None, None)


def test_what_changes_nothing_is_no_step(editor):
    editor.paint((2, 0), "#")
    editor.paint((50, 0), "G")
    assert not editor.history.can_undo


def test_maps_of_different_sizes_count_by_their_total(monkeypatch):
    monkeypatch.setattr("gpagents.levels.model.MAX_CELLS", 100)
    editor = LevelEditor(Level("pathfinder", "two", (grid_of(ROOMS), grid_of(["." * 10]))))
    editor.resize(10, 9)
    assert [grid.size for grid in editor.level.grids] == [90, 10]
    with pytest.raises(InputError, match="too large"):
        editor.resize(13, 7)
    with pytest.raises(InputError, match="too large"):
        with_another_grid(editor.level)


def test_resizing_shifts_tiles_and_marks_and_drops_what_is_cut(editor):
    editor.resize(4, 4, shift=(1, 1))
    assert rows(editor) == ["....", "...#", "...#", "...#"]
    assert (editor.level.start, editor.level.goal) == (Point(1, 1), None)
    assert editor.problem().cause == "has no goal"


def test_doors_join_maps(editor):
    editor.add_grid()
    editor.paint((1, 0), "1")
    assert "door 1" in editor.problem().cause
    editor.paint((0, 0, 1), "1")
    editor.paint((3, 0, 1), "G")
    assert editor.problem() is None
    editor.remove_grid(0)
    assert (editor.level.start, editor.level.goal) == (None, Point(3, 0, 0))


@pytest.mark.parametrize(
    "change",
    [
        lambda editor: editor.resize(0, 3),
        lambda editor: editor.resize(16_000, 16_000),
        lambda editor: editor.remove_grid(0),
        lambda editor: editor.paint((0, 0), "Q"),
        lambda editor: editor.set("stamina", "lots"),
        lambda editor: editor.set("stamnia", 5),
    ],
)
def test_a_bad_change_is_refused_whole(editor, change):
    with pytest.raises(InputError):
        change(editor)
    assert not editor.unsaved


def test_settings_are_set_and_reset(editor):
    editor.set("stamina", 7)
    assert editor.level.settings == {"stamina": "7"}
    editor.set("stamina", "")
    assert editor.level.settings == {}


def test_cubes_grow_the_level_in_one_step():
    editor = LevelEditor(blank_level(get_game("platformer3d")))
    before = editor.level
    assert editor.build((-2, 0, 5), (0, 1, 7), "b") == (2, 0)
    assert (len(editor.level.grids), editor.level.start.x) == (8, before.start.x + 2)
    assert sum(int((grid == ord("b")).sum()) for grid in editor.level.grids) == 3 * 2 * 3
    editor.undo()
    assert editor.level is before


@pytest.mark.parametrize("name", game_names())
def test_a_new_level_can_be_played_and_saved(name, tmp_path):
    editor = LevelEditor(blank_level(get_game(name)))
    assert editor.problem() is None
    assert load_level(editor.save(tmp_path / "new")) == editor.level


def test_an_imported_file_is_never_overwritten(tmp_path):
    original = tmp_path / "maze.map"
    original.write_text(text := "type octile\nheight 2\nwidth 2\nmap\n..\n.@\n")
    editor = LevelEditor(load_level(original, start=(0, 0), goal=(1, 0)))
    with pytest.raises(InputError, match="no file"):
        editor.save()
    assert editor.save(original, force=True).name == "maze.map.level"
    assert original.read_text() == text


def test_a_built_in_level_has_no_file_to_overwrite():
    assert LevelEditor(load_level("pathfinder/zigzag")).home.path is None


def test_saving_replaces_only_what_the_editor_holds(editor, tmp_path):
    path = tmp_path / "rooms.level"
    path.write_text("; mine\n" + format_level(editor.level))
    with pytest.raises(WouldOverwrite, match="already exists"):
        editor.save(path)
    owner = LevelEditor(load_level(path))
    owner.paint((2, 1), ".")
    assert owner.save() == path
    assert "; mine" in path.read_text()
    assert not owner.unsaved
    path.write_text("changed elsewhere")
    with pytest.raises(WouldOverwrite, match="another program"):
        owner.save()
    owner.save(force=True)
    assert load_level(path) == owner.level


def test_the_history_forgets_its_oldest_steps_to_stay_small(editor, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 2 * editor.level.grids[0].nbytes)
    for char in ":~%f":
        editor.paint((1, 1), char)
    for _ in range(9):
        editor.undo()
    assert editor.pick((1, 1)) == "~"
