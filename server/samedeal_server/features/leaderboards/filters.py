"""Narrowing a leaderboard to claimed names, or to a club."""

from dataclasses import dataclass, replace
from typing import Final

from sqlalchemy import exists

from samedeal_server.db.tables import accounts
from samedeal_server.features.clubs.member_queries import member_ids
from samedeal_server.features.leaderboards.ranking import Ranking


@dataclass(frozen=True)
class BoardFilter:
    claimed: bool = False
    club_id: str | None = None

    def narrow(self, ranking: Ranking) -> Ranking:
        on_board = ranking.on_board
        if self.claimed:
            has_account = exists().where(accounts.c.player_id == ranking.player)
            on_board &= has_account.correlate_except(accounts)
        if self.club_id:
            on_board &= ranking.player.in_(member_ids(self.club_id))
        return replace(ranking, on_board=on_board)


EVERYONE: Final = BoardFilter()
