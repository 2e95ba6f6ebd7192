"""Reads what the public lobby shows, apart from the live state of its races."""

from collections import defaultdict
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Row, exists, func, select, text

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.nodes import nodes
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.queue import tickets
from samedeal_server.db.tables.races import races, results, seats
from samedeal_server.db.tables.social import blocks
from samedeal_server.features.lobby.rules import (
    MAX_RACES,
    MAX_RECENT,
    MAX_WAITING,
    RecentFinish,
    WaitingPlayer,
)
from samedeal_server.features.matchmaking.queries import IS_WAITING
from samedeal_server.features.presence.queries import count_online
from samedeal_server.race.kinds import KINDS, RATED_KINDS
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.results import HAS_BOT_ACCOUNT
from samedeal_server.rooms.store.visibility import visible_to

_MAX_LOBBIES: Final = 1000
_PAIRED_KINDS: Final = [kind for kind, rules in KINDS.items() if rules.seats == "reserved"]

_paired: Final = races.alias()
# Nobody chose to list a race that the server paired, or its rematches.
_SHOWS_HIDDEN_PLAYER: Final = (
    exists()
    .where(_paired.c.id.in_([races.c.id, races.c.series_id]), _paired.c.kind.in_(_PAIRED_KINDS))
    .where(seats.c.race_id == _paired.c.id, players.c.id == seats.c.player_id)
    .where(players.c.hides_online)
    .correlate(races)
)
# A name may be why its player was banned.
_is_banned: Final = exists().where(players.c.banned_at.is_not(None)).correlate(races)
_HAS_BANNED_PLAYER: Final = _is_banned.where(players.c.id == races.c.host_id) | _is_banned.where(
    seats.c.race_id == races.c.id, players.c.id == seats.c.player_id
)
# A partial index serves only a query that spells out its condition.
_IS_SHOWN: Final = (
    text("races.listed"),
    visible_to(None),
    ~_SHOWS_HIDDEN_PLAYER,
    ~_HAS_BANNED_PLAYER,
)

_HAS_HELD_RESULT: Final = exists().where(
    results.c.race_id == races.c.id, results.c.held_code.is_not(None)
)
_LAST_FINISHED: Final = (
    select(races.c.id)
    .where(*_IS_SHOWN, races.c.status == "finished", ~races.c.sealed, ~_HAS_HELD_RESULT)
    .where(~HAS_BOT_ACCOUNT, ~races.c.branched)
    .where(exists().where(results.c.race_id == races.c.id, results.c.moves > 0))
    .order_by(races.c.id.desc())
    .limit(3 * MAX_RECENT)  # Races do not end in the order in which they were made.
    .correlate(None)
)
_LAST_RESULTS: Final = (
    select(races.c.code, races.c.game, races.c.kind, players.c.id, players.c.name)
    .add_columns(*results.c["place", "state", "time_ms", "ended_at"])
    .join_from(races, results, results.c.race_id == races.c.id)
    .join(players, players.c.id == results.c.player_id)
    .where(races.c.id.in_(_LAST_FINISHED))
)
_WAITING: Final = (
    select(players.c.id, players.c.name, tickets.c.ratings)
    # Someone who saw a name here and then was not paired with it would learn of a block.
    .add_columns(players.c.hides_online | exists().where(blocks.c.player_id == players.c.id))
    .join_from(tickets, players)
    .where(IS_WAITING)
    .order_by(tickets.c.joined_at, tickets.c.player_id)
)


class Overview(Struct):
    online: int
    queues: dict[str, int]
    waiting: list[WaitingPlayer]
    recent: list[RecentFinish]
    nodes: set[str]


class ListedRaces(Struct):
    lobbies: dict[str, int]
    """Maps each lobby's code to when it expires, on its node's play clock."""
    started: list[str]
    more_started: int


def overview(connection: Connection) -> Overview:
    queues, waiting = dict.fromkeys(GAMES, 0), []
    for id_, name, ratings, is_nameless in connection.execute(_WAITING):
        waiting.append(WaitingPlayer(None if is_nameless else Player(id_, name), list(ratings)))
        for game in ratings:
            queues[game] += 1
    node_ids = set(connection.scalars(select(nodes.c.id)))
    online = count_online(connection)
    return Overview(online, queues, waiting[:MAX_WAITING], _recent(connection), node_ids)


def listed_races(connection: Connection, node_id: str) -> ListedRaces:
    """Returns the node's unfinished listed races. Quick matches are the first to be left out."""
    own = select(races.c.code).where(races.c.node_id == node_id, races.c.due_ms.is_not(None))
    lobbies = connection.execute(
        own.add_columns(races.c.due_ms)
        .where(*_IS_SHOWN, races.c.status == "lobby", races.c.kind.not_in(_PAIRED_KINDS))
        .order_by(races.c.id.desc())
        .limit(_MAX_LOBBIES)
    ).all()
    started = connection.execute(
        own.add_columns(func.count().over().label("total"))
        .where(*_IS_SHOWN, races.c.status == "started")
        .order_by(races.c.kind.in_(RATED_KINDS), races.c.id.desc())
        .limit(MAX_RACES)
    ).all()
    return ListedRaces(
        {row.code: row.due_ms for row in lobbies},
        [row.code for row in started],
        started[0].total - len(started) if started else 0,
    )


def _recent(connection: Connection) -> list[RecentFinish]:
    by_race = defaultdict(list)
    for row in connection.execute(_LAST_RESULTS):
        by_race[row.code].append(row)
    finishes = map(_finish, by_race.values())
    return sorted(finishes, key=lambda each: (each.ended_at, each.code), reverse=True)[:MAX_RECENT]


def _finish(rows: list[Row[Any]]) -> RecentFinish:
    first, *tied = (row for row in rows if row.place == 1)
    return RecentFinish(
        code=first.code,
        game=first.game,
        kind=first.kind,
        players=len(rows),
        winner=None if tied else Player(first.id, first.name),
        time_ms=first.time_ms if first.state == "won" and not tied else None,
        ended_at=max(row.ended_at for row in rows),
    )
