"""The web editor, driven with the mouse and keyboard in Chromium."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from gpagents.cli import main
from gpagents.editor import LevelEditor
from gpagents.editor.web import write_page

TEXT = """\
; A note on top.
format = 1
game = pathfinder
name = two; rooms
description = Through the door.
; Just enough.
stamina = 70

; The first map.
[grid]
######
#S...#
#....#
######

[grid]
..G
...

; The end.
"""


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        sync_playwright = None
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (executable and sync_playwright):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs playwright, and chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, timeout=120_000)


class Editor:
    def __init__(self, page):
        self.page = page

    @property
    def text(self):
        return self.page.input_value("#text")

    @property
    def level(self):
        return gpagents.parse_level(self.text)

    def rows(self, z=0):
        return [row.tobytes().decode() for row in self.level.grids[z]]

    def drag(self, *cells, button="left"):
        box = self.page.locator("#grid").bounding_box()
        zoom = box["width"] / int(self.page.input_value("#width"))
        for index, (x, y) in enumerate(cells):
            self.page.mouse.move(box["x"] + (x + 0.5) * zoom, box["y"] + (y + 0.5) * zoom)
            if not index:
                self.page.mouse.down(button=button)
        self.page.mouse.up(button=button)

    def paint(self, char, *cells):
        self.page.click(f'#palette [value="{char}"]')
        self.drag(*cells)

    def download(self):
        with self.page.expect_download() as started:
            self.page.click("#download")
        return started.value.suggested_filename, Path(started.value.path()).read_bytes().decode()


@pytest.fixture
def open_editor(browser, tmp_path):
    page, faults = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent))

    def opened(level=None):
        write_page(level or gpagents.parse_level(TEXT), tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector("#palette [aria-pressed=true]")
        return Editor(page)

    yield opened
    page.context.close()
    assert not faults


def test_a_level_passes_through_unchanged(open_editor):
    editor = open_editor()
    assert editor.download() == ("two-rooms.level", TEXT)
    editor.paint("#", (2, 2))
    assert editor.text == TEXT.replace("#....#", "#.#..#")
    editor.paint(".", (2, 2))
    assert editor.download()[1] == TEXT


def test_pasted_text_keeps_its_own_layout(open_editor):
    pasted = "GAME=Pathfinder\n Start = (0, 1) ; here\n\n[ Grid ] ; one\n  ..G ; top\n; between\n  ~..\n"
    editor = open_editor()
    editor.page.fill("#text", pasted)
    editor.paint("#", (1, 0))
    assert editor.download()[1] == pasted.replace("..G", ".#G")


@pytest.mark.parametrize("game", ["pathfinder", "platformer2d", "ant", "castle"])
def test_every_built_in_level_is_written_back_as_it_was_read(open_editor, game):
    levels = gpagents.load_levels(f"{game}/")
    texts = list(map(gpagents.format_level, levels))
    page = open_editor(levels[0]).page
    again = page.evaluate("texts => texts.map(t => new Level(t)).map(l => [`${l}`, l.problem()])", texts)
    assert again == [[text, ""] for text in texts]


def test_a_name_stays_text(open_editor):
    name = "</title></textarea></script><script>alert(1)</script><img src=x onerror=alert(2)>{{7}} \"é' &lt;"
    editor = open_editor(replace(gpagents.parse_level(TEXT), name=name))
    assert editor.page.input_value("#name") == editor.level.name == name
    assert editor.page.title().startswith(name)
    editor.page.fill("#text", "game = <img src=x onerror=alert(3)>")
    assert "<img" in editor.page.inner_text("#problem")
    assert (editor.page.locator("img").count(), editor.page.locator("script").count()) == (0, 1)


def test_a_drag_paints_a_line_and_is_undone_as_one(open_editor):
    editor = open_editor()
    editor.paint("~", (1, 2), (4, 2), (4, 1))
    assert editor.rows()[1:3] == ["#...~#", "#~~~~#"]
    painted = editor.text
    editor.page.keyboard.press("Control+z")
    assert editor.text == TEXT
    editor.page.click("#redo")
    assert editor.text == painted
    editor.drag((0, 0), button="right")
    editor.drag((2, 1))
    editor.page.keyboard.press("i")
    editor.drag((1, 2))
    editor.drag((3, 1))
    assert editor.rows()[1] == "#.#~~#"


def test_marks_move_and_hide_no_tile(open_editor):
    editor = open_editor()
    editor.paint("~", (1, 1))
    assert (editor.level.start, editor.rows()[1]) == ((1, 1, 0), "#~...#")
    editor.paint("G", (0, 2), (5, 2))
    assert (editor.level.goal, editor.rows()[2]) == ((5, 2, 0), "#.....")
    editor.paint("S", (5, 2))
    assert editor.level.start == editor.level.goal
    editor.paint("#", (5, 2))
    assert "inside a solid tile" in editor.page.inner_text("#problem")


def test_maps_are_resized_added_and_removed(open_editor):
    editor = open_editor()
    page = editor.page
    page.fill("#width", "7")
    page.fill("#height", "5")
    page.select_option("#anchor", "bottom left")
    page.click("text=Resize")
    assert (editor.level.start, editor.rows()[:2]) == ((1, 2, 0), [".......", "######."])
    page.click("#add")
    editor.paint("#", (0, 1))
    assert editor.rows(2) == ["...", "#.."]
    page.click("text=Map 1")
    page.click("#remove")
    assert (len(editor.level.grids), editor.level.start, editor.level.goal) == (2, None, (2, 0, 0))
    assert "no start" in page.inner_text("#problem")


def test_the_name_and_settings_are_edited_in_place(open_editor):
    editor = open_editor()
    editor.page.fill("#name", "cellar")
    editor.page.click("summary")
    editor.page.fill("[name=stamina]", "9")
    editor.page.keyboard.press("Enter")
    assert editor.text == TEXT.replace("two; rooms", "cellar").replace("= 70", "= 9")


def test_settings_follow_the_preset_and_coins_need_no_goal(open_editor):
    editor = open_editor(gpagents.parse_level("game = platformer2d\n[grid]\nS.o\n###"))
    page = editor.page
    assert "no goal" in page.inner_text("#problem")
    page.click("summary")
    page.select_option("[name=finish]", "coins")
    page.select_option("[name=preset]", "floater")
    assert (page.inner_text("#problem"), page.get_attribute("[name=gravity]", "placeholder")) == ("", "28")
    assert editor.level.settings == {"finish": "coins", "preset": "floater"}
    assert LevelEditor(editor.level).problem() is None


@pytest.mark.parametrize(
    "game, grids",
    [
        (
            "platformer2d",
            ["..... 11.2.", "1.... 11.1.", ".1... 1.1..", "@.... 1.1.1", "@.@.. 1.1..", "@.... 1...."],
        ),
        ("pathfinder", ["..... 11...", "..... 0....", "3.... 3.3.."]),
    ],
)
def test_linked_tiles_are_checked_in_the_tools_own_words(open_editor, game, grids):
    texts = ["\n".join([f"game = {game}", "[grid]", *grid.split(), "S...G", "#####"]) for grid in grids]
    levels = list(map(gpagents.parse_level, texts))
    problems = [LevelEditor(level).problem() for level in levels]
    shown = open_editor(levels[0]).page.evaluate("texts => texts.map(t => new Level(t).problem())", texts)
    assert shown == [f"{problem.cause}. {problem.remedy}" if problem else "" for problem in problems]
    assert "" in shown and any(shown)


def test_one_button_pairs_teleports(open_editor):
    editor = open_editor(gpagents.parse_level("game = platformer2d\n[grid]\n1.1.2....\nS.......G\n#########"))
    for cell in ((6, 0), (8, 0)):
        editor.page.click("#palette [aria-label^=teleport]")
        editor.drag(cell)
    assert editor.rows()[0] == "1.1.2.2.3"


def test_a_mistake_in_the_text_is_named_and_loses_nothing(open_editor):
    editor = open_editor()
    for old, new, message in [
        ("#....#", "#...#", "Line 13: This row has 5 cells"),
        ("#....#", "#..é.#", 'Line 13: "é" isn\'t a pathfinder tile'),
        ("#....#", "#..S.#", "second start"),
        ("format = 1", "format = 2", "newer"),
        ("pathfinder", "ant", "not ant"),
    ]:
        editor.page.fill("#text", TEXT.replace(old, new))
        editor.drag((2, 2))
        assert message in editor.page.inner_text("#problem")
        assert editor.text == TEXT.replace(old, new)
    editor.page.click("#undo")
    assert editor.text == TEXT


def test_the_command_writes_a_page_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    def status(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["edit", *arguments, "--web"])
        return end.value.code or 0

    monkeypatch.chdir(tmp_path)
    assert status("pathfinder/zigzag") == status("pathfinder/zigzag") == status("--game", "ant") == 0
    assert capsys.readouterr().out.split() == ["zigzag.html", "zigzag-2.html", "untitled.html"]
    assert status("pathfinder/picnic", "--out", "zigzag.html") == 2
    assert status("flappy/standard") == status("--game", "platformer3d") == 2


def test_the_page_is_opened_where_there_is_a_display(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("gpagents.editor.windows.has_display", lambda: True)
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert [gpagents.edit("pathfinder/zigzag", web=True, out=tmp_path / "a.html").as_uri()] == opened
