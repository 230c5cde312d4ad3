import numpy as np
import pytest

import gpagents
from gpagents import Episode
from gpagents.agents import brain_of
from gpagents.engine.arena import Arena, Case

FIDGETER = "steps_per_frame 2\n(progn start_right step stop_right back)"


def brain(source):
    return brain_of([gpagents.parse_agent(source, ".lisp", "lane")])


def trail(level, seed=0, source=FIDGETER, **options):
    return Episode(level, brain(source), seed, **options).record()


@pytest.mark.parametrize("slip", [0.1, 0.25, 0.6])
def test_a_change_of_the_held_controls_fails_at_the_given_rate(lane, slip):
    level = lane("S.", 8000)
    meant, held = trail(level)["held"], trail(level, slip=slip)["held"]
    changes = meant[1:] != held[:-1]
    assert (held != meant)[1:][changes].mean() == pytest.approx(slip, abs=0.025)
    assert (held == meant)[1:][~changes].all()


def test_slips_follow_the_seed(lane):
    first, again, other = (trail(lane("S.", 200), seed, slip=0.25)["held"] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_slips_leave_actions_and_the_games_dice_alone(lane):
    steady, loose = (Episode(lane("S.", 200), brain(FIDGETER), 4, slip=slip) for slip in (0, 0.5))
    assert np.array_equal(steady.record()["action"], loose.record()["action"])
    assert steady.world.s.random == loose.world.s.random


@pytest.mark.parametrize("seed", [0, 1])
def test_slips_do_not_go_with_the_games_dice(lane, seed):
    episode, agreements = Episode(lane("S."), seed=seed, slip=0.5), []
    for _ in range(400):
        held = episode.world.s.held
        episode.press(1 - held)
        agreements.append((episode.world.s.held == held) == episode.world.s.heads)
    assert 0.4 < np.mean(agreements) < 0.6


def test_without_slips_every_press_lands(lane):
    assert trail(lane("S.", 200), 7, slip=0)["held"].tolist() == [1, 0] * 100


def test_a_press_that_slips_lands_before_the_next_decision(lane):
    level, source = lane("S.", 40), "decide_every 40\nstart_right"
    held = np.array([trail(level, seed, source, slip=0.5)["held"] for seed in range(10)])
    assert not held[:, 0].all() and held[:, -1].all()


def test_a_batch_slips_as_single_episodes_do(lane):
    level, cases = lane("S" + "." * 30 + "*"), [Case(0, seed, 0.4) for seed in range(8)]
    with Arena([level], 2) as arena:
        frames = arena.play(brain(FIDGETER), 1, cases)["frames"].ravel().tolist()
    assert frames == [len(trail(level, case.seed, slip=case.slip)) for case in cases]
    assert len(set(frames)) > 1
