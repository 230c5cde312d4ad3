import random
from dataclasses import replace

import pytest

from gpagents.agents import agent_text, brain_of, parse_agent
from gpagents.editor import program_of_run
from gpagents.editor.playing.hands import Hands, bindings_of
from gpagents.engine.episode import Episode
from gpagents.errors import InputError
from gpagents.games import game_names, get_game
from gpagents.games.state import NO_ACTION, Controls
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.program import MAX_TOKENS, MAX_WAIT
from gpagents.loading import load_level, load_levels


def mashed(game, frames, seed):
    """The controls of someone who hits keys at random, often several between two frames."""
    hands, dice = Hands(game), random.Random(seed)
    keys = [key for binding in hands.bindings for key in binding.keys]
    for _ in range(frames):
        for key in dice.choices(keys, k=dice.choice([0, 0, 0, 1, 4])):
            (hands.press if dice.random() < 0.4 else hands.release)(key)
        hands.move_mouse(dice.choice([0, 0, 0, 30, -2000]))
        if (controls := hands.next_frame()) is not None:
            yield controls


@pytest.mark.parametrize("name", game_names())
def test_a_run_replays_exactly(name):
    level = load_levels(f"{name}/")[0]
    person, frames = Episode(level, seed=5), []
    for controls in mashed(person.game, 300, seed=2):
        if not person.over:
            person.press(*controls)
            frames.append(controls)
    text = agent_text(program_of_run(frames, person.game.vocabulary))
    replay = Episode(level, brain_of([parse_agent(text, ".bas")]), seed=5)
    trail = replay.record(len(frames))
    assert trail[["held", "action", "argument"]].tolist() == frames
    assert replay.save().game.state.tobytes() == person.save().game.state.tobytes()


@pytest.mark.parametrize("waits", [True, False])
def test_idle_frames_replay_with_and_without_waits(waits):
    level = load_level("platformer2d/first_steps")
    frames = [Controls(held) for held in (0, 0, 6, 6, 6, 2, 2, 5, 0, 0)]
    program = program_of_run(frames, replace(get_game(level.game).vocabulary, waits=waits))
    trail = Episode(level, brain_of([program])).record(len(frames))
    assert trail["held"].tolist() == [controls.held for controls in frames]


def test_one_change_a_frame_needs_no_header():
    frames = [Controls(2)] * (MAX_WAIT + 3) + [Controls(0)]
    text = agent_text(program_of_run(frames, get_game("platformer2d").vocabulary))
    assert text.splitlines()[1:] == [
        "0 start_right",
        f"1 wait {MAX_WAIT}",
        "2 wait 2",
        "3 stop_right",
        "4 end",
    ]


def test_a_run_too_long_for_a_program_is_refused():
    with pytest.raises(InputError, match="shorter run"):
        program_of_run([Controls(0, 0)] * MAX_TOKENS, get_game("ant").vocabulary)


def test_a_tap_between_two_frames_counts_once():
    hands = Hands(get_game("platformer2d"))
    hands.press("right")
    hands.release("right")
    assert [hands.next_frame().held for _ in range(2)] == [2, 0]


def test_a_turn_based_game_waits_and_loses_no_key():
    hands = Hands(get_game("pathfinder"))
    for key in ("up", "left", "up"):
        hands.press(key)
        hands.release(key)
    assert [hands.next_frame() for _ in range(4)] == [Controls(0, 0), Controls(0, 1), Controls(0, 0), None]


def test_a_held_action_repeats_every_frame():
    hands = Hands(get_game("swimmy"))
    hands.press("up")
    assert len({hands.next_frame() for _ in range(3)}) == 1
    hands.release("up")
    assert hands.next_frame().action == NO_ACTION


def test_the_mouse_turns_by_whole_degrees_and_keeps_the_rest():
    hands = Hands(get_game("platformer3d"))
    turns = []
    for _ in range(4):
        hands.move_mouse(3)
        turns.append(hands.next_frame().argument)
    assert turns == [0, 1, 0, 1]


def test_words_without_keys_get_spare_ones():
    actions = (Word("", name="push", key="1"), Word("", name="pull"), Word("", -2, 2, name="torque"))

    class Keyless:
        vocabulary = Vocabulary("keyless", (), actions=actions)

    found = [(binding.keys, binding.label) for binding in bindings_of(Keyless)]
    assert found == [(("1",), "push"), (("2",), "pull"), (("3",), "torque -2"), (("4",), "torque 2")]
