import pytest

from gpagents.games.vocabulary import Vocabulary, Word


@pytest.fixture(scope="session")
def toy():
    """A vocabulary with every kind of word."""
    return Vocabulary(
        "toy",
        sensors=(
            Word("A wall is ahead.", name="wall"),
            Word("It is dark; or dusk.", name="dark"),
            Word("Fuel left.", 0, 100, name="fuel"),
            Word("The slope.", -1, 1, 0.1, name="slope"),
        ),
        controls=(Word("Run.", name="running"),),
        actions=(Word("Take a step.", name="walk"), Word("Turn by degrees.", -180, 180, name="rotate_x")),
        axes=(Word("The throttle.", -1, 1, name="throttle"),),
    )
