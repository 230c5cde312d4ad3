"""The level editor's playtest."""

import threading
from dataclasses import replace

import pygame
import pytest

import gpagents
from gpagents.editor.studio import theme
from gpagents.editor.studio.desk import Mode
from gpagents.editor.studio.playtesting.overlay import death_colour
from gpagents.games.state import Outcome
from gpagents.levels.model import Point
from gpagents.playtesting.findings import Finding, Risk, Survey, Trap, Window

WALLED = gpagents.parse_level("game = pathfinder\n[grid]\nS..#..G\n...#...\n")
LONG = gpagents.parse_level(f"game = pathfinder\n[grid]\nS{'.' * 198}G\n" + f"{'.' * 200}\n" * 9)
WALKER, TURNER = (
    gpagents.parse_agent(f"; game: pathfinder\n{word}") for word in ("move_forward", "turn_left")
)
VERDICT = Finding("beatable", "won in 199 frames", WALKER, 1, None, [(0, 0, 0), (199, 0, 0)], Survey(), 0)
SURVEY = Survey(
    traps=[
        Trap([Point(150, 5), Point(151, 5)], True, "it is a pit", False, TURNER, [(0, 0, 0), (150, 5, 0)]),
        Trap([Point(90, 7)], False, "no way out was found", False, WALKER, []),
    ],
    windows=[Window(Point(3, 0), 9, Point(5, 0)), Window(Point(7, 0), 4, Point(9, 0))],
    difficulty=0.4,
    curve=[Risk(Point(3, 0), 3, 0.1), Risk(Point(7, 0), 7, 0.3)],
    deaths={"fell": {Point(4, 6): 0.1}, "killed": {Point(8, 6): 0.3}},
    coins=3,
    coins_missed=[Point(20, 2)],
    par_frames=199,
    par=WALKER,
)


@pytest.fixture
def calls(monkeypatch):
    """Each playtest gives its verdict at once, and the rest when the test lets it."""
    calls = []

    def examine(level, earlier, on_verdict, stop, **_):
        calls.append(call := {"level": level, "earlier": earlier, "stop": stop, "go": threading.Event()})
        on_verdict(VERDICT)
        while not (stop.is_set() or call["go"].wait(0.005)):
            pass
        return replace(VERDICT, survey=SURVEY)

    monkeypatch.setattr("gpagents.editor.studio.background.examine", examine)
    return calls


@pytest.fixture
def tested(sit, calls):
    seat = sit(LONG, Mode.EDIT)
    seat.keys("f6")
    seat.until(lambda: seat.screen.playtest.finding)
    assert seat.screen.playtest.headline[0] == "Beatable: won in 199 frames. Looking further…"
    calls[0]["go"].set()
    seat.until(lambda: seat.screen.playtest.entries)
    return seat


def test_every_kind_of_finding_is_drawn(tested):
    markings, review = tested.screen.canvas.markings, tested.screen.playtest
    assert [label.text for label in markings.labels if label.text] == [
        "1 trap",
        "2 likely trap",
        "3 never reached",
        "4 frames, the tightest",
        "9 frames",
    ]
    assert markings.tints[Point(150, 5)][3] > markings.tints[Point(90, 7)][3]
    assert [markings.tints[Point(x, 6)][:3] for x in (4, 8)] == [death_colour("fell"), death_colour("killed")]
    assert "difficulty 0.40; tightest window 4 frames at 7,0; par 199 frames" in review.details
    surface = tested.desk.host.surface
    assert surface.get_at(tested.cell(8, 6)).r > 200 > surface.get_at(tested.cell(10, 6)).r
    assert (
        (pygame.surfarray.array3d(surface.subsurface(tested.screen.panel.area)) == theme.AMBER).all(2).any()
    )
    tested.keys("shift+f6")
    assert not (tested.screen.canvas.markings.tints or tested.screen.panel.area)


def test_a_key_or_a_click_goes_to_a_finding_and_another_plays_its_program(tested):
    def in_sight(x, y):
        return tested.screen.area.collidepoint(tested.cell(x, y))

    tested.keys("shift+n")
    assert in_sight(20, 2) and not in_sight(150, 5)
    tested.click(tested.screen.panel.rows[1].center)
    assert in_sight(90, 7)
    tested.keys("n", "n")
    assert in_sight(150, 5) and not tested.desk.editor.unsaved
    tested.keys("v")
    assert (tested.screen.debugger.program.tokens, "trap-1" in tested.desk.source.name) == (
        TURNER.tokens,
        True,
    )


def test_each_stroke_stops_the_playtest_before_it_and_the_last_starts_from_the_proof(tested, calls):
    editor = tested.desk.editor
    for x in range(3):
        editor.paint((x, 3), "~")
        tested.tick()
    assert len(calls) == 1 and "Before your changes" in tested.screen.playtest.headline[0]
    tested.until(lambda: len(calls) == 2)
    tested.send(pygame.MOUSEBUTTONDOWN, pos=tested.cell(5, 3), button=1)
    tested.tick(8)
    assert (len(calls), calls[1]["stop"].is_set()) == (2, True)
    tested.send(pygame.MOUSEBUTTONUP, pos=tested.cell(5, 3), button=1)
    tested.until(lambda: len(calls) == 3)
    assert (calls[2]["level"] is editor.level, calls[2]["earlier"]) == (True, WALKER)


def test_repeats_can_be_switched_off_and_wait_for_a_playable_level(tested, calls):
    tested.desk.editor.paint((1, 3), "1")
    tested.until(lambda: "waits until" in tested.screen.playtest.headline[0])
    tested.keys("ctrl+f6", "ctrl+z")
    tested.desk.editor.paint((1, 3), "~")
    tested.until(lambda: not tested.screen.problem)
    tested.tick(5)
    assert len(calls) == 1 and tested.screen.playtest.headline[0].startswith("Not playtested as it stands")


def test_a_key_applies_the_repair_as_one_step_and_playtests_again(sit):
    seat = sit(WALLED, Mode.EDIT)
    editor, review = seat.desk.editor, seat.screen.playtest
    seat.keys("ctrl+f6", "f6")
    seat.until(lambda: review.tester.finished)
    assert [entry.advice.kind for entry in review.entries] == ["cause", "repair"]
    editor.paint((0, 1), "#")
    seat.keys("return", "ctrl+z")
    assert not editor.unsaved, "a repair was applied to a level that it wasn't proved for"
    seat.keys("return")
    seat.until(lambda: review.headline[0].startswith("Beatable: the earlier proof"))
    seat.keys("f3", "end")
    seat.until(lambda: seat.screen.debugger.timeline.ending)
    assert seat.screen.debugger.timeline.ending.outcome == Outcome.WON
    editor.undo()
    assert not editor.unsaved
