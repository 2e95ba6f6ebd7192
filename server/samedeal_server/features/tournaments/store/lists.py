"""Reads summaries of tournaments, and a player's podium places."""

from functools import cache
from typing import Any, Final

from sqlalchemy import Connection, Row, Select, bindparam, exists, func, select

from samedeal_server.db.tables.clubs import clubs
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results, seats
from samedeal_server.db.tables.tournaments import tournament_entries, tournament_races, tournaments
from samedeal_server.features.clubs.member_queries import joined_club
from samedeal_server.features.tournaments.state import UNFINISHED
from samedeal_server.features.tournaments.store.loading import (
    IS_VISIBLE,
    ORGANISER,
    WITH_ORGANISER,
    head_of,
    no_such_tournament,
)
from samedeal_server.features.tournaments.views import (
    PodiumFinish,
    Repeat,
    TournamentClub,
    TournamentStatus,
    TournamentSummary,
)
from samedeal_server.race.seat import Player

_MAX_OWN_LISTED: Final = 100

_VIEWER: Final = bindparam("viewer", type_=players.c.id.type)
_entries: Final = tournament_entries.alias()
_OWN_ENTRIES: Final = _entries.c.tournament_id == tournaments.c.id
_ENTRANTS: Final = (
    select(func.count())
    .where(_OWN_ENTRIES, _entries.c.called | _entries.c.departure.is_(None))
    .correlate(tournaments)
    .scalar_subquery()
    .label("entrants")
)
_HAS_ENTERED: Final = exists().where(
    _OWN_ENTRIES, _entries.c.player_id == _VIEWER, _entries.c.departure.is_(None)
)
# In a join, SQLite would start from the viewer's seats, and read every race that they ever played.
_STILL_PLAYS: Final = (
    select(seats.c.number)
    .outerjoin(results, (results.c.race_id == seats.c.race_id) & (results.c.seat == seats.c.number))
    .where(seats.c.race_id == tournament_races.c.race_id, seats.c.player_id == _VIEWER)
    .where(results.c.id.is_(None))
    .exists()
)
_OWN_RACE: Final = (
    select(races.c.code)
    .join_from(tournament_races, races, races.c.id == tournament_races.c.race_id)
    .where(tournament_races.c.tournament_id == tournaments.c.id)
    .where(tournament_races.c.round == tournaments.c.round, _STILL_PLAYS)
    .correlate(tournaments)
    .limit(1)
)
_SUMMARIES: Final = (
    select(
        tournaments,
        clubs.c.name.label("club_name"),
        players.c.id.label("organiser"),
        players.c.name.label("organiser_name"),
        players.c.bot_account,
        _ENTRANTS,
        _HAS_ENTERED.label("entered"),
        _OWN_RACE.scalar_subquery().label("own_race"),
    )
    .select_from(WITH_ORGANISER)
    .where(IS_VISIBLE)
)
_ONE: Final = _SUMMARIES.where(tournaments.c.id == bindparam("tournament"))
_IS_UNFINISHED: Final = tournaments.c.status.in_(UNFINISHED)
_SOONEST_FIRST: Final = (
    tournaments.c.ended_at.desc().nulls_first(),
    tournaments.c.status == "open",
    tournaments.c.starts_at.asc().nulls_last(),
    tournaments.c.created_at.desc(),
    tournaments.c.id,
)


def summary_of(
    connection: Connection, tournament_id: str, viewer_id: str | None
) -> tuple[TournamentSummary, int]:
    """Returns the summary and the version. A club's tournament does not exist for outsiders."""
    row = connection.execute(_ONE, {"tournament": tournament_id, "viewer": viewer_id}).first()
    if row is None:
        raise no_such_tournament(tournament_id)
    return _summary(row, viewer_id), row.version


def public_tournaments(
    connection: Connection,
    viewer_id: str | None = None,
    status: TournamentStatus | None = None,
    *,
    limit: int,
    offset: int = 0,
) -> list[TournamentSummary]:
    """Lists those with the status, or else the running and then the coming."""
    return _listed(connection, _public(status), viewer_id, limit, offset)


@cache
def _public(status: TournamentStatus | None) -> Select[Any]:
    which = tournaments.c.status == status if status else _IS_UNFINISHED
    public = _SUMMARIES.where(which, tournaments.c.club_id.is_(None), players.c.banned_at.is_(None))
    return _paged(public)


def club_tournaments(
    connection: Connection, club_id: str, viewer_id: str, *, limit: int, offset: int
) -> list[TournamentSummary]:
    joined_club(connection, club_id, viewer_id)
    own = _SUMMARIES.where(tournaments.c.club_id == club_id)
    return _listed(connection, _paged(own), viewer_id, limit, offset)


def own_tournaments(connection: Connection, player_id: str) -> list[TournamentSummary]:
    """Lists first a race that is being played, and then the lobby that has waited longest."""
    return _listed(connection, _own(), player_id, _MAX_OWN_LISTED)


@cache
def _own() -> Select[Any]:
    organises = ORGANISER == _VIEWER
    own = _SUMMARIES.where(_IS_UNFINISHED | (tournaments.c.to_judge > 0))
    own = own.where(organises | (_IS_UNFINISHED & _HAS_ENTERED))
    is_in_lobby, made = (
        _OWN_RACE.with_only_columns(column).scalar_subquery().asc().nulls_last()
        for column in (races.c.status == "lobby", races.c.id)
    )
    return _paged(own.order_by(is_in_lobby, made))


def podiums_of(
    connection: Connection, player_id: str, viewer_id: str | None, *, limit: int, offset: int
) -> list[PodiumFinish]:
    newest = (
        select(tournaments, tournament_entries.c.podium, _ENTRANTS)
        .join_from(tournament_entries, tournaments)
        .where(tournament_entries.c.player_id == player_id, IS_VISIBLE)
        .where(tournament_entries.c.podium.is_not(None))
        .order_by(tournaments.c.ended_at.desc(), tournaments.c.id)
    )
    rows = connection.execute(newest.offset(offset).limit(limit), {"viewer": viewer_id})
    return [_podium_finish(row) for row in rows]


def _podium_finish(row: Row[Any]) -> PodiumFinish:
    plan = head_of(row).plan
    return PodiumFinish(
        row.id, row.name, plan.format, plan.games[0], row.podium, row.entrants, row.ended_at
    )


def _paged(query: Select[Any]) -> Select[Any]:
    return query.order_by(*_SOONEST_FIRST).limit(bindparam("limit")).offset(bindparam("offset"))


def _listed(
    connection: Connection, query: Select[Any], viewer_id: str | None, limit: int, offset: int = 0
) -> list[TournamentSummary]:
    rows = connection.execute(query, {"viewer": viewer_id, "limit": limit, "offset": offset})
    return [_summary(row, viewer_id) for row in rows]


def _summary(row: Row[Any], viewer_id: str | None) -> TournamentSummary:
    head = head_of(row)
    plan = head.plan
    return TournamentSummary(
        id=head.id,
        name=head.name,
        format=plan.format,
        status=head.status,
        game=plan.games[0],
        games=plan.games,
        club=TournamentClub(head.club_id, row.club_name) if head.club_id else None,
        organiser=Player(row.organiser, row.organiser_name, row.bot_account),
        entrants=row.entrants,
        max_entrants=plan.max_entrants,
        round=head.round,
        rounds=plan.rounds_for(row.entrants),
        first_to=plan.first_to,
        starts_at=head.starts_at,
        ended_at=head.ended_at,
        repeat=Repeat(head.repeat_every, row.repeat_zone) if head.repeat_every else None,
        paused=head.paused,
        next_round_at=head.next_round_at,
        entered=row.entered,
        your_race=row.own_race if row.entered and head.status == "running" else None,
        to_judge=head.to_judge if viewer_id == row.organiser else 0,
    )
