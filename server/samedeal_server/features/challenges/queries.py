"""Stores challenges.

A challenge is `open`, then `closed` to new attempts, and `archived` once every attempt has ended.
"""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, exists, insert, select, update

from samedeal_engine.deals import Deal
from samedeal_server.db.tables.races import challenges, deals, races
from samedeal_server.features.deals.queries import winning_line
from samedeal_server.race.config import AssignedDeal, Challenge
from samedeal_server.race.points import par_ms
from samedeal_server.rooms.store.deals import set_deal_state
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.notices import ChallengeArchived, post_notice

_CLOSED_DAYS: Final = (
    select(challenges.c.day)
    .where(challenges.c.game == bindparam("game"), challenges.c.day >= bindparam("day"))
    .where(challenges.c.state != "open")
)
_OPEN_DAILY: Final = (
    select(challenges, deals.c.seed, deals.c.grade)
    .join(deals)
    .where(challenges.c.game == bindparam("game"), challenges.c.day == bindparam("day"))
    .where(challenges.c.state == "open")
    # The lock keeps other nodes from closing the challenge.
    .with_for_update(read=True, of=challenges)
)


class Daily(Struct, frozen=True):
    challenge: Challenge
    assigned: AssignedDeal


def current_day(connection: Connection, game: str, now: datetime) -> date:
    """Returns today in UTC, or the next day that is not closed if the clock has stepped back."""
    day = now.astimezone(UTC).date()
    closed = set(connection.scalars(_CLOSED_DAYS, {"game": game, "day": day}))
    return first_unclosed_day(day, closed)


def first_unclosed_day(day: date, closed: Collection[date]) -> date:
    while day in closed:
        day += timedelta(days=1)
    return day


def day_end(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)


def current_daily(connection: Connection, game: str, now: datetime) -> Daily | None:
    day = current_day(connection, game, now)
    row = connection.execute(_OPEN_DAILY, {"game": game, "day": day}).one_or_none()
    if row is None:
        return None
    return Daily(
        Challenge(row.id, row.day, row.closes_at, row.par_ms),
        AssignedDeal(Deal(seed=row.seed), row.deal_id, row.grade, fresh=True),
    )


def add_daily(connection: Connection, node: Node, game: str, pool_id: int, now: datetime) -> bool:
    """Opens today's daily. Returns False if another node has already opened it."""
    hold_lease(connection, node)
    day = current_day(connection, game, now)
    if connection.scalar(select(challenges.c.id).filter_by(game=game, day=day)):
        return False
    add_challenge(connection, game, pool_id, day_end(day), day)
    return True


def add_challenge(
    connection: Connection, game: str, pool_id: int, closes_at: datetime, day: date | None = None
) -> int:
    """Adds a challenge, seals its deal, and returns the challenge's id."""
    set_deal_state(connection, pool_id, "sealed")
    challenge_id: int = connection.execute(
        insert(challenges)
        .values(game=game, day=day, deal_id=pool_id, closes_at=closes_at, state="open")
        .values(par_ms=par_ms(winning_line(connection, pool_id)))
        .returning(challenges.c.id)
    ).scalar_one()
    return challenge_id


def any_to_settle(connection: Connection, now: datetime) -> bool:
    overdue = (challenges.c.state == "open") & (challenges.c.closes_at <= now)
    return bool(
        connection.scalar(select(exists().where(overdue | (challenges.c.state == "closed"))))
    )


def close_overdue(connection: Connection, now: datetime) -> list[str]:
    """Closes overdue challenges, and returns the codes of the unstarted attempts to expire."""
    connection.execute(
        update(challenges)
        .where(challenges.c.state == "open", challenges.c.closes_at <= now)
        .values(state="closed")
    )
    closed = select(challenges.c.id).filter_by(state="closed")
    unstarted = select(races.c.code).where(
        races.c.challenge_id.in_(closed), races.c.status == "lobby"
    )
    return list(connection.scalars(unstarted))


def archive_ended(connection: Connection) -> None:
    """Opens the deal of each closed challenge that nobody can play any more."""
    in_play = exists().where(
        races.c.challenge_id == challenges.c.id, races.c.status.in_(("lobby", "started"))
    )
    archived = connection.execute(
        update(challenges)
        .where(challenges.c.state == "closed", ~in_play)
        .values(state="archived")
        .returning(challenges.c.id, challenges.c.deal_id)
    ).all()
    for row in archived:
        set_deal_state(connection, row.deal_id, "open")
        post_notice(connection, ChallengeArchived(row.id))
