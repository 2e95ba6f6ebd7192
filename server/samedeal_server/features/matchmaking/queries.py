"""The quick-match queue. It is in the database, so that every node serves the same one.

A player has at most one ticket, from joining the queue until their game in the match ends. So
nobody gets two matches. `node_id` is set while they are connected to the queue.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select, update

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.queue import tickets
from samedeal_server.db.tables.races import races
from samedeal_server.db.tables.rankings import rating_changes
from samedeal_server.features.matchmaking.rules import Candidate, pairs
from samedeal_server.features.ratings.queries import current_rating
from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_race
from samedeal_server.rooms.store.result_hooks import LobbyClosing, ResultsRevised, ResultStored

MEETINGS_PER_DAY: Final = 5
_MEETINGS_WINDOW: Final = timedelta(days=1)
_PAIRS_PER_WRITE: Final = 50
_PLACE_KEPT: Final = timedelta(minutes=5)
_IS_WAITING: Final = tickets.c.race_id.is_(None) & tickets.c.node_id.is_not(None)


class Ticket(Struct, frozen=True):
    socket: str
    code: str | None
    has_started: bool


def join_queue(
    connection: Connection, player_id: str, game: str, node: Node, socket: str, now: datetime
) -> None:
    """Queues the player, who keeps a match that they have or a place they were requeued to."""
    hold_lease(connection, node)
    connection.execute(
        delete(tickets).where(
            tickets.c.race_id.is_(None),
            tickets.c.node_id.is_(None) & (tickets.c.joined_at < now - _PLACE_KEPT)
            | (tickets.c.player_id == player_id) & (tickets.c.game != game),
        )
    )
    rating = current_rating(connection, game, player_id)
    asked = {"game": game, "rating": rating, "node_id": node.id, "socket": socket}
    if not connection.execute(update(tickets).filter_by(player_id=player_id), asked).rowcount:
        row = {"player_id": player_id, "joined_at": now, "requeued": False}
        connection.execute(insert(tickets), row | asked)


def leave_queue(connection: Connection, player_id: str, socket: str) -> None:
    own = {"player_id": player_id, "socket": socket}
    connection.execute(delete(tickets).filter_by(**own, race_id=None, requeued=False))
    connection.execute(update(tickets).filter_by(**own).values(node_id=None))


def end_ticket(connection: Connection, result: ResultStored) -> None:
    if result.config.kind == "quick_match":
        connection.execute(delete(tickets).filter_by(player_id=result.player_id))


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


def games_to_match(connection: Connection) -> list[str]:
    waiting = select(tickets.c.game).where(_IS_WAITING)
    return list(connection.scalars(waiting.group_by(tickets.c.game).having(func.count() > 1)))


def make_matches(
    connection: Connection, game: str, placement: Placement, *, limit_meetings: bool
) -> list[str]:
    """Pairs the players who wait for this game, and returns the codes of their new races."""
    now = placement.now
    rows = connection.execute(
        select(tickets).where(tickets.c.game == game, _IS_WAITING).with_for_update(skip_locked=True)
    )
    candidates = [
        Candidate(
            row.player_id,
            row.rating,
            max(0, (now - row.joined_at).total_seconds()) + row.requeued * _PLACE_KEPT.seconds,
        )
        for row in rows
    ]
    may_meet = partial(_may_meet, connection, now) if limit_meetings else lambda *_: True
    codes = []
    for pair in islice(pairs(candidates, may_meet), _PAIRS_PER_WRITE):
        ids = [candidate.player for candidate in pair]
        config = RaceConfig(
            game=game, host=ids[0], seats=2, time_limit=GAMES[game].time_limit, kind="quick_match"
        )
        race_id, code = add_race(connection, RaceToAdd(config, reserved_for=tuple(ids)), placement)
        connection.execute(
            update(tickets).where(tickets.c.player_id.in_(ids)).values(race_id=race_id)
        )
        codes.append(code)
    return codes


def kept_apart_until(
    connection: Connection, game: str, player_ids: list[str], now: datetime
) -> dict[str, datetime]:
    """Returns when the daily limit next lifts, for each player it keeps from a waiting opponent."""
    waiting = select(tickets.c.player_id).where(tickets.c.game == game, _IS_WAITING)
    meetings = defaultdict(list)
    for row in connection.execute(
        select(rating_changes)
        .where(rating_changes.c.player_id.in_(player_ids))
        .where(rating_changes.c.opponent_id.in_(waiting))
        .where(rating_changes.c.rated_at > now - _MEETINGS_WINDOW)
        .order_by(rating_changes.c.rated_at)
    ):
        meetings[row.player_id, row.opponent_id].append(row.rated_at)
    until: dict[str, datetime] = {}
    for (player_id, _), times in meetings.items():
        if len(times) >= MEETINGS_PER_DAY:
            lifts_at = times[-MEETINGS_PER_DAY] + _MEETINGS_WINDOW
            until[player_id] = min(lifts_at, until.get(player_id, lifts_at))
    return until


def _may_meet(connection: Connection, now: datetime, one: str, other: str) -> bool:
    meetings = (
        select(func.count())
        .select_from(rating_changes)
        .filter_by(player_id=one, opponent_id=other)
        .where(rating_changes.c.rated_at > now - _MEETINGS_WINDOW)
    )
    return connection.execute(meetings).scalar_one() < MEETINGS_PER_DAY
