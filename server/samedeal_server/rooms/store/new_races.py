"""The queries that make races, with their codes, reserved seats and series."""

from collections.abc import Iterator
from datetime import datetime
from typing import Final, assert_never

from msgspec import Struct
from sqlalchemy import Connection, bindparam, insert, select

from samedeal_server.common.codes import new_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.races import races, seats, series
from samedeal_server.race.config import PUBLIC, AssignedDeal, Privacy, RaceConfig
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


class RaceToAdd(Struct, frozen=True):
    config: RaceConfig
    assigned: AssignedDeal | None = None
    """Holds the deal, if that is settled before the start."""
    ghost: Ghost | None = None
    reserved_for: tuple[str, ...] = ()
    """These players have their seats from the start."""
    roster: tuple[str, ...] = ()
    """Seats are kept for these players, such as those of the last round."""
    follows: int | None = None
    """For the rematch of a match that has been won, holds the id of its series."""
    source_privacy: Privacy = PUBLIC
    """A race that shows the run or a position of another is as private as that one."""
    club: str | None = None
    """In a tournament, names the club that alone may see the race."""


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
        if (race.config.kind_rules.rematch or race.config.first_to) and race.config.series is None
    ]:
        connection.execute(_ADD_SERIES, begun)
    for code, race in by_code.items():
        if race.roster:
            set_roster(connection, race.config.series or ids[code], race.roster)
    return [(ids[code], code) for code in by_code]


def add_race(connection: Connection, race: RaceToAdd, placement: Placement) -> tuple[int, str]:
    return add_races(connection, [race], placement)[0]


def find_or_add_race(
    connection: Connection, race: RaceToAdd, placement: Placement
) -> tuple[str, bool]:
    """Returns the race's code, and whether it is new. A series has one race for each round."""
    if race.config.series or race.follows:
        same_round = {"series_id": race.config.series, "round": race.config.round}
        same = {"follows": race.follows} if race.follows else same_round
        if code := connection.scalar(select(races.c.code).filter_by(**same)):
            return code, False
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
    privacy = _privacy(race)
    is_fair = config.boards == "hidden" and not config.bots
    counts = config.kind_rules.counts_for != "nothing" and is_fair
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
        "listed": config.listed,
        "boards": config.boards,
        "bots": config.bots,
        "first_to": config.first_to,
        "ready_within": config.ready_within,
        "tournament_id": config.tournament,
        "follows": race.follows,
        "ghost_of": ghost and ghost.of,
        "ghost_race_id": ghost and ghost.race_id,
        "private_to": privacy.challenge,
        "club_id": privacy.club,
        "deal_id": assigned and assigned.pool_id,
        "chosen_number": chosen and chosen.number,
        "chosen_seed": chosen and chosen.seed,
        "chosen_layout": chosen and chosen.layout,
        "branched": config.branched,
        "status": "lobby",
        "sealed": chosen is None,
        "ranked": counts and (assigned is None or assigned.fresh),
        "node_id": placement.node.id,
        "due_ms": placement.clock_ms + config.lobby_ms,
        "created_at": placement.now,
    }


def _privacy(race: RaceToAdd) -> Privacy:
    match seen_by := race.config.kind_rules.seen_by:
        case "anyone":
            return PUBLIC
        case "club":
            return Privacy(race.config.challenge.id if race.config.challenge else None, race.club)
        case "as_source":
            return race.source_privacy
        case _:
            assert_never(seen_by)


def _seat_rows(race_id: int, race: RaceToAdd) -> Iterator[dict[str, object]]:
    row = {"race_id": race_id, "record": b"", "is_private": _privacy(race) != PUBLIC}
    for number, player_id in enumerate(race.reserved_for):
        yield row | {"number": number, "player_id": player_id}
    if race.ghost:
        yield row | {"number": GHOST_SEAT, "player_id": None}
