"""`finish = coins`: taking the last coin wins."""

from gpagents.games.compiling import compiled
from gpagents.games.platformer2d.world import World
from gpagents.games.state import Outcome


@compiled
def count_coins(w: World, score_before: float) -> None:
    s = w.s
    if w.rules.coins_to_win and s.score > score_before:
        s.era += int(s.score - score_before)
        if s.score == w.rules.coins_to_win:
            s.outcome = Outcome.WON
