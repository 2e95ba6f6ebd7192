"""Writes each event of a race to the tables."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Final, assert_never

from msgspec import Struct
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
)
from samedeal_server.rooms.store.deals import set_deal_state
from samedeal_server.rooms.store.result_hooks import (
    LobbyClosing,
    PlacesStored,
    ResultsStored,
    RunHooks,
    StoredResult,
)
from samedeal_server.rooms.store.results import BANNED, banned_among, hold_columns
from samedeal_server.rooms.store.series import change_roster, count_round, store_forfeit

_THE_SEAT: Final = (seats.c.race_id == bindparam("race")) & (seats.c.number == bindparam("at"))
_FREE_SEAT: Final = delete(seats).where(_THE_SEAT)
_UPDATE_SEAT: Final = update(seats).where(_THE_SEAT)
_UPDATE_RACE: Final = update(races).where(races.c.id == bindparam("race"))
_ADD_RESULT: Final = insert(results)
_SET_PLACE: Final = update(results).where(
    results.c.race_id == bindparam("race"), results.c.seat == bindparam("at")
)


class _Endings(Struct):
    """Gathers the events that are stored last, since no other kind reads or undoes their writes."""

    records: list[RecordCheckpointed] = []
    games: list[GameEnded] = []
    races: list[RaceFinished] = []
    deals: list[DealOpened] = []


def store_events(
    connection: Connection, events: Sequence[Event], now: datetime, run_hooks: RunHooks
) -> None:
    """Stores the events of one commit. Those that come by the hundred share their statements."""
    endings = _Endings()
    for _, run in groupby(events, type):
        starts: list[RaceStarted] = []
        for event in run:
            _store(connection, event, starts, endings, now, run_hooks)
        if starts:
            _store_starts(connection, starts)
    store_records(connection, endings.records)
    if endings.games:
        run_hooks(connection, _store_results(connection, endings.games, now))
    if endings.races:
        run_hooks(connection, _store_places(connection, endings.races, now))
    if endings.deals:
        _open_deals(connection, endings.deals)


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


def _store(
    connection: Connection,
    event: Event,
    starts: list[RaceStarted],
    endings: _Endings,
    now: datetime,
    run_hooks: RunHooks,
) -> None:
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
        case RaceStarted():
            starts.append(event)
        case RecordCheckpointed():
            endings.records.append(event)
        case GameEnded():
            endings.games.append(event)
        case RaceFinished():
            endings.races.append(event)
        case DealOpened():
            endings.deals.append(event)
        case HintTaken():
            update_race(hinted=True)
        case RaceReleased():
            update_race(node_id=None)
        case _:
            assert_never(event)


def _store_results(connection: Connection, games: list[GameEnded], now: datetime) -> ResultsStored:
    # The ban is looked up for a held result too, so that the operator's commands wait for it.
    banned = banned_among(connection, {g.standing.player for g in games if g.config.challenge})
    rows, stored = [], []
    for ended in games:
        standing, config = ended.standing, ended.config
        player, won = standing.player, standing.state == "won"
        hold = ended.hold or (BANNED if config.challenge and player in banned else None)
        rows.append(
            {
                "race_id": ended.race_id,
                "seat": ended.seat,
                "player_id": player,
                "game": config.game,
                "challenge_id": config.challenge and config.challenge.id,
                "state": standing.state,
                "score": standing.score,
                "moves": standing.moves,
                "time_ms": standing.time_ms,
                "rank_key": ended.rank_key,
                "points": ended.points,
                "ranked": ended.ranked,
                **hold_columns(hold),
                "ended_at": now,
            }
        )
        is_held = hold is not None
        stored.append(
            StoredResult(ended.race_id, config, player, won, ended.points, is_held, ended.rank_key)
        )
    connection.execute(_ADD_RESULT, rows)
    return ResultsStored(stored)


def _store_places(connection: Connection, ended: list[RaceFinished], now: datetime) -> PlacesStored:
    finished = {"status": "finished", "due_ms": None}
    connection.execute(
        _UPDATE_RACE, [{"race": race.race_id, "end_ms": race.end_ms, **finished} for race in ended]
    )
    places = [
        {"race": race.race_id, "at": seat, "place": place}
        for race in ended
        for seat, place in race.places.items()
    ]
    connection.execute(_SET_PLACE, places)
    return PlacesStored({race.race_id: race.config for race in ended}, now)


def _open_deals(connection: Connection, opened: list[DealOpened]) -> None:
    rows = [{"race": each.race_id, "sealed": False, "ranked": each.ranked} for each in opened]
    connection.execute(_UPDATE_RACE, rows)
    for each in opened:
        if each.pool_id is not None:
            set_deal_state(connection, each.pool_id, "open")
