"""The quick-match queue. It is in the database, so that every node serves the same one.

A player has at most one ticket, from joining the queue until their game in the match ends. So
nobody gets two matches. `node_id` is set while they are connected to the queue.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Select, delete, func, insert, select, update

from samedeal_engine.rules import GAMES
from samedeal_server.db.reads import one_of
from samedeal_server.db.tables.queue import tickets
from samedeal_server.db.tables.races import races
from samedeal_server.db.tables.rankings import rating_changes
from samedeal_server.features.friends.queries import is_either_blocked
from samedeal_server.features.matchmaking.rules import Entry, matches
from samedeal_server.features.ratings.queries import current_rating
from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_race
from samedeal_server.rooms.store.result_hooks import LobbyClosing, ResultsRevised, ResultsStored

MEETINGS_PER_DAY: Final = 5
_MEETINGS_WINDOW: Final = timedelta(days=1)
_PAIRS_PER_WRITE: Final = 50
_END_TICKETS: Final = delete(tickets).where(one_of(tickets.c.player_id, "players"))
_PLACE_KEPT: Final = timedelta(minutes=5)
IS_WAITING: Final = tickets.c.race_id.is_(None) & tickets.c.node_id.is_not(None)
_WAITING: Final = select(tickets).where(IS_WAITING)


class Ticket(Struct, frozen=True):
    socket: str
    code: str | None
    has_started: bool


def join_queue(
    connection: Connection, player_id: str, games: list[str], node: Node, socket: str, now: datetime
) -> None:
    """Queues the player, who keeps a match that they have or their place in any of these games."""
    hold_lease(connection, node)
    is_lost = tickets.c.node_id.is_(None) & (tickets.c.joined_at < now - _PLACE_KEPT)
    earlier = connection.scalar(select(tickets.c.ratings).filter_by(player_id=player_id))
    if earlier and earlier.keys().isdisjoint(games):
        is_lost |= tickets.c.player_id == player_id
    connection.execute(delete(tickets).where(tickets.c.race_id.is_(None), is_lost))
    ratings = {game: current_rating(connection, game, player_id) for game in games}
    asked = {"ratings": ratings, "node_id": node.id, "socket": socket}
    if not connection.execute(update(tickets).filter_by(player_id=player_id), asked).rowcount:
        row = {"player_id": player_id, "joined_at": now, "requeued": False}
        connection.execute(insert(tickets), row | asked)


def leave_queue(connection: Connection, player_id: str, socket: str) -> None:
    own = {"player_id": player_id, "socket": socket}
    connection.execute(delete(tickets).filter_by(**own, race_id=None, requeued=False))
    connection.execute(update(tickets).filter_by(**own).values(node_id=None))


def end_tickets(connection: Connection, stored: ResultsStored) -> None:
    if matched := [r.player_id for r in stored.results if r.config.kind == "quick_match"]:
        connection.execute(_END_TICKETS, {"players": matched})


def end_revised_ticket(connection: Connection, revised: ResultsRevised) -> None:
    if revised.race_id is not None:
        own = {"player_id": revised.player_id, "race_id": revised.race_id}
        connection.execute(delete(tickets).filter_by(**own))


def requeue(connection: Connection, closing: LobbyClosing) -> None:
    """Puts the players whose opponent did not come at the front of the queue."""
    if closing.showed_up:
        connection.execute(
            update(tickets)
            .where(tickets.c.race_id == closing.race_id, tickets.c.player_id.in_(closing.showed_up))
            .values(race_id=None, requeued=True, joined_at=closing.now)
        )


def tickets_of(connection: Connection, player_ids: list[str]) -> dict[str, Ticket]:
    rows = connection.execute(
        select(tickets.c.player_id, tickets.c.socket, races.c.code, races.c.status)
        .outerjoin(races, races.c.id == tickets.c.race_id)
        .where(tickets.c.player_id.in_(player_ids))
    )
    return {
        row.player_id: Ticket(row.socket, row.code, row.status not in (None, "lobby"))
        for row in rows
    }


def has_match(connection: Connection, now: datetime, *, limit_meetings: bool) -> bool:
    return any(_matches(connection, _WAITING, now, limit_meetings))


def make_matches(connection: Connection, placement: Placement, *, limit_meetings: bool) -> None:
    """Pairs the players who wait, and makes a race for each pair."""
    waiting = _WAITING.with_for_update(skip_locked=True)
    found = _matches(connection, waiting, placement.now, limit_meetings)
    for game, ids in islice(found, _PAIRS_PER_WRITE):
        config = RaceConfig(
            game=game,
            host=ids[0],
            seats=2,
            time_limit=GAMES[game].time_limit,
            kind="quick_match",
            listed=True,
        )
        race_id, _ = add_race(connection, RaceToAdd(config, reserved_for=ids), placement)
        connection.execute(
            update(tickets).where(tickets.c.player_id.in_(ids)).values(race_id=race_id)
        )


def kept_apart_until(
    connection: Connection, player_ids: list[str], now: datetime
) -> dict[str, datetime]:
    """Returns when the daily limit next lifts, for each player it keeps from a waiting opponent."""
    games = {row.player_id: set(row.ratings) for row in connection.execute(_WAITING)}
    if len(games) < 2:
        return {}
    meetings = defaultdict(list)
    for row in connection.execute(
        select(rating_changes)
        .where(rating_changes.c.player_id.in_(games.keys() & player_ids))
        .where(rating_changes.c.opponent_id.in_(games))
        .where(rating_changes.c.rated_at > now - _MEETINGS_WINDOW)
        .order_by(rating_changes.c.rated_at)
    ):
        meetings[row.player_id, row.opponent_id].append(row.rated_at)
    until: dict[str, datetime] = {}
    for (player_id, other_id), times in meetings.items():
        if len(times) >= MEETINGS_PER_DAY and games[player_id] & games[other_id]:
            lifts_at = times[-MEETINGS_PER_DAY] + _MEETINGS_WINDOW
            until[player_id] = min(lifts_at, until.get(player_id, lifts_at))
    return until


def _matches(
    connection: Connection, waiting: Select[Any], now: datetime, limit_meetings: bool
) -> Iterator[tuple[str, tuple[str, str]]]:
    def may_meet(one: str, other: str) -> bool:
        if is_either_blocked(connection, one, other):
            return False
        return not limit_meetings or _meetings(connection, now, one, other) < MEETINGS_PER_DAY

    entries = [
        Entry(
            row.player_id,
            row.ratings,
            max(0, (now - row.joined_at).total_seconds()) + row.requeued * _PLACE_KEPT.seconds,
        )
        for row in connection.execute(waiting)
    ]
    return matches(entries, may_meet)


def _meetings(connection: Connection, now: datetime, one: str, other: str) -> int:
    meetings = (
        select(func.count())
        .select_from(rating_changes)
        .filter_by(player_id=one, opponent_id=other)
        .where(rating_changes.c.rated_at > now - _MEETINGS_WINDOW)
    )
    return connection.execute(meetings).scalar_one()
