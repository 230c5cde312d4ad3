from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.editor import LevelEditor, Selection, blank_level
from gpagents.editor.studio.desk import Mode
from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.levels.caveats import Caveat
from gpagents.levels.format import parse_level
from gpagents.levels.model import Box, Point


def opened(game, *grids, head=""):
    text = "".join("[grid]\n" + "\n".join(grid.split()) + "\n" for grid in grids)
    editor = LevelEditor(parse_level(f"game = {game}\n{head}\n{text}"))
    return editor, Selection(editor)


def picture(editor, z=0):
    height, width = editor.level.grids[z].shape
    return " ".join("".join(editor.pick((x, y, z)) for x in range(width)) for y in range(height))


def test_a_move_takes_the_marks_along_uncovers_what_it_passed_and_is_undone_as_one():
    editor, selection = opened("pathfinder", "S~.f.. ##...G")
    before = editor.level
    selection.select((1, 1), (-5, -5))
    selection.move((2, 0))
    assert picture(editor) == "..S~.. ..##.G"
    selection.move((-1, 0))
    assert picture(editor) == ".S~f.. .##..G"
    editor.undo()
    assert (editor.level is before, selection.box) == (True, None)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=5))
def test_no_move_loses_a_tile_over_the_edge_and_moving_back_restores_all(steps):
    editor, selection = opened("pathfinder", ":::::: :S~::: :f#::G")
    before = editor.level
    selection.select((1, 1), (2, 2))
    for step in steps:
        selection.move(step)
        assert all(editor.level.grids[0].tobytes().count(char) == 1 for char in b"~f#")
    selection.move((1 - selection.box.low.x, 1 - selection.box.low.y))
    assert editor.level == before


def test_a_copy_leaves_the_marks_and_a_cut_brings_them_once():
    editor, selection = opened("pathfinder", "S~......G")
    selection.select((0, 0), (1, 0))
    selection.paste(selection.copy(), (2, 0))
    assert picture(editor) == "S~.~....G"
    selection.select((0, 0), (1, 0))
    clip = selection.cut()
    for x in (4, 6):
        selection.paste(clip, (x, 0))
    assert picture(editor) == "...~S~.~G"
    selection.select_all()
    selection.delete()
    assert picture(editor) == "....S...G"


@pytest.mark.parametrize(
    ("row", "last", "take", "after"),
    [
        ("1.1.....", 2, Selection.copy, "1.1..2.2"),
        ("1.1.....", 0, Selection.copy, "1.1..2.."),
        ("1.......", 0, Selection.copy, "1....1.."),
        ("1.1.....", 0, Selection.cut, "..1..1.."),
        ("1.1.1...", 0, Selection.cut, "..1.11.."),
        ("12.21...", 1, Selection.copy, "12.2134."),
    ],
)
def test_pasted_teleports_keep_their_number_unless_it_would_have_too_many_ends(row, last, take, after):
    editor, selection = opened("platformer2d", f"{row} S......G")
    selection.select((0, 0), (last, 0))
    selection.paste(take(selection), (5, 0))
    assert picture(editor).split()[0] == after


def test_a_paste_without_a_free_number_changes_nothing():
    editor, selection = opened("pathfinder", "0123456789. 0123456789S")
    selection.select((0, 0), (0, 1))
    with pytest.raises(InputError, match="every number is in use"):
        selection.paste(selection.copy(), (10, 0))
    assert not editor.unsaved


def test_a_piece_goes_to_another_map_and_one_that_is_too_large_is_cut():
    editor, selection = opened("pathfinder", "S~f#G", ".. ..")
    selection.select((1, 0), (3, 0))
    selection.paste(selection.copy(), (0, 1, 1))
    assert (picture(editor, 0), picture(editor, 1)) == ("S~f#G", ".. ~f")


def test_required_places_and_caveats_move_with_their_cells_and_follow_a_resize():
    editor, selection = opened("pathfinder", "S#....G", head="required_places = 2,0")
    guess = Caveat("guessed", "gate", np.array([[1, 0, 0], [5, 0, 0]]), True, True, "")
    editor.reload(editor.level.with_origin(caveats=(guess,)))
    selection.select((1, 0), (2, 0))
    selection.move((2, 0))
    editor.resize(9, 1, shift=(1, 0))
    assert editor.level.required_places == (Box(Point(5, 0), Point(5, 0)),)
    assert sorted(x for each in editor.level.origin.caveats for x in each.cells[:, 0]) == [4, 6]


def test_cubes_that_are_moved_past_the_edge_grow_the_level():
    editor, selection = opened("platformer3d", "b##", "S.G")
    before = editor.level
    selection.select((0, 0, 0), (0, 0, 1))
    assert selection.move((-2, 0, 1)) == (2, 0, 0)
    assert [picture(editor, z) for z in range(3)] == ["...##", "b...G", "S...."]
    selection.move((0, 0, -5))
    assert selection.box.low == (0, 0, 0)
    editor.undo()
    assert editor.level is before


def test_a_castles_overlays_go_with_its_walls():
    level = blank_level(get_game("castle"))
    editor = LevelEditor(replace(level, grids=level.grids * 2))
    selection = Selection(editor)
    selection.select((0, 0, 1), (0, 0, 1))
    selection.move((3, 3))
    assert [editor.pick((3, 3, z)) for z in (0, 1)] == [chr(level.grids[0][0, 0])] * 2


def test_the_mouse_selects_and_drags_and_keys_copy_paste_and_nudge(sit):
    seat = sit(opened("pathfinder", "S~f... ...... .....G")[0].level, Mode.EDIT)
    seat.keys("m")
    seat.drag(seat.cell(1, 0), seat.cell(2, 0))
    seat.drag(seat.cell(2, 0), seat.cell(3, 1))
    seat.point(seat.cell(0, 2))
    seat.keys("ctrl+c", "ctrl+v", "ctrl+right")
    assert picture(seat.desk.editor) == "S..... ..~f.. .~f..G"
    seat.keys("ctrl+z")
    assert picture(seat.desk.editor) == "S..... ..~f.. .....G"
    seat.keys("ctrl+z")
    assert not seat.desk.editor.unsaved
