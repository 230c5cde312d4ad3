"""The studio's modes in an invisible window, fed with pygame's events."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pygame
import pytest

from gpagents import editor
from gpagents.editor import LevelEditor, blank_level
from gpagents.editor.documents.level_editor import is_cubic
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.hosting import LEAST_SIZE
from gpagents.editor.studio.opening import open_studio
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.games.state import Outcome
from gpagents.loading import load_level, load_levels

FLAT_GAMES = [name for name in game_names() if not is_cubic(get_game(name))]


@pytest.mark.parametrize("name", FLAT_GAMES)
def test_every_game_is_played_watched_and_edited(sit, name):
    seat = sit(load_levels(f"{name}/")[0], Mode.PLAY, size=LEAST_SIZE)
    seat.keys("up")
    played = seat.screen.episode
    assert played.frame > 0
    seat.keys("f3", "space")
    seat.screen.debugger.seek(played.frame)
    assert seat.screen.debugger.episode.save().game.state.tobytes() == played.save().game.state.tobytes()
    assert seat.buttons_fit()
    seat.keys("tab", "f1", "escape")
    assert seat.mode == Mode.EDIT
    assert [row.setting.name for row in seat.screen.settings.rows[1:]] == [
        s.name for s in seat.desk.game.settings
    ]
    assert seat.buttons_fit()
    if canvas := seat.screen.canvas:
        assert canvas.palette.swatch(canvas.palette.chars[-1]).bottom < seat.screen.settings.area.top


def test_pause_and_reset(sit):
    seat = sit("platformer2d/first_steps", Mode.PLAY)
    seat.tick(2)
    assert seat.screen.episode.frame == 0
    seat.keys("right", "p", "right")
    assert seat.screen.episode.frame == 6
    seat.keys("r")
    assert (seat.screen.episode.frame, seat.screen.frames) == (0, [])


def test_taking_over_handing_back_and_scrubbing(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    debugger, track = seat.screen.debugger, seat.screen.bar.track
    seat.keys("t", "up", "up")
    assert (debugger.episode.world.s.x - debugger.level.start.x, debugger.frame) == (2, 2)
    seat.keys("escape", "end")
    seat.until(lambda: debugger.timeline.ending and debugger.frame == debugger.timeline.ending.frame - 6)
    seat.drag(track.midright, track.center)
    assert abs(debugger.frame - debugger.timeline.ending.frame / 2) < 5
    assert debugger.timeline.pressed_frames == [0, 1]


def test_flat_out_reaches_the_end_and_slow_hardly_moves(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    seat.keys(*"----")
    assert seat.screen.debugger.frame <= 2
    seat.keys(*"=" * 9)
    assert "flat out" in seat.screen.status
    seat.until(lambda: seat.screen.debugger.episode.outcome == Outcome.TIMEOUT)


def test_a_file_saved_elsewhere_reloads(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    Path("agent.bas").write_text("turn_right\nturn_wrong")
    seat.until(lambda: seat.desk.source.error_line == 2)
    Path("agent.bas").write_text("turn_right\nturn_right\nend")
    seat.until(lambda: seat.screen.debugger.program.size == 3)


def test_typing_in_the_source_is_no_command_and_can_be_pasted(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    seat.keys("return", "ctrl+a", "ctrl+c", "end", "return", "ctrl+v", "space", "t", "tab", "ctrl+s")
    assert Path("agent.bas").read_text() == "turn_left\nturn_left  "
    assert (seat.mode, seat.screen.running, seat.screen.driving) == (Mode.WATCH, True, False)


def test_fill_eyedropper_erasing_and_maps(sit):
    seat = sit(blank_level(get_game("pathfinder")), Mode.EDIT)
    level_editor = seat.desk.editor
    seat.keys("5", "f")
    seat.click(seat.cell(3, 3))
    seat.keys("i")
    seat.click(seat.cell(0, 0))
    seat.drag(seat.cell(2, 2), seat.cell(5, 2))
    seat.click(seat.cell(3, 2), button=3)
    assert level_editor.level.grids[0][2, :8].tobytes() == b"#~#.##~~"
    seat.keys("ctrl+m", "g")
    seat.click(seat.cell(4, 4))
    assert level_editor.level.goal == (4, 4, 1)
    seat.keys("ctrl+z", "ctrl+z")
    assert (len(level_editor.level.grids), seat.screen.canvas.z) == (1, 0)


def test_resizing_shows_what_makes_the_level_unplayable(sit):
    seat = sit(blank_level(get_game("pathfinder")), Mode.EDIT)
    seat.keys("ctrl+r")
    seat.type("9")
    seat.keys("tab")
    seat.type("20")
    seat.keys("return")
    assert seat.desk.editor.level.grids[0].shape == (20, 9)
    seat.until(lambda: seat.screen.problem)
    for key in ("f2", "f3", "f5"):
        seat.desk.say("")
        seat.keys(key)
        assert (seat.mode, "has no goal" in seat.desk.notice.text) == (Mode.EDIT, True)


def test_settings_are_typed_and_a_bad_value_is_refused(sit):
    seat = sit(blank_level(get_game("pathfinder")), Mode.EDIT)
    fields = {row.setting.name: row.field for row in seat.screen.settings.rows}
    seat.click(fields["hunger"].rect.center)
    for text in ("55", "many"):
        seat.click(fields["stamina"].rect.center)
        seat.keys("ctrl+a")
        seat.type(text)
        seat.keys("return")
    assert seat.desk.editor.level.settings == {"hunger": "no", "stamina": "55"}
    assert (fields["stamina"].get_text(), "can't be `many`" in seat.desk.notice.text) == ("55", True)


def test_settings_unfold_and_follow_the_preset_until_they_are_stated(sit):
    seat = sit(blank_level(get_game("platformer2d")), Mode.EDIT, size=(1100, 1000))
    panel = seat.screen.settings
    fields = {row.setting.name: row.field for row in panel.rows}
    assert not fields["wall_jump"].visible
    for widget in (panel.headings["Air jumps, walls and the dash"], *[fields["wall_jump"]] * 2):
        seat.click(widget.rect.center)
    for _ in range(2):
        seat.click(fields["preset"].rect.center)
    seat.tick()
    assert seat.desk.editor.level.settings == {"preset": "climber"}
    assert (fields["wall_jump"].text, fields["dash_distance"].get_text()) == ("yes", "4.5")
    seat.click(fields["wall_jump"].rect.center)
    assert seat.desk.editor.level.settings == {"preset": "climber", "wall_jump": "no"}


def test_an_unfolded_heading_scrolls_into_sight_and_back(sit):
    seat = sit(blank_level(get_game("platformer2d")), Mode.EDIT, size=(1100, 720))
    panel = seat.screen.settings
    fields = {row.setting.name: row.field for row in panel.rows}
    for name in ("plant_seconds", "name"):
        seat.click(panel.headings["Enemies and platforms"].rect.center)
        seat.tick(2)
        assert fields[name].visible and panel.area.contains(fields[name].rect)


def test_one_swatch_pairs_teleports(sit):
    seat = sit(blank_level(get_game("platformer2d")), Mode.EDIT)
    palette, editor = seat.screen.canvas.palette, seat.desk.editor
    for cell, number in (((3, 5), "1"), ((6, 5), "1"), ((9, 5), "2")):
        for pixel in (palette.swatch("#").center, palette.swatch("9").center, seat.cell(*cell)):
            seat.click(pixel)
        assert editor.pick(cell) == number
    assert editor.problem().cause == "teleport 2 has no partner"
    seat.click(palette.swatch("1").center)
    assert palette.char == "3"


def test_the_keyboard_dashes_and_the_help_says_so(sit):
    level = load_level("platformer2d/first_steps", settings={"preset": "climber"})
    seat = sit(level, Mode.PLAY)
    seat.keys("x")
    assert seat.screen.episode.world.s.dash_left > 0
    assert ("X", "Dashing") in [(each.keys, each.description) for each in seat.screen.commands]


def test_unsaved_work_is_dropped_and_files_are_replaced_only_when_asked(sit):
    Path("taken.level").write_text("precious")
    seat = sit("pathfinder/zigzag", Mode.EDIT)
    seat.click(seat.cell(0, 0), button=3)
    seat.send(pygame.QUIT)
    seat.keys("escape", "ctrl+n", "s")
    assert (seat.studio.open, seat.desk.dialog.title) == (True, "Save the level")
    seat.type("taken")
    seat.keys("return")
    assert (seat.desk.dialog.title, Path("taken.level").read_text()) == ("Replace the file?", "precious")
    seat.keys("r")
    assert (load_level("taken.level").name, seat.desk.editor.level.name) == ("zigzag", "untitled")


def test_a_search_goes_on_behind_the_editor_and_can_be_stopped(sit):
    seat = sit(blank_level(get_game("pathfinder")), Mode.EDIT)
    seat.desk.editor.box((5, 0), (5, 13), "#")
    seat.keys("f5")
    seat.until(lambda: seat.screen.wave and seat.screen.wave.ghosts)
    seat.keys("f4", "f5", "escape")
    seat.until(lambda: seat.mode == Mode.WATCH)
    file = Path("runs/untitled-lisp/champion.lisp")
    assert seat.desk.source.buffer.text == file.read_text()
    assert (seat.desk.source.name, str(file) in seat.desk.notice.text) == (str(file), True)
    seat.keys("ctrl+shift+s")
    assert seat.desk.dialog.fields["File"].get_text() == str(file)


def test_a_program_without_a_file_has_the_name_that_saving_suggests(sit):
    seat = sit("pathfinder/zigzag", Mode.PLAY)
    seat.keys("up", "f3", "ctrl+s")
    assert seat.desk.source.name == seat.desk.dialog.fields["File"].get_text() == "zigzag.bas"


def test_the_choices_reach_the_search_and_a_bad_one_is_asked_for_again(sit, monkeypatch):
    given = []
    monkeypatch.setattr(
        "gpagents.editor.studio.modes.evolve",
        lambda level, stop, **options: given.append(options) or stop.wait(60),
    )
    seat = sit("platformer2d/first_steps", Mode.EDIT, size=LEAST_SIZE)
    seat.keys("f5", "shift+f5", "space", "tab")
    assert seat.desk.host.surface.get_rect().contains(seat.desk.dialog.panel.rect)
    seat.type("2")
    seat.keys("tab", "space", "tab", "space", "return")
    assert "`slip` can't be `2`" in seat.desk.dialog.message
    seat.keys("tab")
    seat.type("0.1")
    seat.keys("return")
    seat.until(lambda: len(given) == 2)
    chosen = {"agent": "basic", "slip": 0.1, "look_ahead": False, "sensors": ("-assists",)}
    assert [{name: one.get(name) for name in chosen} for one in given] == [dict.fromkeys(chosen), chosen]
    assert "slip 0.1, look-ahead no, assists none" in seat.screen.evolution.choices


def test_the_help_turns_its_pages_in_a_small_window_and_no_key_is_taken_twice(sit):
    seat = sit("pathfinder/zigzag", Mode.EDIT, size=LEAST_SIZE)
    pages = []
    for _ in range(6):
        seat.keys("f1")
        pages.append(seat.studio.help_page)
    assert pages[:2] == [1, 2] and 0 in pages
    keys = [key for each in (*seat.screen.commands, *seat.studio.commands) for key in each.keys.split(",")]
    assert len(keys) == len(set(keys))


def test_a_champion_replaces_an_edited_program_only_when_asked(sit):
    seat = sit("pathfinder/first-steps", Mode.WATCH, "turn_left")
    seat.desk.source.buffer.insert("# mine\n")
    seat.keys("f5")
    seat.until(lambda: seat.desk.dialog)
    seat.keys("escape")
    assert (seat.mode, seat.desk.source.buffer.lines[0]) == (Mode.WATCH, "# mine")


def test_the_side_panel_is_dragged_wider(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    left = seat.screen.panel.area.left
    seat.drag((left - 3, 300), (left - 63, 300))
    assert seat.screen.panel.area.left == left - 60


def test_ctrl_c_rescues_unsaved_work(sit):
    level_editor = LevelEditor(load_level("pathfinder/zigzag"))
    level_editor.paint((0, 0), "~")
    with pytest.raises(KeyboardInterrupt), open_studio(level_editor, Mode.EDIT):
        raise KeyboardInterrupt
    assert load_level("zigzag-rescued.level") == level_editor.level


def test_a_closed_terminal_rescues_work_also_from_a_folder_that_is_gone(sit, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    (tmp_path / "gone").rmdir()
    level_editor = LevelEditor(load_level("pathfinder/zigzag"))
    level_editor.paint((0, 0), "~")
    with pytest.raises(SystemExit), open_studio(level_editor, Mode.EDIT):
        signal.raise_signal(signal.SIGTERM)
    assert load_level(next(tmp_path.glob("*/zigzag-rescued.level"))) == level_editor.level


@pytest.mark.parametrize(("key", "mode"), [(pygame.K_F2, Mode.PLAY), (pygame.K_F3, Mode.WATCH)])
def test_the_window_goes_on_while_a_game_compiles(sit, monkeypatch, key, mode):
    seat, compiled = sit("pathfinder/zigzag", Mode.EDIT), threading.Event()
    rehearse = seat.desk.rehearsal.run
    monkeypatch.setattr(seat.desk.rehearsal, "run", lambda *given: compiled.wait(60) and rehearse(*given))
    seat.send(pygame.KEYDOWN, key=key, mod=0)
    seat.send(pygame.KEYUP, key=key, mod=0)
    seat.studio.tick(0)
    assert (seat.mode, seat.desk.errand.done) == (Mode.EDIT, False)
    compiled.set()
    seat.tick()
    assert seat.mode == mode


@pytest.mark.parametrize(("key", "work"), [("f5", "modes.evolve"), ("f6", "background.examine")])
def test_the_window_outlives_a_crash_in_the_background(sit, monkeypatch, key, work):
    monkeypatch.setattr(f"gpagents.editor.studio.{work}", lambda *_, **__: 1 / 0)
    seat = sit("pathfinder/zigzag", Mode.EDIT)
    seat.desk.editor.paint((0, 0), "~")
    seat.keys(key)
    seat.until(lambda: "ZeroDivisionError" in seat.desk.notice.text and seat.mode == Mode.EDIT)
    assert seat.desk.editor.unsaved


def test_a_save_that_fails_keeps_the_window_open_and_asks_for_another_name(sit):
    Path("file").touch()
    seat = sit("pathfinder/zigzag", Mode.EDIT)
    seat.desk.editor.paint((0, 0), "~")
    seat.keys("ctrl+q", "return")
    seat.type("file/mine")
    seat.keys("return")
    assert (seat.studio.open, seat.desk.dialog.title) == (True, "The level isn't saved")
    seat.keys("return", "return")
    assert (seat.studio.open, load_level("zigzag.level")) == (False, seat.desk.editor.level)


def test_a_read_only_file_is_replaced_only_when_asked(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    Path("agent.bas").chmod(0o444)
    seat.desk.source.buffer.insert("end\n")
    seat.keys("ctrl+s")
    assert (seat.desk.dialog.title, Path("agent.bas").read_text()) == ("Replace the file?", "turn_left")


def test_a_file_saved_elsewhere_replaces_typed_changes_only_when_asked(sit):
    seat = sit("pathfinder/zigzag", Mode.WATCH, "turn_left")
    seat.desk.source.buffer.insert("# mine\n")
    Path("agent.bas").write_text("turn_right")
    seat.until(lambda: seat.desk.dialog)
    seat.keys("return")
    seat.tick(5)
    assert (seat.desk.dialog, seat.desk.source.buffer.lines[0]) == (None, "# mine")
    seat.keys("ctrl+s")
    assert seat.desk.dialog.title == "Replace the file?"


def test_a_new_level_needs_its_game(tmp_path):
    with pytest.raises(InputError, match="add --game"):
        editor.edit(tmp_path / "new.level")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_command_says_so():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "gpagents", "edit", "pathfinder/zigzag"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "no display" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_stepping_over_a_call_stops_after_it_and_an_endless_loop_can_be_paused(sit):
    text = "gosub a\nwhile n > 0\nwend\na: repeat 5\nlet n = n + 1\nnext\nreturn"
    seat = sit("pathfinder/hedge-maze", Mode.WATCH, text, LEAST_SIZE)
    debugger = seat.screen.debugger
    seat.keys("space", "home", "shift+down")
    seat.until(lambda: not seat.screen.running)
    assert (debugger.span.line, debugger.variables) == (2, {"n": 5})
    assert seat.buttons_fit()
    seat.keys("shift+down")
    assert seat.screen.running
    seat.keys("space")
    assert not (seat.screen.running or debugger.episode.over)


@pytest.mark.parametrize("name", ["platformer2d", "flappy", "castle"])
def test_imagined_paths_are_drawn_over_the_game_and_can_be_hidden(sit, name):
    seat = sit(load_levels(f"{name}/")[0], Mode.WATCH, "choose a, b\na: wait 9\nreturn\nb: wait 5\nreturn")
    seat.keys("space", "home", "down")

    def green_pixels(area):
        pixels = pygame.surfarray.array3d(seat.desk.host.surface.subsurface(area))
        return int((pixels == theme.GREEN).all(axis=2).sum())

    areas = seat.screen.area, seat.screen.panel.area
    shown = [green_pixels(area) for area in areas]
    seat.keys("shift+f8")
    assert all(green_pixels(area) < count for area, count in zip(areas, shown, strict=True))


def test_a_key_switches_slips_and_a_run_under_them_replays(sit):
    seat = sit("platformer2d/first_steps", Mode.PLAY)
    seat.keys("f9")
    assert seat.screen.episode.seed == 0
    seat.keys("shift+f9", "f9")
    assert "seed 1   slip 0.25" in seat.screen.status
    seat.keys(*["right", "space"] * 5)
    assert "--seed 1 --slip 0.25" in str(seat.screen.program().header)
    frame, x = seat.screen.episode.frame, seat.screen.episode.world.s.x
    seat.keys("f3", "space")
    seat.screen.debugger.seek(frame)
    assert (seat.screen.episode.slip, seat.screen.episode.world.s.x) == (0.25, x)
    seat.keys("shift+f9", "f2")
    assert seat.screen.episode.slip == 0


def test_a_slip_that_is_no_chance_is_refused():
    with pytest.raises(InputError, match="slip"):
        editor.play("platformer2d/first_steps", slip=1.5)


def test_a_search_shows_its_first_win_and_then_steadies(sit):
    seat = sit("platformer2d/first_steps", Mode.EDIT)
    seat.keys("f5")
    screen = seat.screen
    seat.until(lambda: "Steadying" in screen.banner)
    assert screen.banner.startswith("First win after")
    seat.keys("escape")
    seat.until(lambda: seat.mode == Mode.WATCH)
    assert seat.desk.notice.text.startswith("Champion: won")
