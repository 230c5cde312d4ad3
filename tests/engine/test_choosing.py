from pathlib import Path

import numpy as np
import pytest

import gpagents
from gpagents import Episode, InputError
from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case
from gpagents.engine.runner import requests
from gpagents.engine.runners import open_runner
from gpagents.games.imagining import is_imagining
from gpagents.games.shared.pipes import gap_of
from gpagents.games.state import Outcome
from gpagents.languages.choosing import Fate
from gpagents.languages.limits import MAX_IMAGINED_FRAMES, MAX_MOVES

both_languages = pytest.mark.parametrize("language", ["lisp", "basic"])
WANDER = "step | back | start_right, wait 2, stop_right | hop, back"
LONG_LANE = "..S..^..^...^..^...^^....*"


def chooser(moves, language="lisp", game="lane", header=""):
    """A program that chooses for ever. `|` parts its moves, and `,` their statements."""
    moves = [[line.strip() for line in move.split(",")] for move in moves.split("|")]
    if language == "lisp":
        trees = [" ".join(f"({line})" if " " in line else line for line in move) for move in moves]
        body = f"(choose {' '.join(f'(progn {tree})' for tree in trees)})"
    else:
        names = [f"move{index}" for index in range(len(moves))]
        routines = [
            f"{name}: " + "\n".join([*move, "return"]) for name, move in zip(names, moves, strict=True)
        ]
        body = "\n".join([f"top: choose {', '.join(names)}", "goto top", *routines])
    suffix = ".lisp" if language == "lisp" else ".bas"
    return gpagents.parse_agent(f"steps_per_frame 8\n{header}\n{body}", suffix, game)


def episode_of(level, program, seed=0, slip=0):
    return Episode(level, brain_of([program]), seed, slip=slip)


def first_choice(level, program):
    """The move that is taken, and the fates of those that were tried."""
    episode = episode_of(level, program)
    episode.execute()
    choice = episode.brain.memory.choice
    return choice.best, " ".join(Fate(fate).name.lower() for fate in choice.fates if fate)


def moment(episode):
    state, marks = episode.save().game
    return state.tobytes(), marks.tobytes(), episode.world.marks.values.tobytes()


@both_languages
@pytest.mark.parametrize(
    ("row", "moves", "header", "taken", "fates"),
    [
        pytest.param("S.*", "step | hop | back", "", 1, "safe wins", id="a later win"),
        pytest.param("S^....", "step | hop", "", 1, "loses safe", id="a loss"),
        pytest.param("S..^^..", "hop | step", "", 1, "dead_end safe", id="a dead end"),
        pytest.param("..S..", "step, back | step", "", 1, "safe safe", id="the least visited"),
        pytest.param("S.....", "step | hop", "", 0, "safe trodden", id="a tie"),
        pytest.param("S^^", "step | hop", "", 0, "loses loses", id="none left"),
        pytest.param("S...", "step, wait 700 | step", "", 1, "too_long safe", id="too long"),
        pytest.param(
            "S..^...", "start_right, wait 1, stop_right | step", "", 0, "safe trodden", id="a frame"
        ),
        pytest.param(
            "S..^...", "start_right, wait 1, stop_right | step", "decide_every 3", 1, "loses safe", id="three"
        ),
        pytest.param(
            "..S.^.....", "start_right, wait 1, stop_right, hop | back", "", 0, "safe trodden", id="on time"
        ),
        pytest.param(
            "..S.^.....",
            "start_right, wait 1, stop_right, hop | back",
            "late_frames 2",
            1,
            "risky safe",
            id="late",
        ),
    ],
)
def test_the_rules_of_a_choice(lane, language, row, moves, header, taken, fates):
    assert first_choice(lane(row), chooser(moves, language, header=header)) == (taken, fates)


@pytest.mark.parametrize(
    "source",
    [
        "(choose (choose step hop) hop)",
        "choose inner, far\nend\ninner: choose near, far\nreturn\nnear: step\nreturn\nfar: hop\nreturn",
    ],
)
def test_a_choice_within_an_imagined_move_makes_its_first_move(lane, source):
    assert first_choice(lane("S^...."), gpagents.parse_agent(source, game="lane")) == (1, "loses safe")


@both_languages
def test_counting_visits_leads_away_from_where_the_player_has_been(lane, language):
    episode = episode_of(lane("...S.....*", 60), chooser("back | step", language))
    assert episode.record()["x"].min() == 0
    assert episode.outcome == Outcome.WON


@both_languages
def test_an_imagined_move_leaves_the_programs_memory_alone(lane, language):
    episode = episode_of(lane("S^...."), chooser("start_right, light_on light1, wait 1 | hop", language))
    episode.advance()
    machine = episode.brain.memory
    assert (episode.world.s.x, machine.held, machine.lights) == (2, 0, 0)


@pytest.mark.parametrize(
    ("address", "moves"),
    [
        ("lane", WANDER),
        (
            "castle/armoury",
            "start_forward, start_use, wait 30, stop_use | rotate_x 90, start_fire, wait 40, stop_fire",
        ),
    ],
)
def test_imagination_leaves_no_trace(lane, address, moves):
    level = lane(LONG_LANE) if address == "lane" else gpagents.load_level(address)
    dreamer, by_hand = episode_of(level, chooser(moves, game=level.game), 3), Episode(level, seed=3)
    dice = by_hand.world.s.random
    for frame in dreamer.record(1500):
        by_hand.press(frame["held"], frame["action"], frame["argument"])
    assert moment(dreamer) == moment(by_hand)
    assert dreamer.world.marks.past.frames > dreamer.frame
    assert by_hand.world.marks.values.any() and by_hand.world.s.random != dice


def test_imagination_cannot_call_a_toss(lane):
    with Arena([lane("S.")], 1) as arena:
        results = arena.play(brain_of([chooser("heads | tails")]), 1, [Case(0, seed) for seed in range(400)])
    assert results["imagined"].all()
    assert 0.42 < (results["outcome"] == Outcome.WON).mean() < 0.58


def test_imagination_knows_only_the_pipes_on_the_screen():
    def gaps(seed, imagined_from):
        world = Episode(gpagents.load_levels("flappy/")[0], seed=seed).world
        world.s.imagined_from, world.s.imagined_dice = imagined_from, 1
        return [gap_of(world.s, world.rules, pipe) for pipe in range(8)]

    # By frame 150 two pairs have come into sight.
    real, imagined = ([gaps(seed, frame) for seed in (1, 2)] for frame in (0, 150))
    assert [each[:2] for each in imagined] == [each[:2] for each in real]
    assert imagined[0][2:] == imagined[1][2:] and real[0][2:] != real[1][2:]


def test_imagined_frames_are_capped_in_each_real_frame(lane):
    level, program = lane("S."), chooser(" | ".join(["wait 590"] * MAX_MOVES))
    with Arena([level], 1) as arena:
        imagined = arena.play(brain_of([program]), 1, [Case(0)], allowance=1)["imagined"].item()
    assert MAX_IMAGINED_FRAMES <= imagined <= MAX_IMAGINED_FRAMES + MAX_MOVES
    assert len(first_choice(level, program)[1].split()) < MAX_MOVES


def test_imagined_frames_are_counted(lane):
    with Arena([lane("S.*")], 1) as arena:
        result = arena.play(brain_of([chooser("step | hop")]), 1, [Case(0)])[0, 0]
    # A step, a step after it, and the hop that wins.
    assert (result["frames"], result["imagined"], arena.frames) == (1, 3, 4)


def test_imagined_frames_use_up_a_searchs_budget(lane, tmp_path):
    level, program = lane("S.", 20), chooser("wait 5 | wait 9")

    class Fixed:
        def __init__(self, problem):
            pass

        def ask(self):
            return [program]

        def tell(self, scores):
            pass

    with Arena([level], 1) as arena:
        result = arena.play(brain_of([program]), 1, [Case(0)])[0, 0]
    options = {"method": Fixed, "episodes": 1, "jobs": 1, "simplify": False, "slip": 0}
    evolved = gpagents.evolve(level, out=tmp_path / "run", frames=50_000, **options)
    assert result["imagined"] > 2 * result["frames"]
    assert 0 < evolved.evaluations * (result["frames"] + result["imagined"]) <= evolved.frames <= 50_000


def test_results_do_not_depend_on_threads_or_pauses(lane, monkeypatch):
    levels = [lane(LONG_LANE, 80), lane("S..^..", 80)]
    brain = brain_of([chooser(WANDER, language, header="late_frames 1") for language in ("lisp", "basic")])
    cases = [Case(level, seed, 0.25) for level in (0, 1) for seed in range(20)]
    with Arena(levels, 1) as alone, Arena(levels, 3) as shared:
        expected = alone.play(brain, 2, cases)
        monkeypatch.setattr("gpagents.engine.runner._FIRST_CALL_FRAMES", 7)
        monkeypatch.setattr("gpagents.engine.runner._CALL_SECONDS", 1e-5)
        assert np.array_equal(shared.play(brain, 2, cases[::-1])[::-1], expected)
    assert expected["imagined"].all()


@both_languages
@pytest.mark.parametrize("header", ["", "decide_every 2", "late_frames 2"])
def test_stepping_by_instruction_plays_the_same(lane, language, header):
    level, program = lane(LONG_LANE, 60), chooser(WANDER, language, header=header)
    stepped, whole = (episode_of(level, program, 5, 0.25) for _ in range(2))
    while not whole.over:
        while stepped.execute():
            pass
        stepped.advance()
        whole.advance()
        assert moment(stepped) == moment(whole)
    assert len(stepped.imagined)


def fault_line():
    lines = Path(__file__).with_name("lane.py").read_text().splitlines()
    return rf"lane\.py:{1 + lines.index('        s.score = w.grid[1, s.x]')}\b"


def test_a_fault_that_is_imagined_names_its_line_and_spoils_nothing(lane):
    level = lane("S......x")
    brain = brain_of([chooser("step | hop"), chooser("step, back | back")])
    used, fresh = (open_runner(Episode(level).game.build(level), brain) for _ in range(2))
    with pytest.raises(InputError, match=fault_line()):
        used.play(requests([0]))
    after, expected = requests([1], 0, 30), requests([1], 0, 30)
    used.play(after)
    fresh.play(expected)
    assert np.array_equal(after, expected)
    assert np.array_equal(used.world.marks.values, fresh.world.marks.values)


def test_a_fault_that_is_imagined_by_one_instruction_names_its_line(lane):
    episode = episode_of(lane("S.....x"), chooser("step | hop, hop, hop"))
    before = moment(episode)
    with pytest.raises(InputError, match=fault_line()):
        episode.execute()
    assert moment(episode) == before and not is_imagining(episode.world)


@pytest.mark.parametrize(("suffix", "source"), [(".lisp", "(choose (wait 1))"), (".bas", "a: choose a")])
def test_an_environment_of_gymnasiums_refuses_to_choose(suffix, source):
    pytest.importorskip("gymnasium")
    with pytest.raises(InputError, match="must save and restore the game"):
        gpagents.parse_agent(source, suffix, "gym:CartPole-v1")
