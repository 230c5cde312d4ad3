"""The web editor, driven with the mouse, the keyboard and a finger in Chromium."""

from dataclasses import replace
from pathlib import Path

import pytest

import gpagents
from gpagents.cli import main
from gpagents.editor import LevelEditor
from gpagents.editor.web import write_page
from tests.editor import level_cases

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
BROKEN = TEXT.replace("#....#", "#...# ; typed with care")
WIDE = "game = pathfinder\n[grid]\nS" + "\n".join(["." * 120] * 90)[1:-1] + "G\n"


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

    @property
    def problem(self):
        return self.page.text_content("#problem")

    def spots(self, *cells):
        """Where in the window the middles of cells are."""
        box = self.page.evaluate("$('grid').getBoundingClientRect()")
        zoom = int(self.page.input_value("#zoom"))
        return [(box["x"] + (x + 0.5) * zoom, box["y"] + (y + 0.5) * zoom) for x, y in cells]

    def cell_in_the_middle(self):
        return self.page.evaluate("stage.pointAt(stage.middle())")

    def colour_at(self, cell):
        script = """async ([x, y]) => {
            await new Promise(requestAnimationFrame);
            const { left, top } = $("canvas").getBoundingClientRect();
            return [...$("canvas").getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }"""
        return self.page.evaluate(script, list(self.spots(cell)[0]))

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def click(self, *selectors):
        """Without Playwright's wait for a still picture, which costs frames."""
        for selector in selectors:
            self.page.click(selector, force=True)

    def wait(self):
        self.page.wait_for_selector("#palette [aria-pressed=true]")

    def warns_on_leaving(self):
        return not self.page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    def mistaken_lines(self, texts):
        script = "texts => texts.map((text) => examine(plainText(text)).mistakes.map(({ line }) => line))"
        return self.page.evaluate(script, texts)

    def drag(self, *cells, button="left"):
        for index, spot in enumerate(self.spots(*cells)):
            self.page.mouse.move(*spot)
            if not index:
                self.page.mouse.down(button=button)
        self.page.mouse.up(button=button)

    def paint(self, char, *cells):
        self.click(f'#palette [value="{char}"]')
        self.drag(*cells)

    def download(self):
        with self.page.expect_download() as started:
            self.page.click("#download")
        return started.value.suggested_filename, Path(started.value.path()).read_bytes().decode()


def watched_page(browser, **device):
    page, faults = browser.new_context(**device).new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (dialog.type == "alert" and faults.append(dialog), dialog.accept()))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent))
    return page, faults


@pytest.fixture(scope="module")
def desktop(browser):
    return watched_page(browser, viewport={"width": 1100, "height": 560})


@pytest.fixture(scope="module")
def phone(browser):
    return watched_page(browser, viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)


@pytest.fixture
def open_editor(desktop, tmp_path):
    """Each test's page has a path of its own, and so no draft."""
    used = []

    def opened(level=TEXT, device=desktop):
        write_page(gpagents.parse_level(level) if isinstance(level, str) else level, tmp_path / "page.html")
        used.append(device[1])
        editor = Editor(device[0])
        editor.page.goto((tmp_path / "page.html").as_uri())
        editor.wait()
        return editor

    yield opened
    found = [faults.pop() for faults in used for _ in list(faults)]
    assert not found


def test_a_level_passes_through_unchanged(open_editor):
    editor = open_editor()
    assert editor.download() == ("two-rooms.level", TEXT)
    editor.paint("#", (2, 2))
    assert editor.text == TEXT.replace("#....#", "#.#..#")
    editor.paint(".", (2, 2))
    assert editor.download()[1] == TEXT


def test_pasted_text_keeps_its_own_layout(open_editor):
    pasted = (
        "My level\nGAME=Pathfinder\n Start = (0, 1) ; here\n\n[ Grid ] ; one\n  ..G ; top\n; between\n  ~..\n"
    )
    editor = open_editor()
    editor.page.fill("#text", pasted)
    editor.paint("#", (1, 0))
    assert editor.download()[1] == pasted.replace("..G", ".#G")


@pytest.mark.parametrize("game", level_cases.GOOD)
def test_the_page_and_the_tool_refuse_the_same_texts_at_the_same_line(open_editor, game):
    editor = open_editor(level_cases.GOOD[game])
    chosen = dict(level_cases.chosen_cases(game))
    texts = [*chosen, *level_cases.mutated_texts(game, 400, seed=0)]
    refusals = list(map(level_cases.refusal_of, texts))
    for (text, line), refusal in zip(chosen.items(), refusals, strict=False):
        assert (refusal.place.line if refusal else level_cases.FINE) == line, text
    for text, refusal, lines in zip(texts, refusals, editor.mistaken_lines(texts), strict=True):
        assert level_cases.agrees(refusal, lines), (text, str(refusal), lines)
        assert all(1 <= line <= text.count("\n") + 1 for line in lines), text
    assert 30 < refusals.count(None) < 300

    built_in = list(map(gpagents.format_level, gpagents.load_levels(f"{game}/")))
    script = "texts => texts.map(examine).map(({ level, mistakes }) => [`${level}`, mistakes.length])"
    assert editor.page.evaluate(script, built_in) == [[text, 0] for text in built_in]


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
    editor.press("Control+z")
    assert editor.text == TEXT
    editor.click("#redo")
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
    editor = open_editor(TEXT.replace("70\n", "70\nrequired_places = 2,1 to 3,2  1,0,1\n"))
    page = editor.page
    page.fill("#width", "7")
    page.fill("#height", "5")
    page.select_option("#anchor", "bottom left")
    page.click("text=Resize")
    assert (editor.level.start, editor.rows()[:2]) == ((1, 2, 0), [".......", "######."])
    assert "required_places = 2,2 to 3,3  1,0,1\n" in editor.text
    page.click("#add")
    editor.paint("#", (0, 1))
    assert editor.rows(2) == ["...", "#.."]
    page.click("text=Map 1")
    page.click("#remove")
    assert (len(editor.level.grids), editor.level.start, editor.level.goal) == (2, None, (2, 0, 0))
    assert "required_places = 1,0\n" in editor.text
    assert "no start" in editor.problem


def test_the_name_and_settings_are_edited_in_place(open_editor):
    editor = open_editor()
    editor.page.fill("#name", "cellar")
    editor.page.click("summary")
    editor.page.fill("[name=stamina]", "9")
    editor.page.keyboard.press("Enter")
    assert editor.text == TEXT.replace("two; rooms", "cellar").replace("= 70", "= 9")


def test_settings_follow_the_preset_and_coins_need_no_goal(open_editor):
    editor = open_editor("game = platformer2d\n[grid]\nS.o\n###")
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
    script = "texts => texts.map((text) => examine(text).mistakes[0]?.message.toLowerCase())"
    shown = open_editor(texts[0]).page.evaluate(script, texts)
    refusals = map(level_cases.refusal_of, texts)
    assert shown == [each and f"{each.cause}. {each.remedy}".replace("`", "").lower() for each in refusals]
    assert None in shown and any(shown)


def test_one_button_pairs_teleports(open_editor):
    editor = open_editor("game = platformer2d\n[grid]\n1.1.2....\nS.......G\n#########")
    for cell in ((6, 0), (8, 0)):
        editor.page.click("#palette [aria-label^=teleport]")
        editor.drag(cell)
    assert editor.rows()[0] == "1.1.2.2.3"


def test_a_mistake_is_named_with_its_line(open_editor):
    editor = open_editor()
    for old, new, message in [
        ("#....#", "#...#", "Line 13: This row has 5 cells"),
        ("#....#", "#..é.#", 'Line 13: "é" isn\'t a pathfinder tile'),
        ("format = 1", "format = 2", "Line 2: Level format 2 is newer"),
        ("pathfinder", "ant", "Line 3: This page edits pathfinder levels, not ant"),
        ("stamina", "stamna", 'Line 7: pathfinder has no setting "stamna". Did you mean stamina?'),
        ("70", "", "Line 7: stamina can't be empty"),
    ]:
        editor.page.fill("#text", TEXT.replace(old, new))
        assert editor.problem.startswith(message)
    editor.click("#problem")
    assert (
        editor.page.evaluate("$('text').value.slice($('text').selectionStart, $('text').selectionEnd)")
        == "stamina = "
    )
    editor.page.fill("#text", TEXT.replace("#....#", "#...4#").replace("..G", "4.G"))
    editor.click("text=Map 2", "#remove", "#palette [value=G]")
    editor.drag((2, 2))
    assert editor.problem.startswith("Line 13: Door 4 stands in 1 place")


def test_nothing_typed_is_lost_while_the_text_holds_a_mistake(open_editor):
    editor = open_editor()
    editor.page.fill("#text", BROKEN)
    editor.drag((2, 2))
    editor.click("#add", "#undo")
    assert editor.text == TEXT
    editor.click("#redo", "summary")
    assert editor.text == BROKEN
    editor.page.fill("#name", "cellar")
    editor.page.fill("[name=stamina]", "9")
    editor.page.fill("#width", "8")
    editor.click("#palette [value=f]")
    values = [editor.page.input_value(field) for field in ("#name", "[name=stamina]", "#width")]
    assert values == ["cellar", "9", "8"]
    assert editor.download()[1] == BROKEN.replace("two; rooms", "cellar").replace("= 70", "= 9")


def test_a_field_and_the_level_agree_at_every_key(open_editor):
    editor = open_editor(TEXT.replace("70", "70 ; tired"))
    first = editor.text
    editor.click("summary", "[name=stamina]")
    assert not editor.warns_on_leaving()
    editor.press("Control+a Backspace 1 2")
    assert editor.text == first.replace("70", "12")
    assert editor.warns_on_leaving()
    editor.press("Control+z")
    assert (editor.page.input_value("[name=stamina]"), editor.text) == ("70", first)
    editor.press("Control+y")
    assert (editor.page.input_value("[name=stamina]"), editor.level.settings["stamina"]) == ("12", "12")
    editor.click("#name")
    editor.press("End Space b")
    assert editor.level.name == "two; rooms b"
    editor.page.fill("#width", "8")
    editor.press("Enter Control+z")
    assert (editor.page.input_value("#width"), editor.rows()[0]) == ("6", "######")
    editor.page.fill("#width", "9")
    editor.press("Control+z")
    assert (editor.page.input_value("#width"), editor.level.name) == ("6", "two; rooms b")


def test_a_draft_survives_a_reload_and_a_closed_tab(open_editor):
    editor = open_editor()
    editor.page.fill("#text", BROKEN)
    editor.page.evaluate("sessionStorage.clear()")
    editor.page.reload()
    editor.wait()
    assert (editor.text, editor.warns_on_leaving()) == (BROKEN, True)
    assert "draft" in editor.page.inner_text("#notice")
    editor.click("#undo")
    assert editor.text == TEXT
    editor.click("#redo")
    assert open_editor(WIDE).rows()[0] == "." * 120, "another level at this path gets no draft of the old one"
    editor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    editor.page.fill("#name", "large")
    assert editor.page.is_visible("#no-draft")


def test_undo_goes_to_the_change_and_zoom_keeps_the_place(open_editor):
    editor = open_editor(WIDE + "[grid]\n" + ("." * 10 + "\n") * 8)
    editor.page.fill("#zoom", "40")
    editor.page.evaluate("$('scroller').scrollTo(3000, 2400)")
    place = editor.cell_in_the_middle()
    for zoom in ("64", "20", "1", "40"):
        editor.page.fill("#zoom", zoom)
        assert zoom == "1" or editor.cell_in_the_middle() == pytest.approx(place, abs=0.1)
    cell = int(place["x"]), int(place["y"])
    editor.drag(cell)
    editor.click("text=Map 2", "text=Map 1")
    assert editor.cell_in_the_middle() == pytest.approx(place, abs=0.1)
    editor.page.evaluate("$('scroller').scrollTo(0, 0)")
    editor.click("text=Map 2", "#undo")
    assert editor.page.inner_text("#maps [aria-pressed=true]") == "Map 1"
    assert "Map 1" in editor.page.inner_text("#notice")
    assert editor.page.evaluate("[highlight.x, highlight.y, stage.shows(highlight)]") == [*cell, True]


def test_a_level_is_painted_by_keyboard(open_editor):
    editor = open_editor()
    editor.page.focus("#remove")
    editor.press("Tab ArrowRight Space , ArrowDown")
    editor.page.keyboard.down("Shift")
    editor.press("ArrowRight ArrowRight")
    editor.page.keyboard.up("Shift")
    assert editor.rows()[1:3] == ["#.#..#", "#.~~~#"]
    editor.press("Control+z r Space ArrowUp ArrowLeft Enter")
    assert editor.rows()[1:3] == ["#.#~~#", "#..~~#"]
    editor.press("PageUp ArrowDown f Space g Space")
    assert (editor.rows(1), editor.level.goal) == (["~~~", "~~~"], (1, 1, 1))


def test_a_selection_is_moved_copied_and_pasted(open_editor):
    editor = open_editor("game = pathfinder\n[grid]\nS#..ff\n~:....\n.....G\n[grid]\n___\n___\n")
    editor.press("m")
    editor.drag((0, 0), (1, 1))
    editor.drag((1, 0), (5, 0))
    assert (editor.rows()[:2], editor.level.start) == ([".....#", "....~:"], (4, 0, 0))
    editor.drag((4, 0), (2, 0))
    assert (editor.rows()[:2], editor.level.start) == (["...#ff", "..~:.."], (2, 0, 0))
    editor.click("#require")
    assert editor.level.required_places == (((2, 0, 0), (3, 1, 0)),)
    editor.press("Control+c")
    editor.click("text=Map 2")
    editor.page.mouse.move(*editor.spots((1, 0))[0])
    editor.press("Control+v")
    assert editor.rows(1) == ["_.#", "_~:"]
    editor.press("Delete")
    assert editor.rows(1) == ["___", "___"]
    editor.click("text=Map 1")
    editor.drag((4, 0), (5, 0))
    editor.click("#cut")
    assert (editor.rows()[0], editor.page.evaluate("copied")) == ("...#..", "ff")


def test_a_file_is_opened_however_it_was_saved(open_editor):
    editor = open_editor()
    text = "Café level\ngame = pathfinder\n[grid]\nS.G\n"

    def choose(name, content):
        editor.page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
        editor.page.wait_for_selector(f"#notice:has-text('{name}')")

    for name, content in [("map.tmx", b"<map/>"), ("ant.level", level_cases.GOOD["ant"].encode())]:
        choose(name, content)
        assert editor.text == TEXT
    for encoding in ("utf-16", "cp1252", "utf-8-sig"):
        choose(f"{encoding}.level", text.replace("\n", "\r\n").encode(encoding))
        assert (editor.text, editor.problem) == (text, "")
    assert editor.download() == ("utf-8-sig.level", text)
    editor.click("#undo")
    assert editor.text == TEXT


def test_the_body_and_a_closed_ceiling_are_drawn(open_editor):
    editor = open_editor("game = platformer2d\n[grid]\n" + "......\n" * 4 + ".S...G\n######")
    over_the_start, over_the_level = (1, 2.5), (4, -0.7)
    before = [editor.colour_at(over_the_start), editor.colour_at(over_the_level)]
    editor.page.fill("#text", "body_height = 3\nbody_width = 2\nceiling = closed\n" + editor.text)
    assert editor.colour_at(over_the_start) != before[0]
    assert (before[1][3], editor.colour_at(over_the_level)[3]) == (0, 255)


def test_the_layers_of_a_3d_level_are_painted_and_resized_together(open_editor):
    editor = open_editor(level_cases.GOOD["platformer3d"])
    editor.paint("b", (1, 0))
    editor.page.fill("#width", "5")
    editor.press("Enter")
    assert [editor.rows(z)[0] for z in range(3)] == ["#^##.", ".b.#.", "....."]
    assert LevelEditor(editor.level).problem() is None


def test_on_a_phone_a_swipe_scrolls_and_a_tap_paints(open_editor, phone):
    editor = open_editor(WIDE, phone)
    page, first = editor.page, editor.text
    screen = page.context.new_cdp_session(page)

    def swipe(*cells):
        for index, (x, y) in enumerate(editor.spots(*cells)):
            touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    spots = editor.spots((0, 0), (2, 1))
    page.touchscreen.tap(*spots[0])
    assert "inside a solid tile" in editor.problem
    page.touchscreen.tap(*spots[1])
    assert (editor.rows()[1][:4], editor.spots((0, 0), (2, 1))) == ("..#.", spots)
    page.tap("#swipe")
    swipe((1, 3), (3, 3), (5, 3))
    assert editor.rows()[3][:7] == ".#####."
    editor.press("Control+z Control+z Control+z")
    editor.click("#swipe")
    swipe((9, 5), (7, 5), (4, 5), (1, 5))
    page.wait_for_function("$('scroller').scrollLeft > 50")
    assert editor.text == first


def test_no_tile_name_or_button_is_cut_off(open_editor, phone):
    page = open_editor(level_cases.GOOD["castle"], phone).page
    script = """() => [...document.querySelectorAll("html, button, #palette span")]
        .filter((each) => each.scrollWidth > each.clientWidth + 1
            || each.getBoundingClientRect().right > innerWidth)
        .map((each) => each.outerHTML.slice(0, 80))"""
    for width in (1280, 820, 390):
        page.set_viewport_size({"width": width, "height": 760})
        assert (page.evaluate(script), page.evaluate("innerWidth")) == ([], width)
    assert page.inner_text("#palette [value='7'] span") == "ss hard"


def test_on_a_phone_a_mistake_is_in_sight_while_typing(open_editor, phone):
    page = open_editor(TEXT, phone).page
    page.fill("#text", BROKEN)
    box = page.locator("#problem").bounding_box()
    assert box["y"] == 0
    page.touchscreen.tap(box["width"] / 2, box["height"] / 2)
    page.wait_for_function("at => $('text').selectionStart === at", arg=BROKEN.index("#...# ;"))


def test_the_command_writes_a_page_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    def status(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["edit", *arguments, "--web"])
        return end.value.code or 0

    monkeypatch.chdir(tmp_path)
    assert status("pathfinder/zigzag") == status("pathfinder/zigzag") == status("--game", "ant") == 0
    assert capsys.readouterr().out.split() == ["zigzag.html", "zigzag-2.html", "untitled.html"]
    assert status("pathfinder/picnic", "--out", "zigzag.html") == 2
    assert status("flappy/standard") == 2


def test_the_page_is_opened_where_there_is_a_display(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("gpagents.editor.windows.has_display", lambda: True)
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert [gpagents.edit("pathfinder/zigzag", web=True, out=tmp_path / "a.html").as_uri()] == opened
