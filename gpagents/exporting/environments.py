"""What lies between a `gym:` agent and its environment."""

from dataclasses import replace
from typing import Any

from gpagents.agents import Agent
from gpagents.games import get_game
from gpagents.games.gym.game import translation_of


def environment_parts(agent: Agent, chosen: set[str]) -> dict[str, Any]:
    """What a template needs to know about the environment, if any, of an agent with these actions."""
    words = agent.vocabulary
    translation = translation_of(get_game(agent.game)) if agent.game.startswith("gym:") else None
    if translation is None:
        return {}
    actions = zip(words.actions, translation.actions, strict=True)
    sent = {word.name: action for word, action in actions if word.name in chosen}
    limits = zip(words.axes, translation.axis_limits, strict=True)
    return {
        "gym": translation,
        "readings": dict(zip(words.sensor_ids, translation.readings, strict=True)),
        "sent": sent,
        "bins": sent if words.axes else {},
        "axes": [replace(word, low=low, high=high) for word, (low, high) in limits],
        "first_axes": dict(zip((word.name for word in words.axes), translation.first_axes, strict=True)),
    }
