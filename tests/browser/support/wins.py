"""The shortest known win of each game, for a test to play move by move."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate

import msgspec

from samedeal_engine.actions import Draw, Move
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import GAMES
from samedeal_engine.view import view
from tests.support.lines import winning_line


@dataclass(frozen=True)
class Win:
    """A win has its deal, its actions with every move's count, and the view before each action."""

    deal: dict
    actions: list
    views: list


@cache
def win_of(game):
    deal, line = min((winning_line(game, which) for which in (0, 1)), key=lambda win: len(win[1]))
    actions = msgspec.convert(line, list[Move | Draw])
    rules = GAMES[game]
    boards = accumulate(actions, partial(play, rules), initial=lay_out(rules, Deal(**deal)))
    return Win(deal, actions, [view(board) for board in boards])
