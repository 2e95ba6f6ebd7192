"""Makes, starts, ends and repeats tournaments. The caller stores the changed `Head`."""

import secrets
from datetime import datetime
from typing import Final

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, func, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.tournaments import tournament_entries, tournaments
from samedeal_server.features.clubs.member_queries import organised_club
from samedeal_server.features.presence.queries import notify
from samedeal_server.features.ratings.queries import current_ratings
from samedeal_server.features.tournaments.limits import (
    MAX_UNATTENDED_EDITIONS,
    MAX_UNFINISHED_PER_ORGANISER,
)
from samedeal_server.features.tournaments.rules.knockout import seeded
from samedeal_server.features.tournaments.rules.repeating import local_time, next_start
from samedeal_server.features.tournaments.state import UNFINISHED, Head, State
from samedeal_server.features.tournaments.store.loading import add_head
from samedeal_server.features.tournaments.views import CancelReason, Repeat
from samedeal_server.rooms.store.results import lock_player

MIN_ENTRANTS: Final = 2


def new_id() -> str:
    return secrets.token_hex(8)


def add_tournament(connection: Connection, head: Head, repeat: Repeat | None) -> None:
    lock_player(connection, head.organiser_id)
    if head.club_id is not None:
        organised_club(connection, head.club_id, head.organiser_id)
    check_room_for_another(connection, head.organiser_id)
    if repeat and head.starts_at:
        head.repeat_every, head.repeat_zone = repeat.every, repeat.zone
        head.repeat_from = local_time(head.starts_at, repeat.zone).isoformat()
    head.due_at = head.start_deadline
    add_head(connection, head)


def check_room_for_another(connection: Connection, organiser_id: str) -> None:
    own = select(func.count()).where(
        tournaments.c.organiser_id == organiser_id, tournaments.c.status.in_(UNFINISHED)
    )
    if connection.execute(own).scalar_one() >= MAX_UNFINISHED_PER_ORGANISER:
        raise ApiError(
            "limit_reached",
            f"an organiser can have {MAX_UNFINISHED_PER_ORGANISER} tournaments open or running; "
            "cancel one first",
        )


def start_when_due(connection: Connection, state: State, now: datetime) -> None:
    head, gone = state.head, state.organiser_departure
    if gone == "banned" or (gone and head.starts_at is None):
        cancel(connection, state, "organiser_gone", now)
    elif now < head.start_deadline:
        return
    elif head.starts_at is None:
        cancel(connection, state, "not_started", now)
    elif len(state.staying) < MIN_ENTRANTS:
        cancel(connection, state, "too_few", now)
    else:
        start(connection, state, now)


def start(connection: Connection, state: State, now: datetime) -> None:
    head, order = state.head, state.staying
    _add_next_edition(connection, state, now, unattended=0)
    if not state.plan.is_league:
        order = seeded(current_ratings(connection, state.plan.game_of(1), order))
    own = update(tournament_entries).filter_by(tournament_id=head.id, player_id=bindparam("id"))
    connection.execute(
        own, [{"id": id_, "number": seed, "called": True} for seed, id_ in enumerate(order, 1)]
    )
    for seed, player_id in enumerate(order, 1):
        state.entries[player_id].number, state.entries[player_id].called = seed, True
    state.entries = dict(sorted(state.entries.items(), key=lambda item: item[1].number))
    head.status, head.starts_at, head.break_ends_at = "running", now, now
    notify(connection, [*order, state.organiser_id], "tournaments")


def finish(connection: Connection, state: State, now: datetime) -> None:
    state.head.status = "finished"
    _end(connection, state, now)


def cancel(connection: Connection, state: State, why: CancelReason, now: datetime) -> None:
    head = state.head
    if head.status == "open":
        _add_next_edition(connection, state, now, unattended=head.unattended + (why == "too_few"))
    head.status, head.cancelled_because = "cancelled", why
    _end(connection, state, now)


def stop_repeating(connection: Connection, head: Head) -> None:
    """Makes the edition that is open now the last."""
    repeating = (
        update(tournaments)
        .where(tournaments.c.cycle_id == head.cycle_id, tournaments.c.repeat_every.is_not(None))
        .values(repeat_every=None, version=tournaments.c.version + 1)
    )
    # Another node may add an edition while this waits for its lock.
    while connection.execute(repeating).rowcount:
        pass
    head.repeat_every = None


def _end(connection: Connection, state: State, now: datetime) -> None:
    head = state.head
    head.ended_at, head.break_ends_at, head.paused = now, None, False
    notify(connection, [*state.staying, state.organiser_id], "tournaments")


def _add_next_edition(connection: Connection, state: State, now: datetime, unattended: int) -> None:
    head = state.head
    if not (head.repeat_every and head.repeat_zone and head.repeat_from and head.starts_at):
        return
    if state.organiser_departure or unattended >= MAX_UNATTENDED_EDITIONS:
        head.repeat_every = None
        return
    first, after = datetime.fromisoformat(head.repeat_from), max(now, head.starts_at)
    starts_at = next_start(first, head.repeat_every, head.repeat_zone, after)
    following = replace(
        head,
        id=new_id(),
        organiser_id=state.organiser_id,
        edition=head.edition + 1,
        unattended=unattended,
        created_at=now,
        starts_at=starts_at,
        due_at=starts_at,
        deals_ahead={},
    )
    add_head(connection, following)
