"""Decides who may see a race, for every route, socket and list that shows a race or its result.

A race is public unless it is an attempt at a deal of a club's event, a race of a club's tournament,
or a race made from a run or a position of one of those. Its own players always see such a race, and
the club's members do for as long as the event or the club exists. A moderator may open it once it
is over, if one of its results is held, flagged or reported. No list shows it to them.
"""

from typing import Final

from sqlalchemy import ColumnElement, Connection, Select, exists, select, text

from samedeal_server.db.tables.clubs import club_events, event_deals, members
from samedeal_server.db.tables.evidence import examinations
from samedeal_server.db.tables.moderation import reports
from samedeal_server.db.tables.players import IS_MODERATOR, players
from samedeal_server.db.tables.races import races, results, seats

PlayerId = str | ColumnElement[str]
"""A parameter may stand for an id. A viewer's is null for someone who is not signed in."""

IS_QUESTIONED: Final = (
    (results.c.held_code != "banned")
    | exists().where(examinations.c.result_id == results.c.id, examinations.c.flagged)
    | exists().where(reports.c.result_id == results.c.id, reports.c.closed_by.is_(None))
)
"""Matches the results that are held, flagged or reported."""


def visible_to(viewer_id: PlayerId | None) -> ColumnElement[bool]:
    """Returns the condition that limits a query of `races` to those that the viewer may see."""
    is_public = races.c.private_to.is_(None) & races.c.club_id.is_(None)
    if viewer_id is None:
        return is_public
    own_seat = seats.alias()
    plays = exists().where(own_seat.c.race_id == races.c.id, own_seat.c.player_id == viewer_id)
    is_member = exists().where(members.c.player_id == viewer_id, members.c.admitted)
    of_event = (
        is_member.where(event_deals.c.challenge_id == races.c.private_to)
        .where(club_events.c.id == event_deals.c.event_id)
        .where(members.c.club_id == club_events.c.club_id)
    )
    of_club = is_member.where(members.c.club_id == races.c.club_id)
    return is_public | plays.correlate(races) | of_event.correlate(races) | of_club.correlate(races)


def may_see(connection: Connection, race_id: int, viewer_id: str | None) -> bool:
    found = select(races.c.id).where(races.c.id == race_id, visible_to(viewer_id))
    return connection.scalar(found) is not None or _may_review(connection, race_id, viewer_id)


def hidden_races(player_id: PlayerId, viewer_id: PlayerId | None) -> Select[int]:
    """Selects the player's races that the viewer may not see."""
    # SQLite uses a partial index only for a condition that is spelt as in the index.
    is_private = text("is_private")
    own_private = select(seats.c.race_id).where(seats.c.player_id == player_id, is_private)
    is_own = races.c.id.in_(own_private.correlate(None))
    return select(races.c.id).where(is_own, ~visible_to(viewer_id))


def _may_review(connection: Connection, race_id: int, viewer_id: str | None) -> bool:
    found = (
        select(results.c.id)
        .join(races, races.c.id == results.c.race_id)
        .where(races.c.id == race_id, races.c.status == "finished", IS_QUESTIONED)
        .where(exists().where(players.c.id == viewer_id, IS_MODERATOR))
    )
    return connection.scalar(found.limit(1)) is not None
