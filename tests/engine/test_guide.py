import pytest

from samedeal_engine.guide import how_to_play
from samedeal_engine.rules import GAMES


@pytest.mark.parametrize(
    ("game", "said", "unsaid"),
    [
        ("candike", "through the stock twice", "cells"),
        ("athena", "3 cards", "reserve"),
        ("munger", "through the stock only once", "cells"),
        ("freecell", "takes any card", "stock"),
        ("double-forecell", "Ace to King again", "doubles"),
        ("bakers-game", "down in suit", "group"),
    ],
)
def test_the_guide_tells_what_sets_a_game_apart(game, said, unsaid):
    guide = " ".join(how_to_play(GAMES[game]))
    assert said in guide
    assert unsaid not in guide
