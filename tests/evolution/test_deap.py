import copy
import pickle
import random
import runpy
from functools import partial
from pathlib import Path

import pytest
from deap import algorithms, base, gp, tools

import gpagents
from gpagents import InputError
from gpagents.agents import agent_text, parse_agent
from gpagents.games import game_names, get_game
from gpagents.program_search.operators import ProgramOperators, Recipe
from gpagents.program_search.toolboxes import make_toolbox

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def seeded_in_a_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    random.seed(0)


def operators_only(game):
    vocabulary = get_game(game).vocabulary
    operators = ProgramOperators("lisp", vocabulary, vocabulary.pick_sensors([""]), random.Random(0))
    return make_toolbox(
        operators, Recipe(40), lambda tokens: gpagents.Program("lisp", vocabulary, tuple(tokens))
    )


@pytest.mark.parametrize("game", game_names())
def test_stock_tree_operators_give_programs_that_print_and_read_back(game):
    toolbox = operators_only(game)
    pset, trees = toolbox.pset, toolbox.population(n=30)
    trees += [toolbox.Individual(gp.genHalfAndHalf(pset, 1, 3)) for _ in range(10)]
    limit = gp.staticLimit(len, 60)
    for operator, parents in [
        (partial(gp.mutNodeReplacement, pset=pset), 1),
        (partial(gp.mutInsert, pset=pset), 1),
        (partial(gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=pset), 1),
        (gp.mutShrink, 1),
        (gp.cxOnePoint, 2),
        (partial(gp.cxOnePointLeafBiased, termpb=0.1), 2),
    ]:
        children = [limit(operator)(*map(copy.deepcopy, [one, trees[0]][:parents]))[0] for one in trees]
        assert children != trees
        for child in children:
            agent = toolbox.to_agent(child)
            assert toolbox.to_agent(toolbox.from_agent(parse_agent(agent_text(agent), ".lisp"))) == agent
            assert gp.PrimitiveTree.from_string(str(child), pset) == child
        assert pickle.loads(pickle.dumps(children)) == children


def test_trees_show_their_words_and_numbers_are_ephemeral():
    toolbox = operators_only("platformer2d")
    tree = toolbox.Individual.from_string("progn4(start_right, wait:5, stop_right, wait:5)", toolbox.pset)
    assert list(gp.graph(tree)[2].values()) == ["progn4", "start_right", "wait:5", "stop_right", "wait:5"]
    gp.mutEphemeral(tree, "all")
    assert [node.name.split(":")[0] for node in tree[1:]] == ["start_right", "wait", "stop_right", "wait"]
    assert {tree[2].name, tree[4].name} != {"wait:5"}
    with pytest.raises(InputError, match="no word `1/0`"):
        gp.PrimitiveTree.from_string("1/0", toolbox.pset)
    with pytest.raises(InputError, match="compiled code"):
        toolbox.pset.addPrimitive(max, [], toolbox.pset.ret)


@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_deaps_algorithms_improve_a_population_that_scores_as_its_agents_do(language):
    toolbox, best = gpagents.toolbox("ant/faint", language), tools.HallOfFame(1)
    statistics = tools.Statistics(lambda one: one.fitness.values[0])
    statistics.register("total", sum)
    population, log = algorithms.eaSimple(
        toolbox.population(n=60), toolbox, 0.5, 0.5, 15, statistics, best, False
    )
    assert log[-1]["total"] > 2 * log[0]["total"]
    agents = list(map(toolbox.to_agent, population))
    played = gpagents.evaluate(agents, "ant/faint").fitness[:, 0]
    assert [one.fitness.values for one in population] == [
        (f, a.size) for f, a in zip(played, agents, strict=True)
    ]
    assert pickle.loads(pickle.dumps(toolbox.evaluate))(best[0]) == best[0].fitness.values
    toolbox.register("evaluate", lambda one: (-1, len(one)))
    assert toolbox.map(toolbox.evaluate, population[:1]) == [(-1, len(population[0]))]


def test_what_is_no_program_of_the_game_is_never_played():
    toolbox = gpagents.toolbox("ant/faint")
    tree = toolbox.Individual.from_string("if(food_ahead, turn_left, turn_right)", toolbox.pset)
    for bad in ([], tree[:3], tree[1:2], tree * 2, [4], None, operators_only("flappy").individual()):
        with pytest.raises(InputError, match="no lisp program"):
            toolbox.evaluate(bad)


def test_the_examples_run(capsys):
    population, _ = runpy.run_path(str(EXAMPLES / "deap_ant.py"))["evolve"](generations=5)
    assert max(one.fitness.values[0] for one in population) > 0.1
    front = runpy.run_path(str(EXAMPLES / "deap_nsga2.py"))["front"]
    sizes = [one.fitness.values[1] for one in front]
    assert len(sizes) > 2 and sizes == sorted(set(sizes), reverse=True)


def search(customise, **options):
    options = {"evaluations": 400, "population": 40, "simplify": False, "keep_going": True, **options}
    return gpagents.evolve("ant/faint", toolbox=customise, **options)


@pytest.mark.parametrize("method", ["auto", "classic"])
@pytest.mark.parametrize(
    "name", ["select", "mate", "mutate", "evaluate", "individual", "population", "map", "clone"]
)
def test_evolve_calls_each_operator_that_a_user_decorates(method, name):
    calls = []

    def counted(operator):
        return lambda *arguments, **options: calls.append(name) or operator(*arguments, **options)

    search(lambda toolbox: toolbox.decorate(name, counted), method=method)
    assert calls


@pytest.mark.parametrize("method", ["auto", "classic"])
@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_a_users_evaluation_steers_and_nsga2_keeps_half(method, language):
    lengths = []

    def select(population, count):
        assert (len(population), count) == (40, 20)
        lengths.append(sum(map(len, population)))
        return tools.selNSGA2(population, count)

    def customise(toolbox):
        toolbox.register("evaluate", lambda one: (len(one), 0))
        toolbox.register("select", select)

    search(customise, method=method, agent=language, evaluations=800)
    assert lengths[-1] > 1.5 * lengths[0]


def test_evolve_refuses_what_it_cannot_honour():
    class Smallest(gp.PrimitiveTree):
        fitness = type("Less", (base.Fitness,), {"weights": (-1,)})()

    for name, operator, options, reason in [
        ("mate", gp.cxOnePoint, {"method": "climb"}, "never calls `mate`"),
        ("mate", gp.cxOnePoint, {"agent": "neat"}, "no toolbox"),
        ("evaluate", lambda one: 3, {}, "returned 3"),
        ("mutate", lambda one: (one[:0],), {}, "cut short"),
        ("individual", lambda: Smallest([]), {}, "weights"),
    ]:
        with pytest.raises(InputError, match=reason):
            search(lambda toolbox, pair=(name, operator): toolbox.register(*pair), **options)


def test_routes_alone_refuse_a_toolbox():
    with pytest.raises(InputError, match="routes"):
        gpagents.evolve("platformer2d/first_steps", toolbox=print, tuning={"auto": {"reflexes": False}})


@pytest.mark.parametrize("language", ["lisp", "basic"])
def test_classic_resumes_exactly(language):
    whole, half = (search(None, method="classic", agent=language, evaluations=count) for count in (800, 400))
    assert gpagents.resume(half.agent.parent, evaluations=800).source == whole.source
