"""What is said of the usual mistakes with numbers, loops and routines, and words that a game has taken."""

from dataclasses import replace
from random import Random

import pytest

from gpagents.errors import InputError
from gpagents.games.vocabulary import Word
from gpagents.languages.highlighting import pieces_of, word_kinds
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.tokens import op_of
from gpagents.testing.random_programs import random_program

NEW_WORDS = ["set", "let", "while", "wend", "repeat", "next", "gosub", "return", "define", "wait_until"]
NEW_WORDS += ["abs", "min", "max", "var0", "routine0"]


def read(text, vocabulary):
    return parse(text.replace("|", "\n"), "lisp" if text.startswith("(") else "basic", vocabulary)


@pytest.mark.parametrize(
    ("text", "place", "cause", "remedy"),
    [
        ("walk|while wall|walk", (2, 1), "has no `wend`", "`wend`"),
        ("repeat 2|while wall|next|wend", (3, 1), "has no `repeat`", "innermost"),
        ("while wall|end while", (2, 1), "not a loop", "`wend`"),
        ("gosub nowhere", (1, 7), "no line `nowhere`", "`nowhere:`"),
        ("gosub a|end|a: walk", (1, 1), "call itself", "`return`"),
        ("a: walk|a", (2, 1), "is a label", "`gosub`"),
        ("let a = 2 * slop", (1, 13), "no sensor or variable", "`slope`"),
        ("let a = count", (1, 9), "no sensor or variable", "`let count = 1`"),
        ("let throtle = 1", (1, 5), "no axis", "`throttle`"),
        ("let fuel = 1", (1, 5), "is a sensor", "your own"),
        ("let x 1", (1, 7), "`=`", "let NAME = NUMBER"),
        ("10 x = 1", (1, 4), "starts with `let`", "`let x = "),
        ("let x = fuel > 1", (1, 14), "yes or no", "`check`"),
        ("let x = wall or dark", (1, 14), "yes or no", "`check`"),
        ("let x = 1|check x", (2, 7), "is a number", "x > 0"),
        ("let x = sin(fuel)", (1, 9), "no function", "abs"),
        ("repeat 0|next", (1, 8), "can't take `0`", "from 1"),
        ("for i = 1 to 3", (1, 1), "no `for`", "`repeat 4`"),
        ("wait until wall", (1, 1), "one word", "`wait_until"),
        ("|".join(f"let v{n} = 1" for n in range(17)), (17, 5), "over 16 variables", "Reuse"),
        ("(set x (fuel + 2))", (1, 14), "sign comes first", "(+ fuel"),
        ("(define a (repeat 2 a)) a", (1, 21), "call itself", "a loop"),
        ("(progn (define a walk) a)", (1, 8), "inside a step", "top level"),
    ],
)
def test_a_mistake_has_a_place_a_cause_and_a_remedy(text, place, cause, remedy, toy):
    with pytest.raises(InputError) as caught:
        read(text, toy)
    assert (caught.value.place.line, caught.value.place.column) == place
    assert cause in caught.value.cause
    assert remedy in caught.value.remedy


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "(repeat 2 " * depth + "walk" + ")" * depth,
        lambda depth: "repeat 2|" * depth + "next|" * depth,
        lambda depth: (
            "repeat 2|" * 60
            + "gosub a|"
            + "next|" * 60
            + "end|a: "
            + "repeat 2|" * (depth - 61)
            + "return|"
            + "next|" * (depth - 61)
        ),
    ],
)
def test_loops_and_calls_lie_up_to_63_deep(nest, toy):
    assert read(nest(63), toy).size >= 63
    with pytest.raises(InputError, match="over 63 deep"):
        read(nest(64), toy)


@pytest.mark.parametrize("word", NEW_WORDS)
def test_a_games_word_or_a_label_may_be_spelt_like_one_of_the_languages(word, toy):
    flag, number = Word("Own.", name=word), Word("Own.", -9, 9, name=word)
    cases = [
        ({"sensors": (flag,)}, ["(if (not @) walk walk)", "check @ and (@)|walk"]),
        ({"sensors": (number,)}, ["(if (> @ -1) walk walk)", "check -1 < @|check @ > -1|check @ = @"]),
        ({"actions": (flag,)}, ["(prog2 @ (@))", "10 @|@"]),
        ({"actions": (number,)}, ["(@ -5)", "@ -5|@ 5"]),
        ({}, ["walk|@: walk|goto @", "@-2: walk|goto @-2|goto (@-2)", "@-rem: goto @-rem"]),
    ]
    for changes, texts in cases:
        plain = {kind: (replace(own, name="own"),) for kind, (own,) in changes.items()}
        for text in texts:
            program = read(text.replace("@", word), vocabulary := replace(toy, **changes))
            assert program.tokens == read(text.replace("@", "own"), replace(toy, **plain)).tokens
            assert parse(str(program), program.language, vocabulary) == program
        for seed in range(6 * bool(changes)):
            program = random_program(vocabulary, ("lisp", "basic")[seed % 2], Random(seed))
            assert parse(str(program), program.language, vocabulary) == program


def test_a_variable_that_an_edit_leaves_unset_is_printed_by_its_number(toy):
    program = read("let grip = 1|let throttle = grip", toy)
    edited = replace(program, tokens=program.tokens[2:], spans=())
    assert op_of(edited.tokens[0]) == Op.SET_AXIS
    assert "let throttle = var0" in str(edited)


def test_source_is_split_by_kind_for_colouring(toy):
    pieces = pieces_of("LET throttle = min(fuel-1, -2)*x # y", word_kinds(toy))
    assert [f"{kind} {text}" for kind, text in pieces if kind != "plain"] == [
        *("keyword LET", "action throttle", "keyword min", "sensor fuel", "keyword -", "number 1"),
        *("number -2", "keyword *", "word x", "comment # y"),
    ]
