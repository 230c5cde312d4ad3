import json
import math
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.exporting import exported
from gpagents.games import get_game
from gpagents.games.vocabulary import Word
from gpagents.languages.operators import CHOICES, OPERATORS, Op
from gpagents.languages.parser import parse
from gpagents.languages.tokens import op_of
from gpagents.levels.builtin import builtin_levels
from gpagents.testing import random_program
from tests.languages.runtimes import RUNTIMES, assert_play_alike, frame_of, random_network

in_each_language = pytest.mark.parametrize("language", RUNTIMES)
ODD_READINGS = [0, 0.5, -0.5, 2**53 + 2, -1e-300, 1e99, -1e300, math.inf, math.inf, -math.inf, math.nan]


@pytest.fixture(scope="module")
def words(toy):
    """Enough controls to pass 29 bits, and an axis that shows any number whole."""
    controls = tuple(Word("A button.", name=f"button{number}") for number in range(29))
    probe = Word("Any number.", -1e200, 1e200, name="probe")
    return replace(toy, controls=toy.controls + controls, axes=(*toy.axes, probe))


def readings(words, random, frames=40):
    def reading(word):
        if not word.numeric:
            return random.random() < 0.5
        return random.choice(ODD_READINGS) if random.random() < 0.25 else random.uniform(*word.bounds)

    return [[reading(word) for word in words.sensors] for _ in range(frames)]


@pytest.fixture(scope="module")
def random_scripts(toy, words):
    random = Random(15)
    # Without axes and a crowd of controls, more of a program's statements are of the other kinds.
    vocabularies = [words, replace(toy, axes=())] * 40
    # A script of readings can't be imagined, so `choose` has tests of its own.
    vocabularies = [replace(vocabulary, can_imagine=False) for vocabulary in vocabularies]
    return [
        (random_program(vocabulary, language, random), readings(vocabulary, random))
        for vocabulary in vocabularies
        for language in ("lisp", "basic")
    ]


@in_each_language
def test_random_programs_play_like_the_interpreter(language, tmp_path, random_scripts):
    used = {op_of(code) for program, _ in random_scripts for code in program.tokens}
    assert used == set(OPERATORS) - CHOICES - {Op.MOVE}
    assert_play_alike(language, tmp_path, random_scripts)


@in_each_language
def test_programs_play_a_real_game_alike(language, tmp_path):
    words, level = get_game("pathfinder").vocabulary, builtin_levels("pathfinder")[0]
    scripts, expected = [], []
    for seed in range(6):
        program = random_program(replace(words, can_imagine=False), ("lisp", "basic")[seed % 2], Random(seed))
        episode, rows, frames = Episode(level, brain_of([program]), seed), [], []
        while not episode.over and episode.frame < 30:
            rows.append(episode.sensors().tolist())
            frames.append(frame_of(words, *episode.record(1)[["held", "action", "argument"]].tolist()[0]))
        scripts.append((program, rows))
        expected.append(frames)
    assert_play_alike(language, tmp_path, scripts, expected)


@in_each_language
def test_random_networks_play_like_the_engine(language, tmp_path, toy):
    random, bare = Random(3), replace(toy, controls=(), axes=())
    three = (*toy.actions, Word("Rest.", name="rest"))
    vocabularies = [toy, bare, replace(bare, actions=three), replace(bare, actions=toy.actions[1:])]
    vocabularies += [replace(toy, controls=(), actions=()), get_game("platformer2d").vocabulary]
    scripts = [(random_network(words, random), readings(words, random)) for words in vocabularies * 4]
    assert_play_alike(language, tmp_path, scripts)


CORNERS = [
    ("lisp", "(progn (set x (+ (* x x x) 999999999)) (set probe (/ (* x -3 x) x)))"),
    ("lisp", "(progn (set x 999999999) (set probe (* x x x)) (set probe (/ 7 2)) (set probe (/ 1 (- x x))))"),
    ("lisp", "(progn (set x (+ x 0.5)) (rotate_x (- x 3)) (rotate_x (* x 99)))"),
    ("lisp", "(progn (if (>= fuel slope) walk (wait 1)) (if (!= fuel slope) walk (wait 1)))"),
    ("lisp", "(define rest (wait_until wall)) (progn (repeat 2 (while dark (wait_until wall)) rest) walk)"),
    (
        "lisp",
        "(define class walk) (define yield (wait 2)) (define add (rotate_x 1)) (define größe (rotate_x 2))"
        "(progn class yield add größe (set __proto__ (+ __proto__ 1)) (set nil __proto__) (set probe nil))",
    ),
    ("basic", "goto inside\nrepeat 3\ninside: walk\nnext\nrotate_x 1"),
    ("basic", "walk\nwalk\nwalk\ngosub sub\ngoto in\nrepeat 2\nin: rotate_x 1\nnext\nsub: walk\nreturn"),
    ("basic", "repeat 5\nwalk\ncheck wall\ngoto out\nnext\nout: goto in\nrepeat 2\nin: rotate_x 1\nnext"),
    ("basic", "repeat 2\ngosub sub\nnext\nend\nsub: repeat 3\nwalk\ncheck wall\nreturn\nnext\nreturn"),
]
LARGEST = [
    ("lisp", "(if (< fuel 99) " * 198 + "walk" + " (wait 1))" * 198),
    ("lisp", "(if (> fuel 99) (wait 1) " * 198 + "walk" + ")" * 198),
    ("lisp", "(if " + "(and wall (or light0 " * 99 + "dark" + "))" * 99 + " walk (wait 1))"),
    ("lisp", "(repeat 2 (while wall " * 31 + "walk" + "))" * 31),
    ("lisp", "(set probe " + "(- 1 " * 198 + "fuel" + ")" * 199),
    ("lisp", "(set probe " + ("(+ " + "1 " * 49) * 20 + "fuel" + ")" * 21),
    ("lisp", "(set probe (+ " + "slope " * 300 + "))"),
    ("lisp", "(repeat 2 " + "walk (wait 1) " * 1100 + ")"),
    ("lisp", "".join(f"(define r{n} (rotate_x {n % 180}))" for n in range(300)) + "(progn r299 r7)"),
    ("basic", "check " + "not " * 198 + "wall\nwalk\nwait 1"),
    ("basic", "walk\nwait 1\n" * 1000),
]


@in_each_language
@pytest.mark.parametrize("texts", [CORNERS, LARGEST], ids=["corners", "largest"])
def test_unusual_programs_play_like_the_interpreter(language, tmp_path, words, texts):
    rows = [[True, False, math.inf, math.inf]] * 3 + readings(words, Random(1), 60)
    assert_play_alike(language, tmp_path, [(parse(text, kind, words), rows) for kind, text in texts])


@in_each_language
def test_text_stays_text(language, tmp_path, toy):
    text = '[[ """\\\n\r\u2028*/ ]] import os\0{{ 1 }} é\U0001f600\U000e0001\\'
    sensors = (replace(toy.sensors[0], description=text), *toy.sensors[1:])
    plain = parse("(if wall walk (wait 2))", "lisp", replace(toy, game=text, sensors=sensors))
    program = replace(plain, header=(text,), comments=dict.fromkeys(range(4), (text, text)))
    assert_play_alike(language, tmp_path, [(program, readings(toy, Random(0)))])
    show = {
        "python": "import agent0 as m, os; os.write(1, (m.GAME + m.SENSORS['wall']).encode())",
        "javascript": "const m = require('./agent0.js'); process.stdout.write(m.GAME + m.SENSORS.wall)",
        "lua": "local m = require('agent0'); io.write(m.GAME, m.SENSORS.wall)",
    }
    command = [*RUNTIMES[language][1][:-1], show[language]]
    assert subprocess.check_output(command, cwd=tmp_path).decode() == 2 * text


@pytest.mark.parametrize(
    ("name", "to", "language"),
    [("a.LUA", None, "lua"), ("a.js", None, "javascript"), ("a", None, "python"), ("a", "JS", "javascript")],
)
def test_the_suffix_chooses_the_language(tmp_path, toy, name, to, language):
    program = parse("walk", "lisp", toy)
    gpagents.export(program, tmp_path / name, to=to)
    assert (tmp_path / name).read_text() == exported(program, language)


def test_a_suffix_of_another_language_is_refused(tmp_path, toy):
    with pytest.raises(InputError, match=r"End it in \.lua"):
        gpagents.export(parse("walk", "lisp", toy), tmp_path / "a.py", to="lua")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.js", "a.mjs"])
def test_javascript_can_be_imported_and_names_a_missing_reading(tmp_path, toy, name):
    gpagents.export(parse("(if wall walk (wait 1))", "lisp", toy), tmp_path / name)
    script = f"""import {{ Agent }} from "./{name}";
        try {{ new Agent().act({{}}) }} catch (error) {{ console.log(JSON.stringify(error.message)) }}"""
    output = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=tmp_path)
    assert json.loads(output) == "There is no reading for the sensor wall."


@pytest.mark.parametrize("language", ["javascript", "lua"])
def test_the_manuals_example_runs(language, tmp_path):
    page = (Path(__file__).parents[2] / "docs/exporting.md").read_text(encoding="utf-8")
    # Reversed, so that the first block in each language is the one kept.
    blocks = dict(re.findall(r"^```(\w+).*?\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[::-1])
    suffix, command = RUNTIMES[language]
    gpagents.export(gpagents.parse_agent(blocks["lisp"]), tmp_path / f"eater{suffix}")
    assert (
        subprocess.check_output([*command[:-1], blocks[language]], cwd=tmp_path, text=True) == "turn_left\n"
    )
