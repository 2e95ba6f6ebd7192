"""Lists the races that a player can go back to."""

from datetime import date, datetime, timedelta
from typing import Any, Final, Literal

from msgspec import Struct
from sqlalchemy import Connection, Row, String, bindparam, exists, func, select, text, union

from samedeal_server.db.reads import BEFORE, PreparedRead, opaque
from samedeal_server.db.tables.base import Instant
from samedeal_server.db.tables.races import challenges, races, results, rosters, seats, series
from samedeal_server.race.kinds import RaceKind
from samedeal_server.rooms.store.visibility import visible_to

MAX_BREAK: Final = timedelta(hours=1)
"""Is how long a finished round stays listed for a host who only watched it, and so has no result.
"""
_MAX_RECENT_SERIES: Final = 20

_PLAYER: Final = bindparam("player", type_=String)
# A partial index serves only a query that spells out its condition.
_IS_UNFINISHED: Final = text("races.status <> 'finished'")
# Starting from the server's oldest unfinished race skips nearly all of a long history.
_OLDEST: Final = select(func.min(races.c.id)).where(_IS_UNFINISHED).correlate(None)
_SEATED: Final = (
    select(races.c.id)
    .join(seats, seats.c.race_id == races.c.id)
    .where(seats.c.player_id == _PLAYER, seats.c.race_id >= _OLDEST.scalar_subquery())
    .where(_IS_UNFINISHED)
)
_HOSTED: Final = select(races.c.id).where(
    races.c.host_id == _PLAYER, races.c.id >= _OLDEST.scalar_subquery(), _IS_UNFINISHED
)
# A player who misses the next race of a match forfeits, even if they never opened its lobby.
_KEPT: Final = (
    select(races.c.id)
    .join(rosters, rosters.c.series_id == races.c.series_id)
    .where(rosters.c.player_id == _PLAYER, ~rosters.c.removed)
    .where(races.c.status == "lobby", races.c.first_to.is_not(None))
    .correlate(None)
)

_OWN_SEAT: Final = (seats.c.race_id == races.c.id) & (seats.c.player_id == _PLAYER)
_recent: Final = (
    select(series.c.id)
    .where(series.c.host_id == _PLAYER)
    .order_by(series.c.id.desc())
    .limit(_MAX_RECENT_SERIES)
    .subquery()
)
_round: Final = races.alias()
_LAST_REMATCH: Final = (
    select(_round.c.id)
    .where(_round.c.series_id == _recent.c.id)
    .order_by(_round.c.round.desc())
    .limit(1)
    .correlate(_recent)
    .scalar_subquery()
)
_JUST_WATCHED: Final = (
    select(races.c.id)
    .join_from(_recent, races, races.c.id == func.coalesce(_LAST_REMATCH, _recent.c.id))
    .where(
        exists().where(
            results.c.race_id == races.c.id, results.c.ended_at > opaque("since", Instant)
        )
    )
    .where(~exists().where(_OWN_SEAT))
)

_RACES: Final = PreparedRead(
    select(*races.c["id", "code", "game", "kind", "status", "round", "created_at"])
    .add_columns(challenges.c.day, seats.c.player_id, results.c.state)
    .add_columns(races.c.id.in_(_KEPT).label("is_kept"))
    .select_from(races)
    .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
    .outerjoin(seats, _OWN_SEAT)
    .outerjoin(results, (results.c.race_id == races.c.id) & (results.c.seat == seats.c.number))
    .where(races.c.id.in_(union(_SEATED, _KEPT, _HOSTED, _JUST_WATCHED)), visible_to(_PLAYER))
    .where(races.c.id < BEFORE)
    .order_by(races.c.id.desc())
    .limit(bindparam("limit"))
)


class UnfinishedRace(Struct):
    code: str
    game: str
    kind: RaceKind
    status: Literal["lobby", "running", "finished"]
    """Is `finished` only for a host without a seat, between two rounds."""
    round: int
    daily: date | None
    created_at: datetime
    role: Literal["player", "done", "host"]
    """Says that the caller has a game to play, has ended it before the others, or has no seat."""


class UnfinishedRaces(Struct):
    races: list[UnfinishedRace]
    next: int | None


def unfinished_races(
    connection: Connection, player_id: str, before: int | None, limit: int, now: datetime
) -> UnfinishedRaces:
    asked = {"player": player_id, "since": now - MAX_BREAK, "before": before, "limit": limit + 1}
    rows = _RACES.run(connection, asked).all()
    page = [_unfinished_race(row) for row in rows[:limit]]
    return UnfinishedRaces(page, rows[limit - 1].id if rows[limit:] else None)


def _unfinished_race(row: Row[Any]) -> UnfinishedRace:
    return UnfinishedRace(
        code=row.code,
        game=row.game,
        kind=row.kind,
        status="running" if row.status == "started" else row.status,
        round=row.round,
        daily=row.day,
        created_at=row.created_at,
        role="done" if row.state else "player" if row.player_id or row.is_kept else "host",
    )
