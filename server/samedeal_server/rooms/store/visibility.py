"""Decides who may see a race, for every route, socket and list that shows a race or its result.

A race is public unless it is private to a deal of a club's event. That goes for an attempt at the
deal, and for a race against a run from a private race. Its own player always sees such a race, and
the club's members do for as long as the event exists.
"""

from sqlalchemy import ColumnElement, Connection, exists, select

from samedeal_server.db.tables.clubs import club_events, event_deals, members
from samedeal_server.db.tables.races import races


def visible_to(viewer_id: str | None) -> ColumnElement[bool]:
    """Returns the condition that limits a query of `races` to those that the viewer may see."""
    is_public = races.c.private_to.is_(None)
    if viewer_id is None:
        return is_public
    is_member = (
        exists()
        .where(event_deals.c.challenge_id == races.c.private_to)
        .where(club_events.c.id == event_deals.c.event_id)
        .where(members.c.club_id == club_events.c.club_id)
        .where(members.c.player_id == viewer_id, members.c.admitted)
        .correlate(races)
    )
    return is_public | (races.c.host_id == viewer_id) | is_member


def may_see(connection: Connection, race_id: int, viewer_id: str | None) -> bool:
    found = select(races.c.id).where(races.c.id == race_id, visible_to(viewer_id))
    return connection.scalar(found) is not None
