import csv
import json
import random
from functools import partial

import pytest
from deap import gp, tools

import gpagents
from gpagents import InputError


@pytest.mark.parametrize("agent", ["lisp", "basic"])
@pytest.mark.parametrize("game", ["pathfinder", "platformer2d", "platformer3d"])
def test_both_languages_win_a_hard_level_and_the_saved_file_replays(evolve, game, agent):
    level = [level for level in gpagents.load_levels(f"{game}/") if "vary" not in str(level.settings)][3]
    evolved = evolve(level, agent=agent, evaluations=300_000)
    assert (evolved.solved, evolved.levels) == (1, 1)
    assert gpagents.run(evolved.agent, level).results == evolved.results
    assert gpagents.load_agent(evolved.agent).size == evolved.size


@pytest.mark.parametrize(
    ("levels", "options"),
    [
        ("platformer2d/gauntlet", {"agent": "basic"}),
        ("platformer2d/gauntlet", {"agent": "lisp", "decide_every": 3, "steps_per_frame": 2}),
        ("platformer2d/gauntlet", {"method": "classic"}),
        ("platformer2d/gauntlet", {"method": "climb", "agent": "basic"}),
        ("platformer2d/gauntlet", {"method": "random"}),
        ("pathfinder/", {"population": 100, "simplify": True}),
        ("pathfinder/", {"population": 100, "curriculum": True, "agent": "basic"}),
        ("ant/faint", {}),
    ],
)
def test_a_run_is_the_same_for_any_jobs_and_across_a_resume(evolve, tmp_path, levels, options):
    whole = evolve(levels, "whole", evaluations=2500, jobs=1, seed=3, **options)
    evolve(levels, "broken", evaluations=1111, jobs=2, seed=3, **options)
    resumed = gpagents.resume(tmp_path / "broken", evaluations=2500, jobs=3)
    assert resumed.agent.read_bytes() == whole.agent.read_bytes()
    assert (resumed.evaluations, resumed.frames) == (whole.evaluations, whole.frames)
    assert whole.evaluations <= 2500

    def log(name):
        with (tmp_path / name / "log.csv").open() as file:
            return [{**row, "seconds": None} for row in csv.DictReader(file)]

    assert log("broken") == log("whole")
    assert {"best", "median", "worst", "size"} <= log("whole")[0].keys()


def test_a_hand_edited_program_seeds_the_search_and_sets_its_language(evolve, tmp_path):
    mine = tmp_path / "mine.bas"
    mine.write_text(
        "check freshest_ahead\ngoto 5\nturn_left\ngoto 0\n5 move_forward\n".replace("check", "0 check")
    )
    evolved = evolve("pathfinder/hedge-maze", start_from=mine, evaluations=1)
    assert (evolved.solved, evolved.agent.suffix) == (1, ".bas")
    with pytest.raises(InputError, match="--agent"):
        evolve("pathfinder/hedge-maze", "other", start_from=mine, agent="lisp")


def test_size_and_sensors_are_limited(evolve):
    evolved = evolve("platformer2d/gauntlet", max_size=12, sensors="on_ground", evaluations=4000)
    assert evolved.size <= 12
    words = set(evolved.source.split("\n", 3)[3].replace("(", " ").replace(")", " ").split())
    assert words & set(evolved.champion.vocabulary.sensor_ids) <= {"on_ground"}


def test_many_levels_hold_some_out_and_report_on_unseen_ones(evolve):
    generate = gpagents.games.get_game("pathfinder").generate
    levels, unseen = [generate(seed, 0.2) for seed in range(24)], [generate(99, 0.2)]
    evolved = evolve(levels, test=unseen, evaluations=1500, population=100)
    assert len(evolved.validation) == 4
    assert evolved.solved == gpagents.run(evolved.agent, levels).solved > 12
    assert evolved.test_results == gpagents.run(evolved.agent, unseen).results


def test_weights_and_functions_shape_fitness(evolve):
    def eaten(name, **options):
        return evolve("pathfinder/larder", name, evaluations=9000, keep_going=True, **options).results[0]

    assert eaten("fasting", weights={"progress": 0, "win": 0, "food": -1}).score == 0
    assert eaten("greedy", fitness=lambda result: result.terms["food"]).score >= 2
    with pytest.raises(InputError, match="Did you mean `food`"):
        eaten("typo", weights={"fod": 1})


@pytest.mark.parametrize("method", ["auto", "classic"])
def test_deaps_own_operators_fit_the_toolbox_and_leave_the_global_generator_alone(evolve, method):
    def customise(toolbox):
        toolbox.register("select", tools.selTournament, tournsize=3)
        toolbox.register("mate", gp.cxOnePoint)
        toolbox.register("mutate", gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=toolbox.pset)

    before = random.getstate()
    first, second = (
        evolve("ant/faint", name, method=method, toolbox=customise, evaluations=1500) for name in "ab"
    )
    assert random.getstate() == before
    assert first.source == second.source
    assert first.results[0].score > 5
    with pytest.raises(InputError, match="toolbox"):
        gpagents.resume(first.agent.parent)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_settings_file_is_read_as_typed_and_flags_override_it(evolve, tmp_path, encoding):
    config = tmp_path / "réglages du jour.toml"
    text = 'Agent\t= "BASIC"  \r\n\r\nseed = 4\r\nmax-size = 9\r\nevaluations = 1e3\r\n'
    text += "[Weights]\r\nFood = 0.5\r\n"
    config.write_bytes(text.encode(encoding))
    evolve("pathfinder/larder", config=config, seed=5)
    saved = json.loads((tmp_path / "run" / "settings.json").read_text())["settings"]
    assert [saved[name] for name in ("agent", "seed", "max_size", "evaluations")] == ["basic", 5, 9, 1000]
    assert saved["weights"] == {"food": 0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\npopulaton = 5", r"toml:2: .*\n.*`population`"),
        ("population = 10000000", "100000"),
        ("seed = ", "TOML"),
        pytest.param("a." * 30_000 + "a = 1", "dots", id="a very long key"),
    ],
)
def test_a_bad_settings_file_is_refused_before_anything_is_written(evolve, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        evolve("pathfinder/larder", config=tmp_path / "bad.toml")
    assert not (tmp_path / "run").exists()


def test_levels_that_do_not_fit_in_memory_are_searched_a_sample_at_a_time(evolve, tmp_path, monkeypatch):
    monkeypatch.setattr("gpagents.training.level_sample.PREPARED_BYTES", 0)
    monkeypatch.setattr("gpagents.evolution.search._POLISH", 0)
    # A sample of the first level, which a straight walk wins, says nothing of the last few.
    walk = "game = pathfinder\n[grid]\n"
    levels = [gpagents.parse_level(walk + "S..G")] * 97 + [gpagents.parse_level(walk + "S..\n#.#\nG..")] * 3
    whole = evolve(levels, "whole", population=50, evaluations=9000, simplify=True)
    assert (whole.solved, whole.levels, len(whole.results)) == (100, 100, 100)
    assert gpagents.run(whole.agent, levels).solved == 100
    roster = json.loads((tmp_path / "whole/checkpoint.json").read_text())["saved"]["search"]["sample"][
        "picked"
    ]
    assert len(roster) == 10 and max(roster) >= 97
    evolve(levels, "broken", population=50, evaluations=whole.evaluations - 1, simplify=True)
    assert gpagents.resume(tmp_path / "broken", evaluations=9000).source == whole.source
