"""What a user's game with a grid and a goal gets without declaring it."""

from collections import namedtuple
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from gpagents.games.contract import COINS, Game, Offset, Term
from gpagents.games.custom import tracking
from gpagents.games.custom.probing import Traits, probe
from gpagents.games.state import MAX_TERMS

_HALF_BODY, _TALLEST_BODY = 0.45, 2
"""In cells. Only the rules know the real body, so this errs on the large side."""
_MOST_PHYSICS = 6


def _body(traits: Traits, falls: bool) -> tuple[Offset, Offset]:
    """A player that falls also touches the floor."""
    above, below = (_TALLEST_BODY - 0.5, 0.55) if falls else (_HALF_BODY, _HALF_BODY)
    (x, y), scale = traits.to_middle, traits.scale
    low, high = ((x + dx, y + dy) for dx, dy in ((-_HALF_BODY, -above), (_HALF_BODY, below)))
    return (low[0] * scale, low[1] * scale, 0), (high[0] * scale, high[1] * scale, 0)


def with_tracking(game: Game, given: Collection[str], stored: Collection[str]) -> Game:
    """`given` names the options that the author gave, which stay. `stored` names the fields that rules set.

    A game whose position doesn't follow its start mark gets no tracking.
    """
    traits = probe(game)
    found: dict[str, Any] = {"physics": tuple(each.name for each in game.settings[:-1])[:_MOST_PHYSICS]}
    if not traits.scale or ("scale" in given and game.scale != traits.scale):
        if "place" not in stored and "look_ahead_share" not in given:
            # Without places, `choose` can't tell a move that gets somewhere from one that doesn't.
            found["hints"] = replace(game.hints, look_ahead_share=0.25 * bool(game.vocabulary.controls))
        return replace(game, **{name: value for name, value in found.items() if name not in given})
    falls = game.down == "+y" if "down" in given else traits.falls
    found |= {
        "scale": traits.scale,
        "down": "+y" if falls else "",
        "middle": traits.to_middle,
        "body": lambda world: _body(traits, falls),
        "hints": game.hints if "landmarks" in given else replace(game.hints, landmarks=traits.landmarks),
    }
    terms, coin_term = game.terms, -1
    if any(tile.role == "coin" for tile in game.legend):
        found["coin_marks"] = tracking.coin_marks
        if len(terms) < MAX_TERMS and all(term.name != COINS for term in terms):
            terms, coin_term = (*terms, Term(COINS, "Coins reached.")), len(terms)
    game = replace(game, terms=terms, **{name: value for name, value in found.items() if name not in given})
    world = namedtuple("World", [*game.world._fields, *tracking.MEMBERS])  # type: ignore
    return replace(game, world=world, prepare=tracking.preparer(game, world, traits, stored, coin_term))
