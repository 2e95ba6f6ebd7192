"""Stores a club's events. Each deal of an event becomes a challenge when a member first enters.

So an event costs no deals until it is played, and a deal that a restore discards is assigned again.
"""

import secrets
from datetime import datetime
from typing import Any, Final, Literal, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from samedeal_engine.deals import Deal
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import club_events, event_deals
from samedeal_server.db.tables.races import challenges, deals, races
from samedeal_server.features.clubs.member_queries import (
    joined_club,
    organised_club,
    post_access_changed,
)
from samedeal_server.rooms.store.visibility import visible_to

EventStatus: TypeAlias = Literal["upcoming", "open", "closing", "finished"]

MAX_UNCLOSED: Final = 20
MAX_EVENTS: Final = 1000


class EventPlan(Struct, frozen=True):
    name: str
    games: list[str]
    opens_at: datetime
    closes_at: datetime
    time_limit: int
    points: list[int]
    """Holds the points for each place. It is empty if the event scores as the daily does."""


class EventAttempt(Struct):
    code: str
    status: Literal["lobby", "running", "finished"]


class EventDeal(Struct):
    number: int
    game: str
    deal: Deal | None
    attempt: EventAttempt | None


class ClubEvent(Struct):
    id: str
    club: str
    name: str
    status: EventStatus
    opens_at: datetime
    closes_at: datetime
    time_limit: int
    points: list[int] | None
    deals: list[EventDeal]


class EventList(Struct):
    total: int
    events: list[ClubEvent]


def add_event(
    connection: Connection, club_id: str, by: str, plan: EventPlan, now: datetime
) -> ClubEvent:
    organised_club(connection, club_id, by)
    counts = select(func.count(), func.count().filter(club_events.c.closes_at > now))
    total, unclosed = connection.execute(counts.where(club_events.c.club_id == club_id)).one()
    if unclosed >= MAX_UNCLOSED:
        raise ApiError("limit_reached", f"a club can have {MAX_UNCLOSED} events that are not over")
    if total >= MAX_EVENTS:
        raise ApiError("limit_reached", f"a club keeps {MAX_EVENTS} events; delete an old one")
    event_id = secrets.token_hex(8)
    connection.execute(
        insert(club_events)
        .values(id=event_id, club_id=club_id, name=plan.name, points=plan.points)
        .values(opens_at=plan.opens_at, closes_at=plan.closes_at, time_limit=plan.time_limit)
    )
    rows = [{"number": number, "game": game} for number, game in enumerate(plan.games, 1)]
    connection.execute(insert(event_deals).values(event_id=event_id), rows)
    return event_for(connection, event_id, by, now)


def event_row(connection: Connection, event_id: str, *, lock: bool = False) -> Row[Any]:
    found = select(club_events).filter_by(id=event_id)
    event = connection.execute(found.with_for_update() if lock else found).first()
    if event is None:
        raise ApiError("not_found", f"there is no event with the id {event_id[:32]!r}")
    return event


def event_for(connection: Connection, event_id: str, viewer: str, now: datetime) -> ClubEvent:
    event = event_row(connection, event_id)
    joined_club(connection, event.club_id, viewer)
    return _view(connection, event, viewer, now)


def event_of_race(connection: Connection, code: str, viewer: str, now: datetime) -> ClubEvent:
    event_id = connection.scalar(
        select(event_deals.c.event_id)
        .join(races, races.c.challenge_id == event_deals.c.challenge_id)
        .where(races.c.code == code, visible_to(viewer))
    )
    if event_id is None:
        raise ApiError("not_found", "that race is not an attempt in an event")
    return event_for(connection, event_id, viewer, now)


def events_of(
    connection: Connection, club_id: str, viewer: str, now: datetime, *, limit: int, offset: int
) -> EventList:
    joined_club(connection, club_id, viewer)
    in_club = club_events.c.club_id == club_id
    total = connection.execute(select(func.count()).where(in_club)).scalar_one()
    latest = select(club_events).order_by(club_events.c.closes_at.desc(), club_events.c.id)
    page = connection.execute(latest.where(in_club).limit(limit).offset(min(offset, total))).all()
    return EventList(total, [_view(connection, event, viewer, now) for event in page])


def close_event(connection: Connection, event_id: str, by: str, now: datetime) -> None:
    """Brings the event's end forward to now. Its challenges then close as any others do."""
    organised_club(connection, event_row(connection, event_id).club_id, by)
    event = event_row(connection, event_id, lock=True)
    if event.closes_at > now:
        window = {"opens_at": min(event.opens_at, now), "closes_at": now}
        connection.execute(update(club_events).filter_by(id=event_id).values(window))
        assigned = challenges.c.id.in_(
            select(event_deals.c.challenge_id).filter_by(event_id=event_id)
        )
        connection.execute(update(challenges).where(assigned).values(closes_at=now))


def delete_event(connection: Connection, event_id: str, by: str, now: datetime) -> None:
    close_event(connection, event_id, by, now)
    post_access_changed(connection, event_row(connection, event_id).club_id)
    connection.execute(delete(club_events).filter_by(id=event_id))


def _view(connection: Connection, event: Row[Any], viewer: str, now: datetime) -> ClubEvent:
    is_own = (races.c.challenge_id == challenges.c.id) & (races.c.host_id == viewer)
    rows = connection.execute(
        select(event_deals, challenges.c.state, deals.c.seed, races.c.code, races.c.status)
        .select_from(event_deals.outerjoin(challenges))
        .outerjoin(deals, deals.c.id == challenges.c.deal_id)
        .outerjoin(races, is_own)
        .where(event_deals.c.event_id == event.id)
        .order_by(event_deals.c.number)
    ).all()
    return ClubEvent(
        id=event.id,
        club=event.club_id,
        name=event.name,
        status=_status(event, {row.state for row in rows if row.state}, now),
        opens_at=event.opens_at,
        closes_at=event.closes_at,
        time_limit=event.time_limit,
        points=event.points or None,
        deals=[_deal(row) for row in rows],
    )


def _status(event: Row[Any], challenge_states: set[str], now: datetime) -> EventStatus:
    # A challenge that has closed stays closed, even if the system clock steps back.
    if now < event.closes_at and challenge_states <= {"open"}:
        return "upcoming" if now < event.opens_at else "open"
    return "finished" if challenge_states <= {"archived"} else "closing"


def _deal(row: Row[Any]) -> EventDeal:
    deal = Deal(seed=row.seed) if row.state == "archived" else None
    attempt = EventAttempt(row.code, "running" if row.status == "started" else row.status)
    return EventDeal(row.number, row.game, deal, attempt if row.code else None)
