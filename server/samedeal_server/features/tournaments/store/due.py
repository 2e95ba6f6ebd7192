"""Finds the tournaments that need advancing, and holds the hooks that tell of a need."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Final

from sqlalchemy import ColumnElement, Connection, bindparam, select, union, update

from samedeal_server.db.tables.races import races
from samedeal_server.db.tables.tournaments import tournament_entries, tournament_races, tournaments
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.tournaments.limits import BREAK_AFTER_OUTAGE
from samedeal_server.features.tournaments.state import LIVE, UNFINISHED
from samedeal_server.features.tournaments.store.entries import TO_BE_TAKEN_OUT
from samedeal_server.features.tournaments.store.loading import (
    FORCED_DEPARTURE,
    WITH_ORGANISER,
    head_of,
    save_head,
)
from samedeal_server.rooms.store.result_hooks import LobbyClosing, ResultsRevised

_DUE: Final = union(
    select(tournaments.c.id).where(tournaments.c.due_at <= bindparam("now")),
    select(tournament_races.c.tournament_id)
    .outerjoin(races, races.c.id == tournament_races.c.race_id)
    .where(tournament_races.c.state.in_(LIVE))
    .where(races.c.status.is_distinct_from(tournament_races.c.state)),
)
_WITH_DEPARTURES: Final = union(
    TO_BE_TAKEN_OUT.with_only_columns(tournaments.c.id).where(tournaments.c.status.in_(UNFINISHED)),
    select(tournaments.c.id)
    .select_from(WITH_ORGANISER)
    .where(tournaments.c.status == "open", FORCED_DEPARTURE == "banned"),
)
_IN_PLAY: Final = (
    select(races.c.code)
    .join_from(tournament_races, races, races.c.id == tournament_races.c.race_id)
    .where(tournament_races.c.state.in_(LIVE), races.c.status == "started")
    .where(races.c.node_id == bindparam("node"))
)
_BREAKS_FOR_JUDGING: Final = (
    select(tournaments)
    .where(tournaments.c.to_judge > 0, tournaments.c.break_ends_at.is_not(None))
    .order_by(tournaments.c.id)
    .with_for_update(key_share=True)
)
_DEALS: Final = select(tournaments.c.deals_missing, tournaments.c.deals_ahead).where(
    tournaments.c.status.in_(UNFINISHED)
)
_NOTE_ARRIVALS: Final = update(tournament_races).filter_by(race_id=bindparam("race"))


def due_tournaments(connection: Connection, now: datetime) -> Sequence[str]:
    return connection.scalars(_DUE, {"now": now}).all()


def with_departures(connection: Connection) -> Sequence[str]:
    """Returns the tournaments that have yet to follow a ban, or someone's leaving their club."""
    return connection.scalars(_WITH_DEPARTURES).all()


def races_in_play(connection: Connection, node_id: str) -> Sequence[str]:
    return connection.scalars(_IN_PLAY, {"node": node_id}).all()


def extend_breaks(connection: Connection, now: datetime) -> None:
    """Follows an outage, which may have used up the time in which held wins could be struck."""
    for row in connection.execute(_BREAKS_FOR_JUDGING).all():
        head = head_of(row)
        at_least = min(timedelta(seconds=head.plan.break_seconds), BREAK_AFTER_OUTAGE)
        if head.break_ends_at and head.next_round_at and head.next_round_at < now + at_least:
            head.break_ends_at += now + at_least - head.next_round_at
            head.due_at = now  # The advance tells its pages.
            save_head(connection, head)


def deals_wanted(connection: Connection) -> tuple[Counter[str], Counter[str]]:
    """Counts by game the deals that races wait for, and those that will be needed soon."""
    missing, ahead = Counter[str](), Counter[str]()
    for row in connection.execute(_DEALS):
        missing.update(row.deals_missing)
        ahead.update(row.deals_ahead)
    return missing, ahead


def note_who_came(connection: Connection, closing: LobbyClosing) -> None:
    showed_up = " ".join(closing.showed_up)
    connection.execute(_NOTE_ARRIVALS, {"race": closing.race_id, "showed_up": showed_up})


def recount(connection: Connection, revised: ResultsRevised) -> None:
    if revised.race_id is not None:
        recount_race(connection, revised.race_id, revised.now)


def recount_race(connection: Connection, race_id: int, now: datetime) -> None:
    own = select(tournament_races.c.tournament_id).filter_by(race_id=race_id)
    make_due(connection, tournaments.c.id.in_(own), now)


def follow_deletion(connection: Connection, deleted: PlayerDeleted) -> None:
    entered = select(tournament_entries.c.tournament_id).filter_by(player_id=deleted.player_id)
    own = tournaments.c.id.in_(entered) | (tournaments.c.organiser_id == deleted.player_id)
    make_due(connection, own & tournaments.c.status.in_(UNFINISHED), deleted.now)
    # The new version keeps any node from showing the name again from its cache.
    connection.execute(update(tournaments).where(own).values(version=tournaments.c.version + 1))


def make_due(connection: Connection, which: ColumnElement[bool], now: datetime) -> None:
    changed = update(tournaments).where(which)
    connection.execute(changed.values(due_at=now, version=tournaments.c.version + 1))
