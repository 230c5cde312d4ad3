import pickle
from dataclasses import replace
from functools import partial
from itertools import pairwise
from random import Random

import pytest
from deap import gp, tools

from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.machine import are_programs
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.program import Program
from gpagents.languages.tokens import bundle, op_of, token
from gpagents.program_search.operators import ProgramOperators, Recipe
from gpagents.program_search.rewriting.soundness import names_in
from gpagents.program_search.toolboxes import checked, make_toolbox, seeded_global_random
from gpagents.program_search.variation.offspring import NOBODY
from gpagents.program_search.variation.token_tables import Style
from gpagents.testing.random_programs import random_program

LANGUAGES = ["lisp", "basic"]
SENSORS = (Word("", -3, 3, 0.5, name="tilt"), Word("", 0, 90, name="speed"), Word("", name="wet"))
BOAT = Vocabulary(
    "boat",
    SENSORS,
    controls=(Word("", name="rowing"),),
    actions=(Word("", name="shout"), Word("", -5, 5, name="lean")),
    axes=(Word("", -1, 1, name="rudder"),),
)
RAFT = Vocabulary("raft", SENSORS, axes=(Word("", 0, 2, name="sail"),), lights=0, waits=False)


def operators_for(language, vocabulary=BOAT, **limits):
    return ProgramOperators(language, vocabulary, range(len(vocabulary.sensors)), Random(1), **limits)


def sound(operators, tokens):
    program = Program(operators.language, operators.alphabet.vocabulary, tuple(tokens))
    assert are_programs(bundle([tokens]))[0]
    assert parse(str(program), program.language, program.vocabulary) == program
    return program


def generations(operators, stock, count, recipe):
    """Every child of some generations without selection, checked."""
    everyone, random = [], Random(2)
    for _ in range(count):
        parents = range(len(stock)) if stock else [NOBODY] * 40
        partners = [random.choice([NOBODY, random.choice(parents)]) for _ in parents]
        programs, sizes = operators.breed(stock, parents, partners, recipe)
        stock = [programs.program(index) for index in range(len(sizes))]
        assert [sound(operators, tokens).size for tokens in stock] == sizes.tolist()
        assert sizes.max() <= recipe.max_size
        everyone += stock
    return everyone


def ops_in(programs):
    return {op_of(code) for tokens in programs for code in tokens}


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("language", LANGUAGES)
def test_offspring_of_programs_with_every_construct_round_trip(language, style):
    random = Random(0)
    stock = [random_program(game, language, random).tokens for game in (BOAT, replace(BOAT, axes=())) * 20]
    children = generations(operators_for(language), stock, 4, Recipe(150, 50, style, rewrites=True))
    assert {Op.SET, Op.DIVIDE, Op.CALL if language == "lisp" else Op.WEND} <= ops_in(children[40:])


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_game_with_only_an_axis_gets_programs_that_steer(language):
    children = generations(operators_for(language, RAFT), [], 2, Recipe(40, 35))
    assert sum({Op.SET_AXIS, Op.READING} <= ops_in([tokens]) for tokens in children) > len(children) / 2


@pytest.mark.parametrize("words", [["none"], ["+", "if", "not"], ["while", "/"]])
@pytest.mark.parametrize("language", LANGUAGES)
def test_search_writes_only_the_operators_that_are_allowed(language, words):
    operators = operators_for(language, operators=words)
    assert all(
        map(operators.alphabet.allows, ops_in(generations(operators, [], 5, Recipe(40, 35, rewrites=True))))
    )
    assert not operators.alphabet.allows(Op.MULTIPLY)


@pytest.mark.parametrize(
    ("vocabulary", "limits"),
    [
        (BOAT, {}),
        (RAFT, {"operators": ["none"]}),
        (BOAT, {"operators": ["while", "repeat", "set", "-"], "primitives": {"gap": "abs(a - b)"}}),
    ],
)
def test_deaps_tree_operators_work_on_programs_with_every_construct(vocabulary, limits):
    operators, dice = operators_for("lisp", vocabulary, **limits), Random(0)
    toolbox = make_toolbox(operators, Recipe(60), partial(sound, operators))
    pset = toolbox.pset
    with seeded_global_random(0):
        grown = [toolbox.Individual(gp.genHalfAndHalf(pset, 1, 3)) for _ in range(15)]
        assert all(gp.PrimitiveTree.from_string(str(tree), pset) == tree for tree in grown)
        assert Op.SET_AXIS in ops_in(toolbox.to_agent(tree).tokens for tree in grown)
        trees = grown + [operators.adopt(random_program(vocabulary, "lisp", dice).tokens) for _ in range(15)]
        for tree in trees:
            gp.mutNodeReplacement(tree, pset)
            gp.mutInsert(tree, pset)
            gp.mutUniform(tree, partial(gp.genGrow, min_=0, max_=2), pset)
            gp.cxOnePoint(tree, dice.choice([other for other in trees if other is not tree]))
            gp.mutEphemeral(tree, "one")
            gp.mutShrink(tree)
            assert toolbox.to_agent(pickle.loads(pickle.dumps(tree))) == toolbox.to_agent(tree)


def test_crossover_keeps_two_routines_of_one_name_apart():
    operators = operators_for("lisp")
    first, second = (
        operators.adopt(parse(f"(define go {step}) (prog2 go go)", "lisp", BOAT).tokens)
        for step in ("shout", "start_rowing")
    )
    first[1] = second[1]
    wanted = "(define routine0 shout) (define routine1 start_rowing) (prog2 routine1 routine0)"
    assert tuple(first.tokens) == parse(wanted, "lisp", BOAT).tokens


def test_deaps_list_operators_may_cut_through_loops():
    operators, dice = operators_for("basic"), Random(0)
    listings = [operators.adopt(random_program(BOAT, "basic", dice).tokens) for _ in range(60)]
    with seeded_global_random(0):
        for first, second in pairwise(listings):
            sound(operators, checked(operators, tools.cxMessyOnePoint(first, second)[0])[0])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("lisp", "(prog3 (if wet shout (lean 2)) (wait 3) (set rudder (* 0.5 tilt)))"),
        ("basic", "check wet\nshout\nwait 3\nlet rudder = 0.5 * tilt\nlean 2"),
    ],
)
def test_mutation_reaches_every_new_word(language, text):
    words = [
        "+",
        "*",
        "/",
        "abs",
        "min",
        "max",
        "if",
        "not",
        "while",
        "repeat",
        "wait_until",
        "set",
        "define",
    ]
    operators, parent = operators_for(language, operators=words), parse(text, language, BOAT).tokens
    programs = operators.breed([parent], [0] * 1500, NOBODY, Recipe(60, rewrites=True)).programs
    children = {tuple(programs.program(index)) for index in range(1500)}
    wanted = {Op.ADD, Op.ABS, Op.MIN, Op.MAX, Op.DIVIDE, Op.SET, Op.VARIABLE, Op.WAIT_UNTIL}
    wanted |= {Op.WHILE, Op.REPEAT, Op.CALL} if language == "lisp" else {Op.WEND, Op.NEXT, Op.GOSUB}
    assert wanted <= ops_in(children)
    assert len({child for child in children if list(map(op_of, child)) == list(map(op_of, parent))}) > 50
    for child in sorted(children)[::8]:
        sound(operators, child)


def test_a_descendant_keeps_the_names_that_still_apply():
    ancestor = parse("(define go (set last tilt)) (prog2 go (set rudder last))", "lisp", BOAT)
    operators = operators_for("lisp")
    children = generations(operators, [ancestor.tokens] * 40, 2, Recipe(40, 35, rewrites=True))
    texts = [str(Program("lisp", BOAT, tuple(one), names=names_in(one, ancestor.names))) for one in children]
    assert [len(parse(text, "lisp", BOAT).tokens) for text in texts] == list(map(len, children))
    assert 0 < sum("(set last" in text for text in texts) < len(texts)


def choosers(language):
    random = Random(3)
    return [random_program(BOAT, language, random, may_choose=True).tokens for _ in range(40)]


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("language", LANGUAGES)
def test_offspring_of_programs_that_choose_round_trip(language, style):
    operators = operators_for(language, operators=["choose", "if", "while", "repeat", "define", "goto"])
    children = generations(operators, choosers(language), 4, Recipe(150, 50, style, rewrites=True))
    assert {Op.CHOOSE, Op.MOVE} & ops_in(children[-40:])


def test_tidying_keeps_a_move_whole():
    tokens = parse("(choose (prog2 shout (wait 2)) (choose shout))", "lisp", BOAT).tokens
    assert tuple(operators_for("lisp").tidy([tokens]).programs.program(0)) == tokens


@pytest.mark.parametrize("language", LANGUAGES)
def test_deaps_crossovers_work_on_programs_that_choose(language):
    operators = operators_for(language)
    crossover = gp.cxOnePoint if language == "lisp" else tools.cxMessyOnePoint
    with seeded_global_random(0):
        for first, second in pairwise(map(operators.adopt, choosers(language))):
            sound(operators, checked(operators, crossover(first, second)[0])[0])


def test_a_tree_that_chooses_is_read_back_from_its_text():
    operators = operators_for("lisp")
    tree = operators.adopt(
        parse("late_frames 4 (choose shout shout (choose shout shout))", "lisp", BOAT).tokens
    )
    assert gp.PrimitiveTree.from_string(str(tree), make_toolbox(operators, Recipe(), tuple).pset) == tree


@pytest.mark.parametrize(
    "tokens",
    [
        [token(Op.MOVE)],
        [token(Op.END), token(Op.MOVE)],
        [token(Op.CHOOSE_LINE, 0, 1), token(Op.END)],
        [token(Op.CHOOSE_LINE, 31, 1), token(Op.MOVE, value=1), token(Op.RETURN)],
        [token(Op.CHOOSE_LINE, 0, 33), *[token(Op.MOVE, value=1)] * 33, token(Op.RETURN)],
    ],
)
def test_a_damaged_choose_is_not_adopted(tokens):
    with pytest.raises(ValueError, match=r"out of place|no token|cut short"):
        operators_for("basic").adopt(tokens)
