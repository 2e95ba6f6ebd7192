"""What the players play: a solver's win in each game, with auto-play."""

from functools import cache
from itertools import count

import msgspec

from samedeal_engine.actions import Action, Restart
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import ProvenDeal, prove


@cache
def deals() -> list[ProvenDeal]:
    return [
        next(proven for n in count() if (proven := prove(rules, f"{n:032x}")))
        for rules in GAMES.values()
    ]


def endless(proven: ProvenDeal) -> list[Action]:
    """Returns the line with a restart in place of the winning move, so that it can repeat."""
    return [*proven.line[:-1], Restart()]


def templates(line: list[Action]) -> list[bytes]:
    """Returns each action's JSON, with `%d` for its seq."""
    return [msgspec.json.encode(action)[:-1] + b',"seq":%d}' for action in line]
