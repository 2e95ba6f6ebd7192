"""Reads a player's ratings, their history, and each game's ladder."""

from datetime import datetime
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races
from samedeal_server.db.tables.rankings import rating_changes, ratings
from samedeal_server.features.leaderboards.filters import EVERYONE, BoardFilter
from samedeal_server.features.leaderboards.queries import begin_page
from samedeal_server.features.leaderboards.ranking import Placed, Ranking, Window, name_and_claim
from samedeal_server.features.leaderboards.rules import Board
from samedeal_server.features.ratings.rules import PROVISIONAL_RACES
from samedeal_server.race.seat import Player

_IN_GAME: Final = ratings.c.game == bindparam("game")
_RANKING: Final = Ranking(
    details=select(*ratings.c["player_id", "rating", "races"])
    .add_columns(*name_and_claim(ratings.c.player_id))
    .where(_IN_GAME),
    on_board=_IN_GAME & ratings.c.on_ladder,
    player=ratings.c.player_id,
    key=ratings.c.rating,
    tiebreak=ratings.c.player_id,
    highest_first=True,
)


class Rating(Struct):
    rating: int
    races: int
    provisional: bool
    on_ladder: bool


class RatingChange(Struct):
    code: str
    rated_at: datetime
    rating: int
    """Is the rating after the race."""
    change: int
    opponent: Player


class RatingHistory(Struct):
    changes: list[RatingChange]
    next: int | None


class LadderEntry(Struct):
    player: str
    name: str
    claimed: bool
    place: int
    rating: int
    races: int


class Ladder(Struct):
    total: int
    offset: int
    entries: list[LadderEntry]
    you: LadderEntry | None


def ratings_of(connection: Connection, player_id: str) -> dict[str, Rating]:
    """Returns the player's rating in each game in which they have had a rated race."""
    rows = connection.execute(
        select(ratings).filter_by(player_id=player_id).where(ratings.c.races > 0)
    )
    return {
        row.game: Rating(row.rating, row.races, row.races < PROVISIONAL_RACES, row.on_ladder)
        for row in rows
    }


def rating_history(
    connection: Connection, player_id: str, game: str, before: int | None, limit: int
) -> RatingHistory:
    newest = (
        select(rating_changes, races.c.code, players.c.name)
        .where(rating_changes.c.player_id == player_id, rating_changes.c.game == game)
        .where(~rating_changes.c.reverted)
        .join(races, races.c.id == rating_changes.c.race_id)
        .join(players, players.c.id == rating_changes.c.opponent_id)
        .order_by(rating_changes.c.id.desc())
    )
    if before is not None:
        newest = newest.where(rating_changes.c.id < before)
    rows = connection.execute(newest.limit(limit + 1)).all()
    changes = [
        RatingChange(
            row.code, row.rated_at, row.rating, row.change, Player(row.opponent_id, row.name)
        )
        for row in rows[:limit]
    ]
    return RatingHistory(changes, rows[limit - 1].id if rows[limit:] else None)


def ladder(
    connection: Connection,
    game: str,
    window: Window,
    viewer: str | None,
    board_filter: BoardFilter = EVERYONE,
) -> Ladder:
    begin_page(connection)
    page = _RANKING.page(connection, Board(game, "ladder")._asdict(), window, viewer, board_filter)
    entries = [_entry(placed) for placed in page.entries]
    return Ladder(page.total, page.offset, entries, page.you and _entry(page.you))


def _entry(placed: Placed) -> LadderEntry:
    place, row = placed
    return LadderEntry(row.player_id, row.name, row.claimed, place, row.rating, row.races)
