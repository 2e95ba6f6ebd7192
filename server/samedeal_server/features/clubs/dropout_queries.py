"""Records who is left off an event's table: those who were out of the club when it ended.

A change of membership is recorded in each event that can still be played, and in no other. So a
table is fixed from the moment that its event ends, without anything having to happen just then.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, insert, literal, select

from samedeal_server.db.tables.clubs import club_events, event_deals, event_dropouts
from samedeal_server.db.tables.races import challenges, races


def drop_out(connection: Connection, club_id: str, player_id: str, now: datetime) -> None:
    """Takes a member who leaves off the tables of the events that are not over."""
    already = select(event_dropouts.c.event_id).filter_by(player_id=player_id)
    entered = (
        select(event_deals.c.event_id, literal(player_id))
        .join(races, races.c.challenge_id == event_deals.c.challenge_id)
        .where(races.c.host_id == player_id, event_deals.c.event_id.not_in(already))
        .where(event_deals.c.event_id.in_(_events_in_play(connection, club_id, now)))
        .distinct()
    )
    connection.execute(insert(event_dropouts).from_select(["event_id", "player_id"], entered))


def reinstate(connection: Connection, club_id: str, player_id: str, now: datetime) -> None:
    """Puts a member who returns back on the tables of the events that are not over."""
    in_play = event_dropouts.c.event_id.in_(_events_in_play(connection, club_id, now))
    connection.execute(delete(event_dropouts).filter_by(player_id=player_id).where(in_play))


def _events_in_play(connection: Connection, club_id: str, now: datetime) -> Sequence[str]:
    can_start = (challenges.c.state == "open") & (challenges.c.closes_at > now)
    is_running = exists().where(
        races.c.challenge_id == challenges.c.id, races.c.status == "started"
    )
    return connection.scalars(
        select(event_deals.c.event_id)
        .join(club_events)
        .join(challenges)
        .where(club_events.c.club_id == club_id, challenges.c.state != "archived")
        .where(can_start | is_running)
        # The lock keeps other nodes from finishing the event.
        .with_for_update(read=True, of=challenges)
    ).all()
