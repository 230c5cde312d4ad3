"""Both reports, used with the mouse and the keyboard in one Chromium."""

import base64
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import gpagents
from gpagents.agents import brain_of
from gpagents.games import get_game
from gpagents.games.drawing.view import view_of
from gpagents.levels.model import Point
from gpagents.playtesting.advice import what_to_fix
from gpagents.playtesting.findings import Diagnosis, Edit, Finding, Flag, Risk, Survey, Trap, Window
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested

TYPED = '</script><b id="typed">&amp;' + "x" * 90
WIDTH = 240
PAPER = 700
"""The pixels across an A4 page, within its margins."""
OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("section, section *")]
  .filter((part) => !part.closest("svg, .viewport, .ruler, select") && !part.matches(".plot, .range"))
  .filter((part) => part.scrollWidth > part.clientWidth + 1 && part.clientWidth)
  .filter((part) => matchMedia("print").matches || !part.matches("pre"))
  .map((part) => part.outerHTML.slice(0, 80))"""


def program(game, text):
    return gpagents.parse_agent(text, ".bas", get_game(game))


def course(name, *things):
    """A floor with a start, a goal, and each (x, y, tile)."""
    rows = [list(tile * WIDTH) for tile in "......##"]
    for x, y, tile in ((1, 5, "S"), (WIDTH - 2, 5, "G"), *things):
        rows[y][x] = tile
    text = "game = platformer2d\n[grid]\n" + "\n".join(map("".join, rows))
    return replace(gpagents.parse_level(text), name=name)


def playtests():
    run = program("platformer2d", "start_right")
    back = program("platformer2d", "start_left")
    coins = [Point(x, 1) for x in (30, 40, 50)]
    level = course(
        TYPED, (9, 5, "o"), *((x, y, "o") for x, y, _ in coins), (20, 0, "e"), (20, 1, "#"), (21, 1, "#")
    )
    survey = Survey(
        traps=[
            Trap([Point(0, 5)], True, TYPED, False, back, []),
            Trap([Point(200, 2), Point(201, 2)], False, "no way out was found", True, back, []),
        ],
        windows=[Window(Point(60, 5), 31, Point(66, 5)), Window(Point(150, 5), 2, Point(159, 5))],
        difficulty=0.62,
        win_chance=0.4,
        curve=[Risk(Point(60, 5), 300, 0.2), Risk(Point(150, 5), 800, 0.5)],
        way=[(1.5, 5.5, 0), (WIDTH - 2, 5.5, 0)],
        deaths={"fell": {Point(63, 7): 0.2, Point(155, 7): 0.5}, "killed": {Point(20, 0): 0.002}},
        coins=4,
        coins_at_a_cost=coins[:1],
        coins_missed=coins[1:2],
        coins_not_looked_for=coins[2:],
        par_frames=1200,
        par=run,
    )
    flag = Flag("leaves_map", "the route leaves the map at 90,0", [Point(90, 0)], run, [])
    won = Finding("beatable", "won", run, 1, None, survey.way, survey, 0, flags=(flag,))
    wall = [Point(12, y) for y in range(6)]
    diagnosis = Diagnosis("wall", "the wall at 12,5 is 6 high", wall, [Edit(Point(12, 5), ".")], run)
    walled = Finding("unproven", "no win", run, 0.1, Point(11, 5), [], Survey(), 0, diagnosis=diagnosis)
    rooms = gpagents.parse_level("game = pathfinder\nname = level 10\n[grid]\nS.1\n[grid]\n1..G\n")
    walked = Finding(
        "beatable", "won", program("pathfinder", "move_forward"), 1, None, [], Survey(difficulty=0.1), 0
    )
    return [
        Playtested(rooms, walked, Path("proofs/rooms.bas")),
        Playtested(
            replace(level, limits={"max_traps": 0}), won, Path("proofs", TYPED), changes=["a new trap"]
        ),
        Playtested(course("level 9", *((x, y, "#") for x, y, _ in wall)), walled),
    ]


@pytest.fixture(scope="module")
def results():
    return playtests()


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    level = gpagents.parse_level(f"game = pathfinder\ntime_limit = 40\n[grid]\nS{'.' * 20}G\n")
    options = {"agents": "lisp,neat", "seeds": 2, "frames": 20_000, "jobs": 1}
    return gpagents.compare(replace(level, name=TYPED), out=tmp_path_factory.mktemp("compared"), **options)


@pytest.fixture(scope="module")
def visit(browser, results, comparison, tmp_path_factory):
    files = {
        "playtest": tmp_path_factory.mktemp("playtested") / "report.html",
        "comparison": comparison.report,
    }
    files["playtest"].write_text(report_page(results), encoding="utf-8")
    page, faults = browser.new_page(), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent))

    def opened(name):
        page.emulate_media(media="null")
        page.set_viewport_size({"width": 1000, "height": 800})
        page.goto(files[name].as_uri())
        return page

    yield opened
    page.context.close()
    assert not faults


def texts(part, selector):
    return [" ".join(text.split()) for text in part.locator(selector).all_text_contents()]


def place(part, selector):
    return part.locator(selector).evaluate("(it) => [it.x.baseVal.value, it.y.baseVal.value]")


def columns_in_sight(level):
    return level.locator(".viewport").evaluate(
        """(it) => {
          const sheet = it.querySelector(".current"), cell = sheet.clientWidth / sheet.viewBox.baseVal.width;
          return [it.scrollLeft / cell, (it.scrollLeft + it.clientWidth - 34) / cell];
        }"""
    )


def test_a_playtest_leads_with_what_to_fix_and_its_summary_sorts_by_keyboard(visit, results):
    page = visit("playtest")
    assert texts(page, "h2")[0] == "What to fix"
    advice = [
        item.sentence
        for index in (2, 1)
        for item in what_to_fix(results[index].level, results[index].finding)
    ]
    assert [re.sub("( Show| Replay)+$", "", text) for text in texts(page, "#fix li")] == advice
    assert "a new trap" in texts(page, "#changes")[0]
    assert texts(page, ".proof") == [str(result.agent) for result in results[:2]]
    facts = texts(page, "#level2")[0]
    for fact in (
        "20.00 s, 1,200 frames",
        "2, the tightest",
        "Shown:",
        "Only not disproved:",
        "breaks the limit",
    ):
        assert fact in facts
    assert "1 on a winning run, 1 only at the cost of the run, 1 never reached, 1 not looked for" in facts

    def sorted_by(heading):
        page.get_by_role("button", name=heading).press("Enter")
        return texts(page, "#summary td:first-child")

    assert sorted_by("Level") == [TYPED, "level 9", "level 10"]
    assert sorted_by("Difficulty") == ["level 10", TYPED, "level 9"]
    assert sorted_by("Difficulty") == [TYPED, "level 10", "level 9"]
    assert texts(page, "[aria-sort=descending]") == ["Difficulty"]


def test_the_map_shows_a_place_and_keeps_it_through_zooming(visit):
    page = visit("playtest")
    level = page.locator("#level2")
    page.locator("#fix .tight_window-advice a").dispatch_event("click")
    first, last = columns_in_sight(level)
    assert (first + last) / 2 == pytest.approx(155, abs=0.2)
    page.keyboard.press("+")
    page.keyboard.press("+")
    left, right = columns_in_sight(level)
    assert (right - left, (left + right) / 2) == pytest.approx(((last - first) / 2.25, 155), abs=0.3)
    # In one step, since a scroll event replaces the ruler's numbers.
    past_the_tick = level.evaluate(
        """(it) => {
          const tick = [...it.querySelectorAll(".across span")].find((span) => span.textContent === "150");
          const parts = [tick, it.querySelector(".sheet .tightest rect"), it.querySelector(".sheet")];
          const [from, label, sheet] = parts.map((part) => part.getBoundingClientRect());
          return (label.x + label.width / 2 - from.x) / sheet.width;
        }"""
    )
    assert past_the_tick * WIDTH == pytest.approx(0.5, abs=0.1)
    assert texts(level, ".sheet .tightest text") == ["2"]
    page.keyboard.press("0")
    assert columns_in_sight(level) == pytest.approx([0, WIDTH], abs=1)

    def heat():
        return [part.get_attribute("fill") for part in level.locator(".heat:not(.off) rect").all()]

    scale = re.findall(r"#\w+", level.locator(".scale").inner_html())
    assert heat() == [scale[1], scale[3], scale[4]]
    level.locator("select.cause").select_option("killed")
    assert heat() == [scale[1]]
    assert texts(level, ".bar title") == ["20% at 60,5", "50% at 150,5"]


def test_a_replay_plays_pauses_and_shows_what_the_engine_did(visit, results):
    page = visit("playtest")
    level = page.locator("#level2")
    names = ["The proof", "The par run", "Into trap 1", "Into trap 2", "The route of flag 1"]
    assert texts(level, ".choice option") == names
    level.locator(".play").press("Enter")
    page.wait_for_function("document.querySelector('#level2 .slider').value > 3")
    page.keyboard.press("Enter")
    paused = texts(level, ".time")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert texts(level, ".time") == paused and texts(level, ".play") == ["Play"]

    episode = gpagents.Episode(results[1].level, brain_of([results[1].finding.agent]))
    enemies = []
    for frame, has_coin in ((90, False), (10, True)):
        episode.restart()
        episode.advance(frame)
        level.locator(".slider").fill(str(frame))
        left = (episode.world.s.x - episode.world.rules.half_width) / episode.game.scale
        assert place(level, ".body")[0] == pytest.approx(left, abs=0.05)
        assert ("M9 5h" not in level.locator(".away").get_attribute("d")) == has_coin
        enemies.append(place(level, ".things image"))
    assert enemies[0] != enemies[1] and texts(level, "kbd.held") == ["right"]
    level.locator(".choice").select_option("Into trap 1")
    level.locator(".slider").press("End")
    assert texts(level, "kbd.held") == ["left"] and place(level, ".body")[0] < 1

    page.locator("#fix .repair-advice [data-replay]").click()
    page.locator("#level3 .slider").press("End")
    assert texts(page, "#level3 .time")[0].endswith("won")
    page.locator("#level1 .slider").press("End")
    assert page.locator("#level1 .sheet.current > g").get_attribute("id") == "map1-1"


def test_a_comparison_says_who_leads_and_replays_the_games_own_pictures(visit, comparison):
    page = visit("comparison")
    assert "lead" in texts(page, "#headline")[0]
    chart = page.locator(".chart").first
    assert len(texts(chart, ".tick.x")) >= 3 and "logarithmic" in texts(chart, ".axis-title.x")[0]
    assert texts(chart, ".limit") == ["budget: 20k"]
    assert {"Run", "Fitness", "p, significant", "neat"} <= set(texts(page, "#terms dt"))

    level, champion = comparison.plan.training[0], page.locator(".champion").first
    episode = gpagents.Episode(
        level, brain_of([gpagents.load_agent(comparison.folder / "champions/lisp.lisp")])
    )
    for frame in (15, 4):
        champion.locator(".slider").fill(str(frame))
        url = champion.locator(f"canvas[data-moment='{frame}']").evaluate("(it) => it.toDataURL()")
        shown = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")
        errors = []
        for offset in (-1, 0, 1):
            episode.restart()
            episode.advance(frame + offset)
            view_of(episode.game, level).draw(surface := pygame.Surface(shown.size, depth=32), episode.world)
            errors.append(
                abs(pygame.surfarray.array3d(surface).swapaxes(0, 1) - np.asarray(shown, int)).mean()
            )
        assert errors[1] == min(errors) < 4


@pytest.mark.parametrize("name", ["playtest", "comparison"])
def test_text_stays_text_and_nothing_overflows_a_screen_or_paper(visit, name):
    page = visit(name)
    assert TYPED in page.locator("body").text_content() and not page.locator("#typed").count()
    page.add_style_tag(content=".level { content-visibility: visible }")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for width, media in ((390, "screen"), (820, "screen"), (PAPER, "print")):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(OVERFLOWING) == [], width
    scrolling = "(parts) => parts.filter((it) => it.scrollHeight > it.clientHeight + 1).length"
    assert not page.locator("pre, .long, .viewport").evaluate_all(scrolling)


def test_printing_lays_out_every_column_of_every_map(visit):
    page = visit("playtest")
    assert page.pdf(format="A4").startswith(b"%PDF")
    boxes = "(parts) => parts.map((it) => [it.viewBox.baseVal.x, it.viewBox.baseVal.width])"
    assert page.locator("#level2 .strip > svg").evaluate_all(boxes) == [[0, 80], [80, 80], [160, 80]]
    assert page.locator("#level1 .strip > svg").evaluate_all(boxes) == [[0, 3], [0, 4]]
