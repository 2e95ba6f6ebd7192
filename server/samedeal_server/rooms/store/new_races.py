"""The queries that make races, with their codes, reserved seats and series."""

from collections.abc import Iterator
from datetime import datetime
from typing import Final, assert_never

from msgspec import Struct
from sqlalchemy import Connection, bindparam, insert, select

from samedeal_server.common.codes import new_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.races import races, seats, series
from samedeal_server.race.config import AssignedDeal, RaceConfig
from samedeal_server.race.ghosts import GHOST_SEAT
from samedeal_server.rooms.store.lease import Node, hold_lease
from samedeal_server.rooms.store.series import set_roster

_CODE_LENGTH: Final = 6

_ATTEMPTS: Final = select(races.c.host_id, races.c.code).where(
    races.c.host_id.in_(bindparam("hosts", expanding=True)),
    races.c.challenge_id == bindparam("challenge"),
)
_ADD_SEAT: Final = insert(seats)
_ADD_SERIES: Final = insert(series)
_ADD_RACE: Final = insert(races).returning(races.c.code, races.c.id)
_USED_CODES: Final = select(races.c.code).where(
    races.c.code.in_(bindparam("codes", expanding=True))
)


class Placement(Struct, frozen=True):
    """The node and the time at which a new race is made."""

    node: Node
    clock_ms: int
    now: datetime
    why_full: str | None = None
    """Says why the server takes no new race. One that exists already is still found."""


class Ghost(Struct, frozen=True):
    of: str | None = None
    """Holds the id of the run's player. A bot has none, and its script is made at the start."""
    race_id: int | None = None
    """Identifies the finished race that holds the run."""
    private_to: int | None = None
    """This is copied from that race, since the ghost shows its run."""


class RaceToAdd(Struct, frozen=True):
    config: RaceConfig
    assigned: AssignedDeal | None = None
    """Holds the deal, if that is settled before the start."""
    ghost: Ghost | None = None
    reserved_for: tuple[str, ...] = ()
    """These players get the seats, in a kind whose seats are reserved."""
    roster: tuple[str, ...] = ()
    """For a rematch, holds the ids of the last round's players."""


def add_races(
    connection: Connection, wanted: list[RaceToAdd], placement: Placement
) -> list[tuple[int, str]]:
    """Adds the races, and returns their ids and codes."""
    if placement.why_full:
        raise ApiError("server_full", placement.why_full, retry_after=30)
    hold_lease(connection, placement.node)
    by_code = dict(zip(_unused_codes(connection, len(wanted)), wanted, strict=True))
    rows = [_race_row(code, race, placement) for code, race in by_code.items()]
    ids: dict[str, int] = dict(connection.execute(_ADD_RACE, rows).all())
    if taken := [row for code, race in by_code.items() for row in _seat_rows(ids[code], race)]:
        connection.execute(_ADD_SEAT, taken)
    if begun := [
        {"id": ids[code], "host_id": race.config.host, "finished_rounds": 0}
        for code, race in by_code.items()
        if race.config.kind_rules.rematch and race.config.series is None
    ]:
        connection.execute(_ADD_SERIES, begun)
    return [(ids[code], code) for code in by_code]


def add_race(connection: Connection, race: RaceToAdd, placement: Placement) -> tuple[int, str]:
    return add_races(connection, [race], placement)[0]


def find_or_add_race(
    connection: Connection, race: RaceToAdd, placement: Placement
) -> tuple[str, bool]:
    """Returns the race's code, and whether it is new. A series has one race for each round."""
    if series_id := race.config.series:
        same_round = select(races.c.code).filter_by(series_id=series_id, round=race.config.round)
        if code := connection.scalar(same_round):
            return code, False
        set_roster(connection, series_id, race.roster)
    return add_race(connection, race, placement)[1], True


def attempts_of(connection: Connection, challenge_id: int, player_ids: list[str]) -> dict[str, str]:
    """Maps each of these players who has an attempt at the challenge to its race's code."""
    found = connection.execute(_ATTEMPTS, {"challenge": challenge_id, "hosts": player_ids})
    return dict(found.all())


def _unused_codes(connection: Connection, count: int) -> set[str]:
    codes: set[str] = set()
    tries = 0
    while len(codes) < count:
        # Codes are never reused, so on a very large server they grow longer.
        drawn = [new_code(_CODE_LENGTH + tries // 4) for _ in range(count - len(codes))]
        codes |= set(drawn).difference(connection.scalars(_USED_CODES, {"codes": drawn}))
        tries += 1
    return codes


def _race_row(code: str, race: RaceToAdd, placement: Placement) -> dict[str, object]:
    config, assigned, ghost = race.config, race.assigned, race.ghost
    chosen = assigned.deal if assigned and assigned.pool_id is None else None
    kind = config.kind_rules
    return {
        "code": code,
        "game": config.game,
        "host_id": config.host,
        "seats": config.seats,
        "time_limit": config.time_limit,
        "grade": config.grade,
        "challenge_id": config.challenge and config.challenge.id,
        "series_id": config.series,
        "round": config.round,
        "kind": config.kind,
        "last_call": config.last_call,
        "allows_undo": config.house_rules.undo,
        "allows_restart": config.house_rules.restart,
        "allows_auto": config.house_rules.auto,
        "ghost_of": ghost and ghost.of,
        "ghost_race_id": ghost and ghost.race_id,
        "private_to": _private_to(race),
        "deal_id": assigned and assigned.pool_id,
        "chosen_number": chosen and chosen.number,
        "chosen_seed": chosen and chosen.seed,
        "status": "lobby",
        "sealed": chosen is None,
        "ranked": kind.counts_for != "nothing" and (assigned is None or assigned.fresh),
        "node_id": placement.node.id,
        "due_ms": placement.clock_ms + config.lobby_ms,
        "created_at": placement.now,
    }


def _private_to(race: RaceToAdd) -> int | None:
    """Returns the challenge whose club alone may see the race: see `visibility.py`."""
    match seen_by := race.config.kind_rules.seen_by:
        case "anyone":
            return None
        case "club":
            assert race.config.challenge is not None
            return race.config.challenge.id
        case "as_source":
            assert race.ghost is not None
            return race.ghost.private_to
        case _:
            assert_never(seen_by)


def _seat_rows(race_id: int, race: RaceToAdd) -> Iterator[dict[str, object]]:
    for number, player_id in enumerate(race.reserved_for):
        yield {"race_id": race_id, "number": number, "player_id": player_id, "record": b""}
    if race.ghost:
        yield {"race_id": race_id, "number": GHOST_SEAT, "player_id": None, "record": b""}
