"""An agent as a module that needs nothing else, and decides exactly as gpagents does."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from gpagents.agents import Agent
from gpagents.exporting.dialects import DIALECTS
from gpagents.exporting.environments import environment_parts
from gpagents.exporting.networks import network_parts
from gpagents.exporting.programs import program_parts
from gpagents.languages import limits
from gpagents.languages.choosing import RANK_OF_A_WIN
from gpagents.languages.program import Program

_ABSENT = dict.fromkeys(
    ("program", "network", "header", "variables", "arguments", "gym", "bins", "chooses"), ()
)
"""The parts that only some agents have."""


def exported(agent: Agent, language: str = "python", is_es_module: bool = False) -> str:
    """The module's source. JavaScript is CommonJS, which is also a plain script, unless `is_es_module`."""
    dialect = DIALECTS[language]
    parts = program_parts(agent, dialect) if isinstance(agent, Program) else network_parts(agent)
    axes = agent.vocabulary.axes
    parts |= {"axes": axes, "first_axes": {word.name: 0.0 for word in axes}}
    parts |= environment_parts(agent, parts["chosen_actions"])
    return _template(language).render(
        _ABSENT | parts,
        game=agent.game,
        decide_every=agent.decide_every,
        largest=limits.LARGEST_NUMBER,
        limits=limits,
        rank_of_a_win=RANK_OF_A_WIN,
        is_es_module=is_es_module,
    )


@cache
def _template(language: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        autoescape=False,
    )
    environment.filters["literal"] = DIALECTS[language].literal
    environment.filters["floats"] = lambda numbers: tuple(map(float, numbers))
    return environment.get_template(f"{language}.jinja")
