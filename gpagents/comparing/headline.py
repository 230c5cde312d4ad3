"""Who leads a comparison, and whether that is significant, in words."""

from collections.abc import Iterable
from itertools import takewhile

from gpagents.comparing.results import Comparison
from gpagents.comparing.summary import Difference, standing
from gpagents.wording import percent


def _listed(names: Iterable[str], conjunction: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _figure(comparison: Comparison, name: str, measure: str) -> str:
    own = comparison.agents[name]
    if measure == "first_win_frames":
        return "over the budget" if own.first_win_frames is None else f"{own.first_win_frames:,.0f}"
    return percent(own.test_rate) if measure == "test_rate" else comparison.score_text(own.test_score)


def _significance(leader: str, tests: dict[str, Difference]) -> str:
    """`tests` has one for each rival. The test goes by ranks, so it may put a lower mean ahead."""

    def rivals(significant: bool, conjunction: str) -> str:
        chosen = [
            f"{name} (p = {test.p:.2g}{f', in favour of {name}' * (test.significant and test.ahead == name)})"
            for name, test in tests.items()
            if (test.significant and test.ahead == leader) == significant
        ]
        return _listed(chosen, conjunction) if chosen else ""

    clear, unclear = rivals(True, "and"), rivals(False, "or")
    if not clear:
        return f"The lead isn't significant over {unclear}."
    return f"The lead is significant over {clear}{f', but not over {unclear}' * bool(unclear)}."


def headline(comparison: Comparison) -> tuple[str, str]:
    """Agents are ranked by the first measure, and by the next ones where they tie."""
    measures = list(comparison.measures)
    score = f"test {comparison.plan.score_name}"
    names = {"test_rate": "test win rate", "test_score": score, "first_win_frames": "frames to a first win"}
    standings = {name: [standing(own, each) for each in measures] for name, own in comparison.agents.items()}
    leader, *rivals = sorted(standings, key=lambda name: standings[name], reverse=True)
    if not rivals:
        return f"Only {leader} took part.", "Name other --agents to compare it with."

    def ties(rival: str) -> int:
        """On how many measures, before the one that decides."""
        pairs = zip(standings[leader], standings[rival], strict=True)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    second = rivals[0]
    shared = [f"{names[each]} ({_figure(comparison, leader, each)})" for each in measures[: ties(second)]]
    if len(shared) == len(measures):
        tied = [leader, *(rival for rival in rivals if ties(rival) == len(measures))]
        return f"No agent leads: {_listed(tied)} tie on {_listed(shared)}.", ""
    deciding = measures[len(shared)]
    ours, theirs = (_figure(comparison, name, deciding) for name in (leader, second))
    tie = f" {leader} and {second} tie on {_listed(shared)}." if shared else ""
    tests = {
        rival: test
        for rival in rivals
        for test in comparison.differences
        if test.measure == measures[ties(rival)] and {test.ahead, test.behind} == {leader, rival}
    }
    lead = f"{leader} leads on {names[deciding]}, with {ours} against {theirs} for {second}."
    return lead, _significance(leader, tests) + tie
