"""Scores an attempt at a challenge, for the boards that span several deals.

Times on different deals do not compare, so a win is measured against that deal's par. Points do
not depend on who else played: they are final at once, and a crowd of made-up losers adds nothing.
"""

from collections.abc import Iterable

from samedeal_engine.actions import Action, Move


def par_ms(line: Iterable[Action]) -> int:
    """Allows four seconds for each move of the line, and one for a draw or a card sent home."""
    return sum(
        4000 if isinstance(action, Move) and not action.target.startswith("f") else 1000
        for action in line
    )


def points_for_win(time_ms: int, par: int) -> int:
    """Returns from 500 to 1,000 points, and 750 for a win at par."""
    return 500 + 500 * par // (par + time_ms)


def points_for_cards(played_home: int, to_play: int) -> int:
    """Returns fewer than 400 points, for a game that was not won."""
    return 400 * played_home // to_play
