"""Reads the decided matches of one player, leaving out those that the viewer may not see."""

from datetime import datetime
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Row, Select, func, select

from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import races, results, series
from samedeal_server.race.match import Match
from samedeal_server.rooms.store.results import HAS_BOT_ACCOUNT
from samedeal_server.rooms.store.series import load_match
from samedeal_server.rooms.store.visibility import visible_to

_round: Final = races.alias()
_LAST_RACE: Final = (
    select(_round.c.code)
    .where(_round.c.series_id == series.c.id, _round.c.status == "finished")
    .order_by(_round.c.round.desc())
    .limit(1)
    .scalar_subquery()
)


class PastMatch(Struct):
    code: str
    """Holds the code of the match's last race."""
    game: str
    first_to: int
    tournament: str | None
    won_at: datetime
    match: Match


class MatchHistory(Struct):
    won: int
    lost: int
    """Both count over all pages, and leave out matches with a bot account.

    Against one rival, a match that a third player won is neither.
    """
    matches: list[PastMatch]
    next: int | None


def match_history(
    connection: Connection,
    player: str,
    rival: str | None,
    viewer: str | None,
    before: int | None,
    limit: int,
) -> MatchHistory:
    hold_snapshot(connection)
    decided = (
        select(series.c.id)
        .join(races, races.c.id == series.c.id)
        .where(series.c.winner_id.is_not(None), visible_to(viewer))
        .where(*(series.c.id.in_(_matches_of(each)) for each in (player, rival) if each))
    )
    is_lost = series.c.winner_id == rival if rival else series.c.winner_id != player
    counts = func.count().filter(series.c.winner_id == player), func.count().filter(is_lost)
    counted = decided.where(~HAS_BOT_ACCOUNT).with_only_columns(*counts)
    won, lost = connection.execute(counted).one()

    newest = decided.add_columns(
        func.coalesce(_LAST_RACE, races.c.code).label("code"),
        *races.c["game", "first_to", "tournament_id"],
        series.c.won_at,
    ).order_by(series.c.id.desc())
    if before is not None:
        newest = newest.where(series.c.id < before)
    rows = connection.execute(newest.limit(limit + 1)).all()
    page = [_past_match(connection, row) for row in rows[:limit]]
    return MatchHistory(won, lost, page, rows[limit - 1].id if rows[limit:] else None)


def _matches_of(player_id: str) -> Select[int]:
    """Selects the series of each race of a match in which the player has a result."""
    played = races.alias()
    return (
        select(func.coalesce(played.c.series_id, played.c.id))
        .join_from(results, played, played.c.id == results.c.race_id)
        .where(results.c.player_id == player_id, played.c.first_to.is_not(None))
    )


def _past_match(connection: Connection, row: Row[Any]) -> PastMatch:
    match = load_match(connection, row.id)
    return PastMatch(row.code, row.game, row.first_to, row.tournament_id, row.won_at, match)
