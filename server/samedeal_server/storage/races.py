"""Making a race, and reading one back."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Row, bindparam, func, insert, select

from samedeal_server.game.deals import Deal
from samedeal_server.race.codes import new_code
from samedeal_server.race.ghosts import GHOST_SEAT, ghost_seat
from samedeal_server.race.lobby import LIFE_MS, MATCH_LIFE_MS
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.terms import Challenge, Dealing, Terms
from samedeal_server.storage.lease import Node, hold_lease
from samedeal_server.storage.tables import challenges, deals, players, races, results, seats

_CODE_LENGTH: Final = 6

_next_round: Final = races.alias()
_RACE: Final = (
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
        _next_round.c.code.label("rematch"),
    )
    .outerjoin(deals, deals.c.id == races.c.deal_id)
    .outerjoin(players, players.c.id == races.c.ghost_of)
    .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
    .outerjoin(
        _next_round,
        (_next_round.c.series_id == func.coalesce(races.c.series_id, races.c.id))
        & (_next_round.c.round == races.c.round + 1),
    )
    .where(races.c.code == bindparam("code"))
)
_SEATS: Final = (
    select(seats, players.c.name, results.c.state, results.c.held)
    .outerjoin(players, players.c.id == seats.c.player_id)
    .outerjoin(results, (results.c.race_id == seats.c.race_id) & (results.c.seat == seats.c.number))
    .where(seats.c.race_id == bindparam("race"))
    .order_by(seats.c.number)
)
_ATTEMPT: Final = select(races.c.code).where(
    races.c.host_id == bindparam("host"), races.c.challenge_id == bindparam("challenge")
)
_ADD_SEAT: Final = insert(seats)
_ADD_RACE: Final = insert(races).returning(races.c.id)
_ID_BY_CODE: Final = select(races.c.id).where(races.c.code == bindparam("code"))


class Placement(Struct, frozen=True):
    """Where and when a new race is made."""

    node: Node
    clock_ms: int
    now: datetime
    no_room: str | None = None
    """Why there can be no new race. One that exists already is still found."""


class Ghost(Struct, frozen=True):
    of: str | None = None
    """The id of the person whose run it is. None for a bot, whose script is made at the start."""
    script: bytes = b""


def add_race(
    connection: Connection,
    terms: Terms,
    dealing: Dealing | None,
    placement: Placement,
    *,
    seated: Sequence[str] = (),
    ghost: Ghost | None = None,
) -> tuple[int, str]:
    """Returns its id and code. `dealing` is for a deal that is settled before the start."""
    if placement.no_room:
        raise Problem("server_full", placement.no_room, retry_after=30)
    hold_lease(connection, placement.node)
    chosen = dealing.deal if dealing and dealing.pool_id is None else None
    code = _unused_code(connection)
    race_id = connection.execute(
        _ADD_RACE,
        {
            "code": code,
            "game": terms.game,
            "host_id": terms.host,
            "seats": terms.seats,
            "time_limit": terms.time_limit,
            "grade": terms.grade,
            "challenge_id": terms.challenge and terms.challenge.id,
            "series_id": terms.series,
            "round": terms.round,
            "rated": terms.rated,
            "against_ghost": terms.against_ghost,
            "ghost_of": ghost and ghost.of,
            "deal_id": dealing and dealing.pool_id,
            "chosen_number": chosen and chosen.number,
            "chosen_seed": chosen and chosen.seed,
            "status": "lobby",
            "sealed": chosen is None,
            "ranked": ghost is None and (dealing is None or dealing.fresh),
            "node_id": placement.node.id,
            "due_ms": placement.clock_ms + (MATCH_LIFE_MS if terms.rated else LIFE_MS),
            "created_at": placement.now,
        },
    ).scalar_one()
    taken: list[tuple[int, str | None, bytes]] = [(n, id_, b"") for n, id_ in enumerate(seated)]
    if ghost:
        taken.append((GHOST_SEAT, None, ghost.script))
    for number, player_id, record in taken:
        row = {"race_id": race_id, "number": number, "player_id": player_id, "record": record}
        connection.execute(_ADD_SEAT, row)
    return race_id, code


def find_or_add_race(
    connection: Connection,
    terms: Terms,
    dealing: Dealing | None,
    placement: Placement,
    ghost: Ghost | None = None,
) -> tuple[str, bool]:
    """There is one attempt per player and challenge, and one race per round of a series.

    Returns the race's code and whether it is new.
    """
    code = None
    if terms.challenge:
        code = connection.scalar(_ATTEMPT, {"host": terms.host, "challenge": terms.challenge.id})
    elif terms.series:
        same_round = select(races.c.code).filter_by(series_id=terms.series, round=terms.round)
        code = connection.scalar(same_round)
    if code:
        return code, False
    seated = [terms.host] if terms.is_reserved else []
    return add_race(connection, terms, dealing, placement, seated=seated, ghost=ghost)[1], True


def load_race(connection: Connection, code: str) -> Race | None:
    """A started race comes back in its countdown, and `advance` takes it from there."""
    row = connection.execute(_RACE, {"code": code}).one_or_none()
    if row is None:
        return None
    race = Race(
        id=row.id,
        code=row.code,
        terms=_terms(row),
        due_ms=row.due_ms or 0,
        status="countdown" if row.status == "started" else row.status,
        dealing=_dealing(row),
        sealed=is_sealed(row),
        ranked=row.ranked,
        start_ms=row.start_ms or 0,
        end_ms=row.end_ms or 0,
        rematch=row.rematch,
        owner=row.node_id,
    )
    for stored in connection.execute(_SEATS, {"race": row.id}):
        if stored.player_id is None:
            ghost = ghost_seat(row.ghost_name, stored.record)
            race.seats[ghost.player.id] = ghost
            continue
        race.seats[stored.player_id] = Seat(
            number=stored.number,
            player=Player(stored.player_id, stored.name),
            state=stored.state or ("waiting" if race.status == "lobby" else "ready"),
            record=bytearray(stored.record),
            folded=len(stored.record),
            held=stored.held,
        )
    if race.status != "lobby":
        race.score_seats()
    return race


def is_sealed(row: Row[Any]) -> bool:
    """For a race's row with its `challenge_state`. An attempt follows its challenge."""
    return bool(row.challenge_state != "archived" if row.challenge_id else row.sealed)


def due_races(connection: Connection, node_id: str, clock_ms: int, limit: int) -> list[str]:
    """The codes of lobbies that may lapse and of races whose time is up."""
    due = select(races.c.code).where(races.c.node_id == node_id, races.c.due_ms <= clock_ms)
    return list(connection.scalars(due.limit(limit)))


def _unused_code(connection: Connection) -> str:
    # Codes are never reused, so on a very large server they grow longer.
    codes = (new_code(_CODE_LENGTH + tries // 4) for tries in count())
    return next(code for code in codes if not connection.scalar(_ID_BY_CODE, {"code": code}))


def _terms(row: Row[Any]) -> Terms:
    challenge = None
    if row.challenge_id:
        challenge = Challenge(row.challenge_id, row.day, row.closes_at, row.par_ms)
    return Terms(
        game=row.game,
        host=row.host_id,
        seats=row.seats,
        time_limit=row.time_limit,
        grade=row.grade,
        challenge=challenge,
        series=row.series_id,
        round=row.round,
        rated=row.rated,
        against_ghost=row.against_ghost,
    )


def _dealing(row: Row[Any]) -> Dealing | None:
    if row.deal_id:
        return Dealing(Deal(seed=row.seed), row.deal_id, row.deal_grade, row.ranked, row.line)
    if row.chosen_number or row.chosen_seed:
        return Dealing(Deal(row.chosen_number, row.chosen_seed))
    return None
