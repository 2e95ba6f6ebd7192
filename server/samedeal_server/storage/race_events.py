"""How each event of a race changes the tables."""

from collections.abc import Sequence
from datetime import datetime
from typing import Final, assert_never

from sqlalchemy import Connection, bindparam, delete, insert, update

from samedeal_server.race.events import (
    DealOpened,
    Event,
    GameEnded,
    LobbyKept,
    LobbyLapsed,
    RaceFinished,
    RaceStarted,
    RecordFolded,
    SeatFreed,
    SeatTaken,
)
from samedeal_server.storage.deals import set_deal_state
from samedeal_server.storage.tables import races, results, seats
from samedeal_server.storage.totals import add_to_totals

_THE_SEAT: Final = (seats.c.race_id == bindparam("race")) & (seats.c.number == bindparam("at"))
_FREE_SEAT: Final = delete(seats).where(_THE_SEAT)
_SET_RECORD: Final = update(seats).where(_THE_SEAT)
_UPDATE_RACE: Final = update(races).where(races.c.id == bindparam("race"))
_SET_PLACE: Final = update(results).where(
    results.c.race_id == bindparam("race"), results.c.seat == bindparam("at")
)


def store_events(connection: Connection, events: Sequence[Event], now: datetime) -> None:
    for event in events:
        _store(connection, event, now)


def _store(connection: Connection, event: Event, now: datetime) -> None:
    def update_race(**values: object) -> None:
        connection.execute(_UPDATE_RACE, {"race": event.race_id, **values})

    match event:
        case SeatTaken(race_id, seat, player):
            row = {"race_id": race_id, "number": seat, "player_id": player, "record": b""}
            connection.execute(insert(seats), row)
        case SeatFreed(race_id, seat):
            connection.execute(_FREE_SEAT, {"race": race_id, "at": seat})
        case LobbyKept(_, due_ms):
            update_race(due_ms=due_ms)
        case LobbyLapsed(race_id):
            connection.execute(delete(races).where(races.c.id == race_id))
        case RaceStarted(_, dealing, start_ms, due_ms):
            update_race(
                status="started",
                deal_id=dealing.pool_id,
                ranked=dealing.fresh,
                start_ms=start_ms,
                due_ms=due_ms,
            )
            if dealing.pool_id is not None and dealing.fresh:
                set_deal_state(connection, dealing.pool_id, "sealed")
        case RecordFolded(race_id, seat, record):
            connection.execute(_SET_RECORD, {"race": race_id, "at": seat, "record": record})
        case GameEnded():
            _store_result(connection, event, now)
        case RaceFinished(race_id, places, end_ms):
            update_race(status="finished", end_ms=end_ms, due_ms=None)
            rows = [{"race": race_id, "at": seat, "place": place} for seat, place in places.items()]
            connection.execute(_SET_PLACE, rows)
        case DealOpened(_, pool_id, ranked):
            update_race(sealed=False, ranked=ranked)
            if pool_id is not None:
                set_deal_state(connection, pool_id, "open")
        case _:
            assert_never(event)


def _store_result(connection: Connection, ended: GameEnded, now: datetime) -> None:
    standing, game, challenge = ended.standing, ended.terms.game, ended.terms.challenge
    connection.execute(
        insert(results),
        {
            "race_id": ended.race_id,
            "seat": ended.seat,
            "player_id": standing.player,
            "game": game,
            "challenge_id": challenge and challenge.id,
            "state": standing.state,
            "score": standing.score,
            "moves": standing.moves,
            "time_ms": standing.time_ms,
            "rank_key": ended.rank_key,
            "points": ended.points,
            "ranked": ended.ranked,
            "held": standing.held,
            "ended_at": now,
        },
    )
    if challenge and ended.points is not None and standing.held is None:
        won = standing.state == "won"
        add_to_totals(connection, game, challenge.day, standing.player, ended.points, won=won)
