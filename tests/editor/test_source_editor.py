import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.editor import SourceEditor
from gpagents.editor.debugging.listing import match_lines
from gpagents.editor.documents.text_buffer import TextBuffer
from gpagents.loading import load_level


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "spin.bas"
    path.write_text("turn_left\nwait 2\nturn_right\n")
    return SourceEditor(path, load_level("pathfinder/zigzag"))


def test_a_mistake_is_placed_and_the_last_good_program_goes_on(source):
    good = source.debugger.agent
    source.debugger.seek(5)
    source.buffer.move_to(2, 99)
    source.buffer.insert("x")
    assert not source.apply()
    assert (source.error_line, source.error.remedy) == (3, "Did you mean `turn_right`?")
    assert (source.debugger.agent, source.debugger.frame) == (good, 5)


def test_applying_keeps_the_frame_and_moves_breakpoints_with_their_lines(source):
    source.debugger.toggle_breakpoint(3)
    source.debugger.seek(5)
    source.buffer.insert("# new\nmove_forward\n")
    assert (source.running_line(2), source.running_line(5)) == (None, 3)
    assert source.apply()
    assert (source.debugger.breakpoints, source.debugger.frame, source.debugger.runs(2)) == ({5}, 5, 1)
    assert (source.unsaved, source.unapplied) == (True, False)
    assert source.save().read_text().startswith("# new\n")
    assert not source.reload()


def test_a_file_saved_elsewhere_reloads_and_undo_brings_edits_back(source):
    source.buffer.insert("# mine\n")
    source.home.path.write_bytes("move_forward\r\n".encode("utf-16"))
    assert source.reload()
    assert (source.debugger.program.size, source.unsaved) == (1, False)
    source.buffer.undo()
    assert source.buffer.lines[0] == "# mine"


def test_a_file_that_is_gone_changes_nothing(source):
    source.home.path.unlink()
    assert not source.reload()
    assert source.save().exists()


def test_lines_match_across_edits_far_apart():
    assert match_lines(list("abcde"), list("xabcDe")) == {2: 1, 3: 2, 4: 3, 5: 4, 6: 5}


def test_typing_selecting_and_undoing():
    buffer = TextBuffer("  one two")
    buffer.move_to(0, 99)
    buffer.move_by(-1, select=True, word=True)
    assert buffer.selection == "two"
    for char in "2nd":
        buffer.insert(char)
    buffer.new_line()
    buffer.insert("a\r\nb")
    assert buffer.lines == ("  one 2nd", "  a", "b")
    buffer.delete(-1)
    buffer.delete(-1)
    assert buffer.text == "  one 2nd\n  a"
    while buffer.text != "  one 2nd":
        buffer.undo()
    buffer.undo()
    assert buffer.text == "  one two"


@given(
    st.lists(st.tuples(st.integers(-2, 5), st.integers(-2, 5), st.booleans(), st.text("a \n", max_size=3)))
)
def test_undo_and_redo_retrace_any_edits(edits):
    buffer = TextBuffer("ab\nc")
    for row, column, select, text in edits:
        buffer.move_to(row, column, select)
        buffer.insert(text) if text else buffer.delete(1 if select else -1, word=row > 2)
    last = buffer.text
    for retrace, wanted in ((buffer.undo, "ab\nc"), (buffer.redo, last)):
        for _ in edits:
            retrace()
        assert buffer.text == wanted
