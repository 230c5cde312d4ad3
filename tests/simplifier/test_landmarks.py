import re
from pathlib import Path

import pytest

import gpagents
from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.episode import Episode
from gpagents.evolution.fitness import Fitness
from gpagents.evolution.judging import Judge
from gpagents.evolution.settings import SearchSettings
from gpagents.games import choose_game, get_game
from gpagents.games.position import with_position
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.levels.format import parse_level
from gpagents.simplifier.landmarks.rewriting import landmark_route, readable

COURSE = parse_level("""game = platformer2d
finish = column
[grid]
..................................................
..................................................
..................................................
..................................................
..................................................
...................................########.....G.
.S..o..............................########.######
#########...##########^^###################.######
""")
ROUTE = (
    "start_right, stop_left, wait 47, start_jumping, wait 14, stop_jumping, start_up, stop_up, wait 45, "
    "start_jumping, wait 62, stop_jumping, start_jumping, wait 20, stop_jumping, wait 32, "
    "start_jumping, wait 99"
)
HOPPER = "start_right, start_jumping, stop_left, wait 9, stop_jumping"


def program(steps, language="lisp", game="platformer2d"):
    steps = steps.split(", ")
    if language == "basic":
        return gpagents.parse_agent("\n".join(steps), ".bas", game)
    inside = " ".join(f"({step})" if " " in step else step for step in steps)
    return gpagents.parse_agent(f"(progn {inside})", ".lisp", game)


def rewritten(agent, level=COURSE, slip=0, settings=None):
    with Arena([level], 1) as arena:
        judge = Judge(arena, Fitness(arena, {}), slip=slip)
        before = judge.try_agent(agent)
        assert before.solved
        return before, readable(before, judge, settings)


@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_a_route_waits_for_landmarks_and_gets_steadier(language):
    before, after = rewritten(program(ROUTE, language), slip=0.25)
    text = str(after.agent)
    assert after.solved and after.steadiness >= 0.95 > before.steadiness
    assert text.count("wait_until") >= 4 and max(map(int, re.findall(r"wait (\d+)", text)), default=0) <= 40
    assert "_left" not in text and "_up" not in text
    assert not re.search(r"st\w+_jumping\s+(\d+ )?st\w+_jumping", text)
    again = gpagents.parse_agent(text)
    assert again == after.agent and str(again) == text
    assert str(rewritten(program(ROUTE, language), slip=0.25)[1].agent) == text


def test_comments_name_what_lies_in_their_own_stretch():
    found = re.findall(r"; x (\d+) to (\d+)(.*)", str(rewritten(program(ROUTE))[1].agent))
    stretches = [(int(first), int(last), words) for first, last, words in found]
    assert [first for first, _, _ in stretches] == [1, *(last for _, last, _ in stretches[:-1])]
    for thing, columns in {"a pit": (10, 43), "a hazard": (22,), "a coin": (4,), "enemy": ()}.items():
        for first, last, words in stretches:
            assert (thing in words) == any(first <= column <= last for column in columns)
    assert stretches[-1][2].endswith("to the goal")


def test_old_places_go_and_the_users_comments_stay():
    text = str(program(ROUTE)).replace(
        "  start_right", "  ; x 70 to 90: over a pit\n  ; Off we go.\n  start_right"
    )
    text = str(rewritten(gpagents.parse_agent(text))[1].agent)
    assert "x 70" not in text and "; Off we go." in text


@pytest.mark.parametrize(
    "limit", [{"max_size": 28}, {"operators": ("if",)}, {"steps_per_frame": 1}, {"sensors": ("on_ground",)}]
)
def test_the_limits_of_a_search_hold(limit):
    _, after = rewritten(program(ROUTE), settings=SearchSettings(**limit))
    assert after.solved and after.size <= limit.get("max_size", 99)
    assert "(> x" not in str(after.agent)


def test_a_short_loop_stays_one_and_pauses_by_waiting():
    level = parse_level(f"game = platformer2d\nfinish = column\n[grid]\n{'.' * 60}\nS{'.' * 58}G\n{'#' * 60}")
    _, after = rewritten(program(HOPPER, "basic"), level)
    assert after.agent == program(HOPPER.replace("stop_left", "wait 1"), "basic")


def test_only_search_trades_a_shaky_loop_for_a_steady_route():
    hopper = program("start_right, start_jumping, wait 11, stop_jumping")
    assert rewritten(hopper, slip=0.25)[1].agent == hopper
    before, after = rewritten(hopper, slip=0.25, settings=SearchSettings())
    assert before.steadiness < 0.8 < after.steadiness and "wait_until" in str(after.agent)


def test_an_exported_route_presses_the_same_controls():
    route, module = rewritten(program(ROUTE))[1].agent, {}
    exec(gpagents.export(route, to="python"), module)
    agent, episode, words = module["Agent"](), Episode(COURSE, brain_of([route])), route.vocabulary
    while not episode.over:
        held = agent.act(dict(zip(words.sensor_ids, episode.sensors(), strict=True))).held
        episode.advance()
        assert held == {
            word.name for bit, word in enumerate(words.controls) if episode.world.s.held >> bit & 1
        }


def test_a_users_game_gets_position_sensors_and_landmark_routes():
    game = choose_game(Path(__file__).parents[1] / "games" / "custom" / "hurdles.py")
    level = parse_level("game = hurdles\n[grid]\nS.o..^....^..G")
    steps = "start_running, wait 38, start_leaping, wait 48, stop_leaping, start_leaping, wait 99"
    with Arena([level], 1) as arena:
        route = landmark_route(program(steps, "basic", game), arena, Case(0))
    assert "wait_until x > 4" in str(route) and "a hazard" in str(route) and "a coin" in str(route)
    episode = Episode(level, brain_of([route]))
    episode.advance(20)
    assert episode.sensors().tolist() == [1, 2.5, 0.5]
    assert gpagents.run(route, level).results[0].won


@pytest.mark.parametrize(("name", "axes"), [("platformer2d", "xy"), ("platformer3d", "xyz"), ("flappy", "")])
def test_position_sensors_come_last_and_only_when_asked_for(name, axes):
    game, level = get_game(name), gpagents.load_levels(f"{name}/")[0]
    ids = game.vocabulary.pick_sensors(axes)
    assert game.vocabulary.position == axes
    assert ids == tuple(range(len(game.vocabulary.sensors) - len(axes), len(game.vocabulary.sensors)))
    assert set(ids).isdisjoint([*game.default_sensors(level), *game.search_sensors([level])])


def test_a_games_or_a_programs_own_x_wins_over_the_sensor():
    words = Vocabulary("toy", (Word("Near.", name="near"),), axes=(Word("Aim.", -1, 1, name="x"),))
    assert with_position(words, "xy", ()) is words
    counting = program("let x = x + 1, check x > 30, start_right", "basic")
    episode = Episode(COURSE, brain_of([counting]))
    assert episode.record(90)["held"].nonzero()[0][0] == 62
    assert gpagents.parse_agent(str(counting)) == counting
