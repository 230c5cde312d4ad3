"""Programs as text: in standard form, explained, or as a module in another language."""

from os import PathLike
from pathlib import Path

from gpagents.agents import AgentSource, load_agent
from gpagents.errors import InputError
from gpagents.games import choose_game
from gpagents.gc_pause import collector_paused
from gpagents.languages.explainer import explained
from gpagents.languages.parser import declared_game
from gpagents.languages.printer import print_program
from gpagents.languages.program import Program
from gpagents.levels.files import noting_reads, read_text, write_file
from gpagents.levels.guard import check_output


def load_program(agent: AgentSource, game: str | None = None) -> Program:
    """Like `load_agent`, for what only a program can do."""
    loaded = load_agent(agent, choose_game(game) if game else None)
    if not isinstance(loaded, Program):
        place = agent if isinstance(agent, str | PathLike) else "agent"
        raise InputError(place, "is a network, not a program", "Give a .lisp or .bas file.")
    return loaded


@collector_paused()
def fmt(agent: AgentSource, *, game: str | None = None, explain: bool = False) -> str:
    """Check a program and return it in standard form; with `explain`, commented in plain words."""
    program = load_program(agent, game)
    # Several games can share all of a program's words, so a guess at the game isn't written down.
    is_guess = (
        not game
        and isinstance(agent, str | PathLike)
        and not declared_game(read_text(Path(agent)), program.language)
    )
    return print_program(explained(program) if explain else program, names_game=not is_guess)


@collector_paused()
@noting_reads()
def export(
    agent: AgentSource,
    out: str | PathLike[str] | None = None,
    *,
    to: str | None = None,
    game: str | None = None,
    force: bool = False,
) -> str:
    """A program or a network as a stand-alone module, which is also written to `out` if that is given.

    `to` is `python`, `javascript` or `lua`. Without it the suffix of `out` decides, or else it is Python.
    """
    from gpagents.exporting import exported  # `fmt` can do without Jinja
    from gpagents.exporting.dialects import choose_dialect

    suffix = Path(out or "").suffix.lower()
    dialect = choose_dialect(to, suffix)
    loaded = load_agent(agent, choose_game(game) if game else None)
    source = exported(loaded, dialect.name, is_es_module=suffix == ".mjs")
    if out is not None:
        check_output(Path(out), dialect.file, force)
        write_file(Path(out), source)
    return source
