"""How `choose` and `late_frames` are read, printed and refused."""

from dataclasses import replace
from random import Random

import pytest

from gpagents.errors import InputError
from gpagents.games.vocabulary import Word
from gpagents.languages.explainer import explained
from gpagents.languages.highlighting import word_kinds
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.languages.tokens import op_of, token, value_of
from gpagents.languages.words import is_sound
from gpagents.testing import random_program

MOVES = "|end|a: walk|return|b: wait 2|return"


def read(text, vocabulary):
    return parse(text.replace("|", "\n"), "lisp" if text.endswith(")") else "basic", vocabulary)


@pytest.mark.parametrize(
    ("text", "place", "cause", "remedy"),
    [
        ("choose", (1, 1), "1 to 32 moves", "`choose run, leap`"),
        ("(choose)", (1, 2), "1 to 32 moves", "(choose MOVE"),
        (f"(choose{' walk' * 33})", (1, 2), "but has 33", "Leave some out"),
        ("(choose walk wall)", (1, 14), "is a condition", "`if`"),
        ("choose a b" + MOVES, (1, 10), "`b` doesn't belong", "commas"),
        ("choose(a, b)" + MOVES, (1, 9), "`,` doesn't belong", "no brackets"),
        ("choose a," + MOVES, (1, 9), "nothing follows `,`", "Finish"),
        ("choose a or b" + MOVES, (1, 10), "names of lines", "`return`"),
        ("choose a, bb" + MOVES, (1, 11), "no line `bb`", "`b`"),
        ("choose a|a: walk", (1, 8), "lead back to this `choose`", "`return`"),
        ("let x = 1,5", (1, 11), "one value", "point"),
        ("wait 1, 2", (1, 9), "takes a whole number", "`wait 5`"),
        ("check wall, dark|walk", (1, 13), "takes a condition", "check CONDITION"),
        ("gosub a, b" + MOVES, (1, 10), "a line's number or name", "gosub 0"),
        ("rotate_x fuel, 2", (1, 16), "takes a whole number", "rotate_x"),
        ("late_frames 31|choose a" + MOVES, (1, 13), "can't take `31`", "from 0 to 30"),
        ("late_frames 2|walk", (1, 1), "has none", "Remove"),
        ("late_frames 2|(wait 1)", (1, 1), "has none", "Remove"),
        ("choose a|late_frames 2" + MOVES, (2, 1), "is a header", "above"),
    ],
)
def test_a_mistake_has_a_place_a_cause_and_a_remedy(text, place, cause, remedy, toy):
    with pytest.raises(InputError) as caught:
        read(text, toy)
    assert (caught.value.place.line, caught.value.place.column) == place
    assert cause in caught.value.cause
    assert remedy in caught.value.remedy


def test_a_game_that_cannot_be_restored_refuses_choose(toy):
    outside = replace(toy, can_imagine=False)
    with pytest.raises(InputError, match="save and restore"):
        read("(choose walk walk)", outside)
    assert not any(is_sound(token(op, value=1), outside) for op in (Op.CHOOSE, Op.CHOOSE_LINE, Op.MOVE))


def test_moves_are_named_by_any_label(toy):
    body = "|end|run-on: walk|return|20 walk|return|choose: hop-2: walk|return"
    program = read("late_frames 3|CHOOSE Run-On,020 , hop-2, choose" + body, toy)
    assert [value_of(code) for code in program.tokens if op_of(code) == Op.MOVE] == [2, 4, 6, 6]
    wanted = "late_frames 3|choose run-on, 20, hop-2, choose" + body + "|"
    assert print_program(program, names_game=False) == wanted.replace("|", "\n")
    assert "imagine these moves" in str(explained(program))


def test_a_move_has_a_line_and_a_long_one_fills_its_lines(toy):
    text = """\
late_frames 2
(prog2
  start_running
  (choose
    ; ahead
    (prog2 walk (wait 3))
    (wait 4)
    (progn
      stop_running (wait 100) (wait_until wall) start_running (wait 200)
      (wait_until dark) walk)))
"""
    assert print_program(parse(text, "lisp", toy), names_game=False) == text


@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_random_programs_that_choose_round_trip(toy, language):
    programs = [random_program(toy, language, Random(seed), may_choose=True) for seed in range(60)]
    assert sum(program.late_frames > 0 for program in programs) > 5
    for program in programs:
        assert parse(str(program), language, toy) == program
        once = str(explained(program))
        assert parse(once, language, toy) == program and str(explained(parse(once, language, toy))) == once


@pytest.mark.parametrize("word", ["choose", "late_frames"])
def test_a_games_own_word_comes_first(word, toy):
    assert word_kinds(toy)[word] == "keyword"
    own = replace(toy, actions=(Word("Own.", -9, 9, name=word),))
    assert word_kinds(own)[word] == "action"
    for text in (f"({word} -5)", f"{word} -5"):
        assert read(text, own).tokens == (token(Op.ACT, 0, -5),)
    sensed = replace(toy, sensors=(Word("Own.", name=word),))
    assert op_of(read(f"check {word}|walk", sensed).tokens[1]) == Op.SENSOR
    for seed in range(6):
        program = random_program(own, "lisp", Random(seed), may_choose=True)
        assert parse(str(program), "lisp", own) == program
