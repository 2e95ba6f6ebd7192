"""The queries that load races from the database."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, Final

from sqlalchemy import Connection, Row, bindparam, func, select

from samedeal_engine.deals import Deal
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, deals, races, results, seats, series
from samedeal_server.race.config import (
    PUBLIC,
    AssignedDeal,
    Challenge,
    HouseRules,
    Privacy,
    RaceConfig,
)
from samedeal_server.race.ghosts import ghost_seat
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player, Seat
from samedeal_server.race.series import Series
from samedeal_server.rooms.store.results import HOLD_COLUMNS, stored_hold
from samedeal_server.rooms.store.series import load_match, load_rosters

_next_round: Final = races.alias()
_next_match: Final = races.alias()
_SERIES_ID: Final = func.coalesce(races.c.series_id, races.c.id)
_RACES: Final = (
    select(
        races,
        deals.c.seed,
        deals.c.line,
        players.c.name.label("ghost_name"),
        deals.c.grade.label("deal_grade"),
        challenges.c.day,
        challenges.c.closes_at,
        challenges.c.par_ms,
        challenges.c.state.label("challenge_state"),
        func.coalesce(_next_round.c.code, _next_match.c.code).label("rematch"),
        seats.c.record.label("ghost_run"),
        series.c.id.label("own_series"),
        series.c.host_id.label("series_host"),
        series.c.finished_rounds,
    )
    .select_from(races)
    .outerjoin(series, series.c.id == _SERIES_ID)
    .outerjoin(
        seats, (seats.c.race_id == races.c.ghost_race_id) & (seats.c.player_id == races.c.ghost_of)
    )
    .outerjoin(deals, deals.c.id == races.c.deal_id)
    .outerjoin(players, players.c.id == races.c.ghost_of)
    .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
    .outerjoin(
        _next_round,
        (_next_round.c.series_id == _SERIES_ID) & (_next_round.c.round == races.c.round + 1),
    )
    .outerjoin(_next_match, _next_match.c.follows == series.c.id)
    .where(races.c.code.in_(bindparam("codes", expanding=True)))
)
_SEATS: Final = (
    select(seats, *players.c["name", "bot_account"])
    .add_columns(*results.c[("state", *HOLD_COLUMNS)])
    .outerjoin(players, players.c.id == seats.c.player_id)
    .outerjoin(results, (results.c.race_id == seats.c.race_id) & (results.c.seat == seats.c.number))
    .where(seats.c.race_id.in_(bindparam("races", expanding=True)))
    .order_by(seats.c.race_id, seats.c.number)
)


def load_races(connection: Connection, codes: list[str]) -> list[Race | None]:
    """Loads a race for each code. One in play comes back in its countdown, until `advance`."""
    rows = {row.code: row for row in connection.execute(_RACES, {"codes": codes}).all()}
    seat_rows = defaultdict(list)
    for seat in connection.execute(_SEATS, {"races": [row.id for row in rows.values()]}).all():
        seat_rows[seat.race_id].append(seat)
    # Two callers who ask for the same race each get their own copy.
    found = [_race(row, seat_rows[row.id]) if (row := rows.get(code)) else None for code in codes]
    lobbies = (race for race in found if race and race.status == "lobby")
    load_rosters(connection, [race.series for race in lobbies if race.series])
    for race in found:
        if race and race.series and race.config.first_to:
            race.series.match = load_match(connection, race.series.id)
    return found


def _race(row: Row[Any], seat_rows: list[Row[Any]]) -> Race:
    race = Race(
        id=row.id,
        code=row.code,
        config=_config(row),
        due_ms=row.due_ms or 0,
        status="countdown" if row.status == "started" else row.status,
        assigned=_assigned(row),
        sealed=is_sealed(row),
        ranked=row.ranked,
        start_ms=row.start_ms or 0,
        end_ms=row.end_ms or 0,
        called_ms=row.ends_ms,
        rematch=row.rematch,
        series=row.own_series and Series(row.own_series, row.series_host, row.finished_rounds),
        privacy=Privacy(row.private_to, row.club_id) if row.private_to or row.club_id else PUBLIC,
        owner=row.node_id,
    )
    for stored in seat_rows:
        if stored.player_id is None:
            ghost = ghost_seat(row.ghost_name, _shared(row.ghost_run or stored.record))
            race.seats[ghost.player.id] = ghost
            continue
        is_ready = race.status != "lobby" or stored.checked_in
        race.seats[stored.player_id] = Seat(
            number=stored.number,
            player=Player(stored.player_id, stored.name, stored.bot_account),
            state=stored.state or ("ready" if is_ready else "waiting"),
            record=bytearray(stored.record),
            checkpointed=len(stored.record),
            hold=stored_hold(stored),
        )
    if race.status != "lobby":
        race.score_seats()
    return race


@lru_cache(maxsize=64)
def _shared(script: bytes) -> bytes:
    """Returns a cached equal, so that rooms which race the same run hold one copy of it."""
    return script


def is_sealed(row: Row[Any]) -> bool:
    """Reads a race's row, joined to its `challenge_state`. An attempt follows its challenge."""
    return bool(row.challenge_state != "archived" if row.challenge_id else row.sealed)


def deal_of(row: Row[Any]) -> Deal:
    """Reads the row of a race that has a deal, joined to that deal's `seed`."""
    return Deal(row.chosen_number, row.seed or row.chosen_seed, row.chosen_layout)


def due_races(
    connection: Connection, node_id: str, clock_ms: int, limit: int, but: list[str]
) -> list[str]:
    """Returns the codes of lobbies that may expire, and of races whose time is up."""
    due = select(races.c.code).where(races.c.node_id == node_id, races.c.due_ms <= clock_ms)
    return list(connection.scalars(due.where(races.c.code.not_in(but)).limit(limit)))


def _config(row: Row[Any]) -> RaceConfig:
    challenge = None
    if row.challenge_id:
        challenge = Challenge(row.challenge_id, row.day, row.closes_at, row.par_ms)
    return RaceConfig(
        game=row.game,
        host=row.host_id,
        seats=row.seats,
        time_limit=row.time_limit,
        grade=row.grade,
        challenge=challenge,
        series=row.series_id,
        round=row.round,
        kind=row.kind,
        last_call=row.last_call,
        house_rules=HouseRules(row.allows_undo, row.allows_restart, row.allows_auto),
        listed=row.listed,
        boards=row.boards,
        bots=row.bots,
        first_to=row.first_to,
        ready_within=row.ready_within,
        tournament=row.tournament_id,
        branched=row.branched,
    )


def _assigned(row: Row[Any]) -> AssignedDeal | None:
    if row.deal_id:
        return AssignedDeal(deal_of(row), row.deal_id, row.deal_grade, row.ranked, row.line)
    if row.chosen_number or row.chosen_seed or row.chosen_layout:
        return AssignedDeal(deal_of(row))
    return None
