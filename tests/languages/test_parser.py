import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpagents.errors import InputError
from gpagents.games import get_game
from gpagents.languages.parser import declared_game, parse
from gpagents.languages.printer import print_program
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, Span

ERRORS = [
    ("lisp", "(progn walk\n  wakl)", "2:3", "toy has no instruction `wakl`", "Did you mean `walk`?"),
    ("lisp", "start-running", "1:1", "no instruction", "Did you mean `start_running`?"),
    ("lisp", "running", "1:1", "is a control", "`start_running`"),
    ("lisp", "(if wal walk walk)", "1:5", "no sensor `wal`", "Did you mean `wall`?"),
    ("lisp", "move_forward", "1:1", "is a word of ant, not of toy", "walk"),
    ("lisp", "(if fuel walk walk)", "1:5", "is a number", "(> fuel 50)"),
    ("lisp", "(if (fuel > 3) walk walk)", "1:6", "starts with its sign", "(> fuel 50)"),
    ("lisp", "(if (> light0 0) walk walk)", "1:8", "not a number", "a variable"),
    ("lisp", "(if (+ fuel 1) walk walk)", "1:6", "is a number", "Compare it"),
    ("lisp", "(set speed (+ sped 1))", "1:15", "no sensor or variable `sped`", "`speed`"),
    ("lisp", "(set fuel 1)", "1:6", "can't name a variable", "your own"),
    ("lisp", "(set x (* 2))", "1:9", "two numbers or more", "(* A B)"),
    ("lisp", "(set x throttle)", "1:8", "can only be set", "variable"),
    ("lisp", "(throttle 1)", "1:2", "is an axis", "(set throttle 1)"),
    ("lisp", "(repeat 3)", "1:2", "one step", "(repeat TIMES STEP"),
    ("lisp", "(define a b) (define b walk a) a", "1:11", "call itself", "loop"),
    ("lisp", "(define a walk) (define a walk) a", "1:17", "defined twice", "once"),
    ("lisp", "(define a walk)", "1:1", "only routines", "Call"),
    (
        "lisp",
        "(progn " + " ".join(f"(set a{n:02} 1)" for n in range(17)) + ")",
        "1:205",
        "16 variables",
        "Reuse",
    ),
    ("basic", "let x", "1:1", "a name and a value", "NAME = NUMBER"),
    ("basic", "repeat 2\nwalk\nwend", "3:1", "has no `while`", "`next`"),
    ("basic", "top: walk\ngosub top", "2:1", "call itself", "loop"),
    ("lisp", "(if (> fuel 0.1234567891) walk walk)", "1:13", "too many digits", "9"),
    ("lisp", "(if walk walk walk)", "1:5", "isn't a condition", "wall"),
    ("lisp", "(if wall walk)", "1:1", "two branches", "(if CONDITION THEN ELSE)"),
    ("lisp", "(if (and) walk walk)", "1:5", "takes conditions", "(and"),
    ("lisp", "(prog2 wall walk)", "1:8", "is a condition", "`if`"),
    ("lisp", "(prog2 walk walk walk)", "1:2", "takes 2 steps, but has 3", "`progn`"),
    ("lisp", "(progn)", "1:2", "is empty", "STEP"),
    ("lisp", "; nothing", "1", "is empty", "instruction"),
    ("lisp", "(progn walk\n (wait 1)", "1:1", "never closed", "`)`"),
    ("lisp", "(progn walk))", "1:13", "closes nothing", "Remove"),
    ("lisp", "(progn walk) walk", "1:14", "already ended", "(progn"),
    ("lisp", "(progn ())", "1:9", "a word must follow", "(progn"),
    ("lisp", "(progn wait 5)", "1:8", "takes a whole number", "(wait 5)"),
    ("lisp", "(wait 0)", "1:7", "can't take `0`", "from 1 to 100000"),
    ("lisp", "(wait 1.5)", "1:7", "can't take `1.5`", "whole"),
    ("lisp", "(rotate_x 181)", "1:11", "can't take `181`", "from -180 to 180"),
    ("lisp", "(light_on light8)", "1:11", "isn't a light", "light0 to light7"),
    ("lisp", "(goto 1)", "1:2", "has no `goto`", ".bas"),
    ("lisp", "0 walk\n1 goto 0", "1:1", "no line numbers", ".bas"),
    ("lisp", "steps_per_frame 65\nwalk", "1:17", "can't take `65`", "to 64"),
    ("lisp", "; format: 2\n[walk]", "1:1", "program format 2", "Upgrade"),
    ("basic", "10 walk\n20 goto 22", "2:9", "no line `22`", "`20`"),
    ("basic", "loop: walk\ngoto lop", "2:6", "no line `lop`", "`loop`"),
    ("basic", "walk\ngoto 0", "2:6", "no line `0`", "Start the line"),
    ("basic", "1 walk\n01 walk", "2:1", "two lines `1`", "another label"),
    ("basic", "-1 walk", "1:1", "can't number a line", "whole number"),
    ("basic", "check fuel", "1:7", "is a number", "fuel > 50"),
    ("basic", "chek fuel > 3", "1:1", "no instruction", "`check`"),
    ("basic", "check", "1:1", "takes a condition", "CONDITION"),
    ("basic", "check wall and\nwalk", "1:12", "nothing follows `and`", "Finish"),
    ("basic", "check (wall or dark\nwalk", "1:7", "never closed", "`)`"),
    ("basic", "check wall && dark", "1:12", "`&` has no meaning", "`and`"),
    ("basic", "walk 5", "1:6", "takes nothing", "Remove"),
    ("basic", "wait 5 walk", "1:8", "doesn't belong", "one instruction a line"),
    ("basic", "10 if wall then walk", "1:4", "no `if`", "check"),
    ("basic", "(if wall walk walk)", "1:1", "can't start with `(`", ".lisp"),
    ("basic", "walk\ndecide_every 2", "2:1", "is a header", "above"),
    ("basic", "decide_every 2\ndecide_every 2\nwalk", "2:1", "twice", "Remove"),
    ("basic", "My walker\nwalk", "1:1", "no instruction", "is a title, start it with `#`"),
    ("basic", "10 REM Format: 1.5\n20 walk", "1:1", "program format 1.5", "Upgrade"),
    ("basic", "10\nloop:", "1", "is empty", "instruction"),
]


@pytest.mark.parametrize(("language", "text", "place", "cause", "remedy"), ERRORS)
def test_errors_give_place_cause_and_remedy(toy, language, text, place, cause, remedy):
    with pytest.raises(InputError) as caught:
        parse(text, language, toy, "mine", lambda: [get_game("ant").vocabulary])
    assert str(caught.value.place) == f"mine:{place}"
    assert cause in caught.value.cause
    assert remedy in caught.value.remedy


@pytest.mark.parametrize(("text", "cause"), [("(wait 2)", "no `wait`"), ("(light_on light0)", "no lights")])
def test_the_ant_has_no_waits_or_lights(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, "lisp", get_game("ant").vocabulary)


@pytest.mark.parametrize(
    ("language", "untidy", "tidy"),
    [
        ("lisp", "\ufeff( IF\t(Wall)\r\n\r\n(WALK)\xa0walk ) # done", "(if wall walk walk)"),
        ("lisp", "(steps_per_frame 2) (progn walk (wait +05.0))", "steps_per_frame 2 (prog2 walk (wait 5))"),
        ("lisp", "(if (<= -.50 slope) walk walk)", "(if (>= slope -0.5) walk walk)"),
        ("basic", "10 REM go\r20: CHECK NOT(fuel<>3)\r\r\tGoTo 10 ; again", "0 check not fuel != 3\ngoto 0"),
        ("basic", "walk\ngoto done\ndone:", "0 walk\ngoto 0"),
    ],
)
def test_untidy_source_means_the_same(toy, language, untidy, tidy):
    assert parse(untidy, language, toy) == parse(tidy, language, toy)


def test_spans_cover_subtrees(toy):
    spans = parse("(if (> fuel 1)\n  walk (wait 2))", "lisp", toy).spans
    assert spans == (Span(1, 1, 2, 17), Span(1, 5, 1, 15), Span(2, 3, 2, 7), Span(2, 8, 2, 16))
    spans = parse("5 check wall or not dark", "basic", toy).spans
    assert [(span.column, span.end_column) for span in spans] == [
        (3, 25),
        (9, 25),
        (9, 13),
        (17, 25),
        (21, 25),
    ]


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("walk", None),
        ("# title\n#GAME : Ant  \nwalk", "ant"),
        ("; game: Gym:CartPole-v1?sensors=x,v", "gym:CartPole-v1?sensors=x,v"),
        ("; game: a fine one", None),
    ],
)
def test_declared_game(text, game):
    assert declared_game(text, "lisp") == declared_game(text, "basic") == game


@pytest.mark.parametrize(
    ("language", "nested"),
    [
        ("lisp", lambda depth: "(progn " * (depth - 1) + "(wait 1)" + ")" * (depth - 1)),
        ("basic", lambda depth: "check " + "not " * (depth - 2) + "fuel > 1"),
    ],
)
def test_the_nesting_limit(toy, language, nested):
    program = parse(nested(MAX_NESTING), language, toy)
    assert parse(print_program(program), language, toy) == program
    for depth in (MAX_NESTING + 1, 5000):
        with pytest.raises(InputError, match="nested more than"):
            parse(nested(depth), language, toy)


def test_the_length_limit(toy):
    with pytest.raises(InputError, match="Shorten"):
        parse(f"(progn{' walk' * MAX_TOKENS})", "lisp", toy)


PIECES = (
    "( ) ( ) \n \n if progn prog2 not and or check goto end wait walk rotate_x light_on light0 wall fuel > = "
)
PIECES += "0 1 -2.5 : a: ; # rem game: format: steps_per_frame $ é ² 99999999999999999999999999999999999"


@settings(max_examples=400)
@given(st.sampled_from(["lisp", "basic"]), st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=2)))
def test_any_text_parses_or_is_explained(toy, language, pieces):
    try:
        program = parse(" ".join(pieces), language, toy)
    except InputError as error:
        assert not re.search(r"\$END|_NEWLINE|ANON|\bWORD\b|\bCLOSE\b", str(error))
    else:
        assert parse(print_program(program), language, toy) == program
