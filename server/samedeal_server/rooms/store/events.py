"""Writes each event of a race to the tables."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Final, assert_never

from sqlalchemy import Connection, bindparam, delete, insert, update

from samedeal_server.db.tables.races import races, results, seats
from samedeal_server.race.events import (
    CheckInChanged,
    DealOpened,
    DueMoved,
    EndCalled,
    Event,
    GameEnded,
    HintTaken,
    LobbyExpired,
    MatchForfeited,
    RaceFinished,
    RaceReleased,
    RaceStarted,
    RecordCheckpointed,
    RosterChanged,
    RoundFinished,
    SeatFreed,
    SeatTaken,
    SingleEvent,
)
from samedeal_server.rooms.store.deals import set_deal_state
from samedeal_server.rooms.store.result_hooks import (
    LobbyClosing,
    PlacesStored,
    ResultStored,
    RunHooks,
)
from samedeal_server.rooms.store.results import held_by_ban, hold_columns
from samedeal_server.rooms.store.series import change_roster, count_round, store_forfeit

_THE_SEAT: Final = (seats.c.race_id == bindparam("race")) & (seats.c.number == bindparam("at"))
_FREE_SEAT: Final = delete(seats).where(_THE_SEAT)
_UPDATE_SEAT: Final = update(seats).where(_THE_SEAT)
_UPDATE_RACE: Final = update(races).where(races.c.id == bindparam("race"))
_SET_PLACE: Final = update(results).where(
    results.c.race_id == bindparam("race"), results.c.seat == bindparam("at")
)


def store_events(
    connection: Connection, events: Sequence[Event], now: datetime, run_hooks: RunHooks
) -> None:
    # Checkpoints and starts come by the thousand, so a run of them is one statement.
    for _, run in groupby(events, type):
        records, starts = [], []
        for event in run:
            if isinstance(event, RecordCheckpointed):
                records.append(event)
            elif isinstance(event, RaceStarted):
                starts.append(event)
            else:
                _store(connection, event, now, run_hooks)
        store_records(connection, records)
        if starts:
            _store_starts(connection, starts)


def store_records(connection: Connection, checkpoints: list[RecordCheckpointed]) -> None:
    if rows := [{"race": c.race_id, "at": c.seat, "record": c.record} for c in checkpoints]:
        connection.execute(_UPDATE_SEAT, rows)


def _store_starts(connection: Connection, starts: list[RaceStarted]) -> None:
    rows = [
        {
            "race": start.race_id,
            "status": "started",
            "deal_id": start.assigned.pool_id,
            "ranked": start.ranked,
            "start_ms": start.start_ms,
            "due_ms": start.due_ms,
        }
        for start in starts
    ]
    connection.execute(_UPDATE_RACE, rows)
    for pool_id in {start.assigned.pool_id for start in starts if start.assigned.fresh}:
        assert pool_id is not None
        set_deal_state(connection, pool_id, "sealed")


def _store(connection: Connection, event: SingleEvent, now: datetime, run_hooks: RunHooks) -> None:
    def update_race(**values: object) -> None:
        connection.execute(_UPDATE_RACE, {"race": event.race_id, **values})

    match event:
        case SeatTaken(race_id, seat, player, is_private):
            row = {"race_id": race_id, "number": seat, "player_id": player, "record": b""}
            connection.execute(insert(seats), row | {"is_private": is_private})
        case SeatFreed(race_id, seat):
            connection.execute(_FREE_SEAT, {"race": race_id, "at": seat})
        case CheckInChanged(race_id, seat, is_ready):
            connection.execute(_UPDATE_SEAT, {"race": race_id, "at": seat, "checked_in": is_ready})
        case DueMoved(_, due_ms):
            update_race(due_ms=due_ms)
        case EndCalled(_, due_ms, ends_ms):
            update_race(due_ms=due_ms, ends_ms=ends_ms)
        case RosterChanged():
            change_roster(connection, event)
        case RoundFinished():
            count_round(connection, event, now)
        case MatchForfeited():
            store_forfeit(connection, event, now)
        case LobbyExpired(race_id, showed_up):
            run_hooks(connection, LobbyClosing(race_id, showed_up, now))
            connection.execute(delete(races).where(races.c.id == race_id))
        case GameEnded():
            run_hooks(connection, _store_result(connection, event, now))
        case RaceFinished(race_id, places, end_ms, config):
            update_race(status="finished", end_ms=end_ms, due_ms=None)
            rows = [{"race": race_id, "at": seat, "place": place} for seat, place in places.items()]
            connection.execute(_SET_PLACE, rows)
            run_hooks(connection, PlacesStored(race_id, config, now))
        case HintTaken():
            update_race(hinted=True)
        case DealOpened(_, pool_id, ranked):
            update_race(sealed=False, ranked=ranked)
            if pool_id is not None:
                set_deal_state(connection, pool_id, "open")
        case RaceReleased():
            update_race(node_id=None)
        case _:
            assert_never(event)


def _store_result(connection: Connection, ended: GameEnded, now: datetime) -> ResultStored:
    standing, game, challenge = ended.standing, ended.config.game, ended.config.challenge
    # The ban is looked up for a held result too, so that the operator's commands wait for it.
    banned = held_by_ban(connection, standing.player) if challenge else None
    hold = ended.hold or banned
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
            **hold_columns(hold),
            "ended_at": now,
        },
    )
    won, is_held = standing.state == "won", hold is not None
    return ResultStored(
        ended.race_id, ended.config, standing.player, won, ended.points, is_held, ended.rank_key
    )
