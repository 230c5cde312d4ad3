from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpagents.games import get_game
from gpagents.languages.explainer import explained
from gpagents.languages.parser import parse
from gpagents.languages.printer import print_program
from gpagents.testing import random_program

languages, seeds = st.sampled_from(["lisp", "basic"]), st.integers(0, 2**32)

STANDARD = {
    "lisp": """\
; game: toy
; Mine.
;
;   Indented.
steps_per_frame 2
(if wall  ; stuck?
    (rotate_x -90)
    ; the usual case
    (prog2 walk (if (> fuel 20) walk (wait 5))))
; The end.
""",
    "basic": """\
# game: toy
decide_every 3
# first
0 check not (slope > -0.5) and (wall or light1)
1 goto 0  # again
# at last
2 end     # rest
""",
}


@pytest.mark.parametrize("language", STANDARD)
def test_standard_form_is_left_alone(toy, language):
    assert print_program(parse(STANDARD[language], language, toy)) == STANDARD[language]


LABELLED = """\
# game: toy
# format: 1
10             # the top
Loop:          # again and again
# game: over
20 check wall  # see line 30
30 turn: walk
goto Loop
goto 30
goto done
# before
done:          # the end
# after
"""


def test_labels_are_kept_as_written(toy):
    program = parse(LABELLED.replace("goto Loop", "GOTO loop").replace("30 turn", "030: turn"), "basic", toy)
    assert print_program(program) == LABELLED
    assert "go on at line done" in print_program(explained(program))
    assert print_program(parse("walk\nend", "basic", toy), names_game=False) == "0 walk\n1 end\n"


@given(st.lists(st.sampled_from(["{}", "n{}:", "{} walk", "n{}: goto 0", "walk", "", "# c{}", "{} # c{}"])))
def test_labels_and_comments_keep_their_order(toy, shapes):
    text = "\n".join(shape.format(n, n) for n, shape in enumerate([*shapes[:5], "0 walk", *shapes[5:]], 1))
    assert print_program(parse(text, "basic", toy), names_game=False).split() == text.split()


def test_long_scripts_have_a_move_a_line(toy):
    source = (
        "(progn\n  ; a remark\n"
        + "  start_running (wait 12)\n  stop_running (wait 3)\n" * 5
        + "  (wait 1))\n"
    )
    assert print_program(parse(source, "lisp", toy), names_game=False) == source


@given(languages, seeds)
def test_round_trip(toy, language, seed):
    program = random_program(toy, language, Random(seed))
    assert parse(print_program(program), language, toy) == program


@given(languages, seeds)
def test_comments_survive_wherever_they_stand(toy, language, seed):
    random = Random(seed)
    program = random_program(toy, language, random)
    text = print_program(program, names_game=False)
    pieces = text.split() if language == "lisp" else text.splitlines()
    marks = [random.choice(["", "", f" ; <{index}>", f"\n; <{index}>"]) for index in range(len(pieces))]
    commented = "\n".join(piece + mark for piece, mark in zip(pieces, marks, strict=True))
    printed = print_program(parse(commented, language, toy))
    assert all(printed.count(mark.lstrip("\n ;")) == 1 for mark in marks if mark)
    assert parse(printed, language, toy) == program
    assert print_program(parse(printed, language, toy)) == printed


@given(languages, st.text())
def test_no_comment_becomes_code(toy, language, text):
    program = replace(
        parse("walk", language, toy), header=(f"a {text}\nwalk",), comments={0: (f"b {text}\rwalk",)}
    )
    assert parse(print_program(program), language, toy) == program


def test_explanations(toy):
    program = parse("(if (and dark (< fuel 3)) ; mine\n (rotate_x 5) (wait 1))", "lisp", toy)
    assert print_program(explained(program)).splitlines()[1:] == [
        "; mine",
        "(if (and dark (< fuel 3))  ; if it is dark, and fuel (fuel left) is under 3",
        "    (rotate_x 5)           ; then turn by degrees: 5",
        "    (wait 1))              ; otherwise let 1 frame pass",
    ]


@given(languages, seeds)
def test_explaining_twice_changes_nothing(toy, language, seed):
    program = random_program(toy, language, Random(seed))
    once = print_program(explained(program))
    assert parse(once, language, toy) == program
    assert print_program(explained(parse(once, language, toy))) == once


def test_a_long_condition_stands_under_itself():
    text = """\
; game: pathfinder
(if (or (and freshest_ahead (not wall_left) (not wall_right) (> stamina 20))
        (not (and food_ahead food_left food_right door_ahead exit_ahead)))
    move_forward
    turn_left)
"""
    flat = "; game: pathfinder\n" + " ".join(text.split()[3:])
    assert print_program(parse(flat, "lisp", get_game("pathfinder").vocabulary)) == text
