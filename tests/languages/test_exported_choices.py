import re
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import gpagents
from gpagents.exporting import exported
from gpagents.games import get_game
from gpagents.games.state import Outcome
from gpagents.languages.limits import MAX_IMAGINED_FRAMES, MAX_PLACES
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.tokens import bundle, op_of, sensors_in, token, value_of, with_value
from gpagents.testing import random_program
from tests.languages.hosts import play_in_engine, play_on_host, replay
from tests.languages.runtimes import RUNTIMES

WALKER = "(choose move_forward (progn turn_left move_forward) (progn turn_right move_forward))"
HOPPER = """(define land (wait_until on_ground))
(progn start_right (choose
  (progn (wait 7) land)
  (progn start_jumping (wait 30) stop_jumping land)
  (progn start_jumping (wait 3) stop_jumping land)
  (progn stop_right (wait 8) land start_right)))"""
BASIC_HOPPER = """top: start_right
choose run, leap, rest
goto top
run: wait 7
goto land
leap: start_jumping
wait 30
stop_jumping
land: wait_until on_ground
return
rest: stop_right
wait 8
start_right
return"""
ROOM = "game = pathfinder\nhunger = no\n{}\n[grid]\nS....\n.....\n..#..\n.....\n....G\n"
PITS = """game = platformer2d
[grid]
..............................
..............................
..............................
..............................
.S..........................G.
######...####....###..########
"""


def assert_play_alike(folder, cases):
    """Each case is the arguments of `play_in_engine`. Returns what the engine played."""
    expected, games = [play_in_engine(*case) for case in cases], []
    for case, ours in zip(cases, expected, strict=True):
        theirs, game = play_on_host(*case)
        assert theirs == ours, str(case[0])
        games.append(game)
    for language in ("javascript", "lua"):
        replay(language, folder, [case[0] for case in cases], games)
    return expected


def walker(text, language="lisp"):
    return parse(text, language, get_game("pathfinder").vocabulary)


def hoppers(header):
    words = get_game("platformer2d").vocabulary
    return [parse(header + HOPPER, "lisp", words), parse(header + BASIC_HOPPER, "basic", words)]


def test_a_walker_finds_its_way_alike(tmp_path):
    names = ("zigzag", "causeway", "lucky-harvest", "three-houses")
    cases = [(walker(WALKER), gpagents.load_level(f"pathfinder/{name}"), 80, 3) for name in names]
    assert assert_play_alike(tmp_path, cases)[0].outcome == Outcome.WON


def test_a_hopper_clears_pits_alike(tmp_path):
    headers = ("", "steps_per_frame 16\n", "steps_per_frame 2\ndecide_every 3\n")
    cases = [(program, gpagents.parse_level(PITS), 300) for header in headers for program in hoppers(header)]
    assert Outcome.WON in [played.outcome for played in assert_play_alike(tmp_path, cases)]


def test_late_presses_are_imagined_alike_also_under_slips(tmp_path):
    level = gpagents.parse_level(PITS)
    cases = [
        (program, level, 300, 1, slip)
        for late, pace, slip in ((2, "steps_per_frame 16", 0), (8, "decide_every 2", 0.5))
        for program in hoppers(f"late_frames {late}\n{pace}\n")
    ]
    careful = assert_play_alike(tmp_path, cases)[0]
    assert careful.frames != play_in_engine(hoppers("steps_per_frame 16\n")[0], level, 300).frames


def random_chooser(words, language, random):
    """Some of a random tree's `progn`s become choices. Random listings become moves."""
    parts = [random_program(replace(words, can_imagine=False), language, random) for _ in range(3)]
    late = random.choice([0, 2])
    if language == "lisp":
        tokens = [
            token(Op.CHOOSE, late, value_of(code))
            if op_of(code) == Op.SEQUENCE and random.random() < 0.7
            else code
            for code in parts[0].tokens
        ]
    else:
        firsts, lines = [4], []
        for part in parts:
            for code in part.tokens:
                is_jump = op_of(code) in (Op.GOTO, Op.GOSUB)
                lines.append(with_value(code, value_of(code) + firsts[-1]) if is_jump else code)
            lines.append(token(Op.RETURN))
            firsts.append(firsts[-1] + part.size + 1)
        outer, inner = ([token(Op.MOVE, value=at) for at in row] for row in ([2, *firsts[:2]], firsts[1:3]))
        tokens = [token(Op.CHOOSE_LINE, late, 3), *outer, token(Op.GOTO)]
        tokens += [token(Op.CHOOSE_LINE, late, 2), *inner, token(Op.RETURN), *lines]
    return replace(parts[0], vocabulary=words, tokens=tuple(tokens))


def random_cases(level, language, count, random):
    """Those that imagine something, but not so much that they are slow."""
    while count:
        program = random_chooser(get_game(level.game).vocabulary, language, random)
        # The engine counts a forecast's frames, which a module's host never sees.
        if (
            not any(program.vocabulary.sensors[sensor].expensive for sensor in sensors_in(program.tokens))
            and are_programs(bundle([program.tokens]))[0]
            and 0 < play_in_engine(program, level, 30).imagined < 700
        ):
            count -= 1
            yield program, level, 30


@pytest.mark.parametrize("language", ["lisp", "basic"])
@pytest.mark.parametrize("level", [ROOM.format("max_moves = 60"), PITS], ids=["pathfinder", "platformer2d"])
def test_random_programs_choose_alike(tmp_path, level, language):
    assert_play_alike(tmp_path, list(random_cases(gpagents.parse_level(level), language, 6, Random(16))))


CORNERS = [
    # Moves that take no step, from the first pass on.
    ("lisp", "steps_per_frame 3\n(choose (wait_until wall_left) move_forward)"),
    ("lisp", "(progn (repeat 2 (choose (while wall_ahead turn_right) turn_left)) move_forward)"),
    # A follower sees what the move before it remembered, and the real move doesn't.
    (
        "lisp",
        "steps_per_frame 2\n"
        "(choose (progn (set x (+ x 1)) (light_on light0) (wait_until (< x 3)) move_forward)"
        " (progn (if light0 turn_right turn_left) (light_off light0) (set x 0) move_forward))",
    ),
    ("lisp", f"(choose (progn {WALKER} {WALKER}) turn_right)"),
    (
        "basic",
        "top: repeat 3\nchoose in, out\nnext\ngoto top\nrepeat 2\nin: move_forward\nnext\nreturn\n"
        "out: repeat 4\nturn_right\nreturn\nnext",
    ),
]


def test_unusual_programs_choose_alike(tmp_path):
    level = gpagents.parse_level(ROOM.format("max_moves = 40"))
    assert_play_alike(tmp_path, [(walker(text, language), level, 40) for language, text in CORNERS])


def test_an_imagined_move_leaves_the_axes_as_they_were(tmp_path, toy):
    words = replace(get_game("pathfinder").vocabulary, axes=toy.axes)
    program = parse(
        "steps_per_frame 2\n(choose move_forward (progn (set throttle 1) turn_left))", "lisp", words
    )
    _, game = play_on_host(program, gpagents.parse_level(ROOM.format("")), 1)
    steps = [(call, answer[0]) for call, answer in game[-1] if call.endswith(("forward 0", "left 0"))]
    assert steps[-2:] == [("turn_left 0", [1]), ("move_forward 0", [0])]
    for language in ("javascript", "lua"):
        replay(language, tmp_path, [program], [game])


def test_the_limits_on_imagined_frames_are_the_engines(tmp_path):
    level = gpagents.parse_level(ROOM.format("max_moves = 5000"))
    edge = "(choose (wait 601) (progn turn_right (wait 599)) move_forward)"
    endless = "(choose turn_right " + "(wait 700) " * 17 + "move_forward)"
    played = assert_play_alike(tmp_path, [(walker(text), level, 1) for text in (edge, endless)])
    assert [one.frames[0][1] for one in played] == ["move_forward", "turn_right"]
    assert played[1].imagined == MAX_IMAGINED_FRAMES


def test_places_are_forgotten_alike(tmp_path):
    """It walks on through the limit, and then turns aside only if the place there counts as new."""
    text = f"""steps_per_frame 4
        (progn (repeat {MAX_PLACES // 60} (repeat 59 move_forward) (set x (- 1 x))
                 (if (> x 0) (progn turn_right move_forward turn_right)
                             (progn turn_left move_forward turn_left)))
               (choose (progn turn_left move_forward) move_forward))"""
    rows = ["S" + "." * 59, *["." * 60] * (MAX_PLACES // 60), "." * 59 + "G"]
    level = gpagents.parse_level("game = pathfinder\nhunger = no\n[grid]\n" + "\n".join(rows))
    (played,) = assert_play_alike(tmp_path, [(walker(text), level, MAX_PLACES // 60 * 62 + 1)])
    assert played.frames[-1][1] == "turn_left"


@pytest.mark.parametrize("language", RUNTIMES)
def test_a_missing_or_faulty_host_is_named(language, tmp_path):
    suffix, command = RUNTIMES[language]
    (tmp_path / f"walker{suffix}").write_text(exported(walker(WALKER), language))
    new, host, play = {
        "python": (
            "from walker import Agent; from types import SimpleNamespace as N; agent = Agent({})",
            "N(save=int, restore=int, place=int, step=lambda c: {}, outcome=lambda: 'dead')",
            "; agent.act({})",
        ),
        "javascript": (
            "new (require('./walker.js').Agent)({})",
            "{save() {}, restore() {}, place: () => 0, step: () => ({}), outcome: () => 'dead'}",
            ".act({})",
        ),
        "lua": (
            "require('walker').Agent.new({})",
            "{save = type, restore = type, place = type, step = type, outcome = type}",
            ":act({})",
        ),
    }[language]
    for code, message in (
        (new.format(""), "Missing: save, step, restore, outcome, place"),
        (new.format(host) + play, "must be 'playing', 'won' or 'lost', not "),
    ):
        done = subprocess.run(
            [*command[:-1], code], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert done.returncode and message in done.stderr


def test_the_manuals_host_runs(tmp_path):
    page = (Path(__file__).parents[2] / "docs/exporting.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"^```(\w+).*?\n(.*?)^```", page.split("\n## ")[2], re.MULTILINE | re.DOTALL))
    gpagents.export(gpagents.parse_agent(blocks["lisp"]), tmp_path / "walker.js")
    assert subprocess.check_output(["node", "-e", blocks["javascript"]], cwd=tmp_path, text=True) == "won\n"


@pytest.mark.parametrize("language", RUNTIMES)
def test_only_a_program_that_chooses_speaks_of_a_host(language):
    assert "host" not in exported(walker("(while wall_ahead turn_left)"), language)
    assert "host" not in exported(walker("gosub turn\nend\nturn: wait 1\nreturn", "basic"), language)
    assert "restore(saved)" in exported(walker(WALKER), language).split("GAME =")[0]
