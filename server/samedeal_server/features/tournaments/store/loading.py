"""Reads a whole tournament, and writes its own row."""

from collections import defaultdict
from typing import Any, Final

import msgspec
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, bindparam, case, exists, func, insert, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import clubs, members
from samedeal_server.db.tables.moderation import club_strikes
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.tournaments import (
    tournament_entries,
    tournament_races,
    tournament_rulings,
    tournament_ties,
    tournaments,
)
from samedeal_server.features.tournaments.rules.finishes import Finish
from samedeal_server.features.tournaments.rules.knockout import Decision
from samedeal_server.features.tournaments.state import Entry, Head, State, StoredRace
from samedeal_server.rooms.store.results import stored_hold

ORGANISER: Final = func.coalesce(clubs.c.organiser_id, tournaments.c.organiser_id)
WITH_ORGANISER: Final = tournaments.outerjoin(clubs, clubs.c.id == tournaments.c.club_id).join(
    players, players.c.id == ORGANISER
)
_IS_BANNED: Final = players.c.banned_at.is_not(None)
_IS_DELETED: Final = players.c.name_key.is_(None)
_IN_CLUB: Final = (
    exists()
    .where(members.c.club_id == tournaments.c.club_id, members.c.admitted)
    .correlate_except(members)
)
FORCED_DEPARTURE: Final = case(
    (_IS_BANNED, "banned"),
    (_IS_DELETED, "deleted"),
    (
        tournaments.c.club_id.is_not(None) & ~_IN_CLUB.where(members.c.player_id == players.c.id),
        "left_club",
    ),
)
"""Says why the player can have no part in the tournament, and is null if they can."""
IS_VISIBLE: Final = tournaments.c.club_id.is_(None) | _IN_CLUB.where(
    members.c.player_id == bindparam("viewer")
)

_ID: Final = bindparam("tournament", type_=tournaments.c.id.type)
_HEAD: Final = (
    select(tournaments, ORGANISER.label("organiser"), FORCED_DEPARTURE.label("departure"))
    .select_from(WITH_ORGANISER)
    .where(tournaments.c.id == _ID)
)
_LOCK: Final = (
    select(tournaments.c.id).where(tournaments.c.id == _ID).with_for_update(key_share=True)
)
_ENTRIES: Final = (
    select(players.c.id, players.c.name)
    .add_columns(*tournament_entries.c["number", "called", "departure", "podium"])
    .join_from(tournament_entries, players)
    .where(tournament_entries.c.tournament_id == _ID)
    .order_by(tournament_entries.c.number)
)
_RACES: Final = (
    select(tournament_races, races.c.code, races.c.status)
    .outerjoin(races, races.c.id == tournament_races.c.race_id)
    .where(tournament_races.c.tournament_id == _ID)
    .order_by(*tournament_races.primary_key)
)
_RESULTS: Final = (
    select(results, tournament_rulings.c.verdict, club_strikes.c.line_id.label("club_strike"))
    .join_from(tournament_races, results, results.c.race_id == tournament_races.c.race_id)
    .outerjoin(
        tournament_rulings,
        (tournament_rulings.c.race_id == results.c.race_id)
        & (tournament_rulings.c.player_id == results.c.player_id),
    )
    .outerjoin(club_strikes, club_strikes.c.result_id == results.c.id)
    .where(tournament_races.c.tournament_id == _ID, tournament_races.c.state == "finished")
    .order_by(results.c.race_id, results.c.seat)
)
_TIES: Final = select(tournament_ties).where(tournament_ties.c.tournament_id == _ID)


def no_such_tournament(tournament_id: str) -> ApiError:
    return ApiError("not_found", f"there is no tournament with the id {tournament_id[:32]!r}")


def lock(connection: Connection, tournament_id: str) -> bool:
    """Makes every other change wait for this transaction. Returns whether the tournament exists."""
    return connection.scalar(_LOCK, {"tournament": tournament_id}) is not None


def load(connection: Connection, tournament_id: str) -> State:
    key = {"tournament": tournament_id}
    row = connection.execute(_HEAD, key).first()
    if row is None:
        raise no_such_tournament(tournament_id)
    finishes = defaultdict(list)
    for result in connection.execute(_RESULTS, key):
        finishes[result.race_id].append(_finish(result))
    return State(
        head=head_of(row),
        organiser_id=row.organiser,
        organiser_departure=row.departure,
        entries={entry.id: Entry(*entry) for entry in connection.execute(_ENTRIES, key)},
        races=[_race(race, finishes[race.race_id]) for race in connection.execute(_RACES, key)],
        decisions={
            (tie.round, tie.slot): Decision(tie.winner, tie.reason)
            for tie in connection.execute(_TIES, key)
        },
    )


def head_of(row: Row[Any]) -> Head:
    return msgspec.convert(row, Head, from_attributes=True)


def add_head(connection: Connection, head: Head) -> None:
    connection.execute(insert(tournaments), _columns(head))


def save_head(connection: Connection, head: Head) -> None:
    connection.execute(update(tournaments).filter_by(id=head.id), _columns(head))


def _columns(head: Head) -> dict[str, object]:
    return asdict(head) | {"plan": msgspec.to_builtins(head.plan)}


def _finish(row: Row[Any]) -> Finish:
    hold = stored_hold(row)
    # A moderator's release lifts the hold, and with it an organiser's ruling.
    is_ruled_out = row.verdict == "strike" and hold is not None
    struck = row.held_code == "struck" or is_ruled_out or row.club_strike is not None
    held = hold.sentence(row.time_ms) if hold and not struck and not row.verdict else None
    return Finish(row.player_id, row.rank_key, struck, held, is_ruled_out)


def _race(row: Row[Any], finishes: list[Finish]) -> StoredRace:
    return StoredRace(
        *(row.round, row.slot, row.number, row.called, row.state),
        *(row.race_id, row.deal_id, row.code, row.status),
        showed_up=None if row.showed_up is None else row.showed_up.split(),
        finishes=finishes,
    )
