"""Narrows a leaderboard to claimed names, a club's members, or the people whom one follows."""

from dataclasses import dataclass, replace
from typing import Any, Final

from sqlalchemy import Select, exists, literal, select

from samedeal_server.db.tables.players import accounts
from samedeal_server.features.friends.queries import followed_by
from samedeal_server.features.leaderboards.ranking import Ranking


@dataclass(frozen=True)
class BoardFilter:
    claimed: bool = False
    players: Select[Any] | None = None
    """Holds a query for the ids of the only players to show."""
    follower: str | None = None
    """Only this player and the people whom they follow are shown."""

    def narrow(self, ranking: Ranking) -> Ranking:
        on_board = ranking.on_board
        if self.claimed:
            has_account = exists().where(accounts.c.player_id == ranking.player)
            on_board &= has_account.correlate_except(accounts)
        if self.players is not None:
            on_board &= ranking.player.in_(self.players)
        if self.follower is not None:
            circle = followed_by(self.follower).union_all(select(literal(self.follower)))
            on_board &= ranking.player.in_(circle)
        return replace(ranking, on_board=on_board)


EVERYONE: Final = BoardFilter()
