import math
import random

import pytest

import gpagents
from gpagents import InputError
from gpagents.evolution.settings import search_settings
from gpagents.languages.operators import Op
from gpagents.languages.primitives import body_of
from gpagents.languages.tokens import op_of


def clamp(x, limit=1):
    return max(-limit, min(x, limit))


def soft(x, y):
    return clamp(x / (1 + abs(y)))


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (soft, "max(-1, min(a / (1 + abs(b)), 1))"),
        (lambda x: x**3 - 2 * x**-1, "(a * a * a) - 2 * (1 / a)"),
        (lambda x, y: -max([x, y, math.pi]), "-max(a, b, 3.14159265)"),
    ],
)
def test_a_function_is_traced_into_an_expression(function, text):
    ((name, traced),) = search_settings({"primitives": [function]}).primitives.items()
    assert body_of(name, traced) == body_of(name, text)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([lambda x: math.sin(x)], "math.sin"),
        ([lambda x: x if x > 0 else 0], "branches"),
        ([lambda x: x**0.5], "power"),
        ([lambda x: x % 2], "programs can't"),
        ([lambda x: x + random.random()], "each time"),
        ([lambda x: None], "NoneType"),
        ([lambda x: 3], "must depend"),
        ([lambda: 3], "must take"),
        ([lambda x: x * 1e12], "too large"),
        ({"half": "speed / 2"}, "no expression"),
    ],
)
def test_what_programs_cannot_do_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        search_settings({"primitives": given})


def test_a_misspelt_operator_gets_a_suggestion():
    assert search_settings({"operators": "IF, + while"}).operators == ("+", "if", "while")
    with pytest.raises(InputError, match="Did you mean `while`"):
        search_settings({"operators": "if,whlie"})


def test_search_builds_with_a_primitive_and_resumes_without_it(tmp_path):
    options = {"operators": "if", "primitives": [soft], "simplify": False, "keep_going": True}
    toolbox = gpagents.toolbox("flappy", operators="if", primitives=[soft], max_size=60)
    random.seed(0)
    used = {op_of(code) for one in toolbox.population(n=100) for code in one.tokens}
    assert {Op.MAX, Op.ABS, Op.DIVIDE} <= used and Op.MULTIPLY not in used
    options |= {"method": "climb", "episodes": 1}
    whole, half = (
        gpagents.evolve("flappy", out=tmp_path / str(n), evaluations=n, **options) for n in (400, 200)
    )
    assert gpagents.resume(half.agent.parent, evaluations=400).source == whole.source
    assert "--primitive" in whole.source
