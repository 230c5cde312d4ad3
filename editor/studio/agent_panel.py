"""What the panels need to know of either kind of agent."""

from pathlib import Path

import pygame

from gpagents.agents import Agent
from gpagents.editor.network_panel import draw_network
from gpagents.editor.studio import theme
from gpagents.engine.brains import Brain
from gpagents.languages.program import Program
from gpagents.languages.tokens import Op, op_of, value_of, word_of
from gpagents.networks.network import Network


def sensors_of(agent: Agent) -> set[int]:
    """The sensors that an agent reads."""
    if not isinstance(agent, Program):
        return set(agent.interface.sensors)
    read = {word_of(code) for code in agent.tokens if op_of(code) in (Op.SENSOR, Op.THRESHOLD, Op.COMPARE)}
    return read | {value_of(code) for code in agent.tokens if op_of(code) == Op.COMPARE}


def draw_network_panel(
    surface: pygame.Surface, area: pygame.Rect, name: str, network: Network, brain: Brain | None
) -> None:
    draw_network(surface.subsurface(theme.heading(surface, Path(name).name, area)), network, brain)
