"""Serves the rule sets, for clients that lay out boards and predict moves."""

from dataclasses import asdict, dataclass
from functools import cache

from msgspec import Struct

from samedeal_engine.guide import how_to_play
from samedeal_engine.rules import GAMES, Rules
from samedeal_server.web.endpoints import Routes

routes = Routes("games")


@dataclass(frozen=True, kw_only=True)
class Game(Rules):
    """A rule set, with the values that follow from it."""

    cards: int = 0
    piles: tuple[str, ...] = ()
    how_to_play: list[str]


class Games(Struct):
    games: list[Game]


@routes.get("/api/games")
async def list_games() -> Games:
    """Lists every game, with its rules as data."""
    return _games()


@cache
def _games() -> Games:
    """Builds the answer once, since every page is sent with it."""
    return Games(
        [
            Game(
                **asdict(rules),
                cards=rules.cards,
                piles=rules.piles,
                how_to_play=how_to_play(rules),
            )
            for rules in GAMES.values()
        ]
    )
