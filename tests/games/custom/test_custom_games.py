import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

import gpagents
from gpagents.commands.check import check
from gpagents.engine.arena import Arena
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.games import choose_game, get_game, installed_names, source_of
from gpagents.games.custom import loading
from gpagents.games.custom.declaration import _LANGUAGE_WORDS
from gpagents.games.custom.game import KNOWN
from gpagents.games.drawing.shapes import SENSE_ON
from gpagents.games.drawing.view import view_of
from gpagents.languages.machine import pack
from gpagents.languages.words import RESERVED
from gpagents.loading import load_level, load_levels
from gpagents.simplifier.checker import ChangeChecker

CATCH = Path(__file__).with_name("catch.py")
COINS = Path(__file__).with_name("coins.py")
CHASER = "(if ball_left start_left (if (> offset 0) start_right stop_left))"


@pytest.fixture(autouse=True)
def no_games_known(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("chaser.lisp").write_text(CHASER)
    yield
    KNOWN.clear()
    loading.SOURCES.clear()
    loading.installed.cache_clear()


def edited(old, new, file="game.py"):
    assert old in CATCH.read_text()
    Path(file).write_text(CATCH.read_text().replace(old, new, 1))
    return file


@pytest.mark.parametrize("agent", ["lisp", "basic", "neat"])
def test_every_kind_of_agent_evolves_and_replays(agent):
    evolved = gpagents.evolve(
        "catch/near", game=str(CATCH), agent=agent, evaluations=3000, jobs=1, simplify=False
    )
    played = gpagents.run(evolved.agent, "catch/near", seeds=100)
    assert sum(result.won for result in played.results) > 60


@pytest.mark.parametrize("address", ["catch", "catch/", "CATCH", str(CATCH)])
def test_a_game_brings_its_own_levels(address):
    assert [level.label for level in load_levels(address, game=str(CATCH))] == ["catch/near", "catch/far"]
    assert get_game("catch").build(load_level("catch/far")).rules.span == 50
    assert source_of(get_game("catch")) == str(CATCH)


def test_simplifying_keeps_the_progress_on_seeds_that_a_program_loses():
    level = load_level("catch/far", game=str(CATCH))
    texts = (
        "(if ball_left (prog3 start_left stop_left (wait 500)) start_right)",
        "(if (= offset -1) start_left start_right)",
    )
    original, changed = (gpagents.parse_agent(text, game="catch") for text in texts)
    with Arena([level], 1) as arena:
        judge = Judge(arena, Fitness(arena, {}))
        standing = judge.try_agent(original)
        assert standing.wins.any()
        assert judge.try_agent(changed).wins[standing.wins].all()
        assert list(ChangeChecker(standing, judge, pack).passing([changed.tokens, original.tokens])) == [1]


def test_a_bare_word_names_a_level_of_the_chosen_game():
    assert load_level("far", game=str(CATCH)).label == "catch/far"
    with pytest.raises(InputError, match="Choose from: near, far"):
        load_level("standard", game=str(CATCH))


def test_no_file_can_make_a_game_run():
    trap = edited("PACE = 1", "PACE = open('ran', 'w').write('1')", "catch.py")
    gpagents.evolve("catch/near", game=trap, evaluations=50, out="run", simplify=False)
    Path("ran").unlink()
    KNOWN.clear()
    loading.SOURCES.clear()
    Path("a.level").write_text(f"game = {trap}\n")
    Path("a.lisp").write_text(f"; game: {trap}\nstart_left")
    Path("a.json").write_text(json.dumps({"format": 1, "game": trap}))
    attempts = [
        lambda: gpagents.run("chaser.lisp", "a.level"),
        lambda: gpagents.run("chaser.lisp", trap),
        lambda: gpagents.fmt("a.lisp"),
        lambda: gpagents.run("a.json", "asteroids/standard"),
        lambda: gpagents.resume("run"),
    ]
    for attempt in attempts:
        with pytest.raises(InputError):
            attempt()
    assert not Path("ran").exists()
    assert gpagents.resume("run", game=trap, evaluations=600).evaluations > 50


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PACE = 1", "PACE = = 1", "invalid syntax"),
        ("PACE = 1", "PACE = 1 / 0", "ZeroDivisionError"),
        ("PACE * (", "PACER * (", "Did you mean `PACE`|`PACER` isn't defined"),
        ("w.s.ball = r", "w.s.bal = r", "no field `bal`(.|\n)*Did you mean `ball`"),
        ("Control.RIGHT)", "Control.RIGTH)", "finds no `RIGTH`"),
        ("math.fabs", "math.fab", "finds no `fab`"),
        ("PACE * (", "[1, 2][held & 1] * (", "may not allocate"),
        ("Outcome.WON", "'won'", "can't be stored"),
        ("stride(controls.held)", "stride(controls.held, 2)", "has no `stride"),
        ("w.s.x += stride(controls.held)", "w.s.tally[w.s.frame] = 1", "index 8 is out of bounds"),
        ("w.s.x += stride(controls.held)", "w.grid[0, 0] = 1", "an array that can't change"),
        ("return w.s.ball - w.s.x", "raise ValueError('too far')", "ValueError: too far"),
        ("def reset(w):", "def reset(w, seed):", "takes 2, not 1"),
        ("OFFSET", "WAIT", "word of the languages"),
        ("-9, 9", "9, -9", "has the range 9 to -9"),
        ("ball: int", "ball: int = 3", "has a default"),
        ("ball: int", "ball: list", "no fixed size"),
        ("time_limit=30", "timelimit=30", "Did you mean `time_limit`"),
        ('"span": 50', '"spam": 50', "Did you mean `span`"),
        ('"catch"', '"asteroids"', "built-in game"),
        ("ball: int", "ball = 0", "declare it as `ball: int`"),
        ("w.s.ball = r", "w.ball = r", "`ball` can't be set here"),
        ("w.s.outcome = Outcome.WON", "return Outcome.WON", "Write w.s.outcome = Outcome.WON"),
        ("random_below(w.s, 19)", "random_below(w, 19)", r"Write random_below\(w.s, n\)"),
        ("is_held(held, Control.RIGHT)", "is_held(0.5, Control.RIGHT)", "`is_held` can't take"),
        ('[Setting("span", 20, "Cells across.", 1)]', '{"span": 20}', "isn't a list of settings"),
        ('{"near": {}, "far": {"span": 50}}', '["near"]', "isn't a table of levels"),
        ("time_limit=30", "time_limit=2.5", "isn't a whole number"),
        ("time_limit=30", "network_pace=0", "isn't a whole number"),
        ("time_limit=30", 'marks=("start")', "isn't a list of marks"),
        ("time_limit=30", 'terms=["coins"]', "isn't a list of terms"),
        ("time_limit=30", "draw=lambda w: None", "def draw"),
    ],
)
def test_a_mistake_is_reported_at_its_line(old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        gpagents.run("chaser.lisp", "catch/near", game=edited(old, new), seeds=8)
    place = caught.value.place
    assert Path(place.file).name == "game.py"
    assert new in Path("game.py").read_text().split("\n")[place.line - 1]
    assert len(str(caught.value)) < 700


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("import random", "random.randrange"),
        ("from random import randrange", "randrange"),
        ("import numpy as np", "np.random.randint"),
    ],
)
def test_chance_that_ignores_the_seed_is_refused(imports, call):
    Path("game.py").write_text(f"{imports}\n{CATCH.read_text().replace('random_below(w.s, ', f'{call}(')}")
    with pytest.raises(InputError, match="doesn't follow the episode's seed"):
        choose_game("game.py")


def test_a_generator_gives_levels_whose_settings_may_be_numbers():
    made = "__import__('gpagents.kit').kit.Level('catch', 'made', settings={'span': 20 + seed})"
    game = choose_game(edited("time_limit=30", f"generate=lambda seed, difficulty: {made}"))
    assert game.build(game.generate(3, 0.5)).rules.span == 23
    with pytest.raises(InputError, match="didn't return a level of catch"):
        check(edited("time_limit=30", "generate=lambda seed, difficulty: {}"))


def test_a_game_on_a_grid_is_checked_on_what_it_generates():
    made = "Level('coins', 'row', (grid_of(['#o.o' + '.' * (1 + seed % 9) + '#']),), Point(2, 0))"
    source = COINS.read_text().replace("    marks=", f"    generate=lambda seed, _: {made},\n    marks=")
    Path("game.py").write_text(f"from gpagents.kit import Level, Point, grid_of\n{source}")
    assert "generator" in check("game.py")


def test_a_fault_in_the_middle_of_a_watched_episode_is_traced_too():
    episode = Episode(
        load_level("catch/near", game=edited("w.s.x += stride(controls.held)", "w.s.tally[w.s.frame] = 1")),
        seed=1,
    )
    episode.advance(3)
    with pytest.raises(InputError, match=r"game.py:31:5: IndexError"):
        episode.advance(20)


def test_the_cache_follows_the_code_and_all_that_it_reads():
    Path("pace.py").write_text("import os\nPACE = int(os.environ['PACE'])\n")
    edited("PACE = 1", "from pace import PACE")
    script = (
        "import gpagents; from gpagents.loading import load_level;"
        "e = gpagents.Episode(load_level('catch/near', game='game.py')); e.press(2); print(e.world.s.x)"
    )

    # Another test that compiles a `catch` meanwhile would clear this one from a shared cache.
    own_cache = {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}

    def stride(pace):
        command, environment = [sys.executable, "-c", script], os.environ | {"PACE": pace, **own_cache}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return float(done.stdout), "Compiling catch" in done.stderr

    assert stride("2")[0] == 2
    assert [stride("3"), stride("3")] == [(3, True), (3, False)]


def test_an_edited_file_is_played_as_edited_within_one_process():
    for pace in (4, 5):
        episode = Episode(load_level("catch/near", game=edited("PACE = 1", f"PACE = {pace}")))
        episode.press(2)
        assert episode.world.s.x == pace


def test_an_installed_game_is_found_by_its_entry_point(monkeypatch, tmp_path):
    edited("PACE = 1", "PACE = 1", "catch_package.py")
    info = tmp_path / "catch_package-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: catch-package\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gpagents.games]\ncatch = catch_package:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    loading.installed.cache_clear()
    assert gpagents.run("chaser.lisp", "catch/").levels == 2
    assert installed_names() == ["catch"]


def test_the_default_view_shows_the_sensors():
    episode, surface = Episode(load_level("catch/near", game=str(CATCH)), seed=1), pygame.Surface((640, 360))
    view_of(episode.game, episode.level).draw(surface, episode.world)
    assert pygame.mask.from_threshold(surface, SENSE_ON, (1, 1, 1)).count() > 100


def test_a_game_on_a_grid_reads_level_files_and_leaves_marks():
    Path("row.level").write_text("game = coins\nfacing = west\n[grid]\n#o.oS#\n")
    Path("walk.lisp").write_text("(if blocked turn walk)")
    (result,) = gpagents.run("walk.lisp", "row.level", game=str(COINS)).results
    assert (result.outcome, result.score, result.frames) == ("won", 2, 3)
    assert check(COINS, "row.level")


def test_check_passes_a_sound_game_and_names_a_broken_promise():
    assert "determinism" in check(CATCH)
    with pytest.raises(InputError, match=r"`sensors` failed.*sensing changes nothing"):
        check(edited("    if sensor ==", "    w.s.y += 1\n    if sensor =="))


def test_no_word_of_the_languages_can_be_declared():
    assert all(re.fullmatch(_LANGUAGE_WORDS, word) for word in {*RESERVED, "wait", "light_on", "light7"})


def test_a_file_without_a_game_is_refused():
    with pytest.raises(InputError, match="defines no game"):
        choose_game(edited("GAME =", "G ="))


def test_a_game_on_a_grid_can_be_edited_and_check_tries_that():
    Path("row.level").write_text("game = coins\n[grid]\n#o.oS#\n")
    assert "map" in check(COINS, "row.level")
    assert "coins" in Path(gpagents.edit("row.level", game=str(COINS), web=True)).read_text(encoding="utf-8")
