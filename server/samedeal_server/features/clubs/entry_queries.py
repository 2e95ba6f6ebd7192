"""Enters a member for one deal of a club's event, and assigns that deal on the first entry."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, select, update

from samedeal_engine.deals import Deal
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import event_deals
from samedeal_server.db.tables.races import challenges, deals, races
from samedeal_server.features.challenges.queries import add_challenge
from samedeal_server.features.clubs.event_queries import event_row
from samedeal_server.features.clubs.member_queries import joined_club, lock_members
from samedeal_server.race.config import AssignedDeal, Challenge, RaceConfig
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_race


class Entrant(Struct, frozen=True):
    player_id: str
    event_id: str
    number: int


def game_to_assign(connection: Connection, entrant: Entrant, now: datetime) -> str | None:
    """Returns the game to take a deal of, or None if the deal is already assigned.

    It refuses unless the entrant may have the deal assigned now.
    """
    event = event_row(connection, entrant.event_id)
    slot = _slot(connection, event, entrant)
    if slot.challenge_id is not None:
        return None
    _check_open(event, now)
    return str(slot.game)


def assign_deal(connection: Connection, node: Node, entrant: Entrant, pool_id: int) -> bool:
    """Assigns a pooled deal. Returns False if another node already has, or the event is gone."""
    hold_lease(connection, node)
    try:
        event = event_row(connection, entrant.event_id, lock=True)
        slot = _slot(connection, event, entrant)
    except ApiError:  # `enter` will report the reason.
        return False
    if slot.challenge_id is not None:
        return False
    challenge_id = add_challenge(connection, slot.game, pool_id, event.closes_at)
    the_slot = update(event_deals).filter_by(event_id=event.id, number=slot.number)
    connection.execute(the_slot.values(challenge_id=challenge_id))
    return True


def enter(connection: Connection, entrant: Entrant, placement: Placement) -> tuple[str, bool]:
    """Returns the code of the entrant's one attempt at an assigned deal, and whether it is new."""
    lock_members(connection, event_row(connection, entrant.event_id).club_id)
    event = event_row(connection, entrant.event_id, lock=True)
    challenge_id = _slot(connection, event, entrant).challenge_id
    own = select(races.c.code).filter_by(host_id=entrant.player_id, challenge_id=challenge_id)
    if code := connection.scalar(own):
        return code, False
    _check_open(event, placement.now)
    row = connection.execute(
        select(challenges, deals.c.seed, deals.c.grade)
        .join(deals)
        .where(challenges.c.id == challenge_id, challenges.c.state == "open")
        # The lock keeps other nodes from closing the challenge.
        .with_for_update(read=True, of=challenges)
    ).first()
    if row is None:
        raise _closed()
    config = RaceConfig(
        kind="event",
        game=row.game,
        host=entrant.player_id,
        seats=1,
        time_limit=event.time_limit,
        challenge=Challenge(row.id, None, row.closes_at, row.par_ms),
    )
    assigned = AssignedDeal(Deal(seed=row.seed), row.deal_id, row.grade, fresh=True)
    race = RaceToAdd(config, assigned, reserved_for=(entrant.player_id,))
    return add_race(connection, race, placement)[1], True


def _slot(connection: Connection, event: Row[Any], entrant: Entrant) -> Row[Any]:
    joined_club(connection, event.club_id, entrant.player_id)
    wanted = select(event_deals).filter_by(event_id=event.id, number=entrant.number)
    slot = connection.execute(wanted).first()
    if slot is None:
        raise ApiError("not_found", f"the event has no deal {entrant.number}")
    return slot


def _check_open(event: Row[Any], now: datetime) -> None:
    if now >= event.closes_at:
        raise _closed()
    if now < event.opens_at:
        raise ApiError("not_open", f"the event opens at {event.opens_at:%Y-%m-%d %H:%M} UTC")


def _closed() -> ApiError:
    return ApiError("not_open", "the event has closed")
