"""Narrows a leaderboard to claimed names, a club's members, or the people whom one follows."""

from dataclasses import dataclass
from typing import Any, Final

from sqlalchemy import ColumnElement, Select, literal, select

from samedeal_server.features.friends.queries import followed_by


@dataclass(frozen=True)
class BoardFilter:
    claimed: bool = False
    players: Select[Any] | None = None
    """Holds a query for the ids of the only players to show, who are a few hundred at most."""
    follower: str | None = None
    """Only this player and the people whom they follow are shown."""

    def circle(self, player: ColumnElement[str]) -> list[ColumnElement[bool]]:
        """Returns the conditions that limit a board to a list of players, if there are any."""
        lists: list[Any] = [] if self.players is None else [self.players]
        if self.follower is not None:
            lists.append(followed_by(self.follower).union_all(select(literal(self.follower))))
        return [player.in_(each) for each in lists]


EVERYONE: Final = BoardFilter()
