"""Builds an event's table.

A table has at most ten results for each of 500 members, so it is read whole. It does not depend on
who is in the club today: `dropout_queries.py` records who is left off.
"""

from collections import defaultdict
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, select

from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.clubs import event_deals, event_dropouts
from samedeal_server.db.tables.moderation import club_strikes
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.features.clubs.event_queries import ClubEvent, event_for
from samedeal_server.features.players.name_queries import IS_CLAIMED
from samedeal_server.race.standings import FORFEIT, Standing, places
from samedeal_server.rooms.store.results import stored_standing


class DealResult(Standing, frozen=True, kw_only=True):
    points: int
    code: str


class EventEntry(Struct):
    player: str
    name: str
    claimed: bool
    results: list[DealResult | None]
    place: int = 0
    points: int = 0
    played: int = 0
    won: int = 0


class EventResults(Struct):
    event: ClubEvent
    entries: list[EventEntry]


def event_results(
    connection: Connection, event_id: str, viewer: str, now: datetime
) -> EventResults:
    hold_snapshot(connection)
    event = event_for(connection, event_id, viewer, now)
    entries: dict[str, EventEntry] = {}
    for number, rows in _results_by_deal(connection, event).items():
        for row, place in zip(rows, places([row.rank_key for row in rows]), strict=True):
            blank = EventEntry(row.player_id, row.name, row.claimed, [None] * len(event.deals))
            entry = entries.setdefault(row.player_id, blank)
            points = _points(event.points, row, place)
            standing = asdict(stored_standing(row, row.name, place))
            entry.results[number - 1] = DealResult(**standing, points=points, code=row.code)
            entry.points += points
            entry.played += 1
            entry.won += row.state == "won"
    table = sorted(entries.values(), key=lambda e: (-e.points, e.name.casefold(), e.player))
    for entry, place in zip(table, places([-entry.points for entry in table]), strict=True):
        entry.place = place
    return EventResults(event, table)


def _results_by_deal(connection: Connection, event: ClubEvent) -> dict[int, list[Row[Any]]]:
    dropouts = select(event_dropouts.c.player_id).filter_by(event_id=event.id)
    struck = select(club_strikes.c.result_id).filter_by(club_id=event.club)
    by_deal = defaultdict(list)
    for row in connection.execute(
        select(results, event_deals.c.number, races.c.code, players.c.name, IS_CLAIMED)
        .select_from(event_deals)
        .join(results, results.c.challenge_id == event_deals.c.challenge_id)
        .join(races, races.c.id == results.c.race_id)
        .join(players, players.c.id == results.c.player_id)
        .where(event_deals.c.event_id == event.id, results.c.held_code.is_(None))
        .where(results.c.player_id.not_in(dropouts), results.c.id.not_in(struck))
    ):
        by_deal[row.number].append(row)
    return by_deal


def _points(by_place: list[int] | None, row: Row[Any], place: int) -> int:
    if by_place is None:
        return int(row.points)
    return by_place[place - 1] if place <= len(by_place) and row.rank_key != FORFEIT else 0
