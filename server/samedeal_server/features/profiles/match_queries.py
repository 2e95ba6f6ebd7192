"""Notes who has played in each match, and reads the decided ones that a viewer may see."""

from datetime import datetime
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    String,
    bindparam,
    exists,
    func,
    insert,
    select,
)

from samedeal_server.db.reads import BEFORE, PreparedRead
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import races, series
from samedeal_server.db.tables.rankings import match_players
from samedeal_server.race.match import Match
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored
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

_PLAYER: Final = bindparam("player", type_=String)
_RIVAL: Final = bindparam("rival", type_=String)
_SERIES_ID: Final = func.coalesce(races.c.series_id, races.c.id)
_NOTE_PLAYER: Final = insert(match_players).from_select(
    ["player_id", "series_id"],
    select(_PLAYER, _SERIES_ID)
    .where(races.c.id == bindparam("race"), races.c.first_to.is_not(None))
    .where(
        ~exists().where(
            match_players.c.player_id == _PLAYER, match_players.c.series_id == _SERIES_ID
        )
    ),
)

_other: Final = match_players.alias()
_DECIDED: Final = (
    select(series.c.id)
    .join_from(match_players, series, series.c.id == match_players.c.series_id)
    .join(races, races.c.id == series.c.id)
    .where(match_players.c.player_id == _PLAYER, series.c.winner_id.is_not(None))
    .where(visible_to(bindparam("viewer", type_=String)))
)
# PostgreSQL would turn an EXISTS into a join of every match of one with every match of the other.
_WITH_RIVAL: Final = (
    select(_other.c.series_id)
    .where(_other.c.player_id == _RIVAL, _other.c.series_id == series.c.id)
    .scalar_subquery()
    .is_not(None)
)


def _score_and_newest(
    decided: Select[Any], is_lost: ColumnElement[bool]
) -> tuple[PreparedRead, PreparedRead]:
    counts = func.count().filter(series.c.winner_id == _PLAYER), func.count().filter(is_lost)
    newest = decided.add_columns(
        func.coalesce(_LAST_RACE, races.c.code).label("code"),
        *races.c["game", "first_to", "tournament_id"],
        series.c.won_at,
    ).where(match_players.c.series_id < BEFORE)
    return (
        PreparedRead(decided.where(~HAS_BOT_ACCOUNT).with_only_columns(*counts)),
        PreparedRead(newest.order_by(match_players.c.series_id.desc()).limit(bindparam("limit"))),
    )


_AGAINST_ALL: Final = _score_and_newest(_DECIDED, series.c.winner_id != _PLAYER)
_AGAINST_ONE: Final = _score_and_newest(_DECIDED.where(_WITH_RIVAL), series.c.winner_id == _RIVAL)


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


def note_players(connection: Connection, stored: ResultsStored) -> None:
    in_matches = (result for result in stored.results if result.config.first_to)
    if rows := [{"player": result.player_id, "race": result.race_id} for result in in_matches]:
        connection.execute(_NOTE_PLAYER, rows)


def note_if_missed(connection: Connection, revised: ResultsRevised) -> None:
    if not revised.in_challenge:
        connection.execute(_NOTE_PLAYER, {"player": revised.player_id, "race": revised.race_id})


def match_history(
    connection: Connection,
    player: str,
    rival: str | None,
    viewer: str | None,
    before: int | None,
    limit: int,
) -> MatchHistory:
    hold_snapshot(connection)
    score, newest = _AGAINST_ONE if rival else _AGAINST_ALL
    asked = {"player": player, "rival": rival, "viewer": viewer, "limit": limit + 1}
    won, lost = score.run(connection, asked).one()
    rows = newest.run(connection, asked | {"before": before}).all()
    page = [_past_match(connection, row) for row in rows[:limit]]
    return MatchHistory(won, lost, page, rows[limit - 1].id if rows[limit:] else None)


def _past_match(connection: Connection, row: Row[Any]) -> PastMatch:
    match = load_match(connection, row.id)
    return PastMatch(row.code, row.game, row.first_to, row.tournament_id, row.won_at, match)
