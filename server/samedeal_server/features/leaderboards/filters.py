"""Narrows a leaderboard to claimed names, or to a group of players such as a club."""

from dataclasses import dataclass, replace
from typing import Any, Final

from sqlalchemy import Select, exists

from samedeal_server.db.tables.players import accounts
from samedeal_server.features.leaderboards.ranking import Ranking


@dataclass(frozen=True)
class BoardFilter:
    claimed: bool = False
    players: Select[Any] | None = None
    """Holds a query for the ids of the only players to show."""

    def narrow(self, ranking: Ranking) -> Ranking:
        on_board = ranking.on_board
        if self.claimed:
            has_account = exists().where(accounts.c.player_id == ranking.player)
            on_board &= has_account.correlate_except(accounts)
        if self.players is not None:
            on_board &= ranking.player.in_(self.players)
        return replace(ranking, on_board=on_board)


EVERYONE: Final = BoardFilter()
